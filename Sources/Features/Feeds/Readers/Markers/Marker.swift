import TocsinFormats
import TocsinSupport

/// Something that a source writes, and what it says of the event's life.
struct Marker: Sendable {
  enum Meaning: Sendable {
    /// The hazard begins or goes on. This outweighs a sign of an end in the same `info` block.
    case start
    /// The hazard has the source's highest grade, whatever its severity says.
    case rise
    /// It ends only because another warning takes its place, so that an all-clear would be false.
    case replacement
    case end
    case test
    case possibleTest
  }

  let meaning: Meaning
  let sign: Sign

  init(_ meaning: Meaning, _ sign: Sign) {
    self.meaning = meaning
    self.sign = sign
  }
}

/// One `info` block, with the message around it. Every source is read as CAP.
struct Statement {
  let message: Element
  let info: Element

  /// What all markers find in it. A source's signs are its own, so one that relays another is understood too.
  var meanings: Set<Marker.Meaning> {
    Set(Marker.all.filter { $0.sign.isIn(self) }.map(\.meaning))
  }
}

extension Set<Marker.Meaning> {
  var isEnd: Bool { (contains(.end) || contains(.replacement)) && !contains(.start) }
}

/// Something to look for in a statement. Letter case makes no difference, and the values are given in lower case.
struct Sign: Sendable {
  let isIn: @Sendable (Statement) -> Bool

  static func messageType(_ type: String) -> Sign {
    Sign { $0.message.word("msgType") == type }
  }

  static func field(_ name: String, is values: String...) -> Sign {
    Sign { statement in statement.info.all(name).contains { values.contains($0.text.lowercased()) } }
  }

  /// - Parameter ending: The end of the parameter's name.
  static func parameter(_ ending: String, holds words: String...) -> Sign {
    Sign { statement in
      let named = statement.info.pairs("parameter").filter { $0.name.lowercased().hasSuffix(ending) }
      return named.contains { pair in pair.value.lowercasedWords.contains(where: words.contains) }
    }
  }

  static func eventCode(_ scheme: String, is codes: String...) -> Sign {
    Sign { statement in
      statement.info.pairs("eventCode").contains {
        $0.name.lowercased() == scheme && codes.contains($0.value.lowercased())
      }
    }
  }

  static func anyVTEC(_ part: KeyPath<VTECCode, String> & Sendable, is values: String...) -> Sign {
    Sign { statement in VTECCode.all(in: statement.info).contains { values.contains($0[keyPath: part].lowercased()) } }
  }

  static func everyVTEC(_ part: KeyPath<VTECCode, String> & Sendable, is values: String...) -> Sign {
    Sign { statement in
      let codes = VTECCode.all(in: statement.info)
      return !codes.isEmpty && codes.allSatisfy { values.contains($0[keyPath: part].lowercased()) }
    }
  }

  /// A phrase of whole words in the headline. A `^` before it stands for the start of a clause, a `$` after it for the end.
  static func headline(has phrases: String...) -> Sign {
    Sign { statement in
      let clauses = Clause.all(in: statement.info["headline"] ?? "").map { " ^ \($0.words.joined(separator: " ")) $ " }
      return clauses.contains { clause in phrases.contains { clause.contains(" \($0) ") } }
    }
  }

  /// Such as "Tornado warning - ended".
  static func headline(endsWithClause phrases: String...) -> Sign {
    Sign { statement in
      let clauses = Clause.all(in: statement.info["headline"] ?? "")
      return clauses.count > 1 && phrases.contains(clauses[clauses.count - 1].words.joined(separator: " "))
    }
  }

  /// A second sentence, or a second warning, may be what the headline is really about.
  static let headlineHasSeveralSubjects = Sign { statement in
    let headline = statement.info["headline"] ?? ""
    let products = headline.lowercasedWords.count(where: ["warning", "watch", "advisory", "order"].contains)
    return products > 1 || headline.contains(/[.;!]\s+\S/)
  }

  static func headline(startsWith word: String) -> Sign {
    Sign { $0.info["headline"]?.lowercasedWords.first == word }
  }

  func and(_ other: Sign) -> Sign { Sign { isIn($0) && other.isIn($0) } }

  func or(_ other: Sign) -> Sign { Sign { isIn($0) || other.isIn($0) } }

  func unless(_ other: Sign) -> Sign { Sign { isIn($0) && !other.isIn($0) } }
}
