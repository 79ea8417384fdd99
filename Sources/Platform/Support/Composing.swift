import Glibc
import TocsinCUTF8Proc

extension String {
  /// The text with each accent joined to its letter, as a keyboard types it. Some programs save the two apart, which
  /// looks the same and is another text to a database. The text must hold no zero byte.
  package var composed: String {
    guard let joined = utf8proc_NFC(self) else { return self }
    defer { free(joined) }
    return String(cString: joined)
  }
}
