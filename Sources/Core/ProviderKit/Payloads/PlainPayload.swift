import TocsinModel

/// A prepared payload that sends through a closure, for a provider that has no id for each push.
package final class PlainPayload: PreparedPayload {
  package typealias Post = (
    _ token: ArraySlice<UInt8>, _ postscript: ArraySlice<UInt8>?, _ yields: Bool, _ ticket: UInt64
  ) -> Bool

  private let post: Post

  package init(_ post: @escaping Post) {
    self.post = post
  }

  package func send(
    to token: ArraySlice<UInt8>, device: Device.ID, postscript: ArraySlice<UInt8>?, yields: Bool, ticket: UInt64
  ) -> Bool {
    post(token, postscript, yields, ticket)
  }
}
