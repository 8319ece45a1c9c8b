# Printing to a fake screen that was never initialized stops cleanly.

fn main -> _: int {
  var storage: screen
  var fake: (addr screen) <- address storage
  print-string fake, "text"  #~ abort screen not initialized
  return 0
}
