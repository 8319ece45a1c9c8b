# Nested scopes: the latest declaration wins until it is forgotten.
#
# What a name means as a variable or a label, and which variable a register holds, are facts about
# names. A declaration saves the fact that it replaces, and the end of its block puts that back.

fn declare-in-scope self: (addr program), name: int, column: int, meaning: int {
  var position: int <- copy name
  position <- multiply Facts-per-name
  position <- add column
  var cell: (addr int) <- copy &self.name-facts.items[position]
  push-int &self.history, *cell
  push-int &self.history, position
  copy-to *cell, meaning
}

# `mark` is a length that the history had.
fn forget-since self: (addr program), mark: int {
  {
    break-if self.history.count <= mark
    var position: int <- pop-int &self.history
    var earlier: int <- pop-int &self.history
    copy-to self.name-facts.items[position], earlier
    loop
  }
}
