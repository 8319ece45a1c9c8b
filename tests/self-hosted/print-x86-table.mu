# Prints the self-hosted assembler's instruction table, for tests/e2e/self_hosted_subx.rs to compare with the
# Rust one. A line is an opcode, a middle field, what ModR/M holds, the trailers' kinds, and whether it takes a lock.

fn main -> _: int {
  var storage: assembler
  var self: (addr assembler) <- address storage
  define-instructions self
  define-kinds self
  var text-storage: byte-buffer
  var out: (addr byte-buffer) <- address text-storage
  put-opcodes out, self, 0
  drain-to-standard-output out
  return 0
}

# Prints the opcodes that start with `stem`.
fn put-opcodes out: (addr byte-buffer), self: (addr assembler), stem: int {
  var opcode: int <- copy stem
  opcode <- shift-left 8
  var count: int <- copy 0
  {
    var number: int <- stem-number opcode
    {
      break-if number = Unknown-stem
      break-if opcode = 0
      put-opcodes out, self, opcode
    }
    put-rows out, self, opcode, 0
    opcode <- increment
    count <- increment
    loop-if count < 0x100
  }
}

fn put-rows out: (addr byte-buffer), self: (addr assembler), opcode: int, middle: int {
  break-if middle = 8
  var modrm: int, trailer: int, traits: int <- find-row self, opcode, middle
  {
    break-if modrm = No-instruction
    put-hex out, opcode, 2
    put-string out, " "
    put-decimal out, middle
    put-word-if out, modrm, Absolute-address, " absolute"
    put-word-if out, modrm, Rm-alone, " rm"
    put-word-if out, modrm, Rm-and-reg, " rm reg"
    put-word-if out, modrm, Rm-and-subop, " rm subop"
    put-word-if out, modrm, Memory-and-reg, " memory reg"
    put-word-if out, modrm, Memory-and-subop, " memory subop"
    put-word-if out, modrm, Direct-and-reg, " direct reg"
    put-word-if out, modrm, Direct-and-subop, " direct subop"
    {
      break-if trailer = No-trailer
      put-string out, " "
      var kind-names: (addr name-table) <- get self, kind-names
      put-name out, kind-names, trailer
    }
    put-word-if-trait out, traits, Then-imm8, " imm8"
    put-word-if-trait out, traits, Then-imm16, " imm16"
    put-word-if-trait out, traits, Lockable, " lock"
    put-string out, "\n"
  }
  increment middle
  loop
}

fn put-word-if out: (addr byte-buffer), actual: int, wanted: int, word: (addr array byte) {
  break-if actual != wanted
  put-string out, word
}

fn put-word-if-trait out: (addr byte-buffer), traits: int, trait: int, word: (addr array byte) {
  var present: int <- copy traits
  present <- and trait
  put-word-if out, present, trait, word
}
