/// The candidate that `word` is most likely a slip for: at most two edits away, and fewer for a short word.
package func closestSpelling(to word: String, among candidates: [String]) -> String? {
  let typed = Array(word.lowercased().utf8.prefix(64))
  return candidates.map { (name: $0, distance: editDistance(typed, Array($0.utf8))) }
    .filter { $0.distance <= min(2, $0.name.utf8.count / 2) }
    .min { $0.distance < $1.distance }?.name
}

private func editDistance(_ left: [UInt8], _ right: [UInt8]) -> Int {
  var row = Array(0...right.count)
  for (index, letter) in left.enumerated() {
    var next = [index + 1]
    for (column, other) in right.enumerated() {
      next.append(min(next[column] + 1, row[column + 1] + 1, row[column] + (letter == other ? 0 : 1)))
    }
    row = next
  }
  return row[right.count]
}
