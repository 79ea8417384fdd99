import API
import Alerts
import People
import TocsinFormats
import TocsinNetworking
import TocsinSupport

package enum MessageRoutes {
  /// Room for the largest attachment in base64.
  private static let bodyLimit = Message.attachmentLimit * 3 / 2

  package static var all: [Route] { conversations + hazards + Relation.allCases.flatMap(relations) }

  private static var conversations: [Route] {
    [
      Route("POST", "/v1/conversations", .person) { call in
        let (body, me) = try await (
          call.body(limit: bodyLimit).only(Message.fields + ["to", "subject"]), call.signIn().person
        )
        let (message, subject) = try (
          Message(body, now: call.now), body["subject"]?.string(limit: 200, mayBeEmpty: true).nonEmpty
        )
        try call.throttle.take(.lookup, for: "\(me.id)", from: call.address)
        let id = try await call.keeper.write { books in
          let id = try books.startConversation(
            between: [me.id, books.person(named: body.required("to")).id], subject: subject)
          _ = try books.send(message, from: me, in: id)
          return id
        }
        return Response(201, json: ["id": call.ids.text(.conversation, id)])
      },
      Route("GET", "/v1/conversations", .person) { call in
        let page = try call.page()
        let found = try await call.keeper.read {
          try $0.conversations(of: call.signIn().person.id, before: page.before, limit: page.limit + 1)
        }
        return Response(json: page.answer(found, position: \.position, view: \.view))
      },
      Route("DELETE", "/v1/conversations/{id}", .person) { call in
        try await call.keeper.write { try $0.delete(call.id(.conversation), for: call.signIn().person.id) }
        return .noContent
      },
      Route("POST", "/v1/conversations/{id}/messages", .person) { call in
        let message = try await Message(call.body(limit: bodyLimit).only(Message.fields), now: call.now)
        let id = try await call.keeper.write {
          try $0.send(message, from: call.signIn().person, in: call.id(.conversation))
        }
        return Response(201, json: ["id": call.ids.text(.message, id)])
      },
      Route("GET", "/v1/conversations/{id}/messages", .person) { call in
        let page = try call.page()
        let found = try await call.keeper.read {
          try $0.messages(
            in: call.id(.conversation), for: call.signIn().person.id, before: page.before, limit: page.limit + 1)
        }
        return Response(json: page.answer(found, position: \.id, view: \.view))
      },
      Route("PUT", "/v1/conversations/{id}/read-marker", .person) { call in
        let field = try await call.body().only(["message"]).required("message")
        guard let message = call.ids.row(.message, try field.string(limit: 100)) else {
          throw field.refusal("is not the id of a message.")
        }
        try await call.keeper.write {
          try $0.markRead(call.id(.conversation), through: message, by: call.signIn().person.id)
        }
        return .noContent
      },
      Route("GET", "/v1/messages/{id}/attachment", .person) { call in
        try call.media(
          await call.keeper.read { try $0.attachment(of: call.id(.message), for: call.signIn().person.id) })
      },
    ]
  }

  private static func relations(_ relation: Relation) -> [Route] {
    [
      Route("GET", "/v1/\(relation)", .person) { call in
        Response(items: try await call.keeper.read { try $0.related(relation, of: call.signIn().person.id) })
      },
      Route("POST", "/v1/\(relation)", .person) { call in
        let (field, me) = try await (call.body().only(["person"]).required("person"), call.signIn().person.id)
        let known = call.ids.row(.person, try field.string(limit: 320))
        if known == nil { try call.throttle.take(.lookup, for: "\(me)", from: call.address) }
        try await call.keeper.write {
          try $0.relate(me, to: (known.map($0.person) ?? $0.person(named: field)).id, as: relation)
        }
        return .noContent
      },
      Route("DELETE", "/v1/\(relation)/{person}", .person) { call in
        guard let other = call.ids.row(.person, call.parameters["person"] ?? "") else {
          throw Problem.notFound("entry")
        }
        try await call.keeper.write { try $0.unrelate(call.signIn().person.id, from: other, as: relation) }
        return .noContent
      },
    ]
  }
}
