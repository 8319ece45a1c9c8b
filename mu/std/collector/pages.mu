# Free pages: getting them from the system, handing them out, and giving them back.

# A small program takes little. From then on the heap grows by an eighth, in units that suit the processor's large pages.
const __First-growth 0x100000
const __Growth-unit 0x200000

# Fewer free bytes in a row are not worth a system call, until the system has no more.
const __Least-given-back 0x40000

# Enters a span of `size` bytes, which are whole pages, in the table. Null if the system has no more memory.
fn __take-pages heap: (addr __collector), size: int -> _: (addr __span) {
  var span: (addr __span) <- __unlist-free-span heap, size
  {
    break-if span != 0
    span <- __grow-heap heap, size
    break-if span != 0
    return 0
  }
  var start: int <- copy span
  {
    var rest-size: int <- copy span.size
    rest-size <- subtract size
    break-if rest-size = 0
    var rest: int <- copy start
    rest <- add size
    __list-free-span heap, rest, rest-size, span.fresh?
    copy-to span.size, size
  }
  __set-pages heap, start, size, start
  return span
}

fn __set-pages heap: (addr __collector), start: int, size: int, entry: int {
  var page: int <- copy start
  page <- shift-right __Page-bits
  var end: int <- copy size
  end <- shift-right __Page-bits
  end <- add page
  {
    copy-to heap.spans[page], entry
    page <- increment
    loop-if page < end
  }
}

fn __free-list-for size: int -> _: int {
  shift-right size, __Page-bits
  var list: int <- __minimum size, __Last-free-list
  return list
}

fn __list-free-span heap: (addr __collector), start: int, size: int, fresh?: boolean {
  var span: (addr __span) <- copy start
  var list: int <- __free-list-for size
  copy-to span.size, size
  copy-to span.fresh?, fresh?
  copy-to span.next, heap.free-spans[list]
  copy-to heap.free-spans[list], start
}

# Takes a free span of at least `size` bytes off the first list that has one, or returns null.
fn __unlist-free-span heap: (addr __collector), size: int -> _: (addr __span) {
  var list: int <- __free-list-for size
  {
    var link: (addr int) <- copy &heap.free-spans[list]
    {
      var span: (addr __span) <- copy *link
      break-if span = 0
      {
        break-if span.size u< size
        copy-to *link, span.next
        return span
      }
      link <- copy &span.next
      loop
    }
    list <- increment
    loop-if list < __Free-list-count
  }
  return 0
}

# A free span of at least `size` bytes that is new from the system and on no list, or null.
fn __grow-heap heap: (addr __collector), size: int -> _: (addr __span) {
  var wanted: int <- copy heap.mapped
  wanted <- shift-right 3
  {
    break-if wanted u>= size
    wanted <- copy size
  }
  var unit: int <- copy __Growth-unit
  {
    break-if heap.mapped != 0
    break-if size u> __First-growth
    unit <- copy __First-growth
  }
  wanted <- __round-up wanted, unit
  var span: (addr __span) <- __add-pages heap, wanted
  {
    break-if span != 0
    span <- __add-pages heap, size
    break-if span != 0
    __give-back-free-spans heap
    span <- __add-pages heap, size
  }
  return span
}

fn __add-pages heap: (addr __collector), size: int -> _: (addr __span) {
  var start: int <- __take-memory size
  var span: (addr __span) <- copy start
  {
    break-if span = 0
    copy-to span.size, size
    copy-to span.fresh?, 1/true
    __set-pages heap, start, size, __Free-page
    add-to heap.mapped, size
    var page: int <- copy start
    page <- shift-right __Page-bits
    var first: int <- __minimum page, heap.first-page
    copy-to heap.first-page, first
    shift-right size, __Page-bits
    page <- add size
    var end: int <- __maximum page, heap.end-page
    copy-to heap.end-page, end
  }
  return span
}

# Lists the free pages anew, so that neighbours become one span. It keeps about `wanted` bytes of them.
fn __gather-free-pages heap: (addr __collector), wanted: int {
  var list: int <- copy 0
  {
    copy-to heap.free-spans[list], 0
    list <- increment
    loop-if list < __Free-list-count
  }
  var page: int <- copy heap.first-page
  {
    break-if page >= heap.end-page
    var start: int <- copy page
    start <- shift-left __Page-bits
    var size: int <- copy 0
    {
      var entry: int <- copy heap.spans[page]
      page <- increment
      break-if entry != __Free-page
      size <- add __Page-size
      loop-if page < heap.end-page
    }
    loop-if size = 0
    var kept: int <- __keep-free-pages heap, start, size, wanted
    subtract-from wanted, kept
    loop
  }
}

# Lists the first `wanted` bytes or so of some free pages, and gives back the rest. Returns how many bytes it kept.
fn __keep-free-pages heap: (addr __collector), start: int, size: int, wanted: int -> _: int {
  var kept: int <- __maximum wanted, 0
  kept <- __round-up kept, __Growth-unit
  var rest: int <- copy size
  rest <- subtract kept
  trim: {
    {
      break-if size u<= kept
      break-if rest u< __Least-given-back
      var rest-start: int <- copy start
      rest-start <- add kept
      var given?: boolean <- __give-back-pages heap, rest-start, rest
      break-if given?, trim
    }
    kept <- copy size
  }
  {
    break-if kept = 0
    __list-free-span heap, start, kept, 0/used
  }
  return kept
}

fn __give-back-free-spans heap: (addr __collector) {
  var span: (addr __span) <- __unlist-free-span heap, __Page-size
  break-if span = 0
  var start: int <- copy span
  __give-back-pages heap, start, span.size
  loop
}

fn __give-back-pages heap: (addr __collector), start: int, size: int -> _: boolean {
  var given?: boolean <- __give-back-memory start, size
  {
    break-unless given?
    __set-pages heap, start, size, 0
    subtract-from heap.mapped, size
  }
  return given?
}
