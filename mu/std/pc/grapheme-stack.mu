# Stacks of characters.

# `top` is how many it holds. To push more than `data` has room for is a run-time error.
type grapheme-stack {
  data: (handle array code-point-utf8)
  top: int
}

# Makes an empty stack.
fn initialize-grapheme-stack stack: (addr grapheme-stack), capacity: int {
  populate &stack.data, capacity
  copy-to stack.top, 0
}

# Empties it.
fn clear-grapheme-stack stack: (addr grapheme-stack) {
  copy-to stack.top, 0
}

# Whether it is empty.
fn grapheme-stack-empty? stack: (addr grapheme-stack) -> _: boolean {
  {
    break-if stack.top = 0
    return 0/false
  }
  return 1/true
}

# How many characters it holds.
fn grapheme-stack-length stack: (addr grapheme-stack) -> _: int {
  return stack.top
}

# Adds a character.
fn push-grapheme-stack stack: (addr grapheme-stack), letter: code-point-utf8 {
  copy-to stack.data[stack.top], letter
  increment stack.top
}

# Takes the latest character, or gives -1.
fn pop-grapheme-stack stack: (addr grapheme-stack) -> _: code-point-utf8 {
  {
    break-if stack.top > 0
    return __No-letter
  }
  decrement stack.top
  return stack.data[stack.top]
}

# Pushes all that `from` holds onto `to`, the oldest first.
fn copy-grapheme-stack from: (addr grapheme-stack), to: (addr grapheme-stack) {
  var count: int <- copy from.top
  var position: int <- copy 0
  {
    break-if position >= count
    push-grapheme-stack to, from.data[position]
    position <- increment
    loop
  }
}
