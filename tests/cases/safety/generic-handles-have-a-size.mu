# A handle has the same size whatever it leads to, so generic code can move handles.
fn swap left: (addr handle _T), right: (addr handle _T) {
  var kept: (handle _T)
  var spare: (addr handle _T) <- address kept
  copy-object left, spare
  copy-object right, left
  copy-object spare, right
}

fn main -> _: int {
  var first: (handle array byte)
  var second: (handle array byte)
  var left: (addr handle array byte) <- address first
  var right: (addr handle array byte) <- address second
  copy-array-object "moved\n", left
  swap left, right
  var text: (addr array byte) <- lookup second
  print-string 0/screen, text
  return 0
}
