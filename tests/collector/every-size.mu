# Fills half of a 32 MB limit with arrays of one size after another, so each must reuse what the others left.

const Sizes: (array int) {
  1 62 63 100 1000 4096 16382 16383 20000 500000 3000000 7
}

const Words-in-all 3000000

fn main -> _: int {
  var round: int <- copy 0
  {
    fill Sizes[round]
    round <- increment
    var rounds: int <- length Sizes
    loop-if round < rounds
  }
  print "done\n"
  return 0
}

fn fill size: int {
  var count: int <- copy Words-in-all
  var words: int <- copy size
  words <- add 4
  count <- divide words
  count <- increment
  var arrays: (handle array (handle array int))
  populate &arrays, count
  var number: int <- copy 0
  {
    populate &arrays[number], size
    replace-all arrays[number], 0, number
    number <- increment
    loop-if number < count
  }
  {
    number <- decrement
    replace-all arrays[number], number, -1
    clear-object &arrays[number]
    loop-if number > 0
  }
}

fn replace-all items: (addr array int), old: int, new: int {
  var position: int <- length items
  {
    position <- decrement
    {
      break-if items[position] = old
      abort "an element has changed, or was not zero"
    }
    copy-to items[position], new
    loop-if position > 0
  }
}
