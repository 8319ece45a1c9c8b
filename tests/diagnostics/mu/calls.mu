sig external

fn area width: int, height: int -> _: int {
  return width, height
}

fn greet {
  return 0
}

fn link {
  external
}

fn main -> _: int {
  var n: int <- area 1
  n <- area 1, 2, 3
  n <- area 1, "two"
  n <- area 1.5, 2
  var x: float <- area 1, 2
  n <- greet
  n <- area greet, 2
  n <- aera 1, 2
  print-string "hello"
  print-strng 0/screen, "hello"
  print-string 0/screen, n
  var storage: (stream byte 8)
  write storage, "a"
  var quotient/eax: int, rest/eax: int <- integer-divide 7, 2
  print-int32-decimal 0/screen, widht, heigth
}
