/// Something that happens inside a transaction, or a question that is asked there. It is how the core and the features
/// work together without naming each other.
package protocol Event {
  /// What each observer answers. Most events want no answer.
  associatedtype Reply = Void
}

/// Hears one kind of event, in the transaction in which it happens. If it throws, that transaction fails.
package struct Observer: Sendable {
  fileprivate struct Handler<Heard: Event>: Sendable {
    let hear: @Sendable (Heard, AppTransaction) throws -> Heard.Reply
  }

  fileprivate let kind: ObjectIdentifier
  fileprivate let handler: any Sendable

  package init<Heard: Event>(
    of kind: Heard.Type, _ hear: @escaping @Sendable (Heard, AppTransaction) throws -> Heard.Reply
  ) {
    self.kind = ObjectIdentifier(kind)
    handler = Handler(hear: hear)
  }
}

/// All observers of an installation. Each kind of event has a list, so one observer never displaces another.
package struct Observers: Sendable {
  fileprivate var handlers: [ObjectIdentifier: [any Sendable]] = [:]

  package init(_ observers: [Observer] = []) {
    for observer in observers {
      handlers[observer.kind, default: []].append(observer.handler)
    }
  }
}

extension AppTransaction {
  /// Tells every observer of an event, and returns their replies.
  @discardableResult package func notify<Heard: Event>(_ event: Heard) throws -> [Heard.Reply] {
    var replies: [Heard.Reply] = []
    for case let handler as Observer.Handler<Heard> in installation.options.observers.handlers[
      ObjectIdentifier(Heard.self)]
      ?? []
    {
      replies.append(try handler.hear(event, self))
    }
    return replies
  }

  /// Whether anything hears a kind of event, for one that is costly to put together.
  package func isObserved(_ kind: (some Event).Type) -> Bool {
    installation.options.observers.handlers[ObjectIdentifier(kind)] != nil
  }
}
