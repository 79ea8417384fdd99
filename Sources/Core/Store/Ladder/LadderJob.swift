import TocsinDatabase
import TocsinModel
import TocsinSupport

/// Which step of an alert a message belongs to. A person gets one message for each rung of each wording.
struct Rung: Equatable, Sendable, SQLBindable {
  /// The position of a step in `Content.ladder`. It is stored.
  let number: Int

  init(_ number: Int) {
    self.number = number
  }

  /// An update or an all-clear, by a way that its own ladder does not have.
  static let followUp = Rung(-1)
  /// The email that `repeat.email_after` asks for.
  static let repeatEmail = Rung(-2)
  /// The messages by which someone asks the silent again. A person gets one for each time that they are asked.
  static let askingAgain: [ContactWay: Rung] = [.email: Rung(-3), .sms: Rung(-4), .voice: Rung(-5)]

  /// Nil for any other rung.
  var wayOfAskingAgain: ContactWay? { Self.askingAgain.first { $0.value == self }?.key }

  var sqlValue: SQLValue { number.sqlValue }
}

/// A walk through the people or the messages of one alert. It is done in slices behind a stored cursor, so it holds up
/// no other write, outlasts a restart, and is done once however many nodes there are.
struct LadderJob {
  typealias ID = RowID<LadderJob>

  enum Task: Equatable {
    /// Cancels the messages that the alert no longer stands by.
    case withdraw
    /// Lists the people who belong to the audience by what is known of them.
    case listPeople
    /// Lists the people whose devices the revision targets.
    case listOwners
    /// Sends the revision by each way that people were told of an alert, which is usually its own.
    case followUp(of: Alert.ID)
    case step(Rung)
    /// A first step ahead of its time, for those who have no working device.
    case earlyStep(Rung)
  }

  var id = ID.lowest
  let alert: Alert.ID
  let revision: Revision.ID
  let priority: Priority
  let task: Task
  /// Set if the job is for someone who has come into the alert's area late.
  var onlyPerson: Person.ID?
  /// The row of the last person or device that it has dealt with.
  var doneThrough: Int64 = 0
}

extension LadderJob {
  init(_ task: Task, of revision: Revision, onlyFor person: Person.ID? = nil) {
    self.init(alert: revision.alert, revision: revision.id, priority: revision.priority, task: task, onlyPerson: person)
  }
}
