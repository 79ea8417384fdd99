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

// A module uses only those above it. docs/architecture.md gives each one's job.
let platform: [Target] = [
  systemLibrary("Curl", pkgConfig: "libcurl", apt: "libcurl4-openssl-dev"),
  systemLibrary("Expat", pkgConfig: "expat", apt: "libexpat1-dev"),
  // iconv is part of the C library.
  .systemLibrary(name: "TocsinCIconv", path: "Sources/Platform/C/Iconv"),
  systemLibrary("Jansson", pkgConfig: "jansson", apt: "libjansson-dev"),
  systemLibrary("LDAP", pkgConfig: "ldap", apt: "libldap-dev"),
  systemLibrary("Nghttp2", pkgConfig: "libnghttp2", apt: "libnghttp2-dev"),
  systemLibrary("OATH", pkgConfig: "liboath", apt: "liboath-dev"),
  systemLibrary("OpenSSL", pkgConfig: "openssl", apt: "libssl-dev"),
  systemLibrary("Postgres", pkgConfig: "libpq", apt: "libpq-dev"),
  systemLibrary("QREncode", pkgConfig: "libqrencode", apt: "libqrencode-dev"),
  systemLibrary("SQLite", pkgConfig: "sqlite3", apt: "libsqlite3-dev"),
  // The pkg-config file of utf8proc has a -D flag that SwiftPM warns of, so its module map names the library.
  .systemLibrary(name: "TocsinCUTF8Proc", path: "Sources/Platform/C/UTF8Proc", providers: [.apt(["libutf8proc-dev"])]),
  systemLibrary("UV", pkgConfig: "libuv", apt: "libuv1-dev"),
  systemLibrary("YAML", pkgConfig: "yaml-0.1", apt: "libyaml-dev"),
  // libphonenumber has only a C++ interface.
  .target(
    name: "TocsinCPhoneNumbers", path: "Sources/Platform/C/PhoneNumbers",
    linkerSettings: [.linkedLibrary("phonenumber"), .linkedLibrary("protobuf")]),
  // Only ICU's C++ interface replaces old language codes.
  .target(name: "TocsinCLocales", path: "Sources/Platform/C/Locales", linkerSettings: [.linkedLibrary("icuuc")]),
  .target(
    name: "TocsinCConfinement", path: "Sources/Platform/C/Confinement", linkerSettings: [.linkedLibrary("seccomp")]),
  .target(name: "TocsinCTemplates", path: "Sources/Platform/C/Templates"),

  module("Platform/Support", uses: ["CUTF8Proc"]),
  module("Platform/Cryptography", uses: ["Support", "COpenSSL"]),
  module("Platform/Formats", uses: ["Support", "CExpat", "CIconv", "CJansson", "CYAML"]),
  module("Platform/Files", uses: ["Formats", "CConfinement"]),
  module("Platform/Geo", uses: ["Formats"]),
  module("Platform/Networking", uses: ["Cryptography", "Formats", "CNghttp2", "CUV"]),
  module("Platform/Outbound", uses: ["Networking", "CCurl"]),
  module("Platform/Telephony", uses: ["Formats", "CPhoneNumbers"]),
  module("Platform/Wording", uses: ["Formats", "CLocales", "CQREncode", "CTemplates"]),
  module("Platform/Database", uses: ["Support", "CPostgres", "CSQLite"]),
]

let core: [Target] = [
  module("Core/Model", uses: ["Cryptography", "Geo", "Telephony", "Wording"]),
  module("Core/Store", uses: ["Model", "Database"]),
  module("Core/FeatureKit", uses: ["Store", "Files", "Outbound"]),
  module("Core/ProviderKit", uses: ["FeatureKit"]),
  module("Core/Delivery", uses: ["ProviderKit"]),
]

