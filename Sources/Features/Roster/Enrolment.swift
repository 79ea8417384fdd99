import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var enrolment: Enrolment { Enrolment(transaction: self) }
}

/// What it does to a person to come onto a roster, to change on it and to leave it.
struct Enrolment: TransactionScoped {
  private static let leaversInSlice = 100

  let transaction: AppTransaction

  private var rosters: RosterStore { transaction.rosters }

  // MARK: Coming and changing

  func enrol(_ externalID: String, in source: String, as listing: Listing) throws {
    let identity = PersonIdentity(externalID: externalID, app: nil)
    let known = try transaction.identities.person(knownAs: identity)
    let account = try account(for: listing, in: source)
    var person = known?.id ?? account?.id
    if let known, let account, try mayMerge(known, into: account) {
      try transaction.people.merge(known.id, into: account.id)
      person = account.id
    }
    let id = try person ?? transaction.people.add(named: listing.name, language: listing.language)
    if known == nil { try transaction.identities.add(identity, to: id) }
    try rosters.put(Membership(source: source, externalID: externalID, person: id, listing: listing))
    if person == nil { return try setEntry(listing, of: id) }
    try refresh(id)
  }

  /// The account that has verified the listing's address. Two people of one roster who share an address stay two.
  private func account(for listing: Listing, in source: String) throws -> Person? {
    guard let email = listing.email, let account = try transaction.people.find(email: email), account.isVerified else {
      return nil
    }
    return try rosters.memberships(of: account.id).contains { $0.source == source } ? nil : account
  }

  /// An admin may have tied the devices of someone who has no sign-in, and must not get at an account's personal alerts
  /// by changing a roster.
  private func mayMerge(_ listed: Person, into account: Person) throws -> Bool {
    guard listed.id != account.id, !listed.isStaff, try !transaction.identities.canSignIn(listed) else { return false }
    return try transaction.devices.all(of: listed.id).isEmpty
  }

  /// Someone who has just verified their address is the person whom a roster lists under it. A role is not handed over
  /// for a click on a link, which the address's owner may have been tricked into.
  func join(_ id: Person.ID) throws {
    guard let email = try transaction.people.get(id).email,
      let listed = try transaction.people.findAwaitingSignIn(rosterEmail: email), listed.id != id, !listed.isStaff
    else { return }
    try transaction.people.merge(listed.id, into: id)
  }

  /// Gives a person what all their rosters say together. One who signs in keeps the name and language that they chose.
  func refresh(_ id: Person.ID) throws {
    let listings = try rosters.memberships(of: id).map(\.listing)
    guard var whole = listings.first else { return }
    for listing in listings.dropFirst() { whole.complete(with: listing) }
    let person = try transaction.people.lock(id)
    let hasOwnProfile = try transaction.identities.canSignIn(person)
    var profile = ProfileChange()
    if !hasOwnProfile { profile.name = whole.name }
    if !hasOwnProfile || person.language == nil { profile.language = .set(whole.language) }
    try transaction.people.change(id, by: profile)
    try setEntry(whole, of: id)
  }

  private func setEntry(_ listing: Listing, of id: Person.ID) throws {
    var entry = RosterEntry(.listed)
    entry.email = listing.email
    entry.number = listing.number
    entry.position = listing.position
    try transaction.people.setRosterEntry(entry, topics: listing.topics, of: id)
  }

  // MARK: Leaving

  /// Their care links stay, and so do the devices by which those reach them. Someone who is on another roster too loses
  /// only what this one has said.
  func remove(_ member: Membership, by principal: Principal) throws {
    let person = try transaction.people.lock(member.person)
    try rosters.remove(member)
    let others = try rosters.memberships(of: person.id)
    if !others.contains(where: { $0.externalID == member.externalID }) {
      try transaction.identities.remove(PersonIdentity(externalID: member.externalID, app: nil))
    }
    guard others.isEmpty else { return try refresh(person.id) }

    try transaction.people.setRosterEntry(RosterEntry(.removed), topics: [], of: person.id)
    if person.isStaff { _ = try transaction.people.setGrant(Grant(roles: []), of: person.id, by: principal) }
    try transaction.sessions.endAllKeepingDevices(of: person.id)
    try rosters.noteLeaving(of: person.id)
  }

  /// Deletes a slice of those who have left and were never more than a row of a roster.
  /// - Returns: Whether there may be more.
  func forgetLeavers(before time: Instant) throws -> Bool {
    let leavers = try rosters.leavers(before: time, limit: Self.leaversInSlice)
    for person in try transaction.people.all(leavers) {
      try rosters.forgetLeaving(of: person.id)
      let isKnownOtherwise = try person.passwordHash != nil || !transaction.identities.all(of: person.id).isEmpty
      guard !isKnownOtherwise, try transaction.devices.all(of: person.id).isEmpty else { continue }
      try transaction.people.remove(person.id)
    }
    return !leavers.isEmpty
  }
}
