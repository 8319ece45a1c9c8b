# Tests of strings and ranges.

const Alphabet "abcdefghijklmnopqrstuvwxyz"

fn test-find-byte-at-every-position {
  var position: int <- copy 0
  {
    var wanted: int <- copy 'a'
    wanted <- add position
    var found: int <- find-byte Alphabet, 0, 26, wanted
    check-ints-equal found, position, "inside"
    found <- find-byte Alphabet, 0, position, wanted
    check-ints-equal found, position, "the end stands for absent"
    position <- increment
    found <- find-byte Alphabet, position, 26, wanted
    check-ints-equal found, 26, "before the start"
    loop-if position < 26
  }
}

# Long ranges go by blocks, and then by words and bytes.
fn test-long-ranges-end-at-every-position {
  var zeros: (array byte 90)
  var marked: (array byte 90)
  var position: int <- copy 0
  {
    copy-byte-to marked[position], 0xff
    var found: int <- find-byte &marked, 0, 90, 0xff
    check-ints-equal found, position, "the first of them"
    found <- find-byte &marked, 0, position, 0xff
    check-ints-equal found, position, "just past the end"
    copy-byte-to zeros[89], 0xff
    var order: int <- compare-strings &marked, &zeros
    var wanted: int <- copy 1
    {
      break-if position < 89
      wanted <- copy 0
    }
    check-ints-equal order, wanted, "the first difference decides"
    copy-byte-to marked[position], 0
    position <- increment
    loop-if position < 90
  }
}

fn test-find-byte-above-ascii {
  var found: int <- find-byte "abcd\x80\x01\xff\0", 0, 8, 0xff
  check-ints-equal found, 6, "0xff"
  found <- find-byte "abcd\x80\x01\xff\0", 0, 8, 0
  check-ints-equal found, 7, "zero"
}

fn test-ranges-differ-in-any-byte {
  var count: int <- copy 0
  {
    var start: int <- copy 9
    start <- subtract count
    var equal?: boolean <- range-equal? "abcdefghiX", start, "abcdefghiY", start, count
    check equal?, "up to the difference"
    count <- increment
    equal? <- range-equal? "abcdefghiX", start, "abcdefghiY", start, count
    check-not equal?, "with the difference"
    loop-if count < 10
  }
}

fn test-copy-range-overlaps-either-way {
  check-copy 0, 2, 6, "ababcdef"
  check-copy 2, 0, 6, "cdefghgh"
  check-copy 1, 0, 7, "bcdefghh"
  check-copy 3, 3, 5, "abcdefgh"
  check-copy 8, 8, 0, "abcdefgh"
}

# Copying changes its method with the size.
fn test-copy-range-of-every-size-touches-nothing-else {
  var storage: (array byte 200)
  var count: int <- copy 0
  {
    var position: int <- copy 0
    {
      copy-byte-to storage[position], position
      position <- increment
      loop-if position < 200
    }
    copy-range &storage, 2, &storage, 1, count
    {
      position <- decrement
      var expected: int <- copy position
      {
        break-if position < 1
        break-if position > count
        expected <- increment
      }
      var actual: byte <- copy-byte storage[position]
      check-ints-equal actual, expected, "byte"
      loop-if position > 0
    }
    count <- increment
    loop-if count < 198
  }
}

fn check-copy from: int, to: int, count: int, expected: (addr array byte) {
  var storage: (handle array byte)
  copy-array-object "abcdefgh", &storage
  var text: (addr array byte) <- lookup storage
  copy-range text, from, text, to, count
  check-strings-equal text, expected, "copy"
}

fn test-substring-clips {
  check-substring "año", 1, 1, "ñ"
  check-substring 0/null, 0, 1, ""
  check-substring "año", 1, -1, ""
  check-substring "año", 1, 0x7fffffff, "ño"
  check-substring "a\xe2\x82", 1, 1, "\xe2\x82"
}

fn check-substring text: (addr array byte), start: int, count: int, expected: (addr array byte) {
  var storage: (handle array byte)
  substring text, start, count, &storage
  check-strings-equal storage, expected, "substring"
}

fn test-split-has-no-limit {
  var storage: (handle array (handle array byte))
  split-string "0,1,2,3,4,5,6,7,8,9,a,b,c,d,e,f,g,last", ',', &storage
  var pieces: (addr array (handle array byte)) <- lookup storage
  var count: int <- length pieces
  check-ints-equal count, 18, "count"
  check-strings-equal pieces[17], "last", "last piece"
}
