type word {
  text: (handle array byte)
  count: int
  rank: int  # minus the count, so that the most frequent sorts first
}

# Of two words with the same count, the one that came first wins, since sorting keeps their order.
fn print-most-frequent counts: (addr string-map), wanted: int {
  var words: (handle array word)
  var size: int <- string-map-size counts
  populate &words, size
  var position: int <- copy 0
  {
    break-if position = size
    var count: int <- string-map-entry counts, position, &words[position].text
    copy-to words[position].count, count
    subtract-from words[position].rank, count
    position <- increment
    loop
  }
  sort-by words, rank
  position <- copy 0
  {
    break-if position = wanted
    break-if position = size
    print-int32-decimal-right-justified 0/screen, words[position].count, 7
    print " ", words[position].text, "\n"
    position <- increment
    loop
  }
}
