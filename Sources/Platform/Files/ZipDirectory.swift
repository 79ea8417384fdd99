import TocsinSupport

/// Lists a zip archive. GDAL does the unpacking.
enum ZipDirectory {
  /// Each entry of the directory starts so. It has the length of its name, and the name, at these offsets.
  private static let signature: Bytes = [0x50, 0x4B, 0x01, 0x02]
  private static let lengthOffset = 28
  private static let nameOffset = 46
  /// Bytes at the end of an archive in which the directory is looked for.
  private static let directoryLimit = 1 << 20
  /// Bytes of a name. What claims a longer one is compressed data that happens to look like an entry.
  private static let nameLimit = 1024

  /// Without the copies of each file's attributes that macOS adds.
  static func names(in archive: Bytes) -> [String] {
    var rest = archive.suffix(directoryLimit)
    var names: [String] = []
    // The search goes on behind each name, so that no byte is read into more than one.
    while let start = rest.firstRange(of: signature)?.lowerBound, rest[start...].count > nameOffset {
      let length = Int(rest[start + lengthOffset]) | Int(rest[start + lengthOffset + 1]) << 8
      let isPlausible = length <= nameLimit
      let name = rest[(start + nameOffset)...].prefix(length)
      if isPlausible { names.append(name.text.replacing("\\", with: "/")) }
      rest = rest[(isPlausible ? name.endIndex : start + signature.count)...]
    }
    return names.filter { !$0.hasPrefix("__MACOSX/") && !$0.utf8.contains(0) }
  }
}
