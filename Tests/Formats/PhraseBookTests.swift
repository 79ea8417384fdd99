import TocsinWording

/// A book that does not parse would show its keys in place of its sentences, so each one in the sources is read here.
struct PhraseBookTests {
  private static var literal: Regex<(Substring, Substring, Substring)> {
    /PhraseBook\(\s*yaml: #?("""|")((?s).*?)\1#?\)/
  }

  @Test func `every phrase of every book is written in every language`() async throws {
    let search = try await Program.run("grep", "-rlF", "PhraseBook(", "Sources", in: projectRoot)
    let files = search.output.split(separator: "\n")
    #expect(!files.isEmpty)
    for file in files {
      let source = try text(ofFile: "\(projectRoot)/\(file)")
      let yaml = try #require(source.firstMatch(of: Self.literal)?.2, "\(file)")
      let book = PhraseBook(yaml: String(yaml))
      #expect(!book.keys.isEmpty, "\(file)")
      for key in book.keys {
        #expect(Set(book.languages(of: key)).isSuperset(of: PhraseBook.languages), "\(file): \(key)")
      }
    }
  }
}
