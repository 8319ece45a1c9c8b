# A name with a bracket or a sign is that name, wherever in a path it stands.

type odd {
  cells[0]: int
  cells: (array int 1)
}

fn sort n: int {
  print "own", n, "\n"
}

fn main -> _: int {
  var &a[1]: odd
  copy-to &a[1].cells[0], 5
  var zero: int
  copy-to &a[1].cells[zero], 6
  print &a[1].cells[0], &a[1].cells[zero], "\n"
  sort 1
  return 0
}
