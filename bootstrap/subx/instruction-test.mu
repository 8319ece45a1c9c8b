fn test-operands-come-in-any-order {
  check-code "81 0/subop 3/mod 1/rm32 2/imm32", "81 c1 02 00 00 00"
  check-code "81 2/imm32 1/rm32 . 3/mod 0/subop", "81 c1 02 00 00 00"
}

fn test-opcodes-have-up-to-three-bytes {
  check-code "0f 94/set-if-= 3/mod 1/rm32", "0f 94 c1"
  check-code "f3 0f 10/copy 3/mod 1/xm32 2/x32", "f3 0f 10 d1"
}

fn test-the-subop-chooses-the-row {
  check-code "f7 0/subop/test 3/mod 0/rm32 1/imm32", "f7 c0 01 00 00 00"
  check-code "f7 3/subop/negate 3/mod 0/rm32", "f7 d8"
}

fn test-a-scale-is-optional {
  check-code "8b 1/mod 4/rm32 3/base 1/index 0/r32 -1/disp8", "8b 44 0b ff"
}

fn test-a-subop-and-an-r32-may-agree {
  check-code "8f 0/subop 0/r32 3/mod 1/rm32", "8f c1"
}

fn test-prefixes-keep-their-order {
  check-code "f0/lock 66 ff 0/subop 0/mod 1/rm32", "f0 66 ff 01"
  check-code "f3 65/gs 66 a5", "f3 65 66 a5"
}

fn test-prefixes-change-the-sizes-of-fields {
  check-code "66 81 0/subop 3/mod 1/rm32 2/imm16", "66 81 c1 02 00"
  check-code "67 8b 0/mod 6/rm32 1/r32 0x1234/disp16", "67 8b 0e 34 12"
}

fn test-the-second-byte-of-the-x87-is-a-word-or-fields {
  check-code "d9 c9", "d9 c9"
  check-code "d9 01/subop 3/mod 1/rm32", "d9 c9"
}

fn test-two-immediates-come-in-order {
  check-code "c8 0x10/imm16 1/imm8", "c8 10 00 01"
}
