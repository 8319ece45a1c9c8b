# Marks every slot that the roots lead to. This takes no memory but a fixed stack of pending objects. When that is full,
# an object is *deferred*: its mark says so, and its span goes on a list that is worked off later.

# The linker's table: the stride of the stack, and then a `__segment` for each data segment, and one of zeros.
sig __roots -> _: (addr int)

type __segment {
  start: int
  end: int
}

# Returns false, with nothing changed, if `stack` is not on the program's own stack. Its roots are out of sight then.
fn __mark-live-objects heap: (addr __collector), stack: int -> _: boolean {
  var stack-end: int <- __stack-end stack
  {
    break-if stack-end = 0
    var moved?: boolean <- __in-segment? stack
    break-if moved?
    __mark-roots heap, stack, stack-end
    return 1/true
  }
  return 0/false
}

fn __mark-roots heap: (addr __collector), stack: int, stack-end: int {
  var span: (addr __span) <- copy 0
  {
    span <- __next-span heap, span
    break-if span = 0
    __clear-marks span
    loop
  }
  copy-to heap.live, 0
  var stack-stride: (addr int) <- __roots
  __mark-from-roots heap, stack, stack-end, *stack-stride
  var number: int <- copy 0
  {
    var start: int, end: int <- __data-segment number
    break-if start = 0
    __mark-from-roots heap, start, end, __Byte-stride
    number <- increment
    loop
  }
  __mark-from-deferred heap
}

fn __in-segment? address: int -> _: boolean {
  var number: int <- copy 0
  {
    var start: int, end: int <- __data-segment number
    break-if start = 0
    number <- increment
    loop-if address u< start
    loop-if address u>= end
    return 1/true
  }
  return 0/false
}

# Where a segment starts and ends. Both are 0 after the last.
fn __data-segment number: int -> _: int, _: int {
  var table: (addr int) <- __roots
  var entry: int <- copy table
  entry <- add 4/stride
  shift-left number, 3/eight-bytes-each
  entry <- add number
  var segment: (addr __segment) <- copy entry
  return segment.start, segment.end
}

fn __mark-from-roots heap: (addr __collector), start: int, end: int, stride: int {
  add-to heap.live, end
  subtract-from heap.live, start
  subtract-from end, 4
  __mark-from heap, start, end, stride, 0/untyped
}

# Marks what the words from `first` to `last` lead to. It scans backward, so that it follows an object's first pointer
# first. That is the order in which most structures were built, and so lie in memory.
fn __mark-from heap: (addr __collector), first: int, last: int, stride: int, typed?: boolean {
  var next: int <- copy last
  var pending-count: int <- copy 0
  {
    scan: {
      break-if next u< first
      var word: (addr int) <- copy next
      next <- subtract stride
      var target: int <- copy *word
      target <- shift-right __Page-bits
      target <- copy heap.spans[target]
      loop-if target u<= __Free-page
      var span: (addr __span) <- copy target
      var offset: int <- copy *word
      offset <- subtract span.first-slot
      loop-if offset u>= span.extent
      var fraction: int, slot: int <- multiply-wide offset, span.reciprocal
      target <- add slot
      target <- add __Span-header-size
      var mark: (addr byte) <- copy target
      loop-if *mark != __Unmarked
      {
        break-unless typed?
        var pointer?: boolean <- __pointer? word, span
        loop-unless pointer?, scan
      }
      increment span.marked-count
      copy-byte-to *mark, __Marked
      loop-if span.stride = __Leaf-stride
      {
        break-if pending-count u< __Most-pending
        __defer heap, span, mark
        loop scan
      }
      var words: (addr __words) <- copy &heap.pending[pending-count]
      pending-count <- increment
      slot <- multiply span.slot-size
      slot <- add span.first-slot
      slot <- add 4/id
      copy-to words.first, slot
      slot <- add span.slot-size
      slot <- subtract 8/id-and-last-word
      copy-to words.last, slot
      copy-to words.stride, span.stride
      copy-to words.typed?, span.typed?
      loop
    }
    break-if pending-count = 0
    pending-count <- decrement
    var words: (addr __words) <- copy &heap.pending[pending-count]
    next <- copy words.last
    copy-to first, words.first
    copy-to stride, words.stride
    copy-to typed?, words.typed?
    loop
  }
}

type __neighbours {
  before: int
  word: int
  after: int
}

# Whether a word that leads into `span` is a handle's payload or a slice's start. Without this test, the hashes in a
# large map would keep every large object alive.
fn __pointer? word: (addr int), span: (addr __span) -> _: boolean {
  var start: int <- copy word
  start <- subtract 4
  var words: (addr __neighbours) <- copy start
  {
    var id: (addr int) <- copy words.word
    break-if *id != words.before
    break-if *id = 0
    return 1/true
  }
  {
    var size: int <- copy words.after
    size <- subtract words.word
    break-if size u>= span.slot-size
    return 1/true
  }
  return 0/false
}

fn __defer heap: (addr __collector), span: (addr __span), mark: (addr byte) {
  copy-byte-to *mark, __Deferred
  break-if span.deferred?
  copy-to span.deferred?, 1/true
  copy-to span.next, heap.deferred-spans
  copy-to heap.deferred-spans, span
}

fn __mark-from-deferred heap: (addr __collector) {
  var span: (addr __span) <- copy heap.deferred-spans
  break-if span = 0
  copy-to heap.deferred-spans, span.next
  copy-to span.deferred?, 0/false
  var slot: int <- copy 0
  {
    slot <- __find-mark span, slot, span.slot-count, __Deferred
    break-if slot = span.slot-count
    var address: int <- __mark-address span, slot
    var mark: (addr byte) <- copy address
    copy-byte-to *mark, __Marked
    var first: int <- __slot-address span, slot
    var last: int <- copy first
    first <- add 4/id
    last <- add span.slot-size
    last <- subtract 4
    __mark-from heap, first, last, span.stride, span.typed?
    loop
  }
  loop
}
