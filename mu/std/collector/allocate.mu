# Finds a slot for an object that `__allocate` has none for, and decides when to collect.

# Up to this size, each count of words has its own classes. Above it, there are eight sizes for each doubling.
const __Largest-exact-slot 0x100

# With larger slots, or more of them, a span's reciprocal would not be exact for every byte.
const __Largest-slot 0x8000
const __Fewest-slots 4

# A run this short is still in the cache when it is used.
const __Run-size 0x1000

const __Least-allowance 0x600000
const __Greatest-allowance 0x40000000

# `size` counts the id, `leaf` is 1 or 0, and the roots on the stack start at `stack`.
fn __find-slot size: int, leaf: int, stack: int -> _: int {
  var heap: (addr __collector) <- __start-collector
  {
    break-if size < heap.allowance
    __collect heap, stack
  }
  var slot: int <- __take-slot heap, size, leaf
  {
    break-if slot != 0
    __collect heap, stack
    slot <- __take-slot heap, size, leaf
    break-if slot != 0
    __fail "out of memory: the system refused %d more bytes", size, 0
  }
  return slot
}

fn __start-collector -> _: (addr __collector) {
  var word: (addr int) <- __collector-word
  var heap: (addr __collector) <- copy *word
  {
    break-if heap != 0
    var start: int <- __map-memory __Collector-size
    copy-to *word, start
    heap <- copy start
    copy-to heap.run-size, __Run-size
    copy-to heap.allowance, __Least-allowance
    copy-to heap.first-page, __Page-count
  }
  return heap
}

fn __collect heap: (addr __collector), stack: int {
  var marked?: boolean <- __mark-live-objects heap, stack
  {
    break-if marked?
    __allow heap, heap.mapped
    return
  }
  __sweep heap
  __allow heap, heap.live
  __gather-free-pages heap, heap.allowance
}

# A collection takes time in proportion to what is alive, so as much again may be allocated before the next.
fn __allow heap: (addr __collector), size: int {
  {
    break-if size u<= __Greatest-allowance
    copy-to size, __Greatest-allowance
  }
  var allowance: int <- __maximum size, __Least-allowance
  copy-to heap.allowance, allowance
}

# Returns 0 if the system has no more memory.
fn __take-slot heap: (addr __collector), size: int, leaf: int -> _: int {
  {
    break-if size <= __Largest-slot
    var slot: int <- __take-large-slot heap, size, leaf
    return slot
  }
  var number: int, slot-size: int <- __size-class size
  number <- shift-left 1
  number <- add leaf
  var class: (addr __class) <- copy &heap.classes[number]
  {
    break-if class.next != class.limit
    {
      break-if class.spans != 0
      var span: (addr __span) <- __new-span heap, slot-size, __Fewest-slots, leaf
      {
        break-if span != 0
        return 0
      }
      copy-to span.class, number
      copy-to class.spans, span
    }
    __find-run heap, class
    loop
  }
  var slot: int <- copy class.next
  add-to class.next, slot-size
  return slot
}

# The number of the least slot size that holds `size` bytes, and that size.
fn __size-class size: int -> _: int, _: int {
  var number: int <- copy size
  {
    break-if size > __Largest-exact-slot
    number <- shift-right 2
    return number, size
  }
  # As in a float: the slot's size is 9 to 16 units, and the unit a power of two.
  number <- copy 56/so-that-nine-units-of-32-follow-the-exact-sizes
  var unit: int <- copy 32
  var units: int <- copy size
  units <- decrement
  units <- shift-right 5
  {
    break-if units < 16
    units <- shift-right 1
    unit <- shift-left 1
    number <- add 8
    loop
  }
  units <- increment
  number <- add units
  unit <- multiply units
  return number, unit
}

# Makes a run of the next unmarked slots in the class's first span. If there are none, moves on to the next span.
fn __find-run heap: (addr __collector), class: (addr __class) {
  var span: (addr __span) <- copy class.spans
  var first: int <- __find-mark span, class.cursor, span.slot-count, __Unmarked
  {
    break-if first < span.slot-count
    copy-to class.spans, span.next
    copy-to class.cursor, 0
    return
  }
  var end: int <- copy heap.run-size
  end <- divide span.slot-size
  end <- add first
  end <- increment
  end <- __minimum end, span.slot-count
  {
    break-if span.marked-count = 0
    end <- __find-mark span, first, end, __Marked
  }
  copy-to class.cursor, end
  var size: int <- copy end
  size <- subtract first
  size <- multiply span.slot-size
  var start: int <- __slot-address span, first
  __hand-out heap, span, start, size
  copy-to class.next, start
  start <- add size
  copy-to class.limit, start
}

fn __take-large-slot heap: (addr __collector), size: int, leaf: int -> _: int {
  var span: (addr __span) <- __new-span heap, size, 1, leaf
  {
    break-if span != 0
    return 0
  }
  copy-to span.class, __No-class
  __hand-out heap, span, span.first-slot, size
  return span.first-slot
}

fn __hand-out heap: (addr __collector), span: (addr __span), start: int, size: int {
  subtract-from heap.allowance, size
  break-if span.fresh?
  __zero-out start, size
}

# Points `out` at `size` zero bytes that are scanned as the object at `model` is. One that is not on the heap may hold handles.
fn __allocate-with-same-stride model: int, out: (addr __handle), size: int {
  var stride: int <- copy __Word-stride
  {
    var span: (addr __span) <- __span-at model
    break-if span = 0
    stride <- copy span.stride
    break-if stride != __Leaf-stride
    or-with size, __Leaf-bit
  }
  __allocate out, size
  break-if stride != __Byte-stride
  __scan-at-every-byte out.payload
}

# Says that any pointer may lie anywhere in the object at this address, as it may in a pool.
fn __scan-at-every-byte object: int {
  var span: (addr __span) <- __span-at object
  break-if span = 0
  copy-to span.stride, __Byte-stride
  copy-to span.typed?, 0/false
}
