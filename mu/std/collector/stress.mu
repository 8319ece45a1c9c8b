# For tests only: `--stress-collector` adds this file, and makes `__allocate` call this in place of `__find-slot`.
# Every allocation then collects, and overwrites what is free, so that a lost root shows at once.

const __Poison 0x05a5a5a5

fn __find-slot-under-stress size: int, leaf: int, stack: int -> _: int {
  var heap: (addr __collector) <- __start-collector
  # A run of one slot leaves `__allocate` none of its own.
  copy-to heap.run-size, 0
  {
    var marked?: boolean <- __mark-live-objects heap, stack
    break-unless marked?
    __poison-spans heap
    __sweep heap
    __allow heap, heap.live
    __gather-free-pages heap, heap.allowance
  }
  var slot: int <- __find-slot size, leaf, stack
  return slot
}

fn __poison-spans heap: (addr __collector) {
  var span: (addr __span) <- copy 0
  {
    span <- __next-span heap, span
    break-if span = 0
    var slot: int <- copy 0
    {
      slot <- __find-mark span, slot, span.slot-count, __Unmarked
      break-if slot = span.slot-count
      var start: int <- __slot-address span, slot
      __poison start, span.slot-size
      slot <- increment
      loop
    }
    loop
  }
}

# A slot that starts with no id has not been used since it was last overwritten.
fn __poison start: int, size: int {
  var id: (addr int) <- copy start
  break-if *id = __Poison
  {
    var word: (addr int) <- copy start
    copy-to *word, __Poison
    add-to start, 4
    subtract-from size, 4
    loop-if size > 0
  }
}
