import TocsinFormats
import TocsinSupport

package enum Photo {
  /// Bytes.
  private static let sizeLimit = 700_000

  /// Reads base64, alone or in a `data:` URL.
  package static func bytes(_ field: Field) throws(Problem) -> Bytes {
    let text = try field.string(limit: 2 * sizeLimit)
    guard let bytes = Bytes(base64: text.cut(at: ",")?.after ?? text), bytes.count <= sizeLimit,
      MediaType.of(bytes) != nil
    else {
      throw field.refusal(
        "must be a JPEG, PNG, GIF, WebP or HEIC image of up to \(sizeLimit.grouped) bytes, in base64.")
    }
    return bytes
  }
}
