# What any generated program may call. A bundle gets the declarations that it names; each comes before those that it names.

fn show n: int {
  print-int32-decimal 0/screen, n
  print-string 0/screen, "\n"
}

fn same a: (addr _T), b: (addr _T) -> _: int {
  {
    break-if a != b
    return 1
  }
  return 0
}

fn rotate-handles a: (addr handle _T), b: (addr handle _T), c: (addr handle _T) {
  swap a, b
  swap b, c
}

fn swap a: (addr handle _T), b: (addr handle _T) {
  var old: (handle _T)
  var saved: (addr handle _T) <- address old
  copy-object a, saved
  copy-handle *b, a
  copy-handle old, b
}

fn either choice: int, a: (handle _T), b: (handle _T), out: (addr handle _T) {
  copy-handle a, out
  break-if choice < 0
  copy-handle b, out
}

fn count-set a: (handle _T), b: (handle _U) -> _: int {
  var count: int <- copy 0
  var first: (addr _T) <- lookup a
  var second: (addr _U) <- lookup b
  {
    break-if first = 0
    count <- increment
  }
  {
    break-if second = 0
    count <- add 2
  }
  return count
}

# SubX would read this name as a byte.
fn be n: int -> _: int {
  var text: (addr array byte) <- copy "be"
  var result: int <- length text
  result <- add n
  return result
}

# SubX would read this name as a register.
fn ebp n: int -> _: int {
  var result: int <- copy n
  {
    break-if result <= 0
    result <- shift-right 9
    result <- ebp result
    result <- increment
  }
  return result
}

# Compiled code calls the library's routine of this name.
fn zero-out n: int -> _: int {
  var items: (array int 40)
  var item: (addr int) <- index items, 39
  add-to *item, n
  return *item
}

fn fill-ints items: (addr array int), seed: int {
  var state: int <- copy seed
  var i: int <- length items
  {
    i <- decrement
    break-if i < 0
    state <- multiply 1103515245
    state <- add 12345
    var value: int <- copy state
    value <- shift-right-signed state
    var item: (addr int) <- index items, i
    copy-to *item, value
    loop
  }
}

fn fill-bytes items: (addr array byte), seed: int {
  var state: int <- copy seed
  var i: int <- length items
  {
    i <- decrement
    break-if i < 0
    state <- multiply 1103515245
    state <- add 12345
    var value: int <- copy state
    value <- shift-right 20
    var item: (addr byte) <- index items, i
    copy-byte-to *item, value
    loop
  }
}

# One in eight has arbitrary bits, and those are NaNs and denormals quite often.
fn fill-floats items: (addr array float), seed: int {
  var state: int <- copy seed
  var i: int <- length items
  {
    i <- decrement
    break-if i < 0
    state <- multiply 1103515245
    state <- add 12345
    var bits: int
    copy-to bits, state
    shift-right-signed bits, state
    var value: float <- convert bits
    value <- divide 7.0
    {
      break-if state < 0x60000000
      value <- reinterpret bits
    }
    var item: (addr float) <- index items, i
    copy-to *item, value
    loop
  }
}

fn digest-ints items: (addr array int) -> _: int {
  var digest: int <- copy 0
  var i: int <- length items
  {
    i <- decrement
    break-if i < 0
    var item: (addr int) <- index items, i
    digest <- multiply 31
    digest <- add *item
    loop
  }
  return digest
}

fn digest-bytes items: (addr array byte) -> _: int {
  var digest: int <- copy 0
  var i: int <- length items
  {
    i <- decrement
    break-if i < 0
    var item: (addr byte) <- index items, i
    digest <- multiply 31
    digest <- add *item
    loop
  }
  return digest
}

fn digest-floats items: (addr array float) -> _: int {
  var digest: int <- copy 0
  var i: int <- length items
  {
    i <- decrement
    break-if i < 0
    var item: (addr float) <- index items, i
    var bits: int <- reinterpret *item
    digest <- multiply 31
    digest <- add bits
    loop
  }
  return digest
}

# Makes garbage, with contents that would show if it took the place of something alive.
fn litter count: int, size: int {
  var left: int <- copy count
  {
    break-if left <= 0
    var junk: (handle array int)
    var out: (addr handle array int) <- address junk
    populate out, size
    var items: (addr array int) <- lookup junk
    var first: (addr int) <- index items, 0
    copy-to *first, -1
    left <- decrement
    loop
  }
}

fn grow-tree out: (addr handle tree), depth: int, value: int {
  break-if depth <= 0
  allocate out
  var root: (addr tree) <- lookup *out
  copy-to root.value, value
  var less: int <- copy depth
  less <- decrement
  var next: int <- copy value
  next <- multiply 3
  var child: (addr handle tree) <- get root, left
  grow-tree child, less, next
  child <- get root, right
  next <- increment
  grow-tree child, less, next
}

fn sum-tree top: (addr handle tree) -> _: int {
  var root: (addr tree) <- lookup *top
  {
    break-if root != 0
    return 0
  }
  var child: (addr handle tree) <- get root, left
  var sum: int <- sum-tree child
  child <- get root, right
  var rest: int <- sum-tree child
  sum <- add root.value
  sum <- add rest
  return sum
}

type tree {
  left: (handle tree)
  value: int
  right: (handle tree)
}

# subx-call-back calls this.
fn called-by-subx a: int, b: int -> _/eax: int {
  var result: int <- copy a
  result <- multiply 5
  result <- xor b
  return result
}
