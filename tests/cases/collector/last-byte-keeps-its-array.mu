# The addr of an array's last byte keeps it, whatever its size and wherever it lies among others of that size.

const Header-size 8

fn main -> _: int {
  var unit: int <- copy 32
  {
    var units: int <- copy 9
    {
      var size: int <- copy unit
      size <- multiply units
      size <- subtract Header-size
      hold size, 5
      units <- increment
      loop-if units <= 16
    }
    unit <- shift-left 1
    loop-if unit <= 4096
  }
  return 0
}

# Holds `count` arrays at once.
fn hold size: int, count: int {
  break-if count = 0
  var bytes: (handle array byte)
  populate &bytes, size
  var position: int <- copy size
  position <- decrement
  var last: (addr byte) <- copy &bytes[position]
  clear-object &bytes
  copy-byte-to *last, 42
  decrement count
  hold size, count
  populate &bytes, size
  break-if *last = 42
  abort "the array is gone"
}
