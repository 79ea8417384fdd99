import TocsinSupport

/// Finds the value that was added for a method and a path such as `/v1/alerts/{id}`.
package struct Router<Value: Sendable>: Sendable {
  package enum Match {
    case found(Value, parameters: [String: String])
    case wrongMethod(allowed: [String])
    case nothing
  }

  private struct Node {
    var literals: [String: Int] = [:]
    var wildcard: Int?
    var methods: [String: (value: Value, names: [String])] = [:]
  }

  private var nodes = [Node()]

  package init() {}

  package mutating func add(_ method: String, _ pattern: String, _ value: Value) {
    var (index, names) = (0, [String]())
    for segment in pattern.split(separator: "/").map(String.init) {
      let isWildcard = segment.hasPrefix("{")
      if isWildcard { names.append(String(segment.dropFirst().dropLast())) }
      let next = (isWildcard ? nodes[index].wildcard : nodes[index].literals[segment]) ?? nodes.count
      if next == nodes.count { nodes.append(Node()) }
      if isWildcard { nodes[index].wildcard = next } else { nodes[index].literals[segment] = next }
      index = next
    }
    nodes[index].methods[method] = (value, names)
  }

  /// A literal segment wins over a parameter. HEAD finds what GET does.
  package func match(_ method: String, _ path: String) -> Match {
    var (index, values) = (0, [String]())
    for raw in path.utf8.split(separator: 47) {
      guard let segment = raw.contains(37) ? percentDecoded(raw.text) : raw.text else { return .nothing }
      if let next = nodes[index].literals[segment] {
        index = next
      } else if let next = nodes[index].wildcard {
        values.append(segment)
        index = next
      } else {
        return .nothing
      }
    }
    let methods = nodes[index].methods
    guard let entry = methods[method == "HEAD" ? "GET" : method] else {
      return methods.isEmpty ? .nothing : .wrongMethod(allowed: methods.keys.sorted())
    }
    return .found(entry.value, parameters: Dictionary(zip(entry.names, values)) { first, _ in first })
  }
}
