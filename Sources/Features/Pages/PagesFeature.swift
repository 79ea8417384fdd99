import TocsinFeatureKit
import TocsinSupport

/// The public pages, the console and the web app, with the files that they load.
package struct PagesFeature: Feature {
  package static let settingKeys =
    ["name", "web_app.topics"] + Settings.keys(["tiles", "attribution", "lat", "lon", "zoom"], under: "map")

  private let site: Site

  package init(_ settings: Settings) throws(Problem) {
    site = try Site(settings.root)
  }

  package var routes: [Route] {
    AssetRoutes().all + ScriptedPages(site: site).routes + PublicPages(site: site).routes
  }
}
