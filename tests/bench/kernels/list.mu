# Keeps a list linked by handles in order by insertion, then reverses it and walks it repeatedly.

type node {
  value: int
  next: (handle node)
}

fn main -> _: int {
  var storage: (handle node)
  var head: (addr handle node) <- address storage
  var state: int <- copy 1
  var i: int <- copy 0
  {
    break-if i >= 2000
    state <- multiply 0x19660d
    state <- add 0x3c6ef35f
    var value: int <- copy state
    value <- shift-right 16
    insert head, value
    i <- increment
    loop
  }
  var total: int <- copy 0
  i <- copy 0
  {
    break-if i >= 12000
    reverse head
    total <- digest head, total
    i <- increment
    loop
  }
  total <- and 0x7fffffff
  print-int32-decimal 0/screen, total
  print-string 0/screen, "\n"
  return 0
}

fn insert head: (addr handle node), value: int {
  var link: (addr handle node) <- copy head
  {
    var here: (addr node) <- lookup *link
    break-if here = 0
    break-if here.value >= value
    link <- get here, next
    loop
  }
  var rest: (handle node)
  var rest-address: (addr handle node) <- address rest
  copy-handle *link, rest-address
  allocate link
  var fresh: (addr node) <- lookup *link
  copy-to fresh.value, value
  link <- get fresh, next
  copy-handle rest, link
}

fn reverse head: (addr handle node) {
  var done: (handle node)
  var done-address: (addr handle node) <- address done
  var rest: (handle node)
  var rest-address: (addr handle node) <- address rest
  {
    var here: (addr node) <- lookup *head
    break-if here = 0
    var link: (addr handle node) <- get here, next
    copy-handle *link, rest-address
    copy-handle done, link
    copy-handle *head, done-address
    copy-handle rest, head
    loop
  }
  copy-handle done, head
}

fn digest head: (addr handle node), seed: int -> _: int {
  var sum: int <- copy seed
  var here: (addr node) <- lookup *head
  {
    break-if here = 0
    sum <- multiply 31
    sum <- add here.value
    here <- lookup here.next
    loop
  }
  return sum
}
