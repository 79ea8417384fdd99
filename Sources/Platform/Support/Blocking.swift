import Dispatch

/// Runs work that blocks on a thread of its own, so that it holds up no other task.
package func blocking<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
  try await withCheckedThrowingContinuation { continuation in
    DispatchQueue(label: "blocking").async {
      continuation.resume(with: Result(catching: work))
    }
  }
}
