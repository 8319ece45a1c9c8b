# The SubX assembler and linker: `subx FILE... -o OUT`.
#
# It writes the same bytes as the Rust tool's `subx build --strip`. It refuses the same programs, and
# stops at the error that the Rust tool lists first. docs/subx.md has the rules.
#
# One pass turns each line into bytes, with a hole wherever an address belongs:
#   statement.mu    lines, and what kind of statement each is
#   cache.mu        lines that were seen before
#   instruction.mu  one instruction, checked against its row in x86.mu
#   sigil.mu, call.mu, blocks.mu, string.mu    the sugar
#   field.mu, word.mu, label.mu                single words
#   segment.mu      where the bytes and the holes go
# Then layout.mu places the segments, link.mu fills the holes, and elf.mu adds the headers.

fn main args: (addr array addr array byte) -> _: int {
  var arguments: (addr array addr array byte) <- copy args
  var output-index: int <- find-output-argument arguments
  var storage: assembler
  var self: (addr assembler) <- address storage
  read-input-arguments self, arguments, output-index
  var image-storage: byte-buffer
  var image: (addr byte-buffer) <- address image-storage
  assemble-program self, image
  var output: (addr addr array byte) <- index arguments, output-index
  write-executable *output, image
  return 0
}

# Appends to `image` the executable that the assembler's sources make.
fn assemble-program self: (addr assembler), image: (addr byte-buffer) {
  start-assembler self
  assemble-lines self
  link-program self, image
}

fn start-assembler self: (addr assembler) {
  define-instructions self
  define-kinds self
  start-labels self
  start-segments self
  var slots: (addr handle array operand-slot) <- get self, slots
  populate slots, Slot-count
  var block-edges: (addr handle array place) <- get self, block-edges
  populate block-edges, First-length
  var cached-lines: (addr handle array cached-line) <- get self, cached-lines
  populate cached-lines, First-length
}

# The position of the argument after `-o`.
fn find-output-argument args: (addr array addr array byte) -> _: int {
  var arguments: (addr array addr array byte) <- copy args
  var count: int <- length arguments
  var next: int <- copy 1
  {
    break-if count < 4  # the command, an input, the flag and the output
    var argument: (addr addr array byte) <- index arguments, next
    next <- increment
    break-if next = count
    var found?: boolean <- string-equal? *argument, "-o"
    loop-if found? = 0/false
    return next
  }
  refuse-arguments
  return 0
}

fn read-input-arguments self: (addr assembler), args: (addr array addr array byte), output-index: int {
  var arguments: (addr array addr array byte) <- copy args
  var sources: (addr source-set) <- get self, sources
  var output: (addr addr array byte) <- index arguments, output-index
  var flag-index: int <- copy output-index
  flag-index <- decrement
  var count: int <- length arguments
  var next: int <- copy 0
  {
    next <- increment
    break-if next = count
    loop-if next = flag-index
    loop-if next = output-index
    var argument: (addr addr array byte) <- index arguments, next
    check-input-argument *argument, *output
    read-source sources, *argument
    loop
  }
}

fn check-input-argument name: (addr array byte), output: (addr array byte) {
  var standard-input?: boolean <- string-equal? name, "-"
  break-if standard-input? != 0/false
  {
    var flag?: boolean <- string-starts-with? name, "-"
    break-if flag? = 0/false
    refuse-arguments
  }
  var overwritten?: boolean <- string-equal? name, output
  break-if overwritten? = 0/false
  fail-with-usage "the output must not be one of the inputs"
}

fn refuse-arguments {
  fail-with-usage "subx FILE... -o OUT"
}
