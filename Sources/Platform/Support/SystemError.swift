import Glibc

/// A failed system call, in words.
package struct SystemError: Error, CustomStringConvertible {
  package let code: Int32
  package let description: String

  package init(_ action: String, code: Int32 = errno) {
    self.code = code
    description = "\(action): \(String(cString: strerror(code)))"
  }
}
