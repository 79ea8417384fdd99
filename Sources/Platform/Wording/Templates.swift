import TocsinCTemplates
import TocsinSupport

/// The files of the Templates folder, which are part of the program.
package enum Templates {
  package static let all: [String: Bytes] = {
    var files: [String: Bytes] = [:]
    while let file = embedded_template_at(files.count)?.pointee {
      files[String(cString: file.name)] = Bytes(UnsafeBufferPointer(start: file.bytes, count: file.size))
    }
    return files
  }()

  package static func file(_ name: String) throws(Problem) -> Bytes {
    guard let bytes = all[name] else { throw .notFound("template") }
    return bytes
  }
}
