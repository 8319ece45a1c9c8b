# Interprets a program for a machine with a tape of bytes and eight commands.

type machine {
  tape: (handle array byte)
  partners: (handle array int)
  head: int
  checksum: int
}

fn main -> _: int {
  var program: (addr array byte) <- copy "+++++[>-[>-[>++++[>+>+++<<-]>[>>+<<-]>.[-]<<<-]<-]<-]>>>>>>."
  var machine: machine
  populate &machine.tape, 64
  pair-brackets &machine, program
  run &machine, program
  print machine.checksum, "\n"
  return 0
}

fn pair-brackets self: (addr machine), program: (addr array byte) {
  var size: int <- length program
  populate &self.partners, size
  var open: (array int 32)
  var depth: int <- copy 0
  var here: int <- copy 0
  {
    break-if here >= size
    {
      break-if program[here] != '['
      copy-to open[depth], here
      depth <- increment
    }
    {
      break-if program[here] != ']'
      depth <- decrement
      var start: int <- copy open[depth]
      copy-to self.partners[start], here
      copy-to self.partners[here], start
    }
    here <- increment
    loop
  }
}

# Each test is made whether or not an earlier one has held.
fn run self: (addr machine), program: (addr array byte) {
  var size: int <- length program
  var here: int <- copy 0
  {
    break-if here >= size
    var command: byte <- copy-byte program[here]
    var head: int <- copy self.head
    {
      break-if command != '>'
      increment self.head
    }
    {
      break-if command != '<'
      decrement self.head
    }
    {
      break-if command != '+'
      increment self.tape[head]
    }
    {
      break-if command != '-'
      decrement self.tape[head]
    }
    {
      break-if command != '.'
      var cell: byte <- copy-byte self.tape[head]
      var sum: int <- copy self.checksum
      sum <- multiply 31
      sum <- add cell
      copy-to self.checksum, sum
    }
    {
      break-if command != '['
      break-if self.tape[head] != 0
      here <- copy self.partners[here]
    }
    {
      break-if command != ']'
      break-if self.tape[head] = 0
      here <- copy self.partners[here]
    }
    here <- increment
    loop
  }
}
