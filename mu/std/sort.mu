# What `sort` and `sort-by` call: a merge sort of the keys, after which each element moves once.

# What a key is. The compiler has the same numbers.
const __Int-key 0
const __Byte-key 1
const __Float-key 2
const __String-addr-key 3
const __String-handle-key 4

# `key` orders as an int, or is the address of a string.
type __sort-item {
  key: int
  element: int
}

fn __sort object: int, header-size: int, count: int, element-size: int, key-offset: int, kind: int {
  break-if count < 2
  add-to object, header-size
  var first: (handle array __sort-item)
  var second: (handle array __sort-item)
  populate &first, count
  populate &second, count
  var items: (addr array __sort-item) <- copy first
  var spare: (addr array __sort-item) <- copy second
  __read-keys items, object, element-size, key-offset, kind
  var width: int <- copy 1
  {
    __merge-runs items, spare, width, kind
    var merged: (addr array __sort-item) <- copy spare
    spare <- copy items
    items <- copy merged
    width <- shift-left 1
    loop-if width < count
  }
  __move-elements items, object, element-size
}

fn __read-keys items: (addr array __sort-item), start: int, element-size: int, key-offset: int, kind: int {
  var count: int <- length items
  var position: int <- copy 0
  {
    var address: int <- copy start
    address <- add key-offset
    var key: int <- __key-at address, kind
    copy-to items[position].key, key
    copy-to items[position].element, start
    add-to start, element-size
    position <- increment
    loop-if position < count
  }
}

fn __key-at address: int, kind: int -> _: int {
  {
    break-if kind != __Byte-key
    var key: int <- __byte-at address
    return key
  }
  {
    break-if kind != __String-handle-key
    var string: (addr handle array byte) <- copy address
    var text: (addr array byte) <- copy *string
    var key: int <- copy text
    return key
  }
  var word: (addr int) <- copy address
  {
    break-if kind != __Float-key
    # Both zeros are one key, and every NaN comes last.
    var magnitude: int <- copy *word
    magnitude <- and 0x7fffffff
    {
      break-if magnitude <= 0x7f800000/infinity
      return 0x7fffffff
    }
    break-if *word >= 0
    magnitude <- negate
    return magnitude
  }
  return *word
}

# Merges each two neighbouring runs of `width` items into one.
fn __merge-runs from: (addr array __sort-item), to: (addr array __sort-item), width: int, kind: int {
  var count: int <- length from
  var position: int <- copy 0
  {
    var left: int <- copy position
    var middle: int <- __run-end left, width, count
    var right: int <- copy middle
    var end: int <- __run-end right, width, count
    {
      var taken: int <- copy right
      choose: {
        {
          break-if left = middle
          {
            break-if right = end
            var in-order?: boolean <- __in-order? from[left].key, from[right].key, kind
            break-if in-order?
            right <- increment
            break choose
          }
          taken <- copy left
          left <- increment
          break choose
        }
        right <- increment
      }
      copy-object &from[taken], &to[position]
      position <- increment
      loop-if position < end
    }
    loop-if position < count
  }
}

fn __run-end start: int, width: int, count: int -> _: int {
  add-to start, width
  var end: int <- __minimum start, count
  return end
}

fn __in-order? left: int, right: int, kind: int -> _: boolean {
  {
    break-if kind < __String-addr-key
    var left-text: (addr array byte) <- copy left
    var right-text: (addr array byte) <- copy right
    var order: int <- compare-strings left-text, right-text
    copy-to left, order
    copy-to right, 0
  }
  {
    break-if left <= right
    return 0/false
  }
  return 1/true
}

# Puts the elements in the order of `items`, by way of a copy.
fn __move-elements items: (addr array __sort-item), start: int, element-size: int {
  var count: int <- length items
  var size: int <- copy count
  size <- multiply element-size
  var ordered: (handle array byte)
  populate &ordered, size
  var copy-start: int <- __data ordered
  var next: int <- copy copy-start
  var position: int <- copy 0
  {
    __copy-bytes items[position].element, next, element-size
    next <- add element-size
    position <- increment
    loop-if position < count
  }
  __copy-bytes copy-start, start, size
}
