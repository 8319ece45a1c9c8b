// Counts to ten.
int count(int limit) {
  return limit;
}

fn add-up(a: int, b: int) -> int {
  return a
}

fn main -> _: int {
  int i = 0;
  var n: int = 0
  var total: int <- copy 0;
  total = 5
  total += 1
  total++
  total <- total + 1
  print-string(0, "hello")
  printf "%d", total
  if total < 10 {
    total <- increment
  } else {
    continue
  }
  while total < 10 {
    total <- increment  // one more
  }
  var items: int[10]
  var p: (addr int) <- copy &total
  var numbers: (array int 4)
  total <- copy numbers[0]
  return total;
}
