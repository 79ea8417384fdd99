import TocsinFiles
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The body of a request that imports a table. Text is handed on as it arrives. A workbook or a file with geometries
/// is read whole, and handed on as CSV.
package struct TableUpload {
  /// Bytes of a file that has to be converted, and of the table that it holds.
  private static let packedLimit = 64 << 20
  private static let unpackedLimit = 256 << 20
  private static let pieceSize = 1 << 16

  /// What the pieces are written in.
  package private(set) var charset: Charset?
  package private(set) var reading = FileReading()
  private let request: RequestContext
  private let limit: Int
  private var waiting: ArraySlice<UInt8> = []

  package init(_ request: RequestContext, options: FileOptions) async throws {
    self.request = request
    limit = request.server.settings.limits.deviceImport
    charset = options.charset
    var file = Bytes()
    while file.count < PlainFile.openingLength, let piece = try await request.http.body.next(limit: limit) {
      file += piece
    }
    guard PlainFile.needsConversion(file) || options.layer != nil else {
      waiting = file[...]
      return
    }
    file += try await request.http.body.collect(limit: min(limit, Self.packedLimit))
    let plain = try await RequestContext.fileReader.get().run { [file] in
      try PlainFile(file, as: .csv, options: options, limit: Self.unpackedLimit)
    }
    charset = nil
    reading = plain.reading
    waiting = plain.text[...]
  }

  /// Nil at the end.
  package mutating func next() async throws -> Bytes? {
    guard !waiting.isEmpty else { return try await request.http.body.next(limit: limit) }
    defer { waiting = waiting.dropFirst(Self.pieceSize) }
    return Bytes(waiting.prefix(Self.pieceSize))
  }

  /// What the answer says of the file, once `reader` has read all of it.
  package func reading(by reader: TableReader) -> FileReading {
    var whole = reading
    whole.noteEncoding(of: reader.decoder)
    whole.ignoredColumns = reader.ignoredColumns
    return whole
  }
}
