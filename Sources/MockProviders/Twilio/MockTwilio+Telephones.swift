import TocsinSupport

extension MockTwilio {
  /// As a whole message, one of these words makes Twilio refuse further texts to its sender.
  private static let stopWords = ["STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT"]
  private static let startWords = ["START", "UNSTOP", "YES"]

  /// Sends a text from a telephone to the account's number.
  @discardableResult package func reply(_ body: String, from telephone: String) async throws(Problem) -> Callback {
    guard let url = state.replyURL else {
      throw .conflict("The mock has no address for replies. Start it with --twilio-reply-url.", code: "no_reply_url")
    }
    let word = body.trimmed.uppercased()
    change { state in
      if Self.stopWords.contains(word) { state.optedOut.insert(telephone) }
      if Self.startWords.contains(word) { state.optedOut.remove(telephone) }
    }
    let sid = Self.newSID(prefix: "SM")
    let lastText = state.texts.items.last { $0.to == telephone }
    let form = [
      "MessageSid": sid,
      "SmsSid": sid,
      "SmsStatus": "received",
      "From": telephone,
      "To": lastText?.from ?? Self.number,
      "Body": body,
      "NumMedia": "0",
    ]
    return await callbacks.post(form, to: url)
  }

  /// Ends the call that rings at a telephone, and returns the callbacks that this has caused.
  @discardableResult package func endCall(to telephone: String, as callee: Callee) async throws(Problem) -> [Callback] {
    guard let call = shared.state.withLock({ $0.ringing.removeValue(forKey: telephone) }) else {
      throw .conflict("No call is ringing at \(telephone.quoted).", code: "not_ringing")
    }
    return await callbacks.play(call, as: callee)
  }
}
