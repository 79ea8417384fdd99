// swift-tools-version: 6.2
import PackageDescription

/// A C library of the system. `name` is its folder in `Sources/Platform/C`.
func systemLibrary(_ name: String, pkgConfig: String, apt: String) -> Target {
  .systemLibrary(
    name: "TocsinC\(name)", path: "Sources/Platform/C/\(name)", pkgConfig: pkgConfig, providers: [.apt([apt])])
}

/// The module `Tocsin<name>`, for a folder `Sources/…/<name>`. The prefix keeps it apart from the modules of a package
/// that depends on this one.
func module(_ folder: String, uses dependencies: [String]) -> Target {
  let name = folder.split(separator: "/").last ?? ""
  return .target(
    name: "Tocsin\(name)", dependencies: dependencies.map { .byName(name: "Tocsin\($0)") }, path: "Sources/\(folder)")
}

func old(_ name: String, _ dependencies: [Target.Dependency], path: String? = nil) -> Target {
  .target(name: name, dependencies: dependencies, path: path)
}

// A module uses only those above it. docs/architecture.md gives each one's job.
let platform: [Target] = [
  systemLibrary("Curl", pkgConfig: "libcurl", apt: "libcurl4-openssl-dev"),
  systemLibrary("Expat", pkgConfig: "expat", apt: "libexpat1-dev"),
  // iconv is part of the C library.
  .systemLibrary(name: "TocsinCIconv", path: "Sources/Platform/C/Iconv"),
  systemLibrary("Jansson", pkgConfig: "jansson", apt: "libjansson-dev"),
  systemLibrary("LDAP", pkgConfig: "ldap", apt: "libldap-dev"),
  systemLibrary("Nghttp2", pkgConfig: "libnghttp2", apt: "libnghttp2-dev"),
  systemLibrary("OpenSSL", pkgConfig: "openssl", apt: "libssl-dev"),
  systemLibrary("Postgres", pkgConfig: "libpq", apt: "libpq-dev"),
  systemLibrary("SQLite", pkgConfig: "sqlite3", apt: "libsqlite3-dev"),
  // The pkg-config file of utf8proc has a -D flag that SwiftPM warns of, so its module map names the library.
  .systemLibrary(name: "TocsinCUTF8Proc", path: "Sources/Platform/C/UTF8Proc", providers: [.apt(["libutf8proc-dev"])]),
  systemLibrary("UV", pkgConfig: "libuv", apt: "libuv1-dev"),
  systemLibrary("YAML", pkgConfig: "yaml-0.1", apt: "libyaml-dev"),
  .target(name: "TocsinCTemplates", path: "Sources/Platform/C/Templates"),

  module("Platform/Support", uses: ["CUTF8Proc"]),
  module("Platform/Cryptography", uses: ["Support", "COpenSSL"]),
  module("Platform/Formats", uses: ["Support", "CExpat", "CIconv", "CJansson", "CYAML"]),
  module("Platform/Geo", uses: ["Formats"]),
  module("Platform/Networking", uses: ["Cryptography", "Formats", "CNghttp2", "CUV"]),
  module("Platform/Outbound", uses: ["Networking", "CCurl"]),
  module("Platform/Wording", uses: ["Formats", "CTemplates"]),
  module("Platform/Database", uses: ["Support", "CPostgres", "CSQLite"]),
]

let application: [Target] = [
  old("Alerts", ["TocsinCryptography", "TocsinGeo", "TocsinWording", "TocsinDatabase"]),
  old("Providers", ["Alerts", "TocsinOutbound"]),
  old("Delivery", ["Alerts", "Providers"]),
  old("People", ["Alerts"]),
  old("API", ["Alerts", "TocsinNetworking", "People"]),
  old("Disasters", ["API", "TocsinOutbound"], path: "Sources/Producers/Disasters"),
  old("Care", ["API", "TocsinOutbound"], path: "Sources/Producers/Care"),
  old("CheckIn", ["API"], path: "Sources/Producers/CheckIn"),
  old("Messages", ["API"], path: "Sources/Producers/Messages"),
  old("Places", ["API"], path: "Sources/Producers/Places"),
  old("Runs", ["API"], path: "Sources/Producers/Runs"),
  old("Accounts", ["API", "TocsinOutbound", "TocsinCLDAP"]),
  old("Server", ["Accounts", "Care", "CheckIn", "Delivery", "Disasters", "Messages", "Places", "Runs"]),
]

let programs: [Target] = [
  module("MockProviders", uses: ["Networking"]),
  .target(name: "TocsinKit", dependencies: ["Server"]),
  .executableTarget(name: "tocsin", dependencies: ["TocsinMockProviders", "Server"]),
  Context.environment["BUILD_FUZZER"] == nil
    ? .testTarget(
      name: "TocsinTests", dependencies: ["TocsinMockProviders", "TocsinKit"], path: "Tests",
      exclude: ["Browser", "Releases"])
    : .executableTarget(
      name: "fuzzer", dependencies: ["Server"], path: "Tests/Parsers", swiftSettings: [.define("FUZZER")]),
]

let package = Package(
  name: "Tocsin",
  products: [.executable(name: "tocsin", targets: ["tocsin"]), .library(name: "TocsinKit", targets: ["TocsinKit"])],
  targets: platform + application + programs,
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
