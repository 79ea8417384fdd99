import TocsinCExpat
import TocsinSupport

/// Reads XML as feeds really write it, with expat. Entity declarations are refused, and nothing is fetched.
package final class XMLReader {
  /// An element whose end tag has not come yet.
  private struct OpenElement {
    var element: Element
    var text = Bytes()
  }

  private static let depthLimit = 64
  private static let elementLimit = 1_000_000
  private static let tooManyElements = "has more than \(elementLimit.grouped) elements"
  /// The parts of a broken document. Each takes a parser of its own, and may leave an error.
  private static let pieceLimit = 100_000

  private let parser = XML_ParserCreate("UTF-8")
  /// The innermost element is the last. The first stands for the document, and gets the root as its child.
  private var openElements = [OpenElement(element: Element(""))]
  private var elementCount = 0
  /// Why the document is unsafe to read on, if it is.
  private var refusal: String?

  deinit { XML_ParserFree(parser) }

  package static func read(_ bytes: Bytes) throws(Problem) -> Element {
    let text = try XMLRepair.tidied(bytes)
    return try XMLReader().parse(text[...])
  }

  /// Reads a document. If it is broken, or is several, it reads each element of the first of `units` that it has.
  package static func read(_ bytes: Bytes, salvaging units: [String]) throws(Problem) -> [Result<Element, Problem>] {
    let text = try XMLRepair.tidied(bytes)
    do {
      return [.success(try XMLReader().parse(text[...]))]
    } catch {
      guard error.code == "invalid_xml" else { throw error }
      let results = try salvage(units, from: text)
      let isAnyReadable = results.contains { (try? $0.get()) != nil }
      guard isAnyReadable else { throw error }
      return results
    }
  }

  private static func salvage(_ units: [String], from text: Bytes) throws(Problem) -> [Result<Element, Problem>] {
    for unit in units {
      let pieces = XMLRepair.pieces(named: unit, in: text, limit: pieceLimit + 1)
      guard pieces.count <= pieceLimit else {
        throw unsafety("is broken, and has more than \(pieceLimit.grouped) parts")
      }
      if !pieces.isEmpty { return try read(pieces: pieces) }
    }
    return []
  }

  /// The limit on elements holds for all pieces together.
  private static func read(pieces: [ArraySlice<UInt8>]) throws(Problem) -> [Result<Element, Problem>] {
    var results: [Result<Element, Problem>] = []
    var elementCount = 0
    for piece in pieces {
      let reader = XMLReader()
      reader.elementCount = elementCount
      results.append(Result { () throws(Problem) in try reader.parse(piece) })
      elementCount = reader.elementCount
      guard elementCount <= elementLimit else { throw unsafety(tooManyElements) }
    }
    return results
  }

  private static func unsafety(_ reason: String) -> Problem { .invalid("The XML \(reason).", code: "unsafe_xml") }

  private func parse(_ text: ArraySlice<UInt8>) throws(Problem) -> Element {
    installHandlers()
    let status = text.withUnsafeBytes { bytes in
      let start = bytes.baseAddress?.assumingMemoryBound(to: CChar.self)
      let isFinal: Int32 = 1
      return XML_Parse(parser, start, Int32(clamping: bytes.count), isFinal)
    }
    if let refusal { throw Self.unsafety(refusal) }
    guard status == XML_STATUS_OK, let root = openElements.first?.element.children.first else {
      let cause = XML_ErrorString(XML_GetErrorCode(parser)).map { String(cString: $0) } ?? "empty"
      throw .invalid("Not valid XML at line \(XML_GetCurrentLineNumber(parser)): \(cause).", code: "invalid_xml")
    }
    return root
  }

  private func installHandlers() {
    XML_SetUserData(parser, Unmanaged.passUnretained(self).toOpaque())
    XML_SetStartElementHandler(parser) { context, name, attributes in
      XMLReader.reader(in: context)?.startElement(name, attributes: attributes)
    }
    XML_SetEndElementHandler(parser) { context, _ in
      XMLReader.reader(in: context)?.endElement()
    }
    XML_SetCharacterDataHandler(parser) { context, start, count in
      XMLReader.reader(in: context)?.appendText(UnsafeRawBufferPointer(start: start, count: Int(count)))
    }
    XML_SetEntityDeclHandler(parser) { context, _, _, _, _, _, _, _, _ in
      XMLReader.reader(in: context)?.refuse("declares an entity")
    }
  }

  private static func reader(in context: UnsafeMutableRawPointer?) -> XMLReader? {
    guard let context else { return nil }
    return Unmanaged<XMLReader>.fromOpaque(context).takeUnretainedValue()
  }

  private func refuse(_ reason: String) {
    refusal = reason
    let isResumable: XML_Bool = 0
    XML_StopParser(parser, isResumable)
  }

  /// - Parameter attributes: Names and values in turn, which end with a null pointer.
  private func startElement(_ name: UnsafePointer<CChar>?, attributes: UnsafeMutablePointer<UnsafePointer<CChar>?>?) {
    elementCount += 1
    if openElements.count > Self.depthLimit { refuse("is nested more than \(Self.depthLimit) levels deep") }
    if elementCount > Self.elementLimit { refuse(Self.tooManyElements) }
    let fullName = name.map { String(cString: $0) } ?? ""
    var element = Element(fullName)
    if let parts = fullName.cut(at: ":") {
      element.prefix = parts.before
      element.name = parts.after
    }
    var pair = attributes
    while let key = pair?[0], let value = pair?[1] {
      element.attributes[String(cString: key)] = String(cString: value)
      pair = pair?.advanced(by: 2)
    }
    openElements.append(OpenElement(element: element))
  }

  private func appendText(_ text: UnsafeRawBufferPointer) { openElements[openElements.count - 1].text += text }

  private func endElement() {
    guard openElements.count > 1 else { return }
    let closed = openElements.removeLast()
    var element = closed.element
    element.text = closed.text.text.trimmed
    openElements[openElements.count - 1].element.children.append(element)
  }
}
