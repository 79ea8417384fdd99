import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The folder of the configuration file, from which relative paths count.
package struct Folder: Sendable {
  private let base: String

  package init(_ base: String) {
    self.base = base.isEmpty || base.hasSuffix("/") ? base : base + "/"
  }

  package func resolve(_ path: String) -> String {
    path.hasPrefix("/") ? path : base + path
  }

  package func path(_ field: Field) throws(Problem) -> String {
    resolve(try field.string(limit: 4096))
  }
}

extension Endpoint {
  package init(_ field: Field) throws(Problem) {
    guard let endpoint = Endpoint(try field.string(limit: 2000)) else {
      throw field.refusal("must be a URL, such as https://alerts.example.org.")
    }
    self = endpoint
  }
}
