# What the back end's tests share. `make bootstrap` compares whole texts with the Rust compiler's; these tests each
# show one decision.

# Compiles `functions` beside an empty `main`, and looks for `piece` in the text.
fn compiles-to? functions: (addr array byte), piece: (addr array byte) -> _: boolean {
  var self: translator
  start-translator &self
  add-source &self.program.sources, "test.mu", functions
  add-source &self.program.sources, "main.mu", "fn main -> _: int {\n  return 0\n}"
  compile &self
  var found?: boolean <- copy 0/false
  var start: int <- copy 0
  {
    found? <- range-starts-with? self.text.bytes, start, self.text.size, piece
    break-if found?
    start <- increment
    loop-if start < self.text.size
  }
  return found?
}

fn check-writes functions: (addr array byte), piece: (addr array byte) {
  var found?: boolean <- compiles-to? functions, piece
  check found?, piece
}

fn check-omits functions: (addr array byte), piece: (addr array byte) {
  var found?: boolean <- compiles-to? functions, piece
  check-not found?, piece
}

fn test-a-statement-stands-under-its-source-line {
  check-writes "fn f n: int {\n  add-to n, 0x1234\n}", "#@ 2 | add-to n, 0x1234\n  81 0/subop/add"
}

fn test-a-small-number-takes-the-short-form {
  check-writes "fn f n: int {\n  add-to n, 0x7f\n}", "#@ 2 | add-to n, 0x7f\n  83 0/subop/add"
  check-writes "fn f n: int {\n  add-to n, 0x80\n}", "#@ 2 | add-to n, 0x80\n  81 0/subop/add"
}

fn test-a-function-saves-what-it-overwrites-but-not-its-outputs {
  check-writes "fn f {\n  var n/edi: int <- copy 1\n}", "57/push/edi\n  #@ 2 | var n/edi"
  check-omits "fn f -> _/edi: int {\n  var n/edi: int <- copy 1\n  return n\n}", "57/push/edi\n  #@ 2 | var n/edi"
}

fn test-an-automatic-variable-avoids-a-named-register {
  check-writes "fn f {\n  var a/eax: int <- copy 1\n  var free: int <- copy 2\n  a <- add free\n}", "#@ var free ecx"
}

fn test-a-jump-out-of-a-nested-block-names-its-label {
  check-writes "fn f {\n  outer: {\n    {\n      break outer\n    }\n  }\n}", "eb/jump $f:break.1/disp8"
}

fn test-only-what-is-reached-is-linked {
  check-writes "fn f {\n  print-int32-hex 0, 1\n}", "\nprint-int32-hex:\n"
  check-omits "fn f {\n}", "\nprint-int32-hex:\n"
}

fn test-a-name-that-subx-would-misread-is-escaped {
  check-writes "fn be {\n}", "\n@be:\n"
}

fn test-an-odd-number-times-its-inverse-is-one {
  var product: int <- inverse-of 0x12345
  product <- multiply 0x12345
  check-ints-equal product, 1, "modulo 2^32"
}
