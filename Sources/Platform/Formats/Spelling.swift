/// Only this many bytes of a word are compared, so that a huge one costs little.
private let comparedBytes = 64
private let editLimit = 2

/// The candidate that `word` is most likely a slip for: at most two edits away, and fewer for a short word.
package func closestSpelling(to word: String, among candidates: [String]) -> String? {
  let typed = Array(word.lowercased().utf8.prefix(comparedBytes))
  var closest: String?
  var fewestEdits = Int.max
  for candidate in candidates {
    let edits = editDistance(typed, Array(candidate.utf8))
    let allowedEdits = min(editLimit, candidate.utf8.count / 2)
    guard edits <= allowedEdits, edits < fewestEdits else { continue }
    closest = candidate
    fewestEdits = edits
  }
  return closest
}

/// The Levenshtein distance, worked out one row of its table at a time.
private func editDistance(_ left: [UInt8], _ right: [UInt8]) -> Int {
  var previousRow = Array(0...right.count)
  for (index, leftByte) in left.enumerated() {
    var row = [index + 1]
    for (column, rightByte) in right.enumerated() {
      let byInserting = row[column] + 1
      let byDeleting = previousRow[column + 1] + 1
      let byReplacing = previousRow[column] + (leftByte == rightByte ? 0 : 1)
      row.append(min(byInserting, byDeleting, byReplacing))
    }
    previousRow = row
  }
  return previousRow[right.count]
}
