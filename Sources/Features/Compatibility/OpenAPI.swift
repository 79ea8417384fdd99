// swift-format-ignore-file

extension CompatibilityFeature {
  package static let openAPI = #"""
    tag: {name: Compatibility, description: "The requests of gorush, ntfy, Alertmanager and older campus apps."}
    paths:
      /api/push:
        post: {operationId: gorushPush, body: GorushRequest, summary: "gorush's request. The key may also be the password of Basic authentication", responses: {200: GorushAnswer, 4XX: GorushRefusal}}
      /v1/inbound/alertmanager:
        post:
          operationId: alertmanagerWebhook
          summary: The webhook of Alertmanager and Grafana. A group is one alert, and its resolution is the all-clear
          query: {topics: {type: string, required: true, description: With commas between them.}, priority: {type: integer}}
          body: AnyObject
          responses: {202: Alert, 204: {description: The resolved group had no alert.}}
      /:
        post: {operationId: ntfyPublishJSON, summary: "ntfy's publishing as JSON", body: NtfyMessage, responses: {200: NtfyAnswer}}
      /ntfy/{topic}:
        post: {operationId: ntfyPublish, summary: "ntfy's publishing of a text with headers", query: {title: {type: string}, priority: {type: string}, tags: {type: string}, click: {type: string}}, upload: The text in UTF-8., responses: {200: NtfyAnswer}}
        put: {operationId: ntfyPut, summary: The same as POST, query: {title: {type: string}, priority: {type: string}, tags: {type: string}, click: {type: string}}, upload: The text in UTF-8., responses: {200: NtfyAnswer}}
      /legacy/saveID:
        post: {operationId: legacyRegister, form: LegacyToken, summary: Register the APNs token in the form field uid with the first app, responses: {200: LegacyResult, 400: LegacyResult}}
      /legacy/printXML:
        get: {operationId: legacyFeed, summary: The public alerts for older campus apps, responses: {200: application/xml}}
    components:
      schemas:
        NtfyMessage:
          type: object
          required: [topic]
          properties: {topic: {type: string}, message: {type: string}, title: {type: string}, priority: {type: integer}, click: {type: string}, tags: {type: array, items: {type: string}}}
        GorushRequest:
          required: all
          properties: {notifications: {type: array, maxItems: 100, items: {$ref: AnyObject}, description: "With gorush's own fields."}}
        GorushAnswer:
          required: all
          properties:
            counts: {type: integer}
            success: {type: string}
            logs:
              type: array
              description: The tokens that are malformed, or known to be dead.
              items:
                properties: {notif_id: {}, type: {type: string}, platform: {type: string}, token: {}, message: {type: string}, error: {type: string}}
        GorushRefusal:
          description: The refusal of a credential has the members of a Problem instead.
          properties: {code: {type: [integer, string]}, message: {type: string}}
        LegacyToken: {required: all, properties: {uid: {type: string}}}
        LegacyResult: {required: all, properties: {result: {enum: [ok, Error]}}}
        NtfyAnswer:
          extends: [NtfyMessage]
          properties: {id: {type: string}, event: {type: string}, time: {type: integer}, expires: {type: integer}, held: {type: boolean, description: Whether it waits for approval.}}
    """#
}
