fn test-a-call-pushes-its-last-argument-first {
  check-code "(Entry 1 %ecx)", "ff f1 68 01 00 00 00 e8 f4 ff ff ff 81 c4 08 00 00 00"
}

fn test-a-call-without-arguments-still-pops {
  check-code "( Entry )  # nothing", "e8 fb ff ff ff 81 c4 00 00 00 00"
}

fn test-a-float-argument-is-stored-on-the-stack {
  check-code "(Entry %xmm1)", "81 ec 04 00 00 00 f3 0f 11 8c 24 00 00 00 00 e8 ec ff ff ff 81 c4 04 00 00 00"
}
