# Keeps a list linked by handles in order by insertion, then reverses it and walks it repeatedly.

type node {
  value: int
  next: (handle node)
}

fn main -> _: int {
  var head: (handle node)
  var state: int <- copy 1
  var i: int <- copy 0
  {
    break-if i >= 2000
    state <- multiply 0x19660d
    state <- add 0x3c6ef35f
    var value: int <- copy state
    value <- shift-right 16
    insert &head, value
    i <- increment
    loop
  }
  var total: int <- copy 0
  i <- copy 0
  {
    break-if i >= 12000
    reverse &head
    total <- digest &head, total
    i <- increment
    loop
  }
  total <- and 0x7fffffff
  print total, "\n"
  return 0
}

fn insert head: (addr handle node), value: int {
  var link: (addr handle node) <- copy head
  {
    var here: (addr node) <- copy *link
    break-if here = 0
    break-if here.value >= value
    link <- copy &here.next
    loop
  }
  var rest: (handle node)
  copy-handle *link, &rest
  allocate link
  copy-to link.value, value
  link <- copy &link.next
  copy-handle rest, link
}

fn reverse head: (addr handle node) {
  var done: (handle node)
  var rest: (handle node)
  {
    var here: (addr node) <- copy *head
    break-if here = 0
    copy-handle here.next, &rest
    copy-handle done, &here.next
    copy-handle *head, &done
    copy-handle rest, head
    loop
  }
  copy-handle done, head
}

fn digest head: (addr handle node), seed: int -> _: int {
  var sum: int <- copy seed
  var here: (addr node) <- copy *head
  {
    break-if here = 0
    sum <- multiply 31
    sum <- add here.value
    here <- copy here.next
    loop
  }
  return sum
}
