/// The sizes of the curve P-256's values, in bytes.
enum P256 {
  /// The size of a private key, of a coordinate, and of each half of a signature.
  static let numberSize = 32
  /// An uncompressed point is `uncompressedMarker` followed by x and y.
  static let pointSize = 65
  static let uncompressedMarker: UInt8 = 4
}
