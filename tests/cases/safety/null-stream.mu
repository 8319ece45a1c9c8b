# A null stream is not a descriptor.
fn main -> _: int {
  write 0, "text"  #~ abort null address
  return 0
}
