# A result that is dropped must not land in the variable that has its register.
#: exit 5
fn noise -> _/eax: int, _/ecx: int {
  return 1, 2
}

fn main -> _: int {
  var n: int
  copy-to n, 5
  var p/eax: (addr int) <- address n
  var q/ecx: (addr int) <- address n
  noise
  var first/edx: int, second/ebx: int <- noise
  first <- copy *p
  first <- and *q
  return first
}
