# No name means anything to the assembler or the runtime.
#: exit 9
fn Entry n: (addr int) {
  increment *n
}

fn eax n: (addr int) {
  increment *n
}

fn %esp n: (addr int) {
  increment *n
}

fn a/imm32 n: (addr int) {
  increment *n
}

fn $main:1 n: (addr int) {
  increment *n
}

fn == n: (addr int) {
  increment *n
}

fn bytes n: (addr int) {
  increment *n
}

fn . n: (addr int) {
  increment *n
}

fn __index-failed n: (addr int) {
  increment *n
}

fn main -> _: int {
  var count: int
  var n: (addr int) <- address count
  Entry n
  eax n
  %esp n
  a/imm32 n
  $main:1 n
  == n
  bytes n
  . n
  __index-failed n
  return count
}
