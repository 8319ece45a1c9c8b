# Each fits the address space, but their sum does not.
fn main -> _: int {
  var first: (array byte 0x60000000)
  var second: (array byte 0x60000000)  #~ error frame-too-large
  return 0
}
