import Foundation

private let preciseTime = Date.ISO8601FormatStyle(includingFractionalSeconds: true)
private let wholeTime = Date.ISO8601FormatStyle()

extension JSONEncoder {
  /// Its keys are sorted, so that a request that is made again has the same bytes.
  static var tocsin: JSONEncoder {
    let encoder = JSONEncoder()
    encoder.keyEncodingStrategy = .convertToSnakeCase
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    encoder.dateEncodingStrategy = .custom { date, encoder in
      var container = encoder.singleValueContainer()
      try container.encode(preciseTime.format(date))
    }
    return encoder
  }
}

extension JSONDecoder {
  static var tocsin: JSONDecoder {
    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    decoder.dateDecodingStrategy = .custom { decoder in
      let text = try decoder.singleValueContainer().decode(String.self)
      return try (text.contains(".") ? preciseTime : wholeTime).parse(text)
    }
    return decoder
  }
}

extension KeyedDecodingContainer {
  /// The decoders of this module read their links through this. Before iOS 17, `URL` refuses a letter such as é, and one
  /// odd link must not hide an alert.
  func decodeIfPresent(_: URL.Type, forKey key: Key) throws -> URL? {
    guard let text = try decodeIfPresent(String.self, forKey: key) else { return nil }
    let allowed = CharacterSet.urlQueryAllowed.union(CharacterSet(charactersIn: "#%"))
    return URL(string: text) ?? text.addingPercentEncoding(withAllowedCharacters: allowed).flatMap { URL(string: $0) }
  }
}
