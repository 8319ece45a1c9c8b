# Errors. A rule that fails calls `refuse`, and its callers stop when they see `refused?`.
# Only the first refusal of a line counts, and only the earliest error in the text is reported.

# The message quotes the text from `start` up to `end`, unless that is empty.
fn refuse self: (addr program), start: int, end: int, message: (addr array byte) {
  break-if self.refused?
  refuse-quietly self
  increment self.error-count
  {
    break-if self.error-count = 1
    break-if start < self.first-error.start
    return
  }
  copy-to self.first-error.start, start
  copy-to self.first-error.end, end
  copy-to self.first-message.size, 0
  put-string &self.first-message, message
}

# For what an error elsewhere explains.
fn refuse-quietly self: (addr program) {
  copy-to self.refused?, 1/true
  copy-to self.failed?, 1/true
}

# Refuses a word of the current line, or its last if there are fewer.
fn refuse-word self: (addr program), word: int, message: (addr array byte) {
  {
    break-if word < self.word-count
    copy-to word, self.word-count
    decrement word
  }
  refuse self, self.words[word].text.start, self.words[word].text.end, message
}

fn refuse-operand self: (addr program), operand: (addr operand), message: (addr array byte) {
  refuse self, operand.word.start, operand.word.end, message
}

fn refuse-type self: (addr program), binding: (addr binding), message: (addr array byte) {
  refuse self, binding.type-text.start, binding.type-text.end, message
}

# Refuses an unknown name, unless a broken line may have been meant to declare it.
fn refuse-unknown self: (addr program), name: int, start: int, end: int, message: (addr array byte) {
  {
    var lost: int <- fact self, name, Fact-lost
    break-if lost = Not-found
    refuse-quietly self
  }
  refuse self, start, end, message
}

# Ends the program if there has been an error.
fn fail-if-refused self: (addr program) {
  break-if self.error-count = 0
  var storage: (handle array byte)
  buffer-to-string &self.first-message, &storage
  var message: (addr array byte) <- copy storage
  {
    break-if self.first-error.start != self.first-error.end
    fail-at &self.sources, self.first-error.start, message
  }
  fail-on-range &self.sources, self.first-error.start, self.first-error.end, message
}
