import TocsinSupport

/// Lists a zip archive. GDAL does the unpacking.
enum ZipDirectory {
  /// Each entry of the directory starts so. It has the length of its name, and the name, at these offsets.
  private static let signature: Bytes = [0x50, 0x4B, 0x01, 0x02]
  private static let lengthOffset = 28
  private static let nameOffset = 46
  /// Bytes at the end of an archive in which the directory is looked for.
  private static let directoryLimit = 1 << 20

  /// Without the copies of each file's attributes that macOS adds.
  static func names(in archive: Bytes) -> [String] {
    let end = archive.suffix(directoryLimit)
    let entries = end.ranges(of: signature).map { end[$0.lowerBound...] }.filter { $0.count > nameOffset }
    let names = entries.map { entry in
      let length = Int(entry[entry.startIndex + lengthOffset]) | Int(entry[entry.startIndex + lengthOffset + 1]) << 8
      return entry.dropFirst(nameOffset).prefix(length).text.replacing("\\", with: "/")
    }
    return names.filter { !$0.hasPrefix("__MACOSX/") && !$0.utf8.contains(0) }
  }
}
