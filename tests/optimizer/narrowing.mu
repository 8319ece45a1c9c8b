# A byte that is loaded, masked and stored again needs no mask.
#: build has and
#: reindex lacks and
#: status 97

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var text: (addr array byte) <- copy "banana"
  var from: (addr byte) <- index text, one
  var letter: byte <- copy-byte *from
  var code: int <- copy letter
  code <- and 0xff
  var to: (addr byte) <- index text, 0
  letter <- copy-byte code
  copy-byte-to *to, letter
  return code
}
