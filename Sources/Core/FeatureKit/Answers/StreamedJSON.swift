import TocsinNetworking
import TocsinStore
import TocsinSupport

/// A JSON value that may be too large to hold. Its long lists are read while it is sent, each slice in a transaction of
/// its own, so that a slow client holds none open. Values are written as `JSONCoding.answer` describes.
package struct StreamedJSON: Sendable {
  /// Gathers small texts into pieces that are worth sending.
  private struct Output {
    /// Bytes from which on a piece is sent.
    private static let pieceSize = 64 << 10

    let database: AppDatabase
    var piece = Bytes()

    /// The text is held back until more follows, so the end of the whole is never sent before it is confirmed.
    mutating func add(_ text: some Sequence<UInt8>, sendingTo send: Response.Writer) async throws {
      if piece.count >= Self.pieceSize { try await send(exchange(&piece, with: [])) }
      piece += text
    }

    func encode(_ value: some Encodable) throws -> Bytes {
      try JSONCoding.answer(value, ids: database.installation.ids)
    }
  }

  /// Some items of a list, and the way to read those after them.
  private struct Part: Sendable {
    let items: [StreamedJSON]
    let readNext: (@Sendable (AppTransaction) throws -> Part)?
  }

  private indirect enum Content: Sendable {
    case value(any Encodable & Sendable)
    case object(fixed: Merged, members: [String: StreamedJSON])
    case list(Part)
  }

  private let content: Content

  private init(content: Content) {
    self.content = content
  }

  /// A small value that is at hand.
  package init(_ value: some Encodable & Sendable) {
    content = .value(value)
  }

  /// An object with the members of `fixed`, and then `members` in order of name.
  package static func object(_ members: [String: StreamedJSON], beside fixed: Merged = Merged([])) -> StreamedJSON {
    StreamedJSON(content: .object(fixed: fixed, members: members))
  }

  /// A list that is at hand, and whose items are encoded one at a time.
  package static func list(_ items: [some Encodable & Sendable]) -> StreamedJSON {
    StreamedJSON(content: .list(Part(items: items.map { StreamedJSON($0) }, readNext: nil)))
  }

  /// A list that is read from `start` on, until a slice has no `next`.
  package static func list<Position: Sendable>(
    from start: Position, slice: @escaping @Sendable (Position, AppTransaction) throws -> Slice<StreamedJSON, Position>
  ) -> StreamedJSON {
    StreamedJSON(content: .list(part(of: [], before: start, slice: slice)))
  }

  /// A list of the things with these ids, of which `sliceSize` are read at a time.
  package static func list<ID: Sendable>(
    of ids: [ID], sliceSize: Int, read: @escaping @Sendable ([ID], AppTransaction) throws -> [StreamedJSON]
  ) -> StreamedJSON {
    list(from: 0) { start, transaction in
      let end = min(start + sliceSize, ids.count)
      return Slice(items: try read(Array(ids[start..<end]), transaction), next: end < ids.count ? end : nil)
    }
  }

  private static func part<Position: Sendable>(
    of items: [StreamedJSON], before next: Position?,
    slice: @escaping @Sendable (Position, AppTransaction) throws -> Slice<StreamedJSON, Position>
  ) -> Part {
    guard let next else { return Part(items: items, readNext: nil) }
    return Part(items: items) { transaction in
      let found = try slice(next, transaction)
      return part(of: found.items, before: found.next, slice: slice)
    }
  }

  // MARK: Sending

  /// Sends the whole text. If it throws, what it has sent is not valid JSON.
  /// - Parameter confirm: It runs after the last slice is read, and throws if the text must not count as whole.
  package func send(
    to send: Response.Writer, from database: AppDatabase,
    confirm: @escaping @Sendable (AppTransaction) throws -> Void
  ) async throws {
    var output = Output(database: database)
    try await write(to: &output, send)
    try await database.read(.bulk, confirm)
    try await send(output.piece)
  }

  private func write(to output: inout Output, _ send: Response.Writer) async throws {
    switch content {
    case .value(let value):
      let text = try output.encode(value)
      try await output.add(text, sendingTo: send)
    case .object(let fixed, let members):
      try await Self.write(members, beside: fixed, to: &output, send)
    case .list(let first):
      try await Self.write(listFrom: first, to: &output, send)
    }
  }

  private static func write(
    _ members: [String: StreamedJSON], beside fixed: Merged, to output: inout Output, _ send: Response.Writer
  ) async throws {
    let opening = try output.encode(fixed).dropLast()
    var isFirst = opening.elementsEqual("{".utf8)
    try await output.add(opening, sendingTo: send)
    for (name, value) in members.sorted(by: { $0.key < $1.key }) {
      if !isFirst { try await output.add(",".utf8, sendingTo: send) }
      let label = try output.encode(name) + ":".bytes
      try await output.add(label, sendingTo: send)
      try await value.write(to: &output, send)
      isFirst = false
    }
    try await output.add("}".utf8, sendingTo: send)
  }

  private static func write(listFrom first: Part, to output: inout Output, _ send: Response.Writer) async throws {
    try await output.add("[".utf8, sendingTo: send)
    var part = first
    var isFirst = true
    while true {
      for item in part.items {
        if !isFirst { try await output.add(",".utf8, sendingTo: send) }
        try await item.write(to: &output, send)
        isFirst = false
      }
      guard let readNext = part.readNext else { break }
      part = try await output.database.read(.bulk, readNext)
    }
    try await output.add("]".utf8, sendingTo: send)
  }
}
