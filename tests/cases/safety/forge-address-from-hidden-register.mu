# An initializer that starts from the register's old value cannot make an addr of it.
fn main -> _: int {
  var n/eax: int <- copy 0x09000000
  var p/eax: (addr int) <- increment  #~ error not-a-number
  return *p
}
