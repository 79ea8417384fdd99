// swift-tools-version: 6.2
import PackageDescription

func system(_ name: String, _ pkgConfig: String, apt: String) -> Target {
  .systemLibrary(name: name, pkgConfig: pkgConfig, providers: [.apt([apt])])
}

func module(_ name: String, _ dependencies: [Target.Dependency], path: String? = nil) -> Target {
  .target(name: name, dependencies: dependencies, path: path)
}

// A module uses only those above it. docs/architecture.md gives each one's job.
let package = Package(
  name: "Tocsin",
  products: [.executable(name: "tocsin", targets: ["tocsin"]), .library(name: "TocsinKit", targets: ["TocsinKit"])],
  targets: [
    system("CCurl", "libcurl", apt: "libcurl4-openssl-dev"),
    system("CExpat", "expat", apt: "libexpat1-dev"),
    system("CJansson", "jansson", apt: "libjansson-dev"),
    system("CLDAP", "ldap", apt: "libldap-dev"),
    system("CNghttp2", "libnghttp2", apt: "libnghttp2-dev"),
    system("COpenSSL", "openssl", apt: "libssl-dev"),
    system("CPostgres", "libpq", apt: "libpq-dev"),
    system("CSQLite", "sqlite3", apt: "libsqlite3-dev"),
    system("CUV", "libuv", apt: "libuv1-dev"),
    system("CYAML", "yaml-0.1", apt: "libyaml-dev"),

    module("CTemplates", []),

    module("Support", []),
    module("Cryptography", ["Support", "COpenSSL"]),
    module("Formats", ["Support", "CExpat", "CJansson", "CYAML"]),
    module("Geo", ["Formats"]),
    module("Networking", ["Support", "Cryptography", "Formats", "CNghttp2", "COpenSSL", "CUV"]),
    module("Outbound", ["Networking", "CCurl"]),
    module("Wording", ["Formats", "CTemplates"]),
    module("Database", ["Support", "CPostgres", "CSQLite"]),
    module("Alerts", ["Support", "Cryptography", "Formats", "Geo", "Wording", "Database"]),
    module("Providers", ["Alerts", "Networking", "Outbound"]),
    module("Delivery", ["Alerts", "Providers"]),
    module("People", ["Alerts"]),
    module("API", ["Alerts", "Networking", "People"]),
    module("Disasters", ["API", "Outbound"], path: "Sources/Producers/Disasters"),
    module("Care", ["API", "Outbound"], path: "Sources/Producers/Care"),
    module("CheckIn", ["API"], path: "Sources/Producers/CheckIn"),
    module("Messages", ["API"], path: "Sources/Producers/Messages"),
    module("Places", ["API"], path: "Sources/Producers/Places"),
    module("Runs", ["API"], path: "Sources/Producers/Runs"),
    module("Accounts", ["API", "Outbound", "CLDAP"]),
    module("Server", ["Accounts", "Care", "CheckIn", "Delivery", "Disasters", "Messages", "Places", "Runs"]),
    module("MockProviders", ["Networking"]),
    module("TocsinKit", ["Server"]),
    .executableTarget(name: "tocsin", dependencies: ["MockProviders", "Outbound", "Server"]),
    Context.environment["BUILD_FUZZER"] == nil
      ? .testTarget(
        name: "TocsinTests", dependencies: ["MockProviders", "TocsinKit"], path: "Tests",
        exclude: ["Browser", "Releases"])
      : .executableTarget(
        name: "fuzzer", dependencies: ["Server"], path: "Tests/Parsers", swiftSettings: [.define("FUZZER")]),
  ],
  cLanguageStandard: .gnu2x
)

// SwiftPM rebuilds a module only when one that it names has changed, and a stale one crashes on a changed struct. So
// each also names what its dependencies do.
var reach: [String: Set<String>] = [:]
for target in package.targets {
  let named = target.dependencies.compactMap { if case .byNameItem(let name, _) = $0 { name } else { nil } }
  let all = named.reduce(Set(named)) { $0.union(reach[$1] ?? []) }
  reach[target.name] = all
  target.dependencies += all.subtracting(named).sorted().map { .byName(name: $0) }
}
