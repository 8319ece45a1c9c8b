# Nested scopes: the latest declaration wins until it is forgotten.
#
# What a name means as a variable or a label, and which variable a register holds, are facts about
# names. A declaration saves the fact that it replaces, and the end of its block puts that back.

fn declare-in-scope self: (addr program), name: int, column: int, meaning: int {
  var position: int <- copy name
  position <- multiply Facts-per-name
  position <- add column
  var facts: (addr array int) <- lookup self.name-facts.items
  var cell: (addr int) <- index facts, position
  var history: (addr int-vector) <- get self, history
  push-int history, *cell
  push-int history, position
  copy-to *cell, meaning
}

# `mark` is a length that the history had.
fn forget-since self: (addr program), mark: int {
  var facts: (addr array int) <- lookup self.name-facts.items
  var history: (addr int-vector) <- get self, history
  {
    break-if history.count <= mark
    var position: int <- pop-int history
    var earlier: int <- pop-int history
    var cell: (addr int) <- index facts, position
    copy-to *cell, earlier
    loop
  }
}
