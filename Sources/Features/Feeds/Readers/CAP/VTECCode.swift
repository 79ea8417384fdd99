import TocsinFormats

/// The code by which the National Weather Service follows one event through its messages.
struct VTECCode {
  /// The class, the action, the office, the phenomenon, the significance, the number and the times.
  private static let partCount = 7

  private let action: Substring
  /// The office, the phenomenon, the significance and the number, joined by dots.
  let event: String

  /// Nil unless the code is of the operational class.
  private init?(_ text: Substring) {
    let parts = text.split(separator: ".")
    guard parts.count == Self.partCount, parts[0] == "O" else { return nil }
    action = parts[1]
    event = parts[2...5].joined(separator: ".")
  }

  static func all(in info: Element) -> [VTECCode] {
    let parameters = info.pairs("parameter").filter { $0.name == "VTEC" }
    return parameters.flatMap { $0.value.split(separator: "/") }.compactMap(VTECCode.init)
  }

  /// Whether a graver warning takes the event's place.
  var isUpgrade: Bool { action == "UPG" }
  var isEnd: Bool { action == "CAN" || action == "EXP" || isUpgrade }
}
