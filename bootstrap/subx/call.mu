# Expands `(name arg ...)` into the instructions that push, call and pop.

const Push-immediate 0x68
const Push-operand 0xff
const Call-by-distance 0xe8
const Arithmetic-with-imm32 0x81
const Store-float 0xf30f11

const Subop-add 0
const Subop-subtract 5
const Subop-push 6

# `position` is just after the opening parenthesis.
fn assemble-call self: (addr assembler) {
  next-call-word self
  parse-label-name self, self.word.end
  var meaning: int, callee: int <- parse-field self, self.word.start, Kind-disp32
  {
    break-if meaning != Means-number
    refuse-word self, "a call starts with a label, and this is a constant"
  }
  # The last argument is pushed first, so first find where each one starts.
  {
    next-call-word self
    break-if self.word.initial = ')'
    push-int &self.argument-starts, self.word.start
    loop
  }
  var end: int <- copy self.position
  var argument-bytes: int <- copy self.argument-starts.count
  argument-bytes <- shift-left 2
  {
    break-if self.argument-starts.count = 0
    var start: int <- pop-int &self.argument-starts
    copy-to self.position, start
    next-call-word self
    push-argument self
    loop
  }
  emit-call self, meaning, callee
  move-stack-pointer self, Subop-add, argument-bytes
  end <- increment
  copy-to self.position, end
  expect-end-of-line self
}

# At the closing parenthesis, the word is empty.
fn next-call-word self: (addr assembler) {
  {
    var found?: boolean <- next-word-before self, ')'
    break-if found?
    refuse-line self, "this call has no closing parenthesis"
  }
  {
    break-if self.word.datum-end = self.word.end
    refuse-word self, "a word in a call cannot have metadata"
  }
  break-if self.word.initial != '('
  refuse-word self, "a call cannot be an argument"
}

fn push-argument self: (addr assembler) {
  {
    var sigil?: boolean <- word-is-sigil? self
    break-if sigil?
    var meaning: int, value: int <- parse-field self, self.word.start, Kind-imm32
    fill-slot self, Kind-imm32, meaning, value
    emit-instruction self, Push-immediate
    return
  }
  {
    break-if self.word.initial != '%'
    var start: int <- copy self.word.start
    start <- increment
    var register: int <- find-register self, start, self.word.end
    break-if register < First-float-register
    register <- subtract First-float-register
    push-float self, register
    return
  }
  add-sigil self
  fill-number self, Kind-subop, Subop-push
  emit-instruction self, Push-operand
}

fn push-float self: (addr assembler), register: int {
  move-stack-pointer self, Subop-subtract, 4
  var address-sum: address-sum
  copy-to address-sum.base, Esp
  copy-to address-sum.index, Esp
  fill-classic-address self, &address-sum
  fill-number self, Kind-x32, register
  emit-instruction self, Store-float
}

fn move-stack-pointer self: (addr assembler), subop: int, distance: int {
  fill-number self, Kind-subop, subop
  fill-mod-and-rm self, Mod-direct, Esp
  fill-number self, Kind-imm32, distance
  emit-instruction self, Arithmetic-with-imm32
}

fn emit-call self: (addr assembler), meaning: int, value: int {
  fill-slot self, Kind-disp32, meaning, value
  emit-instruction self, Call-by-distance
}
