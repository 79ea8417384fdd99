import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// What is stored of a person: their photo, their list of alerts, the export of it all, and its deletion.
struct PersonalDataRoutes: Sendable {
  /// What a person has done with one alert of their list.
  private struct Marks: Encodable {
    let read: Bool
    /// Only a personal alert tells.
    let acknowledged: Bool?
  }

  /// The newest alerts among which the unread ones are counted.
  private static let unreadLimit = 100

  var all: [Route] {
    [
      Route("GET", "/v1/people/{id}/photo", .thatPerson(orManager: false), handler: photo),
      Route("GET", "/v1/people/{id}/alerts", .thatPerson(orManager: false), handler: listAlerts),
      Route("PUT", "/v1/people/{id}/read-marker", .thatPerson(orManager: false), handler: markRead),
      Route("GET", "/v1/people/{id}/export", .thatPerson(orManager: false), handler: export),
      Route("DELETE", "/v1/people/{id}", .thatPerson(orManager: true), handler: remove),
    ]
  }

  private func photo(_ request: RequestContext) async throws -> Response {
    let photo = try await request.database.read { transaction in
      try transaction.people.photo(of: request.subject(in: transaction).id)
    }
    guard let photo else { throw Problem.notFound("photo") }
    return try request.media(photo)
  }

  private func listAlerts(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Alert.ID.self, taking: ["language"])
    let answer = try await request.database.read { transaction in
      let person = try request.subject(in: transaction, asOwner: true)
      let language = try page.query["language"].read(Language.tag) ?? person.language
      let inbox = transaction.inbox
      let marker = try inbox.readMarker(of: person.id)
      let slice = try inbox.alerts(of: person.id, before: page.before, limit: page.limit)
      let items = slice.items.map { alert in
        let marks = Marks(read: alert.id <= marker, acknowledged: alert.isPersonal ? alert.acknowledged > 0 : nil)
        return Merged(Notice(alert, in: language, at: transaction.now), marks)
      }
      let newest = try inbox.alerts(of: person.id, before: .highest, limit: Self.unreadLimit).items
      let unread = newest.count { $0.id > marker }
      return Merged(page.answer(items, next: slice.next), ["unread": unread])
    }
    return try request.answer(answer)
  }

  private func markRead(_ request: RequestContext) async throws -> Response {
    let field = try await request.body().only(["alert"]).required("alert")
    guard let alert = request.ids.parse(try field.string(limit: 100), as: Alert.self) else {
      throw field.refusal("is not the id of an alert.")
    }
    try await request.database.write { transaction in
      try transaction.inbox.markRead(through: alert, by: request.subject(in: transaction, asOwner: true).id)
    }
    return .noContent
  }

  private func export(_ request: RequestContext) async throws -> Response {
    let export = try await request.database.read(.bulk) { transaction in
      try PersonExport(of: request.subject(in: transaction, asOwner: true), in: transaction)
    }
    let headers: Headers = [
      "content-type": "application/json", "content-disposition": "attachment; filename=\"tocsin-export.json\"",
    ]
    return Response(headers: headers) { try await export.send(to: $0, from: request.database) }
  }

  private func remove(_ request: RequestContext) async throws -> Response {
    try await request.database.write { transaction in
      let person = try request.subject(in: transaction, asOwner: true, orManager: true)
      if request.caller.isManager, !person.isDependant {
        try transaction.audit.record("person.delete", subject: request.ids.text(person.id), by: request.principal)
      }
      try transaction.people.remove(person.id)
    }
    return .noContent
  }
}
