import FoundationEssentials
import TocsinCryptography
import TocsinFormats
import TocsinModel
import TocsinSupport
import TocsinWording

let initCommand = Command(
  name: "init", operands: "[FOLDER]", summary: "Write a commented configuration, an admin key and a key for Web Push",
  options: [
    Option("config", "FILE", "The file to write. Default: $TOCSIN_CONFIG, or tocsin.yaml"),
    Option("database", "FILE", "Where the data goes. Default: tocsin.db beside it"),
  ],
  action: initialize)

private func initialize(_ arguments: Arguments) throws {
  let fileInFolder = arguments.operands.first.map { "\($0)/tocsin.yaml" }
  let file = fileInFolder ?? arguments.namedConfiguration ?? "tocsin.yaml"
  guard !File.exists(file) else { throw Problem.invalid("\(file) exists already, and `init` replaces nothing.") }

  // The folder is empty, or it ends in a slash.
  let folder = file.lastIndex(of: "/").map { String(file[...$0]) } ?? ""
  if !folder.isEmpty { try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true) }

  let adminKeyFile = folder + "admin.key"
  let hasAdminKey = File.exists(adminKeyFile)
  if !hasAdminKey { try File(writing: adminKeyFile, replacing: false).write("\(APIKey.newSecret())\n".bytes) }

  let pushKeyFile = folder + "vapid.pem"
  if !File.exists(pushKeyFile) {
    try File(writing: pushKeyFile, replacing: false).write(Key.generateP256().privatePEM())
  }

  try writeConfiguration(to: file, database: arguments.text("database"))
  say(
    """
    Wrote \(file), and \(hasAdminKey ? "kept" : "wrote") the admin key in \(adminKeyFile).
    Keep a copy of \(pushKeyFile): every browser's subscription depends on it.
    Maps show streets from OpenStreetMap, which learns where each viewer looks. `map` says how to avoid that.
    Put your own address in `subject`. For an app of your own, fill in `apns` or `fcm`. Then:

      tocsin check --config \(file)
      tocsin serve --config \(file)

    Phones subscribe at /app, which needs HTTPS and no account anywhere.
    """)
}

private func writeConfiguration(to path: String, database: String?) throws {
  let readableByGroup: UInt32 = 0o640
  let databaseLine = "database: \(database?.json.description ?? "tocsin.db")"
  let contents = try Templates.file("tocsin.yaml").replacing("database: tocsin.db".utf8, with: databaseLine.utf8)
  try File(writing: path, mode: readableByGroup, replacing: false).write(contents)
}
