import TocsinFormats
import TocsinModel
import TocsinSupport

extension Priority {
  package init(_ field: Field) throws(Problem) {
    self.init(clamping: try field.int(0...5))
  }
}
