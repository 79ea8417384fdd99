@Suite(.heavy) struct FuzzTests {
  private static let roundsPerSeed = 150
  private static let mostDamagedBytes = 3

  @Test(arguments: [
    (Parser.archive, "PK\u{3}\u{4}" + String(repeating: "PK\u{1}\u{2}", count: 500)),
    (.tracker, "lat=1&lon=2&altitude=1e308&speed=1e308"),
  ])
  func `a parser withstands an input that once broke it`(parser: Parser, input: String) {
    #expect(parser.withstands(input.bytes))
  }

  @Test(arguments: Parser.allCases) func `a parser withstands its inputs, damaged at random`(parser: Parser) {
    var random = SeededRandom(seed: 12)
    for seed in parser.seeds {
      for round in 0..<Self.roundsPerSeed {
        var bytes = seed.bytes
        let damagedBytes = round % (Self.mostDamagedBytes + 1)
        for _ in 0..<damagedBytes {
          let position = Int.random(in: bytes.indices, using: &random)
          bytes[position] = bytes.randomElement(using: &random) ?? 0
        }
        #expect(parser.withstands(bytes), "\(bytes.text.json)")
      }
    }
  }
}
