import TocsinFormats

/// The code by which the National Weather Service follows one event through its messages.
struct VTECCode: Sendable {
  /// The class, the action, the office, the phenomenon, the significance, the number and the times.
  private static let partCount = 7

  /// `O` for an operational product, and `T` for a test.
  let productClass: String
  let action: String
  let phenomenon: String
  /// The office, the phenomenon, the significance and the number, joined by dots.
  let event: String

  private init?(_ text: Substring) {
    let parts = text.split(separator: ".").map(String.init)
    // The code for a river's gauge has as many parts, and starts with the gauge's name.
    guard parts.count == Self.partCount, parts[0].count == 1 else { return nil }
    productClass = parts[0]
    action = parts[1]
    phenomenon = parts[3]
    event = parts[2...5].joined(separator: ".")
  }

  static func all(in info: Element) -> [VTECCode] {
    let parameters = info.pairs("parameter").filter { $0.name == "VTEC" }
    return parameters.flatMap { $0.value.split(separator: "/") }.compactMap(VTECCode.init)
  }

  /// Tests have numbers of their own, which must not join a real event.
  var isOperational: Bool { productClass == "O" }
}
