import Synchronization
import TocsinCLocales
import TocsinSupport

/// What a language tag means, whichever way a phone spells it: `iw` is `he`, and `zh-TW` is written in the script `Hant`.
package struct LanguageProfile: Sendable {
  /// Tags whose profiles are remembered. Phones have a few hundred between them.
  private static let memoryLimit = 4096
  private static let memory = Mutex<[String: LanguageProfile]>([:])

  package let language: String
  /// The likely script and region stand in where the tag names none.
  package let script: String
  package let region: String
  package let namesScript: Bool
  package let namesRegion: Bool

  package static func of(_ tag: String) -> LanguageProfile {
    if let known = memory.withLock({ $0[tag] }) { return known }
    let profile = LanguageProfile(tag)
    memory.withLock { profiles in
      if profiles.count == memoryLimit { profiles.removeAll() }
      profiles[tag] = profile
    }
    return profile
  }

  private init(_ tag: String) {
    func text(_ characters: some Any) -> String { withUnsafeBytes(of: characters) { $0.prefix { $0 != 0 }.text } }
    var written = locale_parts()
    var likely = locale_parts()
    let isRead = locale_parse(tag, &written, &likely)
    let code = isRead ? text(written.language) : tag.prefix { $0 != "-" }.lowercased()
    // Agencies write `no` for the Norwegian that phones call `nb`.
    language = code == "no" ? "nb" : code
    script = text(likely.script)
    region = text(likely.region)
    namesScript = written.script.0 != 0
    namesRegion = written.region.0 != 0
  }
}
