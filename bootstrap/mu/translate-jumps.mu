# Labels, jumps and epilogues. Whether a jump can be short, and which registers an epilogue restores,
# is known only at the end of the function, so each leaves a gap in the text that is filled then.

const Longest-jump 6

fn make-label kind: int, number: int -> _: int {
  var label: int <- copy number
  label <- shift-left 2
  label <- add kind
  return label
}

fn split-label label: int -> _: int, _: int {
  var kind: int <- copy label
  kind <- and 3
  shift-right label, 2
  return kind, label
}

fn new-skip-label self: (addr translator) -> _: int {
  var label: int <- make-label Label-skip, self.skips
  increment self.skips
  return label
}

fn emit-label self: (addr translator), label: int {
  var kind: int, number: int <- split-label label
  var word: (addr array byte) <- copy "loop."
  {
    break-if kind = Label-loop
    word <- copy "break."
    break-if kind = Label-break
    word <- copy "skip."
    break-if kind = Label-skip
    word <- copy "fail."
  }
  emit-local-label self, word, number
}

# Notes that the label stands here. It needs no name if a brace stands for it.
fn place-label self: (addr translator), label: int, named?: boolean {
  var count: int <- copy label
  count <- increment
  pad-ints &self.label-offsets, count, 0
  copy-to self.label-offsets.items[label], self.size
  break-unless named?
  emit-label self, label
  emit self, ":\n"
}

# `condition` is a row of the table, or Not-found for a jump that is always taken.
fn write-jump self: (addr translator), condition: int, label: int {
  add-to self.size, Longest-jump
  var kind: int, number: int <- split-label label
  var innermost?: boolean <- copy 0/false
  {
    break-if kind = Label-skip
    break-if kind = Label-fail
    innermost? <- innermost-with-braces? self, number
  }
  leave-gap self, label, condition, innermost?
}

fn write-jump-if self: (addr translator), code: int, label: int {
  var condition: int <- condition-with-code self, code
  write-jump self, condition, label
}

# The first that has it.
fn condition-with-code self: (addr translator), code: int -> _: int {
  var id: int <- copy -1
  {
    id <- increment
    loop-if self.program.primitives.conditions[id].code != code
  }
  return id
}

fn leave-function self: (addr translator) {
  var bound: int <- epilogue-bound self
  add-to self.size, bound
  leave-gap self, Not-found, Not-found, 0/false
}

fn leave-gap self: (addr translator), label: int, condition: int, innermost?: boolean {
  var room: int <- length self.gaps
  grow-if-full &self.gaps, room, self.gap-count
  var gap: (addr gap) <- copy &self.gaps[self.gap-count]
  increment self.gap-count
  copy-to gap.text-offset, self.text.size
  copy-to gap.depth, self.depth
  copy-to gap.label, label
  copy-to gap.condition, condition
  copy-to gap.innermost?, innermost?
  copy-to gap.end, self.size
}

# Appends the draft of the function's body to the text, with its gaps filled.
fn fill-gaps self: (addr translator) {
  var copied: int <- copy 0
  var next: int <- copy 0
  {
    break-if next = self.gap-count
    var gap: (addr gap) <- copy &self.gaps[next]
    next <- increment
    put-range &self.text, self.other-text.bytes, copied, gap.text-offset
    copied <- copy gap.text-offset
    copy-to self.depth, gap.depth
    fill-gap self, gap
    loop
  }
  put-range &self.text, self.other-text.bytes, copied, self.other-text.size
  copy-to self.gap-count, 0
  copy-to self.depth, 0
}

fn fill-gap self: (addr translator), gap: (addr gap) {
  {
    break-if gap.label != Not-found
    write-epilogue self
    return
  }
  var distance: int <- copy self.label-offsets.items[gap.label]
  distance <- subtract gap.end
  var short?: boolean <- fits-signed-byte? distance
  indent self
  emit-jump-opcode self, gap.condition, short?
  emit-jump-target self, gap
  var width: (addr array byte) <- copy "/disp8\n"
  {
    break-if short?
    width <- copy "/disp32\n"
  }
  emit self, width
}

fn emit-jump-opcode self: (addr translator), id: int, short?: boolean {
  {
    break-if id != Not-found
    var instruction: (addr array byte) <- copy "eb/jump "
    {
      break-if short?
      instruction <- copy "e9/jump "
    }
    emit self, instruction
    return
  }
  var condition: (addr condition) <- copy &self.program.primitives.conditions[id]
  var opcode: int <- copy 0x70
  {
    break-if short?
    emit self, "0f "
    opcode <- copy 0x80
  }
  opcode <- add condition.code
  emit-hex-byte self, opcode
  emit self, "/jump-if-"
  emit-name self, condition.name
  emit-byte self, ' '
}

fn emit-jump-target self: (addr translator), gap: (addr gap) {
  {
    break-if gap.innermost?
    emit-label self, gap.label
    return
  }
  var kind: int, number: int <- split-label gap.label
  {
    break-if kind != Label-loop
    emit self, "loop"
    return
  }
  emit self, "break"
}
