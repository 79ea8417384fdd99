import TocsinSupport

/// Refuses a JSON text whose values would take memory out of all proportion to it, before any of them is made.
///
/// `{},` is three bytes of text and over two hundred in jansson's tree, where real documents take 5 to 15 times their
/// size. The count reads only brackets, quotes and separators, and leaves all else that is wrong to the parser.
struct JSONBudget {
  /// Bytes that jansson 2.14 takes on a 64-bit machine, with the allocator's overhead.
  private enum Cost {
    static let object = 224
    static let array = 128
    static let string = 80
    /// A number. The three constants take nothing, and are counted like one.
    static let scalar = 32
    /// An object or an array has room for so many values from the start.
    static let includedSlots = 8
    static let furtherSlot = 24
    /// An object of more members is converted into one large block, which cannot go where jansson's nodes were freed.
    static let largeObject = 1000
    static let slotOfLargeObject = 96
  }

  private struct Container {
    let isArray: Bool
    var commas = 0
    /// Whether it holds no object and no array.
    var isFlat = true
  }

  /// Bytes of memory that any text may take, and that each of its bytes adds.
  private static let baseAllowance = 8 << 20
  private static let allowancePerByte = 16
  /// A position such as `[1,2]` is short and dear, and an area may be nothing else. So each adds to the allowance, up
  /// to as many as an area has.
  private static let allowancePerPosition = 320
  private static let positionLimit = 500_000
  /// A text of up to this many bytes cannot exceed the base allowance.
  private static let harmlessSize = baseAllowance / Cost.object

  /// The innermost is the last.
  private var open: [Container] = []
  private var cost = 0
  private var positions = 0

  static func check(_ text: ArraySlice<UInt8>) throws(Problem) {
    guard text.count > harmlessSize else { return }
    var budget = JSONBudget()
    let isShallow = text.withUnsafeBufferPointer { budget.count($0) }
    guard isShallow else { throw JSON.tooDeep }
    let forPositions = min(budget.positions, positionLimit) * allowancePerPosition
    guard budget.cost <= baseAllowance + text.count * allowancePerByte + forPositions else {
      throw .tooLarge(
        "The JSON has too many values for its size: reading it would take over \(allowancePerByte) times as much "
          + "memory. Leave out the empty and unused ones.")
    }
  }

  /// - Returns: False if the text is nested too deeply.
  private mutating func count(_ text: UnsafeBufferPointer<UInt8>) -> Bool {
    var index = 0
    var isInScalar = false
    while index < text.count {
      let byte = text[index]
      let wasInScalar = isInScalar
      isInScalar = false
      index += 1
      switch byte {
      case .quote:
        // The name of a member costs about as much as a string.
        cost += Cost.string
        index = Self.endOfString(in: text, from: index)
      case UInt8(ascii: "{"), UInt8(ascii: "["):
        guard open.count <= JSON.depthLimit else { return false }
        openContainer(isArray: byte == UInt8(ascii: "["))
      case UInt8(ascii: "}"), UInt8(ascii: "]"):
        closeContainer()
      case UInt8(ascii: ","):
        if !open.isEmpty { open[open.count - 1].commas += 1 }
      case UInt8(ascii: ":"), ...UInt8(ascii: " "):
        break
      default:
        if !wasInScalar { cost += Cost.scalar }
        isInScalar = true
      }
    }
    // The parser builds what a broken text holds before it finds the end missing.
    while !open.isEmpty { closeContainer() }
    return true
  }

  /// The position after the closing quote.
  private static func endOfString(in text: UnsafeBufferPointer<UInt8>, from start: Int) -> Int {
    var index = start
    while index < text.count, text[index] != .quote {
      index += text[index] == .backslash ? 2 : 1
    }
    return index + 1
  }

  private mutating func openContainer(isArray: Bool) {
    cost += isArray ? Cost.array : Cost.object
    if !open.isEmpty { open[open.count - 1].isFlat = false }
    open.append(Container(isArray: isArray))
  }

  private mutating func closeContainer() {
    guard let container = open.popLast() else { return }
    let slots = container.commas + 1
    if slots > Cost.includedSlots {
      let isLargeObject = slots > Cost.largeObject && !container.isArray
      cost += (slots - Cost.includedSlots) * (isLargeObject ? Cost.slotOfLargeObject : Cost.furtherSlot)
    } else if container.isArray, container.isFlat, slots > 1 {
      positions += 1
    }
  }
}
