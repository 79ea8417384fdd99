import TocsinFormats
import TocsinModel
import TocsinSupport

extension Content {
  /// Bytes of what a push must carry whole. It leaves room in a provider's 4,096 bytes for the text, which can be cut.
  package static let uncutLimit = 3072

  /// Refuses an alert whose pushes every provider would refuse for their size.
  package func checkFitsPush() throws(Problem) {
    // FCM gets the image twice.
    let parts: [JSON?] = [
      url?.json, image?.json, image?.json, actions.isEmpty ? nil : actions.json, localization?.json,
      apple.activity?.json, firebase == FirebaseOptions() ? nil : firebase.json, apple.targetContentID?.json,
      apple.filterCriteria?.json, apple.launchImage?.json,
    ]
    let size = parts.reduce(data.bytes.count) { $0 + ($1?.bytes.count ?? 0) }
    guard size > Self.uncutLimit else { return }
    throw .invalid(
      "`data`, the links, the buttons and the options have \(size.grouped) bytes together, with `image` counted twice. "
        + "Shorten them to \(Self.uncutLimit.grouped).", code: "invalid_field")
  }
}
