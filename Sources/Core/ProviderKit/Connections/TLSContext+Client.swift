import TocsinCryptography
import TocsinNetworking
import TocsinSupport

extension TLSContext {
  /// - Parameter caFile: The file that a `ca_file` setting names.
  package static func client(caFile: String?, identity: Identity? = nil) throws -> TLSContext {
    let authorities = try caFile.map { try Certificate.all(in: File.contents(of: $0), name: $0) }
    return try client(trusting: authorities ?? [], identity: identity)
  }
}
