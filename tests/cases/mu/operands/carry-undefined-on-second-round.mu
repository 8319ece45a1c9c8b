# The call at the end of the loop comes before its start.

fn main -> _: int {
  var n: int <- copy 0
  n <- add 1
  {
    n <- add-with-carry 1  #~ error undefined-carry
    print n
    loop
  }
  return 0
}
