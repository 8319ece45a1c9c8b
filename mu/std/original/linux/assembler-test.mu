# Tests of the helpers for reading SubX.

fn test-widths-come-from-whole-parts {
  var width: int <- compute-width "a/x/disp32"
  check-ints-equal width, 4, "disp32"
  width <- compute-width "1/imm16"
  check-ints-equal width, 2, "imm16"
  width <- compute-width "imm32/imm32x"
  check-ints-equal width, 1, "neither"
}

fn test-emit-keeps-names-and-spells-out-numbers {
  var storage: (handle buffered-file)
  new-buffered-file &storage
  var file: (addr buffered-file) <- lookup storage
  var text: (stream byte 64)
  var word: slice
  write &text, "name/imm32 -2/imm16 ab/x"
  next-word &text, &word
  emit file, &word, 4
  next-word &text, &word
  emit file, &word, 2
  next-word &text, &word
  emit file, &word, 1
  flush file
  clear-stream &text
  slurp file, &text
  check-stream-equal &text, "name/imm32 fe ff ab ", "output"
}