// No plug-in uses another. Each is also named in Sources/Server/Plugins.swift.
let plugins: [Target] = [
  module("Features/Accounts", uses: ["FeatureKit", "CLDAP", "COATH"]),
  module("Features/Care", uses: ["FeatureKit"]),
  module("Features/CheckIn", uses: ["FeatureKit"]),
  module("Features/Compatibility", uses: ["FeatureKit"]),
  module("Features/Devices", uses: ["FeatureKit"]),
  module("Features/Feeds", uses: ["FeatureKit"]),
  module("Features/Messages", uses: ["FeatureKit"]),
  module("Features/Pages", uses: ["FeatureKit"]),
  module("Features/Places", uses: ["FeatureKit"]),
  module("Features/Publishing", uses: ["FeatureKit"]),
  module("Features/Roster", uses: ["FeatureKit"]),
  module("Features/Runs", uses: ["FeatureKit"]),
  module("Providers/APNs", uses: ["ProviderKit"]),
  module("Providers/Email", uses: ["ProviderKit"]),
  module("Providers/FCM", uses: ["ProviderKit"]),
  module("Providers/Telephone", uses: ["ProviderKit"]),
  module("Providers/Webhook", uses: ["ProviderKit"]),
  module("Providers/WebPush", uses: ["ProviderKit"]),
]

// The name `TocsinServer` is that of the public class.
let server = Target.target(
  name: "TocsinServing", dependencies: ["TocsinDelivery"] + plugins.map { .byName(name: $0.name) },
  path: "Sources/Server")

let programs: [Target] = [
  module("MockProviders", uses: ["Outbound"]),
  .target(name: "TocsinKit", dependencies: ["TocsinServing"]),
  .executableTarget(name: "tocsin", dependencies: ["TocsinMockProviders", "TocsinServing"]),
  Context.environment["BUILD_FUZZER"] == nil
    ? .testTarget(
      name: "TocsinTests", dependencies: ["TocsinMockProviders", "TocsinKit"], path: "Tests",
      exclude: ["Browser", "Outside", "Releases", "Shipping"])
    : .executableTarget(
      name: "fuzzer", dependencies: ["TocsinServing"], path: "Tests/Parsers", swiftSettings: [.define("FUZZER")]),
]

// Apps depend on this one alone, so it uses nothing but Foundation. Tests/Outside tests it from another package.
let client = module("Client", uses: [])

let package = Package(
  name: "Tocsin",
  // These are for the client. The server runs on Linux.
  platforms: [.iOS(.v16), .macOS(.v13)],
  products: [
    .executable(name: "tocsin", targets: ["tocsin"]),
    .library(name: "TocsinKit", targets: ["TocsinKit"]),
    .library(name: "TocsinClient", targets: ["TocsinClient"]),
  ],
  targets: platform + core + plugins + [server] + programs + [client],
  cLanguageStandard: .gnu2x,
  cxxLanguageStandard: .cxx17
)

// These only pass a few values between a request and the modules that do the work, and are not worth optimising at all.
let unoptimised = ["tocsin", "TocsinAccounts", "TocsinMessages", "TocsinCompatibility"]

// No push passes through these, and optimising for size takes the compiler much less time.
for target in plugins.filter({ $0.path?.hasPrefix("Sources/Features") == true }) + [server] + programs {
  let level = unoptimised.contains(target.name) ? "-Onone" : "-Osize"
  target.swiftSettings = (target.swiftSettings ?? []) + [.unsafeFlags([level], .when(configuration: .release))]
}

// SwiftPM rebuilds a module only when one that it names has changed, and a stale one crashes on a changed struct. So
// each also names what its dependencies do.
var reach: [String: Set<String>] = [:]
for target in package.targets {
  let named = target.dependencies.compactMap { if case .byNameItem(let name, _) = $0 { name } else { nil } }
  let all = named.reduce(Set(named)) { $0.union(reach[$1] ?? []) }
  reach[target.name] = all
  target.dependencies += all.subtracting(named).sorted().map { .byName(name: $0) }
}
