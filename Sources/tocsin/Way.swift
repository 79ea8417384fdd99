/// A way to a person other than a push. The raw value is its name among an answer's `channels`.
enum Way: String, CaseIterable {
  case email
  case text = "sms"
  case call = "voice"

  /// The start of a line about it.
  var label: String {
    switch self {
    case .email: "By email"
    case .text: "By text"
    case .call: "By call"
    }
  }
}
