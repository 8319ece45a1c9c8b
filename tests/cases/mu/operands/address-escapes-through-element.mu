# An array of addrs lasts longer than what is put in it.

fn main -> _: int {
  var kept: (array addr int 1)
  {
    var n: int
    copy-to kept[0], &n  #~ error addr-outlives-target
  }
  return 0
}
