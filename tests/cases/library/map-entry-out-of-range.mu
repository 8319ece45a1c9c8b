# A map has only as many entries as its size.

fn main -> _: int {
  var storage: int-map
  var map: (addr int-map) <- address storage
  int-map-put map, 1, 2
  int-map-entry map, 1  #~ abort there is no entry 1 in a map of size 1
  return 0
}
