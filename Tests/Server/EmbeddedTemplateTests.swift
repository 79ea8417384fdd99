import TocsinWording

@Suite struct EmbeddedTemplateTests {
  @Test func `the program holds every template`() throws {
    let onDisk = try files(under: projectRoot + "/Templates")
    let embedded = Templates.all.keys.sorted()

    #expect(onDisk == embedded, "Run Scripts/embed")
  }
}
