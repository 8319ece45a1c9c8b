# Prints each key and each movement of the mouse, until the key `q`.

fn main screen: (addr screen), keyboard: (addr keyboard) {
  var right: int, up: int <- read-mouse-event
  {
    var either: int <- copy right
    either <- or up
    break-if either = 0
    print "(", right, ",", up, ")\n"
  }
  var key: byte <- read-key keyboard
  loop-if key = 0
  var code: int <- copy key
  print code, "\n"
  loop-if key != 'q'
}
