import TocsinSupport

/// What a file is, told by its content. None of these types can be a page or a script.
package enum MediaType {
  /// Bytes that every file of a type has at the same place.
  private struct Signature {
    let type: String
    let bytes: Bytes
    var offset = 0
  }

  /// The first match wins, so the brands of MP4 come before MP4 itself.
  private static let recordings = [
    Signature(type: "audio/mp4", bytes: "ftypM4A".bytes, offset: 4),
    Signature(type: "video/quicktime", bytes: "ftypqt".bytes, offset: 4),
    Signature(type: "video/mp4", bytes: "ftyp".bytes, offset: 4),
    Signature(type: "video/webm", bytes: [0x1A, 0x45, 0xDF, 0xA3]),
    Signature(type: "audio/ogg", bytes: "OggS".bytes),
    Signature(type: "audio/wav", bytes: "WAVE".bytes, offset: 8),
    Signature(type: "audio/mpeg", bytes: "ID3".bytes),
    Signature(type: "audio/mpeg", bytes: [0xFF, 0xFB]),
    Signature(type: "audio/mpeg", bytes: [0xFF, 0xF3]),
    Signature(type: "audio/aac", bytes: [0xFF, 0xF1]),
    Signature(type: "audio/amr", bytes: "#!AMR".bytes),
  ]

  /// The type of an image, or nil for any other file.
  package static func of(_ bytes: Bytes) -> String? {
    if bytes.starts(with: [0xFF, 0xD8, 0xFF]) { return "image/jpeg" }
    if bytes.starts(with: [0x89, 0x50, 0x4E, 0x47]) { return "image/png" }
    if bytes.starts(with: "GIF8".utf8) { return "image/gif" }
    if bytes.starts(with: "RIFF".utf8), bytes.dropFirst(8).starts(with: "WEBP".utf8) { return "image/webp" }
    if bytes.dropFirst(4).starts(with: "ftyphei".utf8) { return "image/heic" }
    return nil
  }

  /// The type of a sound or a video, or nil for any other file.
  package static func ofRecording(_ bytes: Bytes) -> String? {
    let match = recordings.first { signature in
      bytes.dropFirst(signature.offset).starts(with: signature.bytes)
    }
    return match?.type
  }
}
