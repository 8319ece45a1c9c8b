fn main -> _/ebx: int {
  var total/ebx: int <- copy 0
  return totl
}
