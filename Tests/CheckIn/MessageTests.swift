@Suite struct MessageTests {
  @Test(arguments: dialects)
  func `messages are for their two participants, who can delete and block`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let ana = try await site.person("Ana")
      let ben = try await site.person("Ben", "username: benny")
      let stranger = try await site.person("Eva")
      let bensPhone = try await site.register(1, as: ben.session)
      func bensUnreadCounts() async throws -> [JSON] {
        try await site.ok("GET /v1/conversations", as: ben.session).items.map { $0.at("unread") }
      }

      // Ana may attach a picture, but no page.
      let page = "<html>".bytes.base64
      let withPage = try await site.call(
        "POST /v1/conversations", "{to: benny, attachment: '\(page)'}", as: ana.session)
      #expect(withPage.refuses(400, "attachment"))
      let gif = "GIF89a<script>".bytes.base64
      let started = try await site.ok(
        "POST /v1/conversations", "{to: Benny, subject: Keys, text: Hello, attachment: '\(gif)'}", as: ana.session)
      try await site.settle()
      #expect(site.heard(by: bensPhone) == ["Hello"])
      #expect(site.heard(by: bensPhone, "tocsin.priority") == [2])

      // Ben can open the attachment, and a stranger can do nothing.
      let conversation = "/v1/conversations/\(started.id)"
      let message = try await site.ok("GET \(conversation)/messages", as: ben.session)["items.0.id"].text
      let getAttachment = "GET /v1/messages/\(message)/attachment"
      let attachment = try await site.call(getAttachment, as: ben.session, headers: ["range": "bytes=0-2"])
      #expect(attachment.body.text == "GIF")
      #expect(attachment.headers["content-type"] == "image/gif")
      #expect(attachment.headers["content-security-policy"] == "sandbox")
      for route in [getAttachment, "GET \(conversation)/messages", "DELETE \(conversation)"] {
        let reply = try await site.call(route, as: stranger.session)
        #expect(reply.refuses(404), "\(route)")
      }

      // Ben reads the conversation and deletes it. It comes back with only the next message.
      let beforeReading = try await bensUnreadCounts()
      #expect(beforeReading == [1])
      try await site.ok("PUT \(conversation)/read-marker", "{message: '\(message)'}", as: ben.session)
      let afterReading = try await bensUnreadCounts()
      #expect(afterReading == [0])
      try await site.ok("DELETE \(conversation)", as: ben.session)
      let afterDeleting = try await bensUnreadCounts()
      #expect(afterDeleting.isEmpty)
      try await site.ok("POST \(conversation)/messages", "{text: Again}", as: ana.session)
      let bensMessages = try await site.ok("GET \(conversation)/messages", as: ben.session)
      #expect(bensMessages.items.count == 1)

      // Ben blocks Ana.
      try await site.ok("POST /v1/blocks", "{person: '\(ana.id)'}", as: ben.session)
      let blocked = try await site.call("POST \(conversation)/messages", "{text: More}", as: ana.session)
      #expect(blocked.refuses(400, "nobody"))

      // Ana's messages are in her export, and go with her account.
      let export = try await site.ok("GET /v1/people/me/export", as: ana.session)
      #expect(export.body.text.contains("Again"))
      try await site.ok("DELETE \(conversation)", as: ana.session)
      try await site.ok("DELETE /v1/people/\(ana.id)")
      let storedPushes = try site.count("SELECT COUNT(*) FROM revisions WHERE content LIKE '%Hello%'")
      let storedMessages = try site.count("SELECT COUNT(*) FROM messages")
      #expect(storedPushes == 0)
      #expect(storedMessages == 0)
    }
  }
}
