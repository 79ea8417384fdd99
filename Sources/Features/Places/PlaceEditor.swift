import TocsinFormats
import TocsinModel
import TocsinStore

/// Changes single places for a publisher, and keeps the versions of their kinds and the audit log in step.
struct PlaceEditor: TransactionScoped {
  let transaction: AppTransaction
  let principal: Principal

  func add(_ place: Place) throws -> StoredPlace {
    let id = try transaction.places.add(place)
    return try finishSaving(place, as: id, formerKind: place.kind)
  }

  /// A null in `changes` clears a field.
  func change(_ id: Place.ID, by changes: JSON) throws -> StoredPlace {
    let edited = try transaction.places.lock(id, applying: changes)
    try transaction.places.replace(id, with: edited.place)
    return try finishSaving(edited.place, as: id, formerKind: edited.formerKind)
  }

  func remove(_ id: Place.ID) throws {
    let kind = try transaction.places.remove(id)
    try transaction.placeKinds.noteChange(of: kind, changing: [id])
    try transaction.audit.record("place.delete", subject: ids.text(id), by: principal)
  }

  private func finishSaving(_ place: Place, as id: Place.ID, formerKind: String) throws -> StoredPlace {
    // In order of name, so that two nodes do not deadlock.
    for kind in Set([place.kind, formerKind]).sorted() {
      try transaction.placeKinds.noteChange(of: kind, changing: [id])
    }
    try transaction.audit.record("place.save", subject: ids.text(id), detail: ["name": place.name], by: principal)
    return try transaction.places.get(id)
  }
}
