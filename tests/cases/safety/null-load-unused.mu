# A load through null is stopped even if its result is not used.
fn peek p: (addr float) {
  var x: float <- copy *p  #~ abort null address
}

fn main -> _: int {
  peek 0
  return 0
}
