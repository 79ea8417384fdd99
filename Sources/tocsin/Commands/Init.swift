import FoundationEssentials
import People
import TocsinCryptography
import TocsinFormats
import TocsinSupport
import TocsinWording

let initCommand = Command(
  name: "init", operands: "[FOLDER]", summary: "Write a commented configuration, an admin key and a key for Web Push",
  options: [
    Option("config", "FILE", "The file to write. Default: $TOCSIN_CONFIG, or tocsin.yaml"),
    Option("database", "FILE", "Where the data goes. Default: tocsin.db beside it"),
  ]
) { arguments in
  let file = arguments.operands.first.map { "\($0)/tocsin.yaml" } ?? arguments.namedConfiguration ?? "tocsin.yaml"
  let folder = file.lastIndex(of: "/").map { String(file[...$0]) } ?? ""
  guard !File.exists(file) else { throw Problem.invalid("\(file) exists already, and `init` replaces nothing.") }
  if !folder.isEmpty { try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true) }
  let keyFile = folder + "admin.key"
  let hasKey = File.exists(keyFile)
  if !hasKey { try File(writing: keyFile, replacing: false).write((APIKey.newSecret() + "\n").bytes) }
  let pushKey = folder + "vapid.pem"
  if !File.exists(pushKey) { try File(writing: pushKey, replacing: false).write(Key.generateP256().privatePEM()) }
  let database = "database: \(arguments.text("database")?.json.description ?? "tocsin.db")"
  try File(writing: file, mode: 0o640, replacing: false).write(
    Templates.file("tocsin.yaml").replacing("database: tocsin.db".utf8, with: database.utf8))
  say(
    """
    Wrote \(file), and \(hasKey ? "kept" : "wrote") the admin key in \(keyFile).
    Keep a copy of \(pushKey): every browser's subscription depends on it.
    Put your own address in `subject`. For an app of your own, fill in `apns` or `fcm`. Then:

      tocsin check --config \(file)
      tocsin serve --config \(file)

    Phones subscribe at /app, which needs HTTPS and no account anywhere.
    """)
}
