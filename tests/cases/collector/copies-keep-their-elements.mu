# The library's generic routines allocate bytes, which must be scanned if the elements hold handles.

type box {
  padding: (array byte 5)
  inner: inner
}

type inner {
  texts: (array (handle array byte) 2)
}

fn main -> _: int {
  var grown: (handle array box)
  populate &grown, 1
  name &grown[0], "grown"
  grow-array &grown
  var copied: (handle array box)
  copy-from-stack &copied
  var listed: (handle array box)
  list-from-stream &listed
  litter
  print grown[0].inner.texts[1], " ", copied[0].inner.texts[1], " ", listed[0].inner.texts[1], " "
  print listed[2].inner.texts[1], "\n"
  return 0
}

fn name box: (addr box), text: (addr array byte) {
  copy-array-object text, &box.inner.texts[1]
}

fn copy-from-stack out: (addr handle array box) {
  var boxes: (array box 1)
  name &boxes[0], "copied"
  copy-array-object &boxes, out
}

fn list-from-stream out: (addr handle array box) {
  var boxes: (handle stream box)
  var box: box
  name &box, "first"
  write-to-stream &boxes, &box
  grow-stream &boxes
  write-to-stream &boxes, &box
  name &box, "third"
  write-to-stream &boxes, &box
  stream-to-array boxes, out
}

# Enough to collect, and then to take the place of any small string that was lost.
fn litter {
  var count: int <- copy 100
  {
    var large: (handle array byte)
    populate &large, 100000
    var small: (handle array byte)
    copy-array-object "junk!", &small
    count <- decrement
    loop-if count > 0
  }
}
