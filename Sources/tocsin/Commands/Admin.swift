import TocsinFormats
import TocsinNetworking
import TocsinSupport

let adminCommand = Command(
  name: "admin", operands: "EMAIL", summary: "Make an account with the role admin, and print its password",
  options: [
    Option("name", "NAME", "The person's name"),
    Option("password-file", "FILE", "Holds the password. Default: a new one"),
    Option("existing", nil, "Give the role to the account that has this address already"),
  ] + Client.options
) { arguments in
  let (client, email) = (try Client(arguments), arguments.operands[0].lowercased())
  var (id, made) = (String?.none, String?.none)
  if try arguments.has("existing") {
    let found = try await client.call("GET", "/v1/people?limit=1000&search=\(percentEncoded(email))")["items"]?.array
    id = found?.first { $0["email"]?.string == email }?["id"]?.string
  } else {
    let given = try arguments.text("password-file").map { try TextDecoder.decode(File.contents(of: $0)).text.trimmed }
    made = given == nil ? Bytes.random(15).base64URL : nil
    let fields: JSON = ["email": email, "name": arguments.text("name") ?? email, "password": given ?? made]
    do { id = try await client.call("POST", "/v1/people", body: fields)["id"]?.string } catch let refusal as Problem
      where refusal.status == 409
    {
      throw Problem.invalid("\(email) has an account. If you know that it is the right person's, add --existing.")
    }
  }
  guard let id else { throw Problem.invalid("No account has the address \(email).") }
  _ = try await client.call("PUT", "/v1/people/\(id)/roles", body: ["roles": ["admin"]])
  say("\(email) is an admin." + (made.map { " The password is \($0)" } ?? ""))
}
