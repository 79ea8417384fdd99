// swift-tools-version: 6.2
import PackageDescription

// Tests/Outside/test_swift_client.py runs these tests, with a repository and a server.
let package = Package(
  name: "App",
  dependencies: [.package(url: Context.environment["TOCSIN_REPOSITORY"] ?? "", from: "1.0.0")],
  targets: [
    .testTarget(name: "AppTests", dependencies: [.product(name: "TocsinClient", package: "Tocsin")], path: "Tests")
  ]
)
