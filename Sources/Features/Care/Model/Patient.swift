import TocsinModel
import TocsinStore

/// Someone with at least one caretaker.
struct Patient: Sendable {
  let person: Person
  var state: PatientState

  var id: Person.ID { person.id }

  /// A notification does not wake a sleeping caretaker, and a call does. It has only the steps that the server can take.
  static func usualReach(at installation: Installation) -> [LadderStep] {
    let steps = [
      LadderStep(by: .sms, after: 60, unless: .acknowledged), LadderStep(by: .voice, after: 180, unless: .acknowledged),
    ]
    return steps.filter { installation.offers($0.way) }
  }

  /// The steps that follow the push of an urgent alert about the patient.
  func reach(at installation: Installation) -> [LadderStep] {
    state.reach ?? Self.usualReach(at: installation)
  }
}
