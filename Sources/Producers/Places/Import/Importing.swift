import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

extension Catalogue {
  /// The stored place that each of `places` is a new version of. Cities number their places from 1, so an id alone is not enough.
  func matches(for places: [Place]) -> [Int64?] {
    var (found, taken) = ([Int64?](repeating: nil, count: places.count), Set<Int>())
    let byReference = Dictionary(grouping: entries.indices.filter { entries[$0].reference != nil }) {
      entries[$0].reference
    }
    let (byName, namesInFile) = (
      Dictionary(grouping: entries.indices) { entries[$0].name }, Dictionary(grouping: places, by: \.name)
    )
    func gap(_ place: Place, _ index: Int) -> Double { place.position.distance(to: entries[index].position) }
    func agrees(_ place: Place, _ index: Int, on labels: Int) -> Bool {
      !taken.contains(index)
        && zip(Filter.names.prefix(labels), entries[index].labels).allSatisfy { name, label in
          label == nil || place[name].map { $0.folded == label } ?? true
        }
    }
    let rules: [(Place) -> Int?] = [
      { place in
        self.index.nearest(1, to: place.position, within: 1) {
          self.entries[$0].name == place.name && self.entries[$0].reference == place["reference"]
            && agrees(place, $0, on: 3)
        }.first
      },
      { place in byReference[place["reference"]]?.first { agrees(place, $0, on: 1) && gap(place, $0) < 2000 } },
      { place in
        self.index.nearest(1, to: place.position, within: 10) {
          self.entries[$0].name == place.name && agrees(place, $0, on: 3)
        }.first
      },
      { place in self.index.nearest(1, to: place.position, within: 1) { agrees(place, $0, on: 3) }.first },
      { place in
        guard place["name"] != nil, namesInFile[place.name]?.count == 1, byName[place.name]?.count == 1 else {
          return nil
        }
        return byName[place.name]?.first { agrees(place, $0, on: 3) && gap(place, $0) < 250 }
      },
    ]
    for rule in rules {
      for row in places.indices where found[row] == nil {
        guard let index = rule(places[row]) else { continue }
        taken.insert(index)
        found[row] = entries[index].id
      }
    }
    return found
  }
}

extension Bookkeeper {
  /// Stores a file's places in slices, so that no alert waits for it, and returns how many were there already.
  func store(_ file: PlaceFile, kind: String, by actor: Actor) async throws -> Int {
    guard !file.rows.isEmpty else { return 0 }
    let version = try await write { try $0.touch(kind: kind) }
    let matches = try await read(.bulk) { try $0.catalogues(of: kind).first?.matches(for: file.rows.map(\.place)) }
    let outcome = await Task {
      for slice in Array(zip(file.rows, matches ?? [])).chunks(of: 200) {
        try await write(.bulk) { books in
          // Two imports at once would each find a place missing.
          let current = try books.db.first("SELECT version FROM place_kinds WHERE kind = \(kind) {for share}") {
            $0.text(0)
          }
          guard current == version else {
            throw Problem.conflict(
              "Places of this kind were changed meanwhile. Import the file again.", code: "import_overtaken")
          }
          for (row, id) in slice {
            try books.save(id.map { try books.place($0, with: row.fields).place } ?? row.place, as: id)
          }
        }
      }
    }.result
    if case .failure(let problem as Problem) = outcome, problem.code == "import_overtaken" { throw problem }
    try await write { books in
      try books.settle(kind: kind)
      try books.audit("place.import", subject: kind, detail: ["places": file.rows.count], by: actor)
    }
    try outcome.get()
    _ = try await read(.bulk) { try $0.catalogues(of: kind) }
    return matches?.count { $0 != nil } ?? 0
  }
}
