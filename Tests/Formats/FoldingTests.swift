@Suite struct FoldingTests {
  @Test func `a search ignores case and the accents of Latin letters`() {
    #expect("Évacuation".folded == "evacuation")
    #expect("Nguyễn".folded == "nguyen")
    #expect("İzmir".folded == "izmir")
  }

  @Test func `an accent that is typed after its letter is ignored too`() {
    #expect("E\u{301}vacuation".folded == "evacuation")
  }

  @Test func `letters with a stroke, the dotless i and the curly apostrophe become plain`() {
    #expect("ŁłĐđØøǾı’".folded == "llddoooi'")
  }

  @Test(arguments: ["straße", "æ", "йод", "οδός", "がっこう", "병원", "≠"])
  func `other letters and signs stay as they are stored`(text: String) {
    #expect(text.folded.bytes == text.bytes)
  }
}
