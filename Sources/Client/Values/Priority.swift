/// How urgent an alert is. It decides its place in the queue, and how a phone sounds.
public enum Priority: Int, Codable, Comparable, CaseIterable, Sendable {
  case background, low, normal, high, urgent, emergency

  public static func < (left: Priority, right: Priority) -> Bool { left.rawValue < right.rawValue }
}
