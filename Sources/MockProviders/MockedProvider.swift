/// The providers that the mock plays. A request's path tells which one is meant.
enum MockedProvider: String {
  case apns
  case fcm
  case webPush = "webpush"

  init(target: String) {
    if target.hasPrefix(WebPushRules.pathPrefix) {
      self = .webPush
    } else if target.hasPrefix(GoogleRules.pathPrefix) {
      self = .fcm
    } else {
      self = .apns
    }
  }
}
