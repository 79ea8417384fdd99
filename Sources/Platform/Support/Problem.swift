/// A refusal that a user reads: a stable code for programs, and words that name the cause and the cure.
package struct Problem: Error, Equatable, CustomStringConvertible {
  /// The HTTP status that fits.
  package var status: Int
  package var code: String
  package var detail: String
  /// Seconds after which trying again makes sense.
  package var retryAfter: Int?

  package init(status: Int, code: String, _ detail: String, retryAfter: Int? = nil) {
    self.status = status
    self.code = code
    self.detail = detail
    self.retryAfter = retryAfter
  }

  package var description: String { detail }

  package static func invalid(_ detail: String, code: String = "invalid_input") -> Problem {
    Problem(status: 400, code: code, detail)
  }

  package static func forbidden(_ detail: String, code: String = "forbidden") -> Problem {
    Problem(status: 403, code: code, detail)
  }

  package static func notFound(_ thing: String) -> Problem {
    Problem(status: 404, code: "not_found", "There is no such \(thing). Check the id.")
  }

  package static func conflict(_ detail: String, code: String) -> Problem { Problem(status: 409, code: code, detail) }

  package static func tooLarge(_ detail: String) -> Problem { Problem(status: 413, code: "too_large", detail) }
}
