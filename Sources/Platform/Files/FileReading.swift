import TocsinFormats
import TocsinSupport

/// What a user may say of a file that they import.
package struct FileOptions: Sendable {
  package let charset: Charset?
  /// The sheet of a workbook, or the layer of a file that has several.
  package let layer: String?

  package init(_ query: Field) throws(Problem) {
    charset = try query["charset"].read(Charset.init)
    layer = try query["layer"]?.string(limit: 200)
  }
}

/// What an import has assumed of a file, and what it has left out. It is a part of the import's answer.
package struct FileReading: Encodable, Sendable {
  package var encoding = "UTF-8"
  package var ignoredColumns: [String] = []
  package var notes: [String] = []

  package init() {}

  /// Takes the encoding from the decoder that has read the file, unless that only saw what GDAL had made of it.
  package mutating func noteEncoding(of decoder: TextDecoder) {
    guard decoder.encodingName != "UTF-8" else { return }
    encoding = decoder.encodingName
    guard decoder.hasGuessed else { return }
    notes.append(
      "The file is not UTF-8, so it was read as Windows-1252. If names look wrong, import it again with its `charset`, such as Shift_JIS or windows-1251."
    )
  }

  /// Puts the notes after the reason for which a file is refused, since they may explain it.
  package func explaining(_ error: any Error) -> any Error {
    guard let problem = error as? Problem, problem.status == 400, !notes.isEmpty else { return error }
    return Problem.invalid(([problem.detail] + notes).joined(separator: " "), code: problem.code)
  }
}
