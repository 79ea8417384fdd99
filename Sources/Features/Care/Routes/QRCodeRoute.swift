import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinSupport
import TocsinWording

extension Route {
  /// Bytes. A longer text makes a code that a phone's camera cannot read from a screen.
  private static let longestQRText = 1000

  /// Draws the link that sets a tracker up, so that its phone can scan it.
  static let qrCode = Route("POST", "/v1/qr-codes", .person) { request in
    let text = try await request.body().only(["text"]).required("text").string(limit: longestQRText)
    return try request.answer(["image": QRCode.imageURL(of: text)])
  }
}
