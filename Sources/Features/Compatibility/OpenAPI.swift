// swift-format-ignore-file

extension CompatibilityFeature {
  package static let openAPI = #"""
    paths:
      /api/push:
        post: {operationId: gorushPush, summary: "gorush's request. The key may also be the password of Basic authentication", responses: {200: {description: "gorush's answer, once the pushes are on disk."}}}
      /legacy/saveID:
        post: {operationId: legacyRegister, summary: Register the APNs token in the form field uid with the first app, responses: {200: {description: 'The result "ok".'}}}
      /legacy/printXML:
        get: {operationId: legacyFeed, summary: The public alerts for older campus apps, responses: {200: {description: XML.}}}
    """#
}
