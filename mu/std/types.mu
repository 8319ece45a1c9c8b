# The layouts behind Mu's built-in types, and the runtime's own records.
#
# Library code, and only library code, may `copy` any word into an addr. That is
# how it looks inside a stream or a handle, and why it needs so little SubX.
# A raw address is an int.
#
# Without -O every call costs a frame. So the routines that programs call for each byte
# or word spell out what a helper such as `__data` would do, and call one only when
# they leave their common case.

# The header of a stream. All three count bytes, and 0 <= read <= write <= capacity.
type __stream {
  write: int
  read: int
  capacity: int
}

const __Stream-header-size 12
const __Array-header-size 4

# `payload` is the address of a copy of `id`, which the object follows.
type __handle {
  id: int
  payload: int
}

const __Handle-size 8

# What an allocation-descriptor holds.
type __pool {
  next: int
  limit: int
}

# Room for an int as text.
type __digits {
  first: int
  second: int
  third: int
}

const __Digits-size 12

# The parts of the line table, as docs/marks.md describes them.
type __row {
  address: int
  line: int
  place: int
}

const __Row-size 12

type __place {
  file: int
  function: int
  site: int
  return-offset: int
  ebp-offset: int
}

type __site {
  line: int
  caller: int
}

# No object is larger, so a size stays positive when headers are added to it.
const __Largest-object 0x7fff0000

# The highest bit in the size of a new object or element says that it is a leaf: it holds no handle and no slice.
const __Leaf-bit 0x80000000
const __Size-bits 0x7fffffff
const __Leaf-byte 0x80000001

# An object this large and one of twice the size would hardly fit in the address space together.
const __Largest-doubled 0x30000000
