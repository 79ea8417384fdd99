/// Which text each phone gets.
@Suite struct TranslationTests {
  private func titles(heardIn language: String, of infos: String...) async throws -> Set<String> {
    var heard = Set<String>()
    try await withSite { site in
      let phone = try await site.register(1, at: campus, "language: \(language)")
      try await site.ingest(site.message(infos.joined()))
      heard = Set(site.heard(by: phone, "aps.alert.title").map(\.text))
    }
    return heard
  }

  @Test func `a translation goes with the hazard of its own severity, code or place`() async throws {
    let code = { CAP.pair("eventCode", "II", $0) }
    let minor = "<severity>Minor</severity>"

    let bySeverity = try await titles(
      heardIn: "en", of: CAP.info("Flut", in: "de"), CAP.info("Sturm", in: "de", minor),
      CAP.info("Wind", in: "en", minor))
    let byCode = try await titles(
      heardIn: "en", of: CAP.info("Flut", in: "de", code("1")),
      CAP.info("Sturm", in: "de", code("2") + "<instruction>Drinnen bleiben.</instruction>"),
      CAP.info("Wind", in: "en", code("2")))
    let byPlace = try await titles(
      heardIn: "en", of: CAP.info("Flut", in: "de"), CAP.info("Sturm", in: "de", area: CAP.far),
      CAP.info("Wind", in: "en", area: CAP.far), CAP.info("Flood", in: "en"))

    #expect(bySeverity == ["Flut", "Wind"])
    #expect(byCode == ["Flut", "Wind"])
    #expect(byPlace == ["Flood"])
  }

  @Test func `a translation that could be of either hazard replaces neither`() async throws {
    let titles = try await titles(
      heardIn: "en", of: CAP.info("Flut", in: "de"), CAP.info("Sturm", in: "de"), CAP.info("Wind", in: "en"))

    #expect(titles == ["Flut", "Sturm", "Wind"])
  }

  @Test func `a language that gives one block for what another gives area by area is one alert`() async throws {
    let titles = try await titles(
      heardIn: "en", of: CAP.info("Flut", in: "de"), CAP.info("Flut", in: "de", area: CAP.far),
      CAP.info("Flood", in: "en", area: CAP.here + CAP.far))

    #expect(titles == ["Flood"])
  }

  @Test func `a simplified Chinese phone abroad gets the simplified text of a feed`() async throws {
    let titles = try await titles(heardIn: "zh-Hans-US", of: CAP.info("TW", in: "zh-TW"), CAP.info("CN", in: "zh-CN"))

    #expect(titles == ["CN"])
  }

  @Test func `a tag is matched as phones give it`() {
    let texts = ["he", "id", "no", "fil", "es-MX", "pt", "pt-PT", "zh", "zh-TW", "sr", "sr-Latn", "de"]
    let expected: [String: String?] = [
      "iw-IL": "he", "in_ID": "id", "nb-NO": "no", "nn-NO": "no", "tl": "fil", "deu": "de", "pt-BR": "pt",
      "pt_PT.UTF-8": "pt-PT",
      "zh-Hant-TW": "zh-TW", "zh-HK": "zh-TW", "zh-Hant": "zh-TW", "zh_TW_#Hant": "zh-TW", "zh-Hans-TW": "zh",
      "cmn-CN": "zh",
      "sr-Latn-RS": "sr-Latn", "sr-RS": "sr", "es-MX-u-ca-gregory-fw-mon-hc-h23-mu-celsius": "es-MX",
      "es-ES": nil, "ca": nil,
    ]
    for (phone, text) in expected {
      #expect(Language.tag(phone).map { Language.closest(to: $0, among: texts) } == .some(text), "\(phone)")
    }
  }

  @Test func `a published alert and its drill mark follow an old code too`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, "language: spa")
      try await site.send(3, "drill: true, translations: {es: {body: Salga.}}")

      #expect(site.heard(by: phone) == ["SIMULACRO / DRILL: Salga."])
    }
  }
}
