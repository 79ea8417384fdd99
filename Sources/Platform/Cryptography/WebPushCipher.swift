import TocsinSupport

/// Message encryption for Web Push (RFC 8291), in one record.
///
/// A message is a header and the record. The header holds the salt, the record size in four bytes, the size of the
/// sender's point in one byte, and that point.
package enum WebPushCipher {
  private static let saltSize = 16
  /// The largest record that the header announces, which is all that a push service has to take.
  private static let recordSize: UInt32 = 4096
  private static let pointSizeOffset = saltSize + MemoryLayout<UInt32>.size
  private static let pointOffset = pointSizeOffset + 1
  private static let headerSize = pointOffset + P256.pointSize
  /// This byte follows the text of the last record. Zeros may come after it, as padding.
  private static let lastRecordDelimiter: UInt8 = 2
  /// HKDF ends the input for its first block of output with this byte. No key here needs a second block.
  private static let firstBlock: UInt8 = 1

  /// Encrypts `text` for the browser whose subscription has the point `receiver` and the secret `auth`.
  package static func seal(
    _ text: Bytes, for receiver: Bytes, auth: Bytes, from sender: Agreement, salt: Bytes = .random(16)
  ) -> Bytes? {
    guard let secret = sender.secret(with: receiver) else { return nil }
    let cipher = cipher(secret: secret, auth: auth, receiver: receiver, sender: sender.point, salt: salt)
    guard let record = cipher.seal(text + [lastRecordDelimiter]) else { return nil }

    var message = salt
    message.reserveCapacity(headerSize + record.count)
    message += recordSize.bigEndianBytes
    message.append(UInt8(P256.pointSize))
    message += sender.point
    message += record
    return message
  }

  /// Decrypts a message as a browser does.
  package static func open(_ body: Bytes, as receiver: Agreement, auth: Bytes) -> Bytes? {
    guard body.count > headerSize + GCM.tagSize, Int(body[pointSizeOffset]) == P256.pointSize else { return nil }
    let salt = Bytes(body[..<saltSize])
    let sender = Bytes(body[pointOffset..<headerSize])
    let record = Bytes(body[headerSize...])

    guard let secret = receiver.secret(with: sender) else { return nil }
    let cipher = cipher(secret: secret, auth: auth, receiver: receiver.point, sender: sender, salt: salt)
    guard let padded = cipher.open(record),
      let textEnd = padded.lastIndex(where: { $0 != 0 }),
      padded[textEnd] == lastRecordDelimiter
    else { return nil }
    return Bytes(padded[..<textEnd])
  }

  /// Derives the key and the nonce, as in section 3.4 of the RFC.
  private static func cipher(secret: Bytes, auth: Bytes, receiver: Bytes, sender: Bytes, salt: Bytes) -> GCM {
    var keyInfo = "WebPush: info\0".bytes
    keyInfo += receiver
    keyInfo += sender
    let authenticatedSecret = hmacSHA256(key: auth, secret)
    let keyMaterial = expand(authenticatedSecret, info: keyInfo)

    let rootKey = hmacSHA256(key: salt, keyMaterial)
    return GCM(
      key: expand(rootKey, info: "Content-Encoding: aes128gcm\0".bytes),
      nonce: expand(rootKey, info: "Content-Encoding: nonce\0".bytes))
  }

  /// The first 32 bytes of HKDF-Expand (RFC 5869).
  private static func expand(_ key: Bytes, info: consuming Bytes) -> Bytes {
    info.append(firstBlock)
    return hmacSHA256(key: key, info)
  }
}
