import Alerts
import TocsinSupport

/// Decides whose push goes next on one channel.
///
/// The highest priority with work has the turn. Within it, small and large alerts alternate, and alerts of one size
/// go round. Small urgent alerts may take a tenth of the pushes even while a higher priority has work.
struct Lanes {
  /// Pushes in one turn: few, so that nobody waits, and enough that taking turns costs nothing.
  static let turnLength = 32

  /// Two per priority: large, then small.
  private var lanes = (0..<12).map { _ in Deque<Flow>() }
  private var prefersSmall = true
  /// Pushes that others have sent and that small urgent alerts have not matched with their tenth.
  private var credit = 9 * Lanes.turnLength

  mutating func offer(_ work: Work) {
    work.flow.sendable.append(work)
    rejoin(work.flow)
  }

  /// Takes the flow whose turn it is out of its lane. `charge` puts it back.
  mutating func next(expressOnly: Bool) -> Flow? {
    let express = Self.index(.urgent, isSmall: true)
    let isOwed = credit > 0 && !lanes[express].isEmpty && lanes[Self.index(.emergency, isSmall: true)].isEmpty
    var lane =
      isOwed ? express : lanes.indices.last { !lanes[$0].isEmpty && (!expressOnly || ($0 >= express && $0 % 2 == 1)) }
    if let small = lane, small % 2 == 1, !isOwed, !expressOnly, !lanes[small - 1].isEmpty {
      lane = prefersSmall ? small : small - 1
      prefersSmall.toggle()
    }
    let flow = lane.flatMap { lanes[$0].popFirst() }
    flow?.isInLane = false
    return flow
  }

  mutating func charge(_ flow: Flow, pushes: Int) {
    let full = 9 * Self.turnLength
    credit = (flow.isExpress ? credit - 9 * pushes : credit + pushes).clamped(to: -full...full)
    rejoin(flow)
  }

  private mutating func rejoin(_ flow: Flow) {
    guard !flow.isInLane, !flow.sendable.isEmpty else { return }
    flow.isInLane = true
    lanes[Self.index(flow.priority, isSmall: flow.isSmall)].append(flow)
  }

  private static func index(_ priority: Priority, isSmall: Bool) -> Int { priority.rawValue * 2 + (isSmall ? 1 : 0) }
}
