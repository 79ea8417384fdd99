import Glibc
import TocsinSupport

/// A date such as `Fri, 01 Jan 2027 09:00:00 GMT`. The process never sets a locale, so the names are English.
package func httpDate(_ instant: Instant) -> String {
  var time = time_t(instant.seconds)
  var parts = tm()
  gmtime_r(&time, &parts)

  // A date has 29 bytes, and more only if its year has over four digits.
  let capacity = 40
  return String(unsafeUninitializedCapacity: capacity) { buffer in
    buffer.withMemoryRebound(to: CChar.self) { text in
      guard let start = text.baseAddress else { return 0 }
      return strftime(start, capacity, "%a, %d %b %Y %H:%M:%S GMT", &parts)
    }
  }
}
