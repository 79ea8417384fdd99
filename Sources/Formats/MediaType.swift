import Support

/// What a file is, told by its content. None of these can be a page or a script.
package enum MediaType {
  package static func of(_ bytes: Bytes) -> String? {
    if bytes.starts(with: [0xFF, 0xD8, 0xFF]) { return "image/jpeg" }
    if bytes.starts(with: [0x89, 0x50, 0x4E, 0x47]) { return "image/png" }
    if bytes.starts(with: "GIF8".utf8) { return "image/gif" }
    if bytes.starts(with: "RIFF".utf8), bytes.dropFirst(8).starts(with: "WEBP".utf8) { return "image/webp" }
    return bytes.dropFirst(4).starts(with: "ftyphei".utf8) ? "image/heic" : nil
  }
}
