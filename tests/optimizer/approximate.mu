# Processors differ in these two, so they are not folded even of constants.
#: reindex has reciprocal 4.0
#: reindex has inverse-square-root 4.0
#: reindex lacks = square-root
#: status 3

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var four: float <- copy 4.0
  var total: float <- reciprocal four
  var part: float <- inverse-square-root four
  total <- add part
  part <- square-root four
  total <- add part
  var rounded: int <- convert total
  return rounded
}
