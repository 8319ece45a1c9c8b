# Checks whose expected value has a notation of its own.

# Checks the text in `buffer`, which ends at the first zero byte after `expected` or with the buffer.
fn check-buffer-contains buffer: (addr array byte), expected: (addr array byte), message: (addr array byte) {
  var start: int <- __data buffer
  var size: int <- length buffer
  var expected-size: int <- length expected
  {
    break-if expected-size >= size
    size <- find-byte buffer, expected-size, size, 0
  }
  __check-text start, size, expected, message
}

# Checks an array against the hex numbers in `expected`, which spaces separate.
fn check-array-equal actual: (addr array int), expected: (addr array byte), message: (addr array byte) {
  var storage: (handle array int)
  parse-array-of-ints expected, &storage
  var numbers: (addr array int) <- lookup storage
  var equal?: boolean <- array-equal? actual, numbers
  var explain?: boolean <- __judge equal?, message
  break-unless explain?
  __put-ints numbers
  __start-actual
  __put-ints actual
  __end-actual
}

fn __put-ints numbers: (addr array int) {
  var count: int <- length numbers
  var position: int <- copy 0
  {
    break-if position = count
    {
      break-if position = 0
      __put-string " "
    }
    __put-decimal numbers[position]
    position <- increment
    loop
  }
}
