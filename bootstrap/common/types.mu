# The records that the compiler and the assembler share.
# Each is ready for use when it is all zeros, as a fresh variable or allocation is.

# Growable text or machine code (buffer.mu). The first `size` of `bytes` are in use.
type byte-buffer {
  bytes: (handle array byte)
  size: int
  capacity: int
}

# A growable list of ints (vector.mu). The first `count` of `items` are in use.
type int-vector {
  items: (handle array int)
  count: int
  capacity: int
}

# Where one name lies in its table's `spellings`.
type name-entry {
  start: int
  size: int
}

# One place in a name table's hash table.
type name-slot {
  hash: int
  id-plus-one: int  # 0 while the slot is free
}

# Numbers distinct pieces of text 0, 1, 2... in order of first sight (names.mu).
type name-table {
  spellings: byte-buffer
  entries: (handle array name-entry)  # by id
  count: int
  slots: (handle array name-slot)
  slot-count: int  # a power of two, at least twice `count`
}

# The input files, joined (source.mu). A *position* is an offset into `text`.
type source-set {
  text: byte-buffer
  starts: int-vector  # by file: the position of its first byte
  names: byte-buffer  # the files' names as typed, joined
  name-ends: int-vector  # by file: where its name ends in `names`
}

# A file that names other files, while it is read (list.mu).
type file-list {
  text: (handle array byte)
  next: int  # where the next line starts
  name: (handle array byte)  # the latest line
}

const Not-found -1
