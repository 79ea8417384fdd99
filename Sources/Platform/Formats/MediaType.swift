import TocsinSupport

/// What a file is, told by its content. None of these can be a page or a script.
package enum MediaType {
  package static func of(_ bytes: Bytes) -> String? {
    if bytes.starts(with: [0xFF, 0xD8, 0xFF]) { return "image/jpeg" }
    if bytes.starts(with: [0x89, 0x50, 0x4E, 0x47]) { return "image/png" }
    if bytes.starts(with: "GIF8".utf8) { return "image/gif" }
    if bytes.starts(with: "RIFF".utf8), bytes.dropFirst(8).starts(with: "WEBP".utf8) { return "image/webp" }
    return bytes.dropFirst(4).starts(with: "ftyphei".utf8) ? "image/heic" : nil
  }

  package static func ofRecording(_ bytes: Bytes) -> String? {
    let marks = [
      (4, "ftypM4A".bytes, "audio/mp4"), (4, "ftypqt".bytes, "video/quicktime"), (4, "ftyp".bytes, "video/mp4"),
      (0, [0x1A, 0x45, 0xDF, 0xA3], "video/webm"), (0, "OggS".bytes, "audio/ogg"), (8, "WAVE".bytes, "audio/wav"),
      (0, "ID3".bytes, "audio/mpeg"), (0, [0xFF, 0xFB], "audio/mpeg"), (0, [0xFF, 0xF3], "audio/mpeg"),
      (0, [0xFF, 0xF1], "audio/aac"), (0, "#!AMR".bytes, "audio/amr"),
    ]
    return marks.first { bytes.dropFirst($0.0).starts(with: $0.1) }?.2
  }
}
