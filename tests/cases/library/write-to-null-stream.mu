# A null stream is not descriptor 0.

fn main -> _: int {
  write 0, "text"  #~ abort null address
  return 0
}
