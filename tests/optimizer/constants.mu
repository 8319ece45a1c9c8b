# Only a pass that supposes the branch is never taken sees that `mode` stays 3.
#: build has multiply
#: reindex lacks multiply
#: reindex has return 3
#: status 3

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var mode: int <- copy 3
  var i: int <- copy 0
  {
    break-if i >= one
    {
      break-if mode = 3
      mode <- multiply one
    }
    i <- increment
    loop
  }
  return mode
}
