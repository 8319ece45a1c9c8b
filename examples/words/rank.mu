# Ranking, with a binary heap: the word at position p outranks those at 2p+1 and 2p+2.

type word {
  text: (handle array byte)
  count: int
  arrival: int  # of two words with the same count, the one that came first wins
}

fn print-most-frequent counts: (addr string-map), wanted: int {
  var storage: (handle array word)
  var heap-handle: (addr handle array word) <- address storage
  var size: int <- string-map-size counts
  populate heap-handle, size
  var heap: (addr array word) <- lookup storage
  var position: int <- copy size
  {
    break-if position = 0
    position <- decrement
    var word: (addr word) <- index heap, position
    var text: (addr handle array byte) <- get word, text
    var count: int <- string-map-entry counts, position, text
    copy-to word.count, count
    copy-to word.arrival, position
    sink heap, size, position
    loop
  }
  {
    break-if wanted = 0
    break-if size = 0
    var best: (addr word) <- index heap, 0
    print-word best
    size <- decrement
    var last: (addr word) <- index heap, size
    copy-object last, best
    sink heap, size, 0
    decrement wanted
    loop
  }
}

fn print-word word: (addr word) {
  var text: (addr array byte) <- lookup word.text
  print-int32-decimal-right-justified 0/screen, word.count, 7
  print-string 0/screen, " "
  print-string 0/screen, text
  print-string 0/screen, "\n"
}

# Moves a word down until it outranks its children, among the first `size` words.
fn sink heap: (addr array word), size: int, position: int {
  var child: int <- copy position
  child <- multiply 2
  child <- increment
  var best: int <- better heap, size, position, child
  child <- increment
  best <- better heap, size, best, child
  break-if best = position
  var upper: (addr word) <- index heap, position
  var lower: (addr word) <- index heap, best
  var storage: word
  var spare: (addr word) <- address storage
  copy-object upper, spare
  copy-object lower, upper
  copy-object spare, lower
  copy-to position, best
  loop
}

# The position of the word that ranks higher. `rival` may lie past the end.
fn better heap: (addr array word), size: int, leader: int, rival: int -> _: int {
  {
    break-if rival >= size
    var ours: (addr word) <- index heap, leader
    var theirs: (addr word) <- index heap, rival
    break-if ours.count > theirs.count
    {
      break-if ours.count < theirs.count
      break-if ours.arrival > theirs.arrival
      return leader
    }
    return rival
  }
  return leader
}
