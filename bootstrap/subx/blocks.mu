# Blocks. A brace emits nothing: it marks the place that `loop` or `break` stands for.

fn open-block self: (addr assembler) {
  var edges: (addr array place) <- lookup self.block-edges
  var edge: int <- copy self.edge-count
  {
    var capacity: int <- length edges
    break-if edge < capacity
    var edges-handle: (addr handle array place) <- get self, block-edges
    grow-array edges-handle
    edges <- lookup self.block-edges
  }
  add-to self.edge-count, 2
  var start: (addr place) <- index edges, edge
  mark-place self, start
  var open: (addr int-vector) <- get self, open-blocks
  push-int open, edge
}

fn close-block self: (addr assembler) {
  var open: (addr int-vector) <- get self, open-blocks
  {
    break-if open.count != 0
    note-unpaired-brace self, self.line-start, "this `}` has no block to close"
    return
  }
  var edge: int <- pop-int open
  edge <- increment
  var edges: (addr array place) <- lookup self.block-edges
  var end: (addr place) <- index edges, edge
  mark-place self, end
}

# The edge of the innermost block that Means-loop or Means-break stands for, or Not-found.
fn innermost-edge self: (addr assembler), meaning: int -> _: int {
  var open: (addr int-vector) <- get self, open-blocks
  {
    break-if open.count = 0
    var edge: int <- last-int open
    {
      break-if meaning = Means-loop
      edge <- increment
    }
    return edge
  }
  return Not-found
}

fn check-blocks-closed self: (addr assembler) {
  var open: (addr int-vector) <- get self, open-blocks
  break-if open.count = 0
  var edge: int <- int-at open, 0
  var edges: (addr array place) <- lookup self.block-edges
  var start: (addr place) <- index edges, edge
  note-unpaired-brace self, start.position, "this block is never closed"
}

fn note-unpaired-brace self: (addr assembler), position: int, message: (addr array byte) {
  copy-to self.unpaired-brace?, 1/true
  note-link-error self, position, message
}
