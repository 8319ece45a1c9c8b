fn main -> _: int {
  var n: int <- copy 0
  var stored: int
  var p: (addr int) <- address stored
  <- copy 1
  n <-
  n<-copy 1
  n <- n <- copy 1
  stored <- copy 1
  *p <- add 1
  copy-to n, 1
  add n, 1
  increment n
  copy-to p, 1
  n <- add 1, 2
  n <- incremnt
  p <- add 4
  n <- copy **p
  n <- copy *n
  var x: float <- copy 1
  x <- add n
  var b: byte <- copy n
  return 0
}
