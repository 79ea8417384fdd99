// swift-format-ignore-file

extension RosterFeature {
  package static let openAPI = #"""
    tag: {name: Rosters, description: "The lists of people that an office keeps."}
    paths:
      /v1/people/import:
        post:
          operationId: importPeople
          summary: Load or sync a roster from a table
          query:
            source: {type: string, required: true, description: The roster's name.}
            sync: {type: boolean, description: Also remove the roster's people who are not in the file.}
            force: {type: boolean, description: Do so even if they are over a fifth.}
            dry_run: {type: boolean}
            columns: {type: string, examples: ["id:DNI,phone:4"]}
            charset: {$ref: Charset}
            layer: {$ref: Layer}
          upload: "CSV or another table."
          responses: {200: RosterReport}
      /v1/rosters:
        get: {operationId: listRosters, summary: "The rosters, with the `Coverage` of `everyone` beside them", responses: {200: Rosters}}
    components:
      schemas:
        Roster: {type: object, properties: {source: {type: string}, people: {type: integer}, imported_at: {$ref: Time}}}
        RosterReport:
          type: object
          extends: [FileReading]
          properties:
            created: {type: integer}
            updated: {type: integer}
            unchanged: {type: integer}
            removed: {type: integer}
            removed_names: {type: array, items: {type: string}}
            needs_force: {type: boolean}
            rejected:
              type: array
              items: {type: object, properties: {line: {type: integer}, reason: {type: string}, column: {type: [string, "null"]}, cell: {type: [string, "null"]}}}
            rejected_count: {type: integer}
            columns: {type: object, additionalProperties: {type: string}}
        Rosters: {pageOf: Roster, properties: {everyone: {$ref: Coverage}}}
    """#
}
