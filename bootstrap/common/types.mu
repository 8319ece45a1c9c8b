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
  expansion-start: int  # where the text with its macros expanded follows the files, or 0
  origins: int-vector  # pairs: where a line starts within that text, and the line that it comes from
}

# The macros of some SubX files (macros.mu), by the id of their names.
type macro-set {
  names: name-table
  macros: (handle array subx-macro)
  own-names: name-table  # a macro's id in four bytes, and then one of its parameters or `$` labels
  own-meanings: int-vector  # by the id of that: the parameter's position, or Own-label
  key: byte-buffer
  line-names: int-vector
  out: byte-buffer
  use-count: int
  use-depth: int
  added-size: int
}

type subx-macro {
  body: int  # where its second line starts
  last-line: int
  parameter-count: int
  in-use?: boolean
}

# A file that names other files, while it is read (list.mu).
type file-list {
  text: (handle array byte)
  next: int  # where the next line starts
  name: (handle array byte)  # the latest line
}

const Not-found -1
