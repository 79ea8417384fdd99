// swift-format-ignore-file

extension WebPushProvider {
  package static let openAPI = #"""
    tag: {name: WebPush, description: What a site needs to subscribe a browser.}
    paths:
      /v1/web-push-key:
        get:
          operationId: getWebPushKey
          summary: The key that a page gives its browser as `applicationServerKey`
          query: {app: {type: string, description: Needed where there are several.}}
          responses: {200: WebPushKey}
    components:
      schemas:
        WebPushKey: {required: all, properties: {app: {type: string}, key: {type: string, description: In base64url.}}}
    """#
}
