import TocsinSupport

/// Finds the value that was added for a method and a path such as `/v1/alerts/{id}`.
package struct Router<Value: Sendable>: Sendable {
  package enum Match: Sendable {
    case found(Value, parameters: [String: String])
    case wrongMethod(allowed: [String])
    case nothing
  }

  private struct Route {
    let value: Value
    /// The names in the pattern's braces, from left to right.
    let parameterNames: [String]
  }

  /// One segment in the tree of all patterns. Its children are indices into `nodes`.
  private struct Node {
    var literalChildren: [String: Int] = [:]
    var parameterChild: Int?
    var routesByMethod: [String: Route] = [:]
  }

  /// The first node is the root.
  private var nodes = [Node()]

  package init() {}

  package mutating func add(_ method: String, _ pattern: String, _ value: Value) {
    var node = 0
    var parameterNames: [String] = []
    for segment in pattern.split(separator: "/").map(String.init) {
      let child: Int
      if segment.hasPrefix("{") {
        parameterNames.append(String(segment.dropFirst().dropLast()))
        child = nodes[node].parameterChild ?? addNode()
        nodes[node].parameterChild = child
      } else {
        child = nodes[node].literalChildren[segment] ?? addNode()
        nodes[node].literalChildren[segment] = child
      }
      node = child
    }
    nodes[node].routesByMethod[method] = Route(value: value, parameterNames: parameterNames)
  }

  private mutating func addNode() -> Int {
    nodes.append(Node())
    return nodes.count - 1
  }

  /// A literal segment wins over a parameter. HEAD finds what GET does.
  package func match(_ method: String, _ path: String) -> Match {
    var node = 0
    var parameterValues: [String] = []
    for encoded in path.utf8.split(separator: UInt8(ascii: "/")) {
      let hasEscapes = encoded.contains(UInt8(ascii: "%"))
      guard let segment = hasEscapes ? percentDecoded(encoded.text) : encoded.text else { return .nothing }
      if let child = nodes[node].literalChildren[segment] {
        node = child
      } else if let child = nodes[node].parameterChild {
        parameterValues.append(segment)
        node = child
      } else {
        return .nothing
      }
    }

    let routes = nodes[node].routesByMethod
    guard !routes.isEmpty else { return .nothing }
    guard let route = routes[method == "HEAD" ? "GET" : method] else {
      return .wrongMethod(allowed: routes.keys.sorted())
    }
    let parameters = Dictionary(zip(route.parameterNames, parameterValues)) { first, _ in first }
    return .found(route.value, parameters: parameters)
  }
}
