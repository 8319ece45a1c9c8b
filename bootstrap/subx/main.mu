# The SubX assembler and linker: `subx FILE... -o OUT`.
#
# It writes the same bytes as the Rust tool's `subx build --strip`. It refuses the same programs, and
# stops at the error that the Rust tool lists first. docs/subx.md has the rules.
#
# Macros are expanded first (../common/expansion.mu), and constant.mu gives the constants their values.
# One pass then turns each line into bytes, with a hole wherever an address belongs:
#   statement.mu    lines, and what kind of statement each is
#   cache.mu        lines that were seen before
#   instruction.mu  one instruction, checked against its row in x86.mu
#   sigil.mu, call.mu, blocks.mu, string.mu    the sugar
#   directive.mu    text and space
#   sum.mu, wide.mu                            arithmetic
#   field.mu, word.mu, label.mu                single words
#   segment.mu      where the bytes and the holes go
# Then link.mu has layout.mu place the segments, holes.mu fill the holes, and elf.mu add the headers.

fn main args: (addr array addr array byte) -> _: int {
  var arguments: (addr array addr array byte) <- copy args
  var count: int <- length arguments
  var output-index: int <- copy 1
  find-output: {
    {
      break-if count < 4  # the command, an input, `-o` and the output
      var flag: (addr addr array byte) <- index arguments, output-index
      output-index <- increment
      break-if output-index = count
      var found?: boolean <- string-equal? *flag, "-o"
      break-if found? != 0/false, find-output
      loop
    }
    refuse-arguments
  }
  var output: (addr addr array byte) <- index arguments, output-index

  var storage: assembler
  var self: (addr assembler) <- address storage
  var next: int <- copy 1
  {
    break-if next = count
    var input: (addr addr array byte) <- index arguments, next
    next <- increment
    {
      break-if next = output-index
      read-input self, *input
    }
    loop-if next != output-index
    next <- increment
    loop
  }
  var sources: (addr source-set) <- get self, sources
  refuse-to-overwrite sources, *output

  var image-storage: byte-buffer
  var image: (addr byte-buffer) <- address image-storage
  assemble-program self, image
  write-output *output, image, Executable-permissions
  return 0
}

fn read-input self: (addr assembler), name: (addr array byte) {
  {
    var standard-input?: boolean <- string-equal? name, "-"
    break-if standard-input? != 0/false
    var flag?: boolean <- string-starts-with? name, "-"
    break-if flag? = 0/false
    refuse-arguments
  }
  var sources: (addr source-set) <- get self, sources
  read-source sources, name
}

fn refuse-arguments {
  fail-with-usage "subx FILE... -o OUT"
}

# Appends to `image` the executable that the assembler's sources make.
fn assemble-program self: (addr assembler), image: (addr byte-buffer) {
  start-assembler self
  var sources: (addr source-set) <- get self, sources
  var storage: int-vector
  var ranges: (addr int-vector) <- address storage
  var file: int <- copy 0
  {
    var start: int, end: int <- source-range sources, file
    push-int ranges, start
    push-int ranges, end
    file <- increment
    loop-if file < sources.starts.count
  }
  var macros: (addr macro-set) <- get self, macros
  expand-macros macros, sources, ranges
  define-constants self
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
