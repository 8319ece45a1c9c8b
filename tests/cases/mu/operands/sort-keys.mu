# Bytes have no sign, NaN comes last, the zeros are equal, and an empty handle is an empty string.

type entry {
  name: (handle array byte)
  weight: float
  letters: (array byte 3)
}

fn add entries: (addr handle stream entry), name: (addr array byte), weight: float {
  var new: entry
  {
    break-if name = 0
    copy-array-object name, &new.name
  }
  copy-to new.weight, weight
  write-to-stream entries, &new
}

fn show entries: (addr stream entry) {
  var count: int <- length entries
  var position: int <- copy 0
  {
    break-if position = count
    print entries[position].name, ":", entries[position].weight, " "
    position <- increment
    loop
  }
  print ".\n"
}

fn main -> _: int {
  var entries: (handle stream entry)
  sort-by entries, weight
  show entries
  add &entries, "b", 0xffc00000/NaN
  add &entries, "ab", 0.0
  add &entries, "é", -0.0
  add &entries, 0, -1.5
  add &entries, "a", 2.0
  sort-by entries, weight
  show entries
  sort-by entries, name
  show entries
  copy-byte-to entries[0].letters[0], 0x80
  copy-byte-to entries[0].letters[2], 7
  sort entries[0].letters
  var last: int <- copy entries[0].letters[2]
  print last, "\n"
  return 0
}
