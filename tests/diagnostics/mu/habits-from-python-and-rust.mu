import sys

def double(n):
  return n

struct point {
  x: i32,
}

fn half n: i32 -> _: u32 {
  let result = n
  return result
}

fn main -> _: int {
  var done: bool <- copy 0
  var name: string
  var ok?: boolean <- copy true
  var p: (addr int) <- copy null
  print "hello"
  print-string 0/screen, 'hello'
  print-int32-decimal 0/screen, (half 4)
  return 0
}
