// swift-format-ignore-file

extension MessagesFeature {
  package static let openAPI = #"""
    tag: {name: Messages, description: "Conversations, contacts, feedback and hazards."}
    paths:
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
        get: {operationId: getAttachment, summary: For participants alone, responses: {200: "*/*", 206: "*/*"}}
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
      /v1/feedback:
        post: {operationId: sendFeedback, summary: Write to the operator, body: Feedback, responses: {204: {description: Stored.}}}
        get: {operationId: listFeedback, summary: The latest first, responses: {200: [Feedback]}}
      /v1/feedback/{id}:
        delete: {operationId: removeFeedback, summary: Remove it, responses: {204: {description: Removed.}}}
      /v1/hazards:
        post: {operationId: reportHazard, summary: Report a hazard, body: Plea, responses: {201: HazardReceipt}}
        get: {operationId: listHazards, summary: The latest first, responses: {200: [Hazard]}}
      /v1/hazards/{id}:
        delete: {operationId: dismissHazard, summary: Dismiss a report, responses: {204: {description: Removed.}}}
      /v1/hazards/{id}/photo:
        get: {operationId: getHazardPhoto, summary: The photo of a report, responses: {200: "image/*"}}
    components:
      schemas:
        Named: {type: object, properties: {id: {type: string}, name: {type: string}}}
        Somebody: {type: object, required: [person], properties: {person: {type: string, description: "An id, an email address or a username."}}}
        NewMessage:
          type: object
          properties: {to: {type: string}, subject: {type: string}, text: {type: string}, location: {$ref: "Whereabouts?"}, attachment: {type: string, description: In base64.}}
        MessageMarker: {type: object, required: [message], properties: {message: {type: string}}}
        Conversation: {type: object, properties: {id: {type: string}, subject: {type: [string, "null"]}, with: {type: [object, "null"]}, unread: {type: integer}}}
        Message:
          type: object
          properties: {id: {type: string}, from: {type: string}, text: {type: string}, location: {$ref: "Whereabouts?"}, time: {$ref: Time}, attachment: {type: [string, "null"], description: Its media type.}}
        Feedback:
          type: object
          required: [text]
          properties: {id: {type: string, readOnly: true}, text: {type: string}, contact: {type: [string, "null"]}, details: {type: [string, "null"]}, time: {type: string, format: date-time, readOnly: true}}
        HazardReceipt: {type: object, properties: {id: {type: string}, told: {type: integer, description: How many publishers can be reached.}}}
        Hazard: {type: object, properties: {id: {type: string}, name: {type: string}, text: {type: string}, location: {$ref: "Whereabouts?"}, time: {$ref: Time}, photo: {type: boolean}}}
    """#
}
