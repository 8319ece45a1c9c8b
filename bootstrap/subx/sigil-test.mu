fn test-registers-of-every-class {
  check-code "8b %edi 0/r32\n8a %bh 0/r32\nf3 0f 10 %xmm7 0/x32", "8b c7 8a c7 f3 0f 10 c7"
}

fn test-parentheses-take-the-classic-encoding {
  check-code "8b *(ecx+0) 0/r32", "8b 01"
  check-code "8b *(ecx-4) 0/r32", "8b 81 fc ff ff ff"
  check-code "8b *ebp 0/r32", "8b 84 25 00 00 00 00"
  check-code "8b *( eax + ecx << 2 +- c ) 0/r32", "8b 84 88 f4 ff ff ff"
}

fn test-brackets-take-the-shortest-encoding {
  check-code "8b *[esp] 0/r32", "8b 04 24"
  check-code "8b *[ebp] 0/r32", "8b 45 00"
  check-code "8b *[esi-80] 0/r32", "8b 46 80"
  check-code "8b *[esi+80] 0/r32", "8b 86 80 00 00 00"
  check-code "8b *[eax+ecx<<2] 0/r32", "8b 04 88"
}

fn test-a-label-is-an-absolute-address {
  check-code "8b *Entry 0/r32", "8b 05 74 00 00 09"
}
