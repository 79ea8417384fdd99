import TocsinFormats
import TocsinModel
import TocsinSupport

// These are parts of an alert's content. They are stored and answered in the form that a publisher gives them in.

extension AppleOptions: JSONRepresentable {
  init(stored json: JSON) {
    self.init()
    let usualType: ApplePushType = json["background"]?.bool == true ? .background : .alert
    pushType = json["push_type"]?.string.flatMap(ApplePushType.init) ?? usualType
    badge = json["badge"]?.int
    sound = json["sound"]?.string
    volume = json["volume"]?.double
    category = json["category"]?.string
    threadID = json["thread_id"]?.string
    collapseID = json["collapse_id"]?.string
    isMutable = json["mutable_content"]?.bool ?? false
    wakesApp = json["content_available"]?.bool ?? false
    relevanceScore = json["relevance_score"]?.double
    targetContentID = json["target_content_id"]?.string
    filterCriteria = json["filter_criteria"]?.string
    launchImage = json["launch_image"]?.string
    activity = json["activity"].map(LiveActivity.init(stored:))
  }

  package var json: JSON {
    guard self != AppleOptions() else { return [:] }
    let mutable: Bool? = isMutable ? true : nil
    let background: Bool? = isBackground ? true : nil
    let contentAvailable: Bool? = wakesApp ? true : nil
    let otherType: String? = pushType.hasOwnTokens ? pushType.rawValue : nil
    let members: JSON = [
      "badge": badge, "sound": sound, "category": category, "thread_id": threadID, "collapse_id": collapseID,
      "mutable_content": mutable, "background": background, "push_type": otherType, "volume": volume,
      "content_available": contentAvailable, "relevance_score": relevanceScore, "target_content_id": targetContentID,
      "filter_criteria": filterCriteria, "launch_image": launchImage, "activity": activity,
    ]
    return members.compacted
  }
}

extension LiveActivity: JSONRepresentable {
  fileprivate init(stored json: JSON) {
    self.init(json["event"]?.string.flatMap(Event.init) ?? .update, state: json["content_state"] ?? [:])
    attributesType = json["attributes_type"]?.string
    attributes = json["attributes"]
    staleAt = json["stale_at"]?.string.flatMap { Instant(rfc3339: $0) }
    dismissAt = json["dismiss_at"]?.string.flatMap { Instant(rfc3339: $0) }
  }

  package var json: JSON {
    let members: JSON = [
      "event": event.rawValue, "content_state": state, "attributes_type": attributesType, "attributes": attributes,
      "stale_at": staleAt, "dismiss_at": dismissAt,
    ]
    return members.compacted
  }
}

extension ActionButton: JSONRepresentable {
  init(stored json: JSON) {
    self.init(id: json["id"]?.string ?? "", title: json["title"]?.string ?? "", url: json["url"]?.string)
  }

  package var json: JSON {
    let members: JSON = ["id": id, "title": title, "url": url]
    return members.compacted
  }
}

extension Localization.Reference: JSONRepresentable {
  fileprivate init(stored json: JSON) {
    self.init(key: json["key"]?.string ?? "", arguments: json["args"]?.array?.compactMap(\.string))
  }

  package var json: JSON {
    let members: JSON = ["key": key, "args": arguments]
    return members.compacted
  }
}

extension Localization: JSONRepresentable {
  init(stored json: JSON) {
    self.init(
      title: json["title"].map(Reference.init(stored:)), subtitle: json["subtitle"].map(Reference.init(stored:)),
      body: json["body"].map(Reference.init(stored:)))
  }

  package var json: JSON {
    let members: JSON = ["title": title, "subtitle": subtitle, "body": body]
    return members.compacted
  }
}

extension FirebaseOptions: JSONRepresentable {
  init(stored json: JSON) {
    self.init()
    notification = json["notification"] ?? [:]
    analyticsLabel = json["analytics_label"]?.string
    delivery = json
    delivery["notification"] = nil
    delivery["analytics_label"] = nil
  }

  package var json: JSON {
    var json = delivery
    if notification != [:] { json["notification"] = notification }
    json["analytics_label"] = analyticsLabel?.json
    return json
  }
}

extension VerbatimPush: JSONRepresentable {
  init(stored json: JSON) {
    self.init(json["members"] ?? [:])
    appleID = json["apns_id"]?.string
    applePriority = json["apns_priority"]?.int
    appleExpiration = json["apns_expiration"]?.int
    retryLimit = json["retry_limit"]?.int
    collapseIDs = json["collapse_ids"]?.array?.compactMap(\.string) ?? []
  }

  package var json: JSON {
    let json: JSON = [
      "members": members, "apns_id": appleID, "apns_priority": applePriority, "apns_expiration": appleExpiration,
      "retry_limit": retryLimit, "collapse_ids": collapseIDs,
    ]
    return json.compacted
  }
}
