# Two inlined copies share `text + far`, which lies outside an array that nothing else keeps from the collector.
#: status 0

fn main args: (addr array addr array byte) -> _: int {
  var out: (array byte 40)
  var storage: (handle array byte)
  populate &storage, 5000
  var text: (addr array byte) <- lookup storage
  var i: int <- copy 0
  {
    break-if i >= 5000
    copy-byte-to text[i], 'a'
    i <- increment
    loop
  }
  clear-object &storage
  var far: int <- copy 0x100001
  {
    var count: int <- length args
    break-if count = 1
    far <- copy 0x100005
  }
  var start: int <- copy far
  start <- subtract 0x100000
  var size: int <- copy 39
  {
    break-if size > 39
    copy-range text, start, &out, 0, size
    size <- increment
    loop
  }
  print out[20], "\n"
  i <- copy 0
  {
    break-if i >= 40000
    make-garbage
    i <- increment
    loop
  }
  start <- copy far
  start <- subtract 0xffff0
  size <- copy 39
  {
    break-if size > 39
    copy-range text, start, &out, 0, size
    size <- increment
    loop
  }
  print out[20], "\n"
  return 0
}

fn make-garbage {
  var garbage: (handle array byte)
  populate &garbage, 5000
  copy-byte-to garbage[7], 99
}
