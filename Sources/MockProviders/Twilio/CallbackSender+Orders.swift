extension CallbackSender {
  /// Twilio's code for a text whose handset cannot be reached.
  private static let unreachableHandset = "30003"

  /// Tells a text's `StatusCallback` that the text was sent, and then what became of it.
  func report(_ report: MockTwilio.Report, on text: MockTwilio.Order) async {
    guard let url = text.form["StatusCallback"], report != .nothing else { return }
    for status in ["sent", report.rawValue] {
      var form = ["MessageSid": text.sid, "SmsSid": text.sid, "To": text.to, "From": text.from]
      form["MessageStatus"] = status
      form["SmsStatus"] = status
      if status == MockTwilio.Report.undelivered.rawValue { form["ErrorCode"] = Self.unreachableHandset }
      await post(form, to: url)
    }
  }

  /// Posts the key that was pressed, if any, to the call's `Gather`, and the call's end to its `StatusCallback`.
  @discardableResult func play(_ call: MockTwilio.Order, as callee: MockTwilio.Callee) async -> [MockTwilio.Callback] {
    var made: [MockTwilio.Callback] = []
    if callee == .pressesOne, let action = call.script?.action {
      var form = Self.form(about: call, status: "in-progress")
      form["Digits"] = "1"
      made.append(await post(form, to: action))
    }
    if let url = call.form["StatusCallback"] {
      let form = Self.form(about: call, status: Self.finalStatus(with: callee))
      made.append(await post(form, to: url))
    }
    return made
  }

  private static func form(about call: MockTwilio.Order, status: String) -> [String: String] {
    ["CallSid": call.sid, "CallStatus": status, "To": call.to, "From": call.from, "Direction": "outbound-api"]
  }

  private static func finalStatus(with callee: MockTwilio.Callee) -> String {
    switch callee {
    case .pressesOne, .listens: "completed"
    case .busy: "busy"
    case .absent: "no-answer"
    }
  }
}
