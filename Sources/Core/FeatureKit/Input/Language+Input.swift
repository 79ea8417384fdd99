import TocsinFormats
import TocsinModel
import TocsinSupport

extension Language {
  package static func tag(_ field: Field) throws(Problem) -> String {
    guard let tag = tag(try field.string(limit: 100)) else {
      throw field.refusal("must be a language tag, such as en or es-MX.")
    }
    return tag
  }
}
