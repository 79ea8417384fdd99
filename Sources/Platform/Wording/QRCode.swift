import TocsinCQREncode
import TocsinSupport

package enum QRCode {
  /// The light squares around a code, as the standard demands.
  private static let margin = 4

  /// A `data:` URL of an SVG image that holds `text`. Nil if the text is too long for a QR code.
  package static func imageURL(of text: String) -> String? {
    let smallestVersion: Int32 = 0
    guard let code = QRcode_encodeString8bit(text, smallestVersion, QR_ECLEVEL_M) else { return nil }
    defer { QRcode_free(code) }
    let width = Int(code.pointee.width)
    var path = ""
    // The lowest bit of each byte tells whether its square is dark.
    for index in 0..<width * width where code.pointee.data[index] & 1 == 1 {
      path += "M\(margin + index % width) \(margin + index / width)h1v1h-1z"
    }
    let size = width + 2 * margin
    let image = """
      <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 \(size) \(size)" shape-rendering="crispEdges">\
      <path fill="#fff" d="M0 0h\(size)v\(size)H0z"/><path d="\(path)"/></svg>
      """
    return "data:image/svg+xml;base64," + image.bytes.base64
  }
}
