import FoundationEssentials
import People
import Support
import Wording

let initCommand = Command(
  name: "init", operands: "[FOLDER]", summary: "Write a commented configuration and an admin key", options: [.config]
) { arguments in
  let file = arguments.operands.first.map { "\($0)/tocsin.yaml" } ?? arguments.configurationFile
  let folder = file.lastIndex(of: "/").map { String(file[...$0]) } ?? ""
  guard !File.exists(file) else { throw Problem.invalid("\(file) exists already, and `init` replaces nothing.") }
  if !folder.isEmpty { try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true) }
  let keyFile = folder + "admin.key"
  let hasKey = File.exists(keyFile)
  if !hasKey { try File(writing: keyFile, replacing: false).write((APIKey.newSecret() + "\n").bytes) }
  try File(writing: file, mode: 0o640, replacing: false).write(Templates.file("tocsin.yaml"))
  say(
    """
    Wrote \(file), and \(hasKey ? "kept" : "wrote") the admin key in \(keyFile).
    Fill in the `apns` section and put Apple's key beside the file. Then:

      tocsin check --config \(file)
      tocsin serve --config \(file)

    With no Apple account, `tocsin mock-apns` prints an `apns` section that works.
    """)
}
