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
  var count: int <- length args
  var output-index: int <- copy 1
  find-output: {
    {
      break-if count < 4  # the command, an input, `-o` and the output
      var flag: (addr addr array byte) <- copy &args[output-index]
      output-index <- increment
      break-if output-index = count
      var found?: boolean <- string-equal? *flag, "-o"
      break-if found?, find-output
      loop
    }
    refuse-arguments
  }

  var assembler: assembler
  var next: int <- copy 1
  {
    break-if next = count
    var input: (addr addr array byte) <- copy &args[next]
    next <- increment
    {
      break-if next = output-index
      read-input &assembler, *input
    }
    loop-if next != output-index
    next <- increment
    loop
  }
  refuse-to-overwrite &assembler.sources, args[output-index]

  var image: byte-buffer
  assemble-program &assembler, &image
  write-output args[output-index], &image, Executable-permissions
  return 0
}

fn read-input self: (addr assembler), name: (addr array byte) {
  {
    var standard-input?: boolean <- string-equal? name, "-"
    break-if standard-input?
    var flag?: boolean <- string-starts-with? name, "-"
    break-unless flag?
    refuse-arguments
  }
  read-source &self.sources, name
}

fn refuse-arguments {
  fail-with-usage "subx FILE... -o OUT"
}

# Appends to `image` the executable that the assembler's sources make.
fn assemble-program self: (addr assembler), image: (addr byte-buffer) {
  start-assembler self
  var int-vector: int-vector
  var file: int <- copy 0
  {
    var start: int, end: int <- source-range &self.sources, file
    push-int &int-vector, start
    push-int &int-vector, end
    file <- increment
    loop-if file < self.sources.starts.count
  }
  expand-macros &self.macros, &self.sources, &int-vector
  define-constants self
  assemble-lines self
  link-program self, image
}

fn start-assembler self: (addr assembler) {
  define-instructions self
  define-kinds self
  start-labels self
  start-segments self
  populate &self.slots, Slot-count
  populate &self.block-edges, First-length
  populate &self.cached-lines, First-length
}
