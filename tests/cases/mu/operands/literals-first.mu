# The relation turns round with its operands, and two constants can be compared.

const Debug 0/false

fn main -> _: int {
  var nowhere: (addr int) <- copy 0
  var n: int <- copy -1
  {
    break-if Debug
    break-unless 1 < 2
    break-unless 0 = nowhere
    break-unless 0 >= n
    break-if 5 u>= n
    print "all hold\n"
  }
  return 0
}
