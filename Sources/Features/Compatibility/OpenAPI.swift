// swift-format-ignore-file

extension CompatibilityFeature {
  package static let openAPI = #"""
    paths:
      /api/push:
        post: {operationId: gorushPush, summary: "gorush's request. The key may also be the password of Basic authentication", responses: {200: {description: "gorush's answer, once the pushes are on disk."}}}
      /v1/inbound/alertmanager:
        post:
          operationId: alertmanagerWebhook
          summary: The webhook of Alertmanager and Grafana. A group is one alert, and its resolution is the all-clear
          query: {topics: {type: string, description: With commas between them. It is required.}, priority: {type: integer}}
          requestBody: {required: true, content: {application/json: {schema: {type: object}}}}
          responses: {202: Alert, 204: {description: The resolved group had no alert.}}
      /:
        post: {operationId: ntfyPublishJSON, summary: "ntfy's publishing as JSON", body: NtfyMessage, responses: {200: NtfyMessage}}
      /ntfy/{topic}:
        post: {operationId: ntfyPublish, summary: "ntfy's publishing of a text with headers", requestBody: {content: {text/plain: {schema: {type: string}}}}, responses: {200: NtfyMessage}}
        put: {operationId: ntfyPut, summary: The same as POST, requestBody: {content: {text/plain: {schema: {type: string}}}}, responses: {200: NtfyMessage}}
      /legacy/saveID:
        post: {operationId: legacyRegister, summary: Register the APNs token in the form field uid with the first app, responses: {200: {description: 'The result "ok".'}}}
      /legacy/printXML:
        get: {operationId: legacyFeed, summary: The public alerts for older campus apps, responses: {200: {description: XML.}}}
    components:
      schemas:
        NtfyMessage:
          type: object
          required: [topic]
          properties: {topic: {type: string}, message: {type: string}, title: {type: string}, priority: {type: integer}, click: {type: string}}
    """#
}
