import API
import Alerts
import People
import TocsinFormats
import TocsinNetworking
import TocsinSupport

extension AccountRoutes {
  /// What a person has, and its end.
  var dataRoutes: [Route] {
    [
      Route("GET", "/v1/people/{id}/photo", .thatPerson(orAdmin: false)) { call in
        guard let photo = try await call.keeper.read(.normal, { try $0.photo(of: $0.subject(of: call).id) }) else {
          throw Problem.notFound("photo")
        }
        return try call.media(photo)
      },
      Route("GET", "/v1/people/{id}/alerts", .thatPerson(orAdmin: false)) { call in
        let page = try call.page("language")
        return Response(
          json: try await call.keeper.read { books in
            let person = try books.subject(of: call, asOwner: true)
            let (alerts, next) = try books.inbox(of: person.id, before: page.before, limit: page.limit)
            let marker = try books.readMarker(of: person.id)
            let language = try page.query["language"].read(Language.tag) ?? person.language
            let items = alerts.map { alert in
              var notice = books.notice(of: alert, in: language)
              (notice["read"], notice["acknowledged"]) = (
                (alert.id <= marker).json, alert.isPersonal ? (alert.acknowledged > 0).json : nil
              )
              return notice
            }
            var list = page.answer(items, next: next)
            list["unread"] = try books.inbox(of: person.id, before: .max, limit: 100).alerts.count { $0.id > marker }
              .json
            return list
          })
      },
      Route("PUT", "/v1/people/{id}/read-marker", .thatPerson(orAdmin: false)) { call in
        let field = try await call.body().only(["alert"]).required("alert")
        guard let alert = call.ids.row(.alert, try field.string(limit: 100)) else {
          throw field.refusal("is not the id of an alert.")
        }
        try await call.keeper.write { try $0.markRead(through: alert, by: $0.subject(of: call, asOwner: true).id) }
        return .noContent
      },
      Route("GET", "/v1/people/{id}/export", .thatPerson(orAdmin: false)) { call in
        var response = Response(
          json: try await call.keeper.read(.bulk) { try $0.export($0.subject(of: call, asOwner: true).id) })
        response.headers.add("content-disposition", "attachment; filename=\"tocsin-export.json\"")
        return response
      },
      Route("DELETE", "/v1/people/{id}", .thatPerson(orAdmin: true)) { call in
        try await call.keeper.write { books in
          let person = try books.subject(of: call, asOwner: true, orAdmin: true)
          if call.caller.has(.admin), !person.isDependant {
            try books.audit("person.delete", subject: books.ids.text(.person, person.id), by: call.actor)
          }
          try books.removePerson(person.id)
        }
        return .noContent
      },
    ]
  }

  var tieRoutes: [Route] {
    [
      Route("PUT", "/v1/devices/{id}/person", .thatDevice(orAdmin: true)) { call in
        let body = try await call.body().only([call.caller.device == nil ? "person" : "session"])
        try await call.keeper.write { books in
          guard let device = try books.device(call.id(.device)) else { throw Problem.notFound("device") }
          guard call.caller.device != nil else {
            try books.checkAdminMayUntie(device)
            return try books.tie(device.id, books.tie(to: body.required("person"), by: call))
          }
          guard let signIn = try books.signIn(withToken: body.required("session").string(limit: 200)) else {
            throw Problem.forbidden("`session` is unknown or has ended. Sign in again.", code: "bad_session")
          }
          try books.tie(device.id, Tie(person: signIn.person.id, session: signIn.session))
        }
        return .noContent
      },
      Route("DELETE", "/v1/devices/{id}/person", .thatDevice(orAdmin: true)) { call in
        try await call.keeper.write { books in
          guard let device = try books.device(call.id(.device)) else { throw Problem.notFound("device") }
          if call.caller.device == nil { try books.checkAdminMayUntie(device) }
          try books.untie(where: "id = \(device.id)")
        }
        return .noContent
      },
      Route("GET", "/v1/people/{id}/devices", .thatPerson(orAdmin: false)) { call in
        Response(items: try await call.keeper.read { try $0.devices(of: $0.subject(of: call).id).map($0.view) })
      },
      Route("DELETE", "/v1/people/{id}/devices/{device}", .thatPerson(orAdmin: false)) { call in
        try await call.keeper.write { books in
          let (person, device) = try (books.subject(of: call).id, call.id(.device, "device"))
          // A caretaker can take back only what a caretaker has tied.
          let isOwn = try person == call.signIn().person.id
          guard
            try books.untie(where: "id = \(device) AND person_id = \(person) AND (session_id IS NULL OR \(isOwn) = 1)")
              == 1
          else {
            throw Problem.notFound("device")
          }
        }
        return .noContent
      },
    ]
  }
}

extension Books {
  fileprivate func checkAdminMayUntie(_ device: Device) throws {
    guard let owner = device.person, try externalID(of: owner) == nil else { return }
    throw Problem.conflict("The device belongs to someone with an account of their own.", code: "device_tied")
  }
}
