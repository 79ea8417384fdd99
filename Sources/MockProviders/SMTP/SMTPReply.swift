/// A reply of the mock's mail server, with a code of RFC 5321.
struct SMTPReply {
  static let greeting = SMTPReply(code: 220, text: "localhost ESMTP mock")
  static let farewell = SMTPReply(code: 221, text: "Bye")
  static let hello = SMTPReply(code: 250, text: "localhost")
  static let done = SMTPReply(code: 250, text: "OK")
  static let sendData = SMTPReply(code: 354, text: "End the data with a dot on a line of its own")
  static let closing = SMTPReply(code: 421, text: "That is enough letters for one connection")
  static let tryLater = SMTPReply(code: 451, text: "4.2.0 Try this mailbox again later")
  static let unknownCommand = SMTPReply(code: 500, text: "There is no such command")
  static let malformedLine = SMTPReply(code: 500, text: "A line has at most 1000 bytes, and ends in CR LF")
  static let malformedArgument = SMTPReply(code: 501, text: "The command's argument is missing or malformed")
  static let outOfOrder = SMTPReply(code: 503, text: "The order is EHLO, MAIL, RCPT, DATA")
  static let noSuchMailbox = SMTPReply(code: 550, text: "5.1.1 There is no such mailbox")
  static let tooLarge = SMTPReply(code: 552, text: "The letter is too large")
  static let malformedLetter = SMTPReply(code: 554, text: malformedLine.text)

  let code: Int
  let text: String
}
