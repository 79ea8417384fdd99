import FoundationEssentials
import TocsinSupport

/// A private temporary folder, which goes with its last reference.
package final class ScratchFolder {
  package let path: String

  package init() throws {
    path = FileManager.default.temporaryDirectory.appending(path: "tocsin-\(UUID())").path
    do {
      try FileManager.default.createDirectory(
        atPath: path, withIntermediateDirectories: false, attributes: [.posixPermissions: 0o700])
    } catch {
      throw Problem(
        status: 503, code: "no_temporary_folder",
        "This kind of file is converted in the temporary folder, which cannot be written. Set TMPDIR, or use CSV.")
    }
  }

  deinit { try? FileManager.default.removeItem(atPath: path) }

  package func path(of name: String) -> String { "\(path)/\(name)" }
}
