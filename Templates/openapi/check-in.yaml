paths:
  /v1/alerts/{id}/check-ins:
    post: {operationId: checkIn, summary: Answer an alert that asks. The newest answer stands, body: CheckIn, responses: {200: CheckInReceipt, 201: CheckInReceipt}}
    get:
      operationId: listCheckIns
      summary: "The roll call, with `counts`. For responders and the alert's author, and positions for responders alone"
      query: {status: {enum: [safe, help, silent]}}
      responses: {200: [Answer]}
  /v1/alerts/{id}/check-ins/export:
    get: {operationId: exportCheckIns, summary: All answers, query: {format: {enum: [csv, geojson]}}, responses: {200: {description: The file.}}}
  /v1/alerts/{id}/safe:
    get: {operationId: listSafe, summary: Those who agreed to be shown as safe, query: {search: {type: string}}, responses: {200: [Answer]}}
  /v1/roll-calls:
    get: {operationId: listRollCalls, summary: The alerts that ask for a check-in, responses: {200: [Notice]}}
  /v1/check-ins/{id}/photo:
    get: {operationId: getCheckInPhoto, summary: The photo of an answer, responses: {200: {description: The image.}}}
  /v1/help-requests:
    post: {operationId: askForHelp, summary: Ask for help. Asking again updates the request, body: Plea, responses: {200: HelpReceipt, 201: HelpReceipt}}
    get: {operationId: listHelpRequests, summary: Requests that are not closed, query: {state: {enum: [open, taken, closed]}}, responses: {200: [HelpRequest]}}
  /v1/help-requests/export:
    get: {operationId: exportHelpRequests, summary: All requests, query: {format: {enum: [csv, geojson]}}, responses: {200: {description: The file.}}}
  /v1/help-requests/{id}:
    patch: {operationId: handleHelpRequest, summary: "Take, give back, close or annotate", body: Handling, responses: {200: HelpRequest}}
  /v1/help-requests/{id}/photo:
    get: {operationId: getHelpPhoto, summary: The photo of a request, responses: {200: {description: The image.}}}
  /v1/conversations:
    post: {operationId: startConversation, summary: Write to someone, body: NewMessage, responses: {201: Made}}
    get: {operationId: listConversations, summary: The latest first, responses: {200: [Conversation]}}
  /v1/conversations/{id}:
    delete: {operationId: deleteConversation, summary: Delete it for oneself, responses: {204: {description: Deleted.}}}
  /v1/conversations/{id}/messages:
    post: {operationId: sendMessage, summary: Reply, body: NewMessage, responses: {201: Made}}
    get: {operationId: listMessages, summary: The latest first, responses: {200: [Message]}}
  /v1/conversations/{id}/read-marker:
    put: {operationId: markConversationRead, summary: Mark it read up to a message, body: MessageMarker, responses: {204: {description: Marked.}}}
  /v1/messages/{id}/attachment:
    get: {operationId: getAttachment, summary: For participants alone, responses: {200: {description: The file.}}}
  /v1/contacts:
    get: {operationId: listContacts, summary: Who is told of one's check-ins, responses: {200: [Named]}}
    post: {operationId: addContact, summary: Add a contact, body: Somebody, responses: {204: {description: Added.}}}
  /v1/contacts/{person}:
    delete: {operationId: removeContact, summary: Remove a contact, responses: {204: {description: Removed.}}}
  /v1/blocks:
    get: {operationId: listBlocks, summary: Who is blocked, responses: {200: [Named]}}
    post: {operationId: addBlock, summary: Block someone, body: Somebody, responses: {204: {description: Blocked.}}}
  /v1/blocks/{person}:
    delete: {operationId: removeBlock, summary: End a block, responses: {204: {description: Ended.}}}
  /v1/hazards:
    post: {operationId: reportHazard, summary: Report a hazard, body: Plea, responses: {201: Made}}
    get: {operationId: listHazards, summary: The latest first, responses: {200: [Hazard]}}
  /v1/hazards/{id}:
    delete: {operationId: dismissHazard, summary: Dismiss a report, responses: {204: {description: Removed.}}}
  /v1/hazards/{id}/photo:
    get: {operationId: getHazardPhoto, summary: The photo of a report, responses: {200: {description: The image.}}}
components:
  schemas:
    Whereabouts: {type: [object, "null"], properties: {lat: {type: number}, lon: {type: number}}}
    Made: {type: object, properties: {id: {type: string}}}
    HelpCall:
      type: object
      properties:
        called: {type: integer, description: "How many people can be reached and are being called. If it is 0, show `message`."}
        message: {type: string, description: "The same in words, in the sender's language."}
        emergency_number: {type: [string, "null"]}
    HelpReceipt: {allOf: [{$ref: Made}, {$ref: HelpCall}]}
    CheckInReceipt:
      description: Only an answer of `help` has the fields of a call.
      allOf: [{$ref: HelpCall}]
      properties: {status: {enum: [safe, help]}}
    Named: {type: object, properties: {id: {type: string}, name: {type: string}}}
    Somebody: {type: object, required: [person], properties: {person: {type: string, description: "An id, an email address or a username."}}}
    CheckIn:
      type: object
      required: [status]
      properties: {status: {enum: [safe, help]}, listed: {type: boolean}, name: {type: string}, photo: {type: string}, location: {$ref: Whereabouts}}
    Answer:
      type: object
      properties: {id: {type: string}, status: {enum: [safe, help, silent]}, name: {type: [string, "null"]}, time: {$ref: Time}, location: {$ref: Whereabouts}, photo: {type: boolean}}
    Plea: {type: object, properties: {text: {type: string}, name: {type: string}, photo: {type: string}, location: {$ref: Whereabouts}}}
    Handling: {type: object, properties: {state: {enum: [open, taken, closed]}, note: {type: string}}}
    HelpRequest:
      type: object
      properties: {id: {type: string}, state: {enum: [open, taken, closed]}, name: {type: [string, "null"]}, text: {type: [string, "null"]}, location: {$ref: Whereabouts}, time: {$ref: Time}, taken_by: {type: [string, "null"]}, notes: {type: array}, photo: {type: boolean}}
    NewMessage:
      type: object
      properties: {to: {type: string}, subject: {type: string}, text: {type: string}, location: {$ref: Whereabouts}, attachment: {type: string, description: In base64.}}
    MessageMarker: {type: object, required: [message], properties: {message: {type: string}}}
    Conversation: {type: object, properties: {id: {type: string}, subject: {type: [string, "null"]}, with: {type: [object, "null"]}, unread: {type: integer}}}
    Message:
      type: object
      properties: {id: {type: string}, from: {type: string}, text: {type: string}, location: {$ref: Whereabouts}, time: {$ref: Time}, attachment: {type: [string, "null"], description: Its media type.}}
    Hazard: {type: object, properties: {id: {type: string}, name: {type: string}, text: {type: string}, location: {$ref: Whereabouts}, time: {$ref: Time}, photo: {type: boolean}}}
