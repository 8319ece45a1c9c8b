fn test-a-set-gives-up-its-registers-lowest-first {
  var registers: int <- with-register 0, Esi
  registers <- with-register registers, Not-found
  registers <- with-register registers, Ecx
  var count: int <- count-registers registers
  check-ints-equal count, 2, "Not-found is no member"
  var lowest: int, rest: int <- split-registers registers
  check-ints-equal lowest, Ecx, "first"
  lowest, rest <- split-registers rest
  check-ints-equal lowest, Esi, "second"
  lowest, rest <- split-registers rest
  check-ints-equal lowest, Not-found, "then none"
}

fn test-a-location-in-memory-is-in-no-set {
  var member?: boolean <- has-register? -1, At-frame
  check-not member?, "not even in the set of all"
}
