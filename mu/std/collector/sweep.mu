# Sorts the spans by their marks. It looks at no slot: an unmarked one is zeroed when it is handed out again.

fn __sweep heap: (addr __collector) {
  var number: int <- copy 0
  {
    clear-object &heap.classes[number]
    number <- increment
    loop-if number < __Class-count
  }
  var span: (addr __span) <- copy 0
  {
    span <- __next-span heap, span
    break-if span = 0
    __sweep-span heap, span
    loop
  }
}

fn __sweep-span heap: (addr __collector), span: (addr __span) {
  var start: int <- copy span
  {
    break-if span.marked-count != 0
    __set-pages heap, start, span.size, __Free-page
    return
  }
  var live: int <- copy span.marked-count
  live <- multiply span.slot-size
  add-to heap.live, live
  break-if span.marked-count = span.slot-count
  var class: (addr __class) <- copy &heap.classes[span.class]
  copy-to span.fresh?, 0/false
  copy-to span.next, class.spans
  copy-to class.spans, start
}
