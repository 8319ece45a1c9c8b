# A routine written in SubX cannot return an addr either.
sig find -> _/eax: (addr int)  #~ error addr-as-output

fn main -> _: int {
  return 0
}
