import TocsinFormats
import TocsinModel
import TocsinStore

extension Revision {
  /// The `tocsin` object that every provider's payload carries.
  package func stamp(alertID: String) -> JSON {
    let drill: Bool? = content.isDrill ? true : nil
    let checkIn: Bool? = content.asksCheckIn ? true : nil
    let stamp: JSON = [
      "id": alertID, "revision": number, "priority": priority, "kind": content.kind, "expires_at": expiresAt,
      "drill": drill, "check_in": checkIn, "url": content.url, "image": content.image,
      "actions": content.actions.isEmpty ? nil : content.actions,
    ]
    return stamp.compacted
  }

  /// The stamp and then the publisher's own values, for a provider that carries them side by side.
  package func customMembers(alertID: String) -> [JSON.Member] {
    [JSON.Member("tocsin", stamp(alertID: alertID))] + (content.data.members ?? [])
  }
}
