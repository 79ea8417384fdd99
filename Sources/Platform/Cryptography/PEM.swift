import TocsinSupport

/// Repairs PEM as people paste it: with a byte order mark, CRLF, indentation, quotes, UTF-16's zeros or literal `\n`.
func tidyPEM(_ bytes: Bytes) -> Bytes {
  var text = bytes.filter(canBeInPEM).text
  text.replace("\\r", with: "")
  text.replace("\\n", with: "\n")

  var tidied = Bytes()
  for line in text.split(whereSeparator: \.isNewline) {
    tidied += line.trimmed.utf8
    tidied.append(UInt8(ascii: "\n"))
  }
  return tidied
}

private func canBeInPEM(_ byte: UInt8) -> Bool {
  byte != 0 && Unicode.ASCII.isASCII(byte) && byte != UInt8(ascii: "\"")
}
