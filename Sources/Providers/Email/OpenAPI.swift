// swift-format-ignore-file

extension EmailProvider {
  package static let openAPI = #"""
    components:
      schemas:
        Status: {properties: {mail: {type: object, properties: {state: {enum: ["off", ok, failing]}, error: {type: [string, "null"]}, waiting: {type: integer}, undelivered: {type: integer}}}}}
    """#
}
