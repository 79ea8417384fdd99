import TocsinModel

/// What came of one message.
struct Finding: Sendable {
  let identifier: String
  var action = Step.Action.ignore
  let reason: String
  var priority: Priority?
  var languages: [String] = []
  var audiences: DesiredAlert.Audiences?
  var alert: Alert.ID?
}
