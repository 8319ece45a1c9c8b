fn test-range-comparisons {
  var result: boolean <- range-is? "(abc)", 1, 4, "abc"
  check result, "the same text"
  result <- range-is? "(abc)", 1, 4, "ab"
  check-not result, "a prefix is not equal"
  result <- range-starts-with? "(abc)", 1, 4, "ab"
  check result, "a prefix"
  result <- range-starts-with? "(abc)", 1, 4, "abc)"
  check-not result, "a prefix stays inside the range"
  result <- range-ends-with? "(abc)", 1, 4, "bc"
  check result, "a suffix"
  result <- range-ends-with? "(abc)", 1, 4, "(abc"
  check-not result, "a suffix stays inside the range"
}

fn test-hex-digit-value {
  var value: int <- hex-digit-value '9'
  check-ints-equal value, 9, "a decimal digit"
  value <- hex-digit-value 'a'
  check-ints-equal value, 10, "lower case"
  value <- hex-digit-value 'F'
  check-ints-equal value, 15, "upper case"
  value <- hex-digit-value 'g'
  check-ints-equal value, Not-found, "just after the letters"
  value <- hex-digit-value '@'
  check-ints-equal value, Not-found, "just before the letters"
}
