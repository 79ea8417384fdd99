import TocsinModel

/// Recipients that follow each other in order of id, and that make one batch for each of their channels. All batches of
/// a run share its bounds.
struct RecipientRun {
  /// Recipients on all channels together. Finding one device's outcome can mean reading all of them.
  static let longest = 20_000

  let firstDevice: Device.ID
  private(set) var lastDevice: Device.ID
  private(set) var devicesByChannel: [(channel: Channel.ID, devices: [Device.ID])] = []

  /// Cuts recipients into runs. Each ends once one of its channels has a full batch.
  static func all(in recipients: [Recipient]) -> [RecipientRun] {
    var runs: [RecipientRun] = []
    var rest = recipients[...]
    while let first = rest.first {
      var run = RecipientRun(firstDevice: first.device, lastDevice: first.device)
      let taken = run.fill(from: rest.prefix(longest))
      runs.append(run)
      rest = rest.dropFirst(taken)
    }
    return runs
  }

  /// - Returns: How many recipients it has taken.
  private mutating func fill(from recipients: ArraySlice<Recipient>) -> Int {
    var places: [Channel.ID: Int] = [:]
    var place = 0
    var taken = 0
    for recipient in recipients {
      // Most recipients have the channel of the one before, and need no look-up.
      if taken == 0 || devicesByChannel[place].channel != recipient.channel {
        place = places[recipient.channel] ?? devicesByChannel.count
        if place == devicesByChannel.count {
          places[recipient.channel] = place
          devicesByChannel.append((recipient.channel, []))
        }
      }
      devicesByChannel[place].devices.append(recipient.device)
      lastDevice = recipient.device
      taken += 1
      if devicesByChannel[place].devices.count == Batch.size { break }
    }
    return taken
  }
}
