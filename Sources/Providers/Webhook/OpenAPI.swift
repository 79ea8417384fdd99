// swift-format-ignore-file

extension WebhookProvider {
  package static let openAPI = #"""
    components:
      schemas:
        WebhookStatus:
          properties: {name: {type: string}, state: {type: string}, error: {type: [string, "null"]}, waiting: {type: integer}, undelivered: {type: integer}}
        Status: {properties: {webhooks: {type: array, items: {$ref: WebhookStatus}}}}
    """#
}
