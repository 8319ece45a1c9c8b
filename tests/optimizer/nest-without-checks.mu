# Nothing in this nest can fail or overlap, so no round is ever given up.
#: outer has store-vector
#: status 6

fn main args: (addr array addr array byte) -> _: int {
  var terms: int <- length args
  terms <- add 1
  var from: (array int 40)
  var to: (array int 40)
  copy-to from[17], 3
  var i: int <- copy 0
  {
    break-if i >= 40
    var sum: int <- copy 0
    var k: int <- copy 0
    {
      break-if k >= terms
      sum <- add from[i]
      k <- increment
      loop
    }
    copy-to to[i], sum
    i <- increment
    loop
  }
  return to[17]
}
