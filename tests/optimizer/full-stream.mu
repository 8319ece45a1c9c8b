# An element goes into a stream without being in memory, and a full stream fails inside the library.
#: reindex has write-to-stream
#: status 1

fn main args: (addr array addr array byte) -> _/ebx: int {
  var all: (addr array addr array byte) <- copy args
  var one: int <- length all
  var storage: (stream int 20)
  var numbers: (addr stream int) <- address storage
  var number: int
  var at: (addr int) <- address number
  {
    add-to number, one
    print-int32-decimal 0/screen, number
    write-to-stream numbers, at
    loop-if number < 30
  }
  return 0
}
