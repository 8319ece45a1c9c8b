# The Mu compiler, written in Mu. Start reading here.
#
#   mu FILE... > program.subx
#
# It writes the same text as the Rust compiler's `mu emit`, and its files are named like that one's modules:
#
#   syntax-*     split lines into words, and read literals and types
#   program-*    collect the declarations of the program and of the library
#   check-*      turn one function into a checked body (body-types.mu)
#   translate-*  give its variables registers, and write an instruction or so for each statement
#   link-*       add the program's own SubX, and what it reaches of the library

fn main arguments: (addr array addr array byte) -> _: int {
  var count: int <- length arguments
  {
    break-if count > 1
    fail-with-usage "mu FILE... > OUTPUT.subx"
  }
  var storage: translator
  var self: (addr translator) <- address storage
  start-translator self
  var sources: (addr source-set) <- address self.program.sources
  var next: int <- copy 1
  {
    var argument: (addr addr array byte) <- index arguments, next
    read-source sources, *argument
    next <- increment
    loop-if next < count
  }
  compile self
  var text: (addr byte-buffer) <- get self, text
  drain-to-standard-output text
  return 0
}
