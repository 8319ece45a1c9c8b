# The collector: conservative mark and sweep. Objects never move.
#
# Memory comes from the system in *pages*. A *span* is a row of pages: a header, a *mark* byte for each slot, and
# then *slots* of one size. A slot holds one allocation, which is an id and an object. A table leads from any
# address to its span, so a pointer into the middle of an object keeps it.
#
# The life of an object:
#   1. Its size and whether it is a *leaf*, which holds no handle and no slice, choose a *class*. A large object has
#      no class, and gets a span to itself.
#   2. `__allocate` takes the next slot of the class's *run* of zeroed slots. When the run is used up, allocate.mu
#      finds more unmarked slots in the class's spans, or gets a new span from pages.mu.
#   3. Once as much has been handed out as was alive after the last collection, mark.mu marks every slot that the
#      *roots* lead to: the registers, the stack and the data segments. There, any word counts that could be a pointer.
#      In an object that Mu allocated, only handles and slices do.
#   4. sweep.mu frees the spans that have no mark, for any class to use, and returns what is too much to the system.

const __Page-bits 14
const __Page-size 0x4000
const __Page-count 0x40000

# Free pages in a row are a span too, of which only the first three fields count.
type __span {
  size: int
  # It is on one list at most: of free spans, of its class's spans with room, or of those with deferred slots.
  next: int
  # Whether nothing has been written since the system gave it, so that its slots are zero.
  fresh?: boolean
  class: int
  first-slot: int
  slot-count: int
  slot-size: int
  # 2^32 over the slot's size, rounded up: a product is quicker than a quotient. It is 0 if there is one slot.
  reciprocal: int
  # The bytes that the slots take together.
  extent: int
  # How far apart the pointers in an object may start, and whether they are all handles and slices.
  stride: int
  typed?: boolean
  marked-count: int
  deferred?: boolean
}

const __Span-header-size 52
const __No-class -1

const __Leaf-stride 0
const __Byte-stride 1
const __Word-stride 4

const __Unmarked 0
const __Marked 1
# Marked, but what it points at may not be yet.
const __Deferred 2

# allocate.subx knows this layout.
type __class {
  # The run.
  next: int
  limit: int
  # The spans that may have room, and the number of the first one's slot at which to look.
  spans: int
  cursor: int
}

# Each size has two classes, the second for leaves.
const __Class-count 242

# Where the words start that are yet to be scanned: at `first`, and then every `stride` bytes up to `last`.
type __words {
  first: int
  last: int
  stride: int
  typed?: boolean
}

const __Most-pending 4096

# Free spans are listed by their count of pages. The last list has all that are larger too.
const __Free-list-count 64
const __Last-free-list 63

# In place of a span in the table. A page that is not the heap's has 0.
const __Free-page 1

# It has a mapping of its own, which is no root.
type __collector {
  # allocate.subx knows that these come first.
  classes: (array __class __Class-count)
  run-size: int
  # The bytes that may be handed out before the next collection.
  allowance: int
  # The bytes that the heap has from the system, and the numbers of the pages that they lie between.
  mapped: int
  first-page: int
  end-page: int
  # The bytes that the latest collection found in roots and in marked slots.
  live: int
  deferred-spans: int
  free-spans: (array int __Free-list-count)
  pending: (array __words __Most-pending)
  spans: (array int __Page-count)
}

# Enough for that record.
const __Collector-size 0x112000

# The word that holds the collector's address, or 0 before the first allocation.
sig __collector-word -> _: (addr int)
