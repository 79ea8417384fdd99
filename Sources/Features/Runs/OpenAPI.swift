// swift-format-ignore-file

extension RunsFeature {
  package static let openAPI = ##"""
    tag: {name: Runs, description: "Recorded runs, and the contact who is told."}
    paths:
      /v1/runs:
        post:
          operationId: importRun
          summary: Add a run from GPX
          query: {name: {type: string}}
          upload: "GPX."
          responses: {201: Run}
        get: {operationId: listRuns, summary: "One's own, the last added first", query: {open: {type: boolean}}, responses: {200: [Run]}}
      /v1/runs/live:
        post: {operationId: startRun, summary: Record from the fixes of one's device, body: RunStart, responses: {201: Run}}
      /v1/runs/totals:
        get: {operationId: getRunTotals, summary: Over all finished runs, responses: {200: RunTotals}}
      /v1/runs/{id}:
        get: {operationId: getRun, summary: With its `track`, responses: {200: Run}}
        patch: {operationId: changeRun, summary: "Rename, describe, pause, resume or finish", body: RunChange, responses: {200: Run}}
        delete: {operationId: deleteRun, summary: Delete a run, responses: {204: {description: Deleted.}}}
      /v1/runs/{id}/gpx:
        get: {operationId: exportRun, summary: As GPX 1.1, responses: {200: application/gpx+xml}}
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
          extends: [RunChange]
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
            track: {type: array, items: {type: array, items: {type: array, items: {$ref: Figure}}}, description: "Segments of [lat, lon, height, metres from the start]."}
        RunTotals:
          required: all
          properties: {runs: {type: integer}, distance: {type: number}, duration: {type: number}, ascent: {type: number}, calories: {type: number}, longest: {$ref: Figure}, fastest_split: {$ref: Figure}}
    """##
}
