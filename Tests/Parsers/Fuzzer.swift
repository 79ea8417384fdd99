#if FUZZER
  import Glibc
  import TocsinSupport

  private typealias Words = UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>

  @_extern(c, "LLVMFuzzerRunDriver") private func runDriver(
    _: UnsafeMutablePointer<Int32>, _: UnsafeMutablePointer<Words>,
    _: @convention(c) (UnsafePointer<UInt8>?, Int) -> Int32
  ) -> Int32

  /// Hands the parser that `PARSER` names to libFuzzer. The last argument is the folder of its inputs.
  @main enum Fuzzer {
    static let parser = getenv("PARSER").flatMap { Parser(rawValue: String(cString: $0)) }

    static func main() throws {
      guard let parser, let folder = CommandLine.arguments.last else {
        return print(Parser.allCases.map(\.rawValue).joined(separator: " "))
      }
      for (index, seed) in parser.seeds.enumerated() {
        try? File(writing: "\(folder)/seed-\(index)").write(seed.bytes)
      }
      var count = CommandLine.argc
      var words = CommandLine.unsafeArgv
      let status = runDriver(&count, &words) { start, count in
        let input = Bytes(UnsafeBufferPointer(start: start, count: count))
        if Fuzzer.parser?.withstands(input) == false { abort() }
        return 0
      }
      exit(status)
    }
  }
#endif
