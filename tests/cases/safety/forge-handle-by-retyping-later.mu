# A handle passes for one to bytes only straight after its declaration, when nothing relies on its type yet.
fn main -> _: int {
  var items: (handle array handle int)
  var typed: (addr handle array handle int) <- address items
  var bytes: (addr handle array byte) <- address items  #~ error wrong-output-type
  return 0
}
