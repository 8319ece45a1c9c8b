var total: int

fn 2nd {
}

fn {
}

fn loop-forever {
}

fn twice {
}

fn twice n: int {
}

sig external {
}

type int {
}

const Size 1
const Size 2

fn test-sum n: int {
}

fn main {
  twice
  loop-forever
  return
}
