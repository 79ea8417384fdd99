// swift-format-ignore-file

extension RunsFeature {
  package static let openAPI = ##"""
    paths:
      /v1/runs:
        post:
          operationId: importRun
          summary: Add a run from GPX
          query: {name: {type: string}}
          requestBody: {required: true, content: {application/gpx+xml: {schema: {type: string}}}}
          responses: {201: Run}
        get: {operationId: listRuns, summary: "One's own, the last added first", query: {open: {type: boolean}}, responses: {200: [Run]}}
      /v1/runs/live:
        post: {operationId: startRun, summary: Record from the fixes of one's device, body: RunStart, responses: {201: Run}}
      /v1/runs/totals:
        get: {operationId: getRunTotals, summary: Over all finished runs, responses: {200: {description: "`runs`, `distance`, `duration`, `ascent`, `calories`, `longest` and `fastest_split`."}}}
      /v1/runs/{id}:
        get: {operationId: getRun, summary: With its `track`, responses: {200: Run}}
        patch: {operationId: changeRun, summary: "Rename, describe, pause, resume or finish", body: RunChange, responses: {200: Run}}
        delete: {operationId: deleteRun, summary: Delete a run, responses: {204: {description: Deleted.}}}
      /v1/runs/{id}/gpx:
        get: {operationId: exportRun, summary: As GPX 1.1, responses: {200: {description: The file.}}}
      /v1/run-contacts:
        get: {operationId: listRunContacts, summary: The runners who have named you as their contact, responses: {200: [RunContact]}}
      /v1/run-contacts/{runner}:
        put: {operationId: agreeToBeContact, summary: Agree to be told with a sound, responses: {204: {description: Agreed.}}}
        delete: {operationId: withdrawAsContact, summary: Take that back, responses: {204: {description: Withdrawn.}}}
      /v1/runner:
        get: {operationId: getRunner, summary: What calories are worked out from, responses: {200: Runner}}
        put: {operationId: putRunner, summary: Set it for later runs, body: Runner, responses: {204: {description: Stored.}}}
    components:
      schemas:
        Figure: {type: [number, "null"]}
        Runner: {type: object, properties: {weight: {$ref: Figure}, sex: {enum: [female, male, null]}}}
        RunContact: {type: object, properties: {runner: {type: string}, runner_name: {type: string}, agreed: {type: boolean}, asked_at: {$ref: Time}}}
        RunStart:
          type: object
          properties: {name: {type: string}, description: {type: string}, device: {type: string}, contact: {type: string}, back_within: {type: integer}, still_after: {type: integer}}
        RunChange: {type: object, properties: {name: {type: [string, "null"]}, description: {type: [string, "null"]}, state: {enum: [recording, paused, finished]}}}
        Run:
          allOf: [{$ref: RunChange}]
          properties:
            id: {type: string}
            started_at: {type: [string, "null"]}
            distance: {type: number}
            duration: {$ref: Figure}
            mean_speed: {$ref: Figure}
            max_speed: {$ref: Figure}
            min_altitude: {$ref: Figure}
            max_altitude: {$ref: Figure}
            ascent: {$ref: Figure}
            descent: {$ref: Figure}
            calories: {type: number}
            contact_agreed: {type: [boolean, "null"], description: "At the start, and for one run that is under way."}
            warning: {type: [string, "null"], description: Show it to the runner.}
            dropped: {type: integer}
            splits: {type: array, items: {type: number}}
            track: {type: array, description: "Segments of [lat, lon, height, metres from the start]."}
    """##
}
