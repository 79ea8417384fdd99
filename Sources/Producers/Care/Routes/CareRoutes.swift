import API
import Alerts
import People
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinOutbound
import TocsinSupport
import TocsinWording

package struct CareRoutes: Sendable {
  static let circle = Access.thatPerson(orAdmin: false)

  let geocoder: Geocoder

  package init(_ settings: CareSettings, browser: GuardedFetcher) {
    geocoder = Geocoder(url: settings.geocoderURL, browser: browser)
  }

  package var all: [Route] { linkRoutes + patientRoutes + zoneRoutes + bookmarkRoutes + Trackers.routes }

  private var linkRoutes: [Route] {
    [
      Route("POST", "/v1/people/{id}/pairing-codes", Self.circle) { call in
        try await call.body(mayBeEmpty: true).only([])
        return Response(
          201, json: try await call.keeper.write { try $0.pairingCode(for: $0.subject(of: call, asOwner: true).id) })
      },
      Route("POST", "/v1/care-links", .person) { call in
        let (code, caretaker) = try await (
          call.body().only(["code"]).required("code").string(limit: 40), call.signIn().person
        )
        try call.throttle.take(.signIn, from: call.address)
        try call.throttle.take(.guess, for: "code \(caretaker.id)", from: call.address)
        let link = try await call.keeper.write { try $0.pair(code: code, caretaker: caretaker) }
        call.throttle.giveBack(.guess, for: "code \(caretaker.id)")
        return Response(201, json: link)
      },
      Route("GET", "/v1/care-links", .person) { call in
        Response(items: try await call.keeper.read { try $0.links(of: call.signIn().person.id) })
      },
      Route("DELETE", "/v1/care-links/{id}", .person) { call in
        try await call.keeper.write(.urgent) { try $0.endLink(call.id(.link), by: call.signIn().person.id) }
        return .noContent
      },
      Route("POST", "/v1/test-alerts", .person) { call in
        let person = try call.signIn().person
        try call.throttle.take(.guess, for: "test \(person.id)", from: call.address)
        return try await call.keeper.write { books in
          let alert = try books.tell(
            [person.id], .urgent, Content(phrase: "care.test", kind: "test", [:]), lifetime: 600)
          if alert.revision.counts.targeted == 0 { try books.warnOfNoDevice(person) }
          return Response(
            202, json: ["id": books.ids.text(.alert, alert.id), "devices": alert.revision.counts.targeted])
        }
      },
      Route("POST", "/v1/sos", .recipient, isCallForHelp: true) { call in
        let location = try await call.body(mayBeEmpty: true).only(["location"])["location"].map {
          try Fix($0, now: call.now)
        }
        let called = try await call.keeper.write(.urgent) { books in
          try call.caller.person.flatMap { try books.callCaretakers(of: $0, from: location) }
        }
        guard let called else {
          let advice = Phrases.fill("help.call_emergency", in: "en", call.installation.emergencyPhraseValues)
          throw Problem.conflict("Nobody looks after this person, so nobody was told. " + advice, code: "no_caretaker")
        }
        return Response(
          202, json: call.helpAnswer(called: called, phrase: called > 0 ? "care.sos_sent" : "help.nobody.body"))
      },
    ]
  }

  private var patientRoutes: [Route] {
    [
      Route("GET", "/v1/people/{id}/care", Self.circle) { call in
        Response(json: try await call.keeper.read { try $0.status(of: $0.patient(of: call, locking: false)) })
      },
      Route("PATCH", "/v1/people/{id}/care", Self.circle) { call in
        let body = try await call.body()
        return Response(
          json: try await call.keeper.write { books in
            var patient = try books.patientInCare(of: call)
            try patient.thresholds.change(by: body)
            try books.save(patient)
            if patient.lastGood != nil { try books.awaitFix(from: patient) }
            return try books.status(of: patient)
          })
      },
      Route("GET", "/v1/people/{id}/locations", Self.circle) { call in
        let page = try call.page("from", "to")
        let end = try page.query["to"].map { try $0.instant() + 1 } ?? call.now + 60
        let start = try page.query["from"]?.instant() ?? end - 86400
        let fixes = try await call.keeper.read { books in
          try books.keyedHistory(
            of: books.subject(of: call).id, from: start, before: min(end, Instant(milliseconds: page.before)),
            limit: page.limit + 1)
        }
        return Response(json: page.answer(fixes, position: \.key, view: \.fix.json))
      },
      Route("POST", "/v1/people/{id}/refresh", Self.circle) { call in
        try await call.keeper.write { books in
          var content = Content(Text(body: ""), kind: "refresh")
          content.apple.isBackground = true
          let alert = try books.tell([books.patient(of: call).id], .high, content, lifetime: 300)
          return Response(202, json: ["devices": alert.revision.counts.targeted])
        }
      },
      Route("GET", "/v1/people/{id}/report", Self.circle) { call in
        let query = try call.query("period", "date")
        let period = try query["period"]?.choice() ?? Report.Period.day
        let date = try query["date"].map { field in
          guard let day = field.json.string.flatMap(Day.init) else {
            throw field.refusal("must be a date, such as 2027-01-31.")
          }
          return day
        }
        return Response(
          json: try await call.keeper.read(.bulk) { books in
            let person = try books.subject(of: call)
            return try Report(period, around: date ?? person.timeZone.local(books.now).day).json(for: person, in: books)
          })
      },
    ]
  }
}

extension Books {
  func patient(of call: Call, locking: Bool = true) throws -> Patient {
    guard let patient = try patient(subject(of: call).id, locking: locking) else {
      throw Problem.conflict("Nobody looks after this person yet. Pair with a caretaker first.", code: "no_caretaker")
    }
    return patient
  }

  /// For what only a caretaker may change.
  func patientInCare(of call: Call) throws -> Patient {
    let patient = try patient(of: call)
    guard patient.id != call.caller.person else { throw Problem.forbidden("Only a caretaker can change this.") }
    return patient
  }
}
