import TocsinFormats
import TocsinNetworking
import TocsinSupport

let adminCommand = Command(
  name: "admin", operands: "EMAIL", summary: "Make an account with the role admin, and print its password",
  options: [
    Option("name", "NAME", "The person's name"),
    Option("password-file", "FILE", "Holds the password. Default: a new one"),
    Option("existing", nil, "Give the role to the account that has this address already"),
  ] + Client.options,
  action: makeAdmin)

/// A new password has this many random bytes, which are 20 characters.
private let passwordSize = 15

private struct Account {
  let id: String
  /// The password, if this command made it up.
  var newPassword: String?
}

private func makeAdmin(_ arguments: Arguments) async throws {
  let client = try Client(arguments)
  let email = arguments.operands[0].lowercased()
  let account: Account?
  if try arguments.has("existing") {
    account = try await findAccount(of: email, with: client)
  } else {
    account = try await createAccount(for: email, arguments, with: client)
  }
  guard let account else { throw Problem.invalid("No account has the address \(email).") }
  try await client.call("PUT", "/v1/people/\(account.id)/roles", body: ["roles": ["admin"]])
  let passwordNote = account.newPassword.map { " The password is \($0)" } ?? ""
  say("\(email) is an admin.\(passwordNote)")
}

private func findAccount(of email: String, with client: Client) async throws -> Account? {
  let answer = try await client.call("GET", "/v1/people?limit=1000&search=\(percentEncoded(email))")
  let person = answer["items"]?.array?.first { $0["email"]?.string == email }
  guard let id = person?["id"]?.string else { return nil }
  return Account(id: id)
}

private func createAccount(for email: String, _ arguments: Arguments, with client: Client) async throws -> Account? {
  let givenPassword = try arguments.text("password-file").map { path in
    try TextDecoder.decode(File.contents(of: path)).text.trimmed
  }
  let newPassword = givenPassword == nil ? Bytes.random(passwordSize).base64URL : nil
  let fields: JSON = [
    "email": email, "name": arguments.text("name") ?? email, "password": givenPassword ?? newPassword,
  ]
  do {
    let person = try await client.call("POST", "/v1/people", body: fields)
    guard let id = person["id"]?.string else { return nil }
    return Account(id: id, newPassword: newPassword)
  } catch let refusal as Problem where refusal.status == 409 {
    throw Problem.invalid("\(email) has an account. If you know that it is the right person's, add --existing.")
  }
}
