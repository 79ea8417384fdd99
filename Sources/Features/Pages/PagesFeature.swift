import TocsinFeatureKit
import TocsinSupport

/// The public pages, the console and the web app, with the files that they load.
package struct PagesFeature: Feature {
  package static let settingKeys =
    ["name", "web_app.topics"] + Settings.keys(["tiles", "attribution", "lat", "lon", "zoom"], under: "map")

  private let frame: PageFrame

  package init(_ settings: Settings) throws(Problem) {
    frame = try PageFrame(settings.root)
  }

  package var routes: [Route] {
    AssetRoutes().all + ScriptedPages(frame: frame).routes + PublicPages(frame: frame).routes
  }
}
