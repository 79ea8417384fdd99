import TocsinCExpat
import TocsinSupport

/// Reads XML as feeds really write it, with expat. Entity declarations are refused, and nothing is fetched.
package final class XMLReader {
  private static let depthLimit = 64, elementLimit = 1_000_000

  private let parser = XML_ParserCreate("UTF-8")
  private var open: [(element: Element, text: Bytes)] = [(Element(""), [])]
  private var elements = 0
  private var refusal: String?

  deinit { XML_ParserFree(parser) }

  package static func read(_ bytes: Bytes) throws(Problem) -> Element { try XMLReader().parse(tidied(bytes)[...]) }

  /// Reads a document. If it is broken, or is several, it reads each element of the first of `units` that it has.
  package static func read(_ bytes: Bytes, salvaging units: [String]) throws(Problem) -> [Result<Element, Problem>] {
    let text = try tidied(bytes)
    do { return [.success(try XMLReader().parse(text[...]))] } catch {
      let pieces = units.lazy.map { Self.pieces(named: $0, in: text) }.first { !$0.isEmpty } ?? []
      let results = pieces.map { piece in Result { () throws(Problem) in try XMLReader().parse(piece) } }
      guard error.code == "invalid_xml", results.contains(where: { (try? $0.get()) != nil }) else { throw error }
      return results
    }
  }

  /// From each start tag of that name to the last end tag before the next.
  private static func pieces(named name: String, in text: Bytes) -> [ArraySlice<UInt8>] {
    var ranges: [Range<Int>] = []
    for index in text.indices where text[index] == UInt8(ascii: "<") {
      let tag = text[(index + 1)...].prefix(64).prefix { !$0.isBlank && $0 != UInt8(ascii: ">") }
      guard tag.split(whereSeparator: "/:".utf8.contains).last?.elementsEqual(name.utf8) == true else { continue }
      let start = tag.first == UInt8(ascii: "/") ? ranges.popLast()?.lowerBound : index
      if let start { ranges.append(start..<min(text.count, tag.endIndex + 1)) }
    }
    return ranges.map { text[$0] }
  }

  /// In UTF-8, without control characters, and with each stray ampersand escaped.
  private static func tidied(_ bytes: Bytes) throws(Problem) -> Bytes {
    let text = try transcoded(bytes).orElse(try TextDecoder.decode(bytes)).drop(while: \.isBlank)
    var (output, isLiteral) = (Bytes(), false)
    output.reserveCapacity(text.count)
    for index in text.indices where text[index] >= 32 || [9, 10, 13].contains(text[index]) {
      output.append(text[index])
      switch text[index] {
      case UInt8(ascii: "<") where text[index...].starts(with: "<![CDATA[".utf8): isLiteral = true
      case UInt8(ascii: "]") where text[index...].starts(with: "]]>".utf8): isLiteral = false
      case UInt8(ascii: "&") where !isLiteral:
        if Markup.reference(at: text[index...], named: Markup.xmlNames) == nil { output += "amp;".utf8 }
      default: break
      }
    }
    return output
  }

  /// From a declared encoding that `TextDecoder` cannot tell by itself, unless the bytes are UTF-8 after all.
  private static func transcoded(_ bytes: Bytes) -> Bytes? {
    let declaration = bytes.prefix(200).prefix { $0 != UInt8(ascii: ">") }.text.lowercased()
    guard let name = declaration.firstMatch(of: /encoding\s*=\s*["']([a-z0-9_-]+)/).map({ String($0.1) }),
      !name.hasPrefix("utf"), name != "iso-8859-1", String(validating: bytes, as: UTF8.self) == nil,
      let converter = iconv_open("UTF-8", name), Int(bitPattern: converter) != -1
    else { return nil }
    defer { iconv_close(converter) }
    var (input, output) = (bytes.map(CChar.init(bitPattern:)), [CChar](repeating: 0, count: bytes.count * 3))
    var (unread, room) = (input.count, output.count)
    input.withUnsafeMutableBufferPointer { source in
      output.withUnsafeMutableBufferPointer { sink in
        var (from, to) = (source.baseAddress, sink.baseAddress)
        iconv(converter, &from, &unread, &to, &room)
      }
    }
    return unread == 0 ? output.dropLast(room).map(UInt8.init(bitPattern:)) : nil
  }

  private static func reader(_ pointer: UnsafeMutableRawPointer?) -> XMLReader? {
    pointer.map { Unmanaged<XMLReader>.fromOpaque($0).takeUnretainedValue() }
  }

  private func parse(_ text: ArraySlice<UInt8>) throws(Problem) -> Element {
    XML_SetUserData(parser, Unmanaged.passUnretained(self).toOpaque())
    XML_SetElementHandler(
      parser, { XMLReader.reader($0)?.start($1, $2) }, { reader, _ in XMLReader.reader(reader)?.end() })
    XML_SetCharacterDataHandler(parser) {
      XMLReader.reader($0)?.append(UnsafeRawBufferPointer(start: $1, count: Int($2)))
    }
    XML_SetEntityDeclHandler(parser) { reader, _, _, _, _, _, _, _, _ in
      XMLReader.reader(reader)?.refuse("declares an entity")
    }
    let status = text.withUnsafeBytes {
      XML_Parse(parser, $0.baseAddress?.assumingMemoryBound(to: CChar.self), Int32(clamping: $0.count), 1)
    }
    if let refusal { throw .invalid("The XML \(refusal).", code: "unsafe_xml") }
    guard status == XML_STATUS_OK, let root = open.first?.element.children.first else {
      let cause = XML_ErrorString(XML_GetErrorCode(parser)).map { String(cString: $0) } ?? "empty"
      throw .invalid("Not valid XML at line \(XML_GetCurrentLineNumber(parser)): \(cause).", code: "invalid_xml")
    }
    return root
  }

  private func refuse(_ reason: String) {
    refusal = reason
    XML_StopParser(parser, 0)
  }

  private func start(_ name: UnsafePointer<CChar>?, _ attributes: UnsafeMutablePointer<UnsafePointer<CChar>?>?) {
    elements += 1
    if open.count > Self.depthLimit { refuse("is nested more than \(Self.depthLimit) levels deep") }
    if elements > Self.elementLimit { refuse("has more than \(Self.elementLimit.grouped) elements") }
    let full = name.map { String(cString: $0) } ?? ""
    var (element, pair) = (Element(full), attributes)
    if let parts = full.cut(at: ":") { (element.prefix, element.name) = parts }
    while let key = pair?[0], let value = pair?[1] {
      element.attributes[String(cString: key)] = String(cString: value)
      pair = pair?.advanced(by: 2)
    }
    open.append((element, []))
  }

  private func append(_ text: UnsafeRawBufferPointer) { open[open.count - 1].text += text }

  private func end() {
    guard open.count > 1 else { return }
    let (closed, text) = open.removeLast()
    var element = closed
    element.text = text.text.trimmed
    open[open.count - 1].element.children.append(element)
  }
}
