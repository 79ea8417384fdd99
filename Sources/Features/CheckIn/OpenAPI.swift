// swift-format-ignore-file

extension CheckInFeature {
  package static let openAPI = #"""
    tag: {name: CheckIn, description: "Roll calls and requests for help."}
    paths:
      /v1/alerts/{id}/check-ins:
        post: {operationId: checkIn, summary: Answer an alert that asks. The newest answer stands, body: CheckIn, responses: {200: CheckInReceipt, 201: CheckInReceipt}}
        get:
          operationId: listCheckIns
          summary: "The roll call, with `counts`. For responders and the alert's author, and positions for responders alone"
          query: {status: {enum: [safe, help, silent]}, search: {type: string, description: Parts of a name.}}
          responses: {200: RollCall}
      /v1/alerts/{id}/check-ins/export:
        get: {operationId: exportCheckIns, summary: "All answers, or one group", query: {format: {enum: [csv, geojson]}, status: {enum: [safe, help, silent]}}, responses: {200: text/csv application/geo+json}}
      /v1/alerts/{id}/safe:
        get: {operationId: listSafe, summary: Those who agreed to be shown as safe, query: {search: {type: string}}, responses: {200: [Answer]}}
      /v1/alerts/{id}/marks/{person}:
        put: {operationId: markSafe, summary: Say for a silent person that they are safe, responses: {204: {description: Marked.}}}
        delete: {operationId: removeMark, summary: Take that back, responses: {204: {description: Removed.}}}
      /v1/alerts/{id}/reminders:
        post: {operationId: askSilentAgain, summary: Ask the silent again by every way of the alert, responses: {204: {description: Queued.}}}
      /v1/roll-calls:
        get: {operationId: listRollCalls, summary: The alerts that ask for a check-in, responses: {200: [Notice]}}
      /v1/check-ins/{id}/photo:
        get: {operationId: getCheckInPhoto, summary: The photo of an answer, responses: {200: "image/*"}}
      /v1/help-requests:
        post: {operationId: askForHelp, summary: Ask for help. Asking again updates the request, body: Plea, responses: {200: HelpReceipt, 201: HelpReceipt}}
        get: {operationId: listHelpRequests, summary: Requests that are not closed, query: {state: {enum: [open, taken, closed]}}, responses: {200: [HelpRequest]}}
      /v1/help-requests/export:
        get: {operationId: exportHelpRequests, summary: All requests, query: {format: {enum: [csv, geojson]}}, responses: {200: text/csv application/geo+json}}
      /v1/help-requests/{id}:
        patch: {operationId: handleHelpRequest, summary: "Take, give back, close or annotate", body: Handling, responses: {200: HelpRequest}}
      /v1/help-requests/{id}/photo:
        get: {operationId: getHelpPhoto, summary: The photo of a request, responses: {200: "image/*"}}
    components:
      schemas:
        Whereabouts: {type: object, properties: {lat: {type: number}, lon: {type: number}}}
        NameVouched: {type: boolean, description: "Whether the name is that of the sender's account. Anyone can type any other."}
        Made: {type: object, properties: {id: {type: string}}}
        HelpCall:
          type: object
          properties:
            called: {type: integer, description: "How many people can be reached and are being called. If it is 0, show `message`."}
            message: {type: string, description: "The same in words, in the sender's language."}
            emergency_number: {type: [string, "null"]}
        HelpReceipt: {extends: [Made, HelpCall]}
        CheckInReceipt:
          description: Only an answer of `help` has the fields of a call.
          extends: [HelpCall]
          properties: {status: {enum: [safe, help]}}
        CheckIn:
          type: object
          required: [status]
          properties: {status: {enum: [safe, help]}, listed: {type: boolean}, name: {type: string}, photo: {type: string}, location: {$ref: "Fix?"}}
        Answer:
          type: object
          properties: {id: {type: string}, status: {enum: [safe, help, silent]}, name: {type: [string, "null"]}, name_vouched: {$ref: NameVouched}, time: {$ref: Time}, location: {$ref: "Whereabouts?"}, photo: {type: boolean}, person: {type: string}, phone: {type: [string, "null"]}, building: {type: [string, "null"]}, marked_by: {type: [string, "null"]}}
        Plea: {type: object, properties: {text: {type: string}, name: {type: string}, photo: {type: string}, location: {$ref: "Fix?"}}}
        Handling: {type: object, properties: {state: {enum: [open, taken, closed]}, note: {type: string}}}
        HelpRequest:
          type: object
          properties: {id: {type: string}, state: {enum: [open, taken, closed]}, name: {type: [string, "null"]}, name_vouched: {$ref: NameVouched}, text: {type: [string, "null"]}, location: {$ref: "Whereabouts?"}, time: {$ref: Time}, taken_by: {type: [string, "null"]}, alert: {type: [string, "null"]}, defibrillator: {type: [string, "null"], description: The way to the nearest one.}, notes: {type: array, items: {$ref: HelpNote}}, photo: {type: boolean}, phone: {type: [string, "null"]}, building: {type: [string, "null"]}}
        HelpNote: {properties: {text: {type: string}, by: {type: string}, time: {$ref: Time}}}
        RollCall: {pageOf: Answer, properties: {alert: {$ref: Notice}, counts: {properties: {safe: {type: integer}, help: {type: integer}, silent: {type: integer}}}}}
    """#
}
