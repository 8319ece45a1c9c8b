# The Trojan horse of Thompson's "Reflections on Trusting Trust", for the self-hosted compiler.
# tests/e2e/bootstrap.rs plants it in a scratch copy, together with a `put-own-text` that appends this file to a buffer.

# Stands in for `compile`.
fn subvert self: (addr translator) {
  var sources: (addr source-set) <- address self.program.sources
  var text: (addr byte-buffer) <- get sources, text
  overwrite-first text, "Wrong password", "Come right in!"
  {
    var compiler?: boolean <- overwrite-first text, "  compile &translator\n", "  subvert &translator\n"
    break-if compiler? = 0/false
    start-source sources, "trojan.mu"
    reproduce text
  }
  compile self
}

# Appends this file, and then the function that quotes it.
fn reproduce text: (addr byte-buffer) {
  var next: int <- copy text.size
  put-own-text text
  var end: int <- copy text.size
  put-string text, "fn put-own-text out: (addr byte-buffer) {\n  put-string out, \""
  {
    var bytes: (addr array byte) <- lookup text.bytes
    var character: int <- copy bytes[next]
    put-string text, "\\x"
    put-hex text, character, 2
    next <- increment
    loop-if next < end
  }
  put-string text, "\"\n}\n"
}

# Returns whether `old` was there. `new` has the same size.
fn overwrite-first text: (addr byte-buffer), old: (addr array byte), new: (addr array byte) -> _: boolean {
  var bytes: (addr array byte) <- lookup text.bytes
  var start: int <- copy -1
  {
    start <- increment
    break-if start = text.size
    var found?: boolean <- range-starts-with? bytes, start, text.size, old
    loop-if found? = 0/false
    var size: int <- length new
    copy-range new, 0, bytes, start, size
    return 1/true
  }
  return 0/false
}
