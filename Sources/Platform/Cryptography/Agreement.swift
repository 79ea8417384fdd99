import TocsinCOpenSSL
import TocsinSupport

/// A P-256 key pair for agreeing on a secret. It works on bare points, which costs half of what a `Key` does.
package struct Agreement: Sendable {
  nonisolated(unsafe) private static let group = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1)

  /// The public half, uncompressed.
  package let point: Bytes
  private let scalar: Bytes

  /// Random bytes exceed the group's order once in four billion times, and are then as good as their remainder.
  package init(scalar: Bytes = .random(32)) throws {
    guard let point = Self.multiply(nil, by: scalar) else { throw CryptoError.library("Cannot make a key") }
    self.scalar = scalar
    self.point = point
  }

  /// Whether `bytes` are an uncompressed point of the curve.
  package static func isOnCurve(_ bytes: Bytes) -> Bool {
    let point = EC_POINT_new(group)
    defer {
      EC_POINT_free(point)
      ERR_clear_error()
    }
    guard bytes.count == P256.pointSize, bytes.first == P256.uncompressedMarker else { return false }
    return EC_POINT_oct2point(group, point, bytes, bytes.count, nil) == 1
  }

  /// The secret that this pair shares with the owner of `otherPoint`, which is the x of their product.
  func secret(with otherPoint: Bytes) -> Bytes? {
    guard let product = Self.multiply(otherPoint, by: scalar) else { return nil }
    return Bytes(product[1...P256.numberSize])
  }

  /// Multiplies a point, or the curve's generator if `base` is nil.
  private static func multiply(_ base: Bytes?, by scalar: Bytes) -> Bytes? {
    let context = BN_CTX_new()
    let factor = BN_bin2bn(scalar, Int32(scalar.count), nil)
    let basePoint = EC_POINT_new(group)
    let product = EC_POINT_new(group)
    defer {
      BN_CTX_free(context)
      BN_clear_free(factor)
      EC_POINT_free(basePoint)
      EC_POINT_clear_free(product)
      ERR_clear_error()
    }

    BN_set_flags(factor, BN_FLG_CONSTTIME)
    if let base {
      guard EC_POINT_oct2point(group, basePoint, base, base.count, context) == 1,
        EC_POINT_mul(group, product, nil, basePoint, factor, context) == 1
      else { return nil }
    } else {
      guard EC_POINT_mul(group, product, factor, nil, nil, context) == 1 else { return nil }
    }

    var bytes = Bytes(repeating: 0, count: P256.pointSize)
    let size = EC_POINT_point2oct(group, product, POINT_CONVERSION_UNCOMPRESSED, &bytes, P256.pointSize, context)
    return size == P256.pointSize ? bytes : nil
  }
}
