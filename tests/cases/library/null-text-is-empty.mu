# Programs for the original's bare-metal target pass null here. Rewinding it does nothing, it has nothing to read, and it equals no text.

fn main -> _: int {
  var nothing: (addr stream byte) <- copy 0
  rewind-stream nothing
  var letter: code-point-utf8 <- read-code-point-utf8 nothing
  var n: int <- copy letter
  print-int32-decimal 0/screen, n
  var same?: boolean <- stream-data-equal? nothing, "a"
  n <- copy same?
  print-int32-decimal 0/screen, n
  return 0
}
