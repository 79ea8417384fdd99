import TocsinModel
import TocsinStore

/// How one plug-in is doing.
package struct PluginStatus: Sendable {
  /// Further members of the answer of `GET /v1/status`.
  package let members: any Encodable & Sendable
  package let warnings: [Warning]
  package let metrics: [Metric]

  package init(_ members: any Encodable & Sendable = Merged(), warnings: [Warning] = [], metrics: [Metric] = []) {
    self.members = members
    self.warnings = warnings
    self.metrics = metrics
  }
}

/// One family of samples for Prometheus.
package struct Metric: Sendable {
  package enum Kind: String, Sendable {
    case gauge, counter
  }

  package struct Sample: Sendable {
    /// Each is written as `name="value"`.
    package let labels: [String]
    package let value: String

    package init(_ value: some Numeric & CustomStringConvertible, _ labels: KeyValuePairs<String, String>...) {
      self.value = value.description
      self.labels = labels.joined().map { label in
        let escaped = label.value.replacing("\\", with: "\\\\").replacing("\"", with: "\\\"").replacing(
          "\n", with: "\\n")
        return "\(label.key)=\"\(escaped)\""
      }
    }
  }

  /// Without the prefix `tocsin_`.
  package let name: String
  package let kind: Kind
  package let help: String
  package let samples: [Sample]

  package init(_ name: String, _ kind: Kind = .gauge, help: String, _ samples: [Sample]) {
    self.name = name
    self.kind = kind
    self.help = help
    self.samples = samples
  }
}
