# How checks report on Linux.

# Checks that a condition is true, which is exactly 1.
fn check condition: boolean, message: (addr array byte) {
  __check-booleans condition, 1/true, message
}

# How a check outside `mu test` shows that it has passed, or failed.
fn __note-pass {
  eprint-string "."
}

fn __note-failure message: (addr array byte) {
  eprint-string message
  eprint-string "\n"
}
