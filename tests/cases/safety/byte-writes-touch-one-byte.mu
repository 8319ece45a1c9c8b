# Every primitive that changes memory changes one byte through an `(addr byte)`.
fn show bytes: (addr array byte) {
  var position: int <- copy 0
  {
    var element: (addr byte) <- index bytes, position
    print-int32-decimal 0/screen, *element
    position <- increment
    break-if position = 4
    print-string 0/screen, " "
    loop
  }
  print-string 0/screen, "\n"
}

fn main -> _: int {
  var bytes: (addr array byte) <- copy "\xff\x01\x02\x03"
  var first: (addr byte) <- index bytes, 0
  var large: int <- copy 0x10101
  var count: int <- copy 4
  increment *first
  show bytes
  decrement *first
  show bytes
  add-to *first, large
  show bytes
  subtract-from *first, 0x201
  show bytes
  shift-left *first, count
  show bytes
  shift-right *first, 4
  show bytes
  negate *first
  show bytes
  not *first
  show bytes
  xor-with *first, -1
  show bytes
  or-with *first, large
  show bytes
  and-with *first, 0x10
  show bytes
  copy-to *first, 7
  show bytes
  clear-object first
  show bytes
  return 0
}
