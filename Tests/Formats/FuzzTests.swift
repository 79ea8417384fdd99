@Suite struct FuzzTests {
  @Test(arguments: Parser.allCases) func `a parser withstands its inputs, damaged at random`(parser: Parser) {
    var chance = SeededRandom(seed: 12)
    for seed in parser.seeds {
      for round in 0..<150 {
        var bytes = seed.bytes
        for _ in 0..<round % 4 {
          bytes[.random(in: bytes.indices, using: &chance)] = bytes.randomElement(using: &chance) ?? 0
        }
        #expect(parser.withstands(bytes), "\(bytes.text.json)")
      }
    }
  }
}
