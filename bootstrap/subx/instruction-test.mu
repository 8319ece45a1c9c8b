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
