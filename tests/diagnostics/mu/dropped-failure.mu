fn save -> _/eax/must-use: int {
  return -1
}

fn main -> _: int {
  save
  var status: int <- save
  return status
}
