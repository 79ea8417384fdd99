@Suite(.heavy) struct FuzzTests {
  private static let roundsPerSeed = 150
  private static let mostDamagedBytes = 3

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
