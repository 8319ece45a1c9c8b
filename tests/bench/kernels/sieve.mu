# Counts primes with the sieve of Eratosthenes, many times over.

const Limit 200000

fn main -> _: int {
  var storage: (handle array byte)
  populate &storage, Limit
  var marks: (addr array byte) <- copy storage
  var total: int <- copy 0
  var round: int <- copy 0
  {
    break-if round >= 300
    var count: int <- count-primes marks
    total <- add count
    round <- increment
    loop
  }
  print total, "\n"
  return 0
}

fn count-primes marks: (addr array byte) -> _: int {
  var size: int <- length marks
  var i: int <- copy 0
  {
    break-if i >= size
    var parity: byte <- copy-byte i
    parity <- and 1
    copy-byte-to marks[i], parity
    i <- increment
    loop
  }
  var count: int <- copy 1
  i <- copy 3
  {
    break-if i >= size
    {
      break-if marks[i] = 0
      count <- increment
      var multiple: int <- copy i
      multiple <- add i
      {
        break-if multiple >= size
        copy-byte-to marks[multiple], 0
        multiple <- add i
        loop
      }
    }
    i <- increment
    loop
  }
  return count
}
