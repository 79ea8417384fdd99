import API
import Alerts
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinSupport

extension DisasterRoutes {
  var zoneRoutes: [Route] {
    let path = "/v1/zones/{scheme}/{code}"
    return [
      Route("PUT", path, .role(.admin)) { call in
        let (name, title) = (try call.zone(), try call.query("title")["title"]?.string(limit: 200))
        let area = try await Area(call.body(limit: sizeLimit))
        let isNew = try await call.keeper.write { books in
          try books.reviewEventsThatLackZones()
          return try books.putZone(name, title: title, area: area)
        }
        return Response(isNew ? 201 : 200, json: ["name": name.description, "title": title])
      },
      Route("GET", path, .role(.publisher)) { call in
        guard let area = try await call.keeper.read(.normal, { try $0.zone(call.zone()) }) else {
          throw Problem.notFound("zone")
        }
        return Response(json: area.geoJSON)
      },
      Route("DELETE", path, .role(.admin)) { call in
        try await call.keeper.write { books in
          try books.removeZone(call.zone())
          try books.audit("zone.delete", subject: call.zone().description, by: call.actor)
        }
        return .noContent
      },
      Route("GET", "/v1/zones", .role(.publisher)) { call in
        let page = try call.page("search")
        let search = try page.query["search"]?.string(limit: 200, mayBeEmpty: true) ?? ""
        let zones = try await call.keeper.read {
          try $0.zones(matching: search, offset: page.after, limit: page.limit + 1)
        }
        return Response(json: page.answer(counted: zones))
      },
    ]
  }
}

extension Call {
  fileprivate func zone() throws(Problem) -> ZoneName {
    guard let name = ZoneName(scheme: parameters["scheme"] ?? "", code: parameters["code"] ?? ""),
      !name.code.contains(":")
    else {
      throw .invalid("A zone's scheme and code have 1 to 128 bytes each, and the code has no colon.")
    }
    return name
  }
}
