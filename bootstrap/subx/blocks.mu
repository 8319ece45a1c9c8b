# Blocks. A brace emits nothing: it marks the place that `loop` or `break` stands for.

fn open-block self: (addr assembler) {
  var edge: int <- copy self.edge-count
  var room: int <- length self.block-edges
  grow-if-full &self.block-edges, room, edge
  add-to self.edge-count, 2
  mark-place self, &self.block-edges[edge]
  push-int &self.open-blocks, edge
}

fn close-block self: (addr assembler) {
  {
    break-if self.open-blocks.count != 0
    note-unpaired-brace self, self.line-start, "this `}` has no block to close"
    return
  }
  var edge: int <- pop-int &self.open-blocks
  edge <- increment
  mark-place self, &self.block-edges[edge]
}

# The edge of the innermost block that Means-loop or Means-break stands for, or Not-found.
fn innermost-edge self: (addr assembler), meaning: int -> _: int {
  {
    break-if self.open-blocks.count = 0
    var edge: int <- last-int &self.open-blocks
    {
      break-if meaning = Means-loop
      edge <- increment
    }
    return edge
  }
  return Not-found
}

fn check-blocks-closed self: (addr assembler) {
  break-if self.open-blocks.count = 0
  var edge: int <- copy self.open-blocks.items[0]
  note-unpaired-brace self, self.block-edges[edge].position, "this block is never closed"
}

fn note-unpaired-brace self: (addr assembler), position: int, message: (addr array byte) {
  copy-to self.unpaired-brace?, 1/true
  note-link-error self, position, message
}
