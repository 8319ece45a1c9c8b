# Ten million nodes are marked, each with a branch that waits while the list goes on. Then they go back to the system.

type node {
  next: (handle node)
  branch: (handle twig)
}

type twig {
  next: (handle twig)
}

fn main -> _: int {
  var count: int <- build-and-count 10000000
  print count, "\n"
  litter 1000
  # The test looks at the process while it waits here.
  var input: (handle array byte)
  print "waiting\n"
  var status: int <- read-stdin &input
  return status
}

fn build-and-count size: int -> _: int {
  var list: (handle node)
  {
    var node: (handle node)
    allocate &node
    copy-handle list, &node.next
    copy-handle node, &list
    {
      var low-bits: int <- copy size
      low-bits <- and 0xf
      break-if low-bits != 0
      allocate &node.branch
      allocate &node.branch.next
    }
    decrement size
    loop-if size > 0
  }
  litter 300
  var count: int <- copy 0
  var node: (addr node) <- copy list
  {
    break-if node = 0
    count <- increment
    var twig: (addr twig) <- copy node.branch
    node <- copy node.next
    loop-if twig = 0
    twig <- copy twig.next
    count <- increment
    loop
  }
  # A stale word that points into the list keeps no more than one node.
  {
    node <- copy list
    break-if node = 0
    copy-handle node.next, &list
    clear-object node
    loop
  }
  return count
}

fn litter megabytes: int {
  var junk: (handle array byte)
  populate &junk, 1000000
  decrement megabytes
  loop-if megabytes > 0
}
