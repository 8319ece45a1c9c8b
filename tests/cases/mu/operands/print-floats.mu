# Each is the shortest decimal that reads back as the same float.

const Bits: (array int) {
  0 0x80000000 0x3f800000 0x3dcccccd 0x3eaaaaab 0xc2f6e979 0x4b800000 0x7f7fffff 0x00800000 1 0x4c000000
  0x7f800000 0xff800000 0x7fc00000
}

fn main -> _: int {
  var position: int <- copy 0
  {
    var x: float <- reinterpret Bits[position]
    print x, "\n"
    position <- increment
    loop-if position < 14
  }
  return 0
}
