# Builds and drops many small trees beside one that stays. Prints their count of nodes, and the longest time in
# microseconds that one of them took.
#
#   trees KEPT-NODES DROPPED-TREES

# With its id, a node takes 32 bytes.
type node {
  left: (handle node)
  right: (handle node)
  contents: (array int 3)
}

const Dropped-nodes 1000

fn main args: (addr array addr array byte) -> _: int {
  var kept-nodes: int, valid?: boolean <- parse-int args[1]
  var rounds: int, also-valid?: boolean <- parse-int args[2]
  var kept: (handle node)
  build &kept, kept-nodes
  var total: int <- copy 0
  var longest: int <- copy 0
  {
    var start: int <- microseconds
    var dropped: (handle node)
    build &dropped, Dropped-nodes
    var time: int <- microseconds
    time <- subtract start
    {
      break-if time <= longest
      longest <- copy time
    }
    var nodes: int <- count dropped
    total <- add nodes
    rounds <- decrement
    loop-if rounds > 0
  }
  var nodes: int <- count kept
  total <- add nodes
  print total, " ", longest, "\n"
  return 0
}

fn build out: (addr handle node), nodes: int {
  break-if nodes = 0
  allocate out
  var root: (addr node) <- copy *out
  var left: int <- copy nodes
  left <- shift-right 1
  build &root.left, left
  subtract-from nodes, left
  decrement nodes
  build &root.right, nodes
}

fn count root: (addr node) -> _: int {
  {
    break-if root != 0
    return 0
  }
  var left: int <- count root.left
  var right: int <- count root.right
  left <- add right
  left <- increment
  return left
}

# It wraps around, which does no harm to a difference.
fn microseconds -> _: int {
  var now: moment
  read-clock &now
  var total: int <- copy now.seconds.low
  total <- multiply 1000000
  var part: int <- copy now.nanoseconds
  part <- divide 1000
  total <- add part
  return total
}
