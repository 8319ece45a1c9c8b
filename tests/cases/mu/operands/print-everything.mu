# Items and outputs of every kind, empty ones included.

const Star '*'

fn describe out: (addr handle stream byte), n: int {
  print-to out, "n=", n
}

fn main -> _: int {
  var text: (handle stream byte)
  var nothing: (handle array byte)
  print "[", text, nothing, "]\n"
  describe &text, -2147483648
  print-to &text, text
  print text, "\n"
  var packed: code-point-utf8 <- to-utf8 0xe9
  var raw: byte <- copy 'r'
  var no?: boolean <- copy 0/false
  var out: (handle buffered-file)
  standard-output &out
  print-to out, packed, raw, Star, no?, 0x10, "\n"
  return 0
}
