import TocsinFormats
import TocsinNetworking
import TocsinSupport

extension Endpoint {
  /// The setting that names an outside service, without a slash at its end.
  package static func serviceURL(_ field: Field) throws(Problem) -> String {
    let url = try field.string(limit: 500)
    guard Endpoint(url) != nil else { throw field.refusal("must be a URL.") }
    return url.hasSuffix("/") ? String(url.dropLast()) : url
  }
}
