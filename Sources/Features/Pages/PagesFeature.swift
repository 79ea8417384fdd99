import TocsinFeatureKit
import TocsinFormats
import TocsinSupport

/// The public pages, the console and the web app, with the files that they load, and the ways out to screens and websites.
package struct PagesFeature: Feature {
  package static let settingKeys =
    ["name", "web_app.topics"] + Settings.keys(["tiles", "mbtiles", "attribution", "lat", "lon", "zoom"], under: "map")

  private let frame: PageFrame
  private let tileFile: TileFile?
  private let streams = AlertStreams()

  package init(_ settings: Settings) throws(Problem) {
    frame = try PageFrame(settings.root)
    tileFile = try settings.root["map"]?["mbtiles"].read { field throws(Problem) in
      try TileFile(field, in: settings.folder)
    }
  }

  package var routes: [Route] {
    let groups = [AssetRoutes().all, ScriptedPages(frame: frame).routes, PublicPages(frame: frame).routes]
    return groups.flatMap { $0 } + [streams.route, RSSFeed(name: frame.name).route, TileFile.route(serving: tileFile)]
  }

  package var pageFacts: JSON { ["tile_file": tileFile?.facts] }

  package func jobs(in server: ServerContext) -> [BackgroundJob] {
    [{ await streams.run(in: server) }]
  }
}
