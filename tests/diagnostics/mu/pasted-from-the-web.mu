fn main -> _: int {
  print-string 0/screen, “hello world”
  var a: int <- copy ‘a’
  var b: int <- copy 1
  var c: int <- copy −1
  var d: int ← copy 1
  a​ <- increment
  [1ma[0m <- increment
  print-string 0/screen, "“quotes” in a string are fine"
  return a
}
