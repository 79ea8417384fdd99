import TocsinModel
import TocsinStore

extension Installation {
  /// The members beside `token` in which some platform's address can come, such as `subscription`.
  var otherAddressFields: [String] {
    var names: [String] = []
    for name in options.addressFormats.map(\.format.fieldName) where name != "token" && !names.contains(name) {
      names.append(name)
    }
    return names
  }
}
