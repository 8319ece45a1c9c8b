# Tests of fake screens.

fn test-a-screen-of-one-row-scrolls {
  var screen: screen
  initialize-screen &screen, 1, 3
  print-string &screen, "abcdefg"
  check-screen-row &screen, 1, "g  ", "row"
}

fn test-scrolling-keeps-rows-in-order {
  var screen: screen
  initialize-screen &screen, 3, 4
  var n: int <- copy 1000
  {
    print-int32-decimal &screen, n
    n <- increment
    loop-if n < 1011
  }
  check-screen-row &screen, 1, "1008", "top"
  check-screen-row &screen, 2, "1009", "middle"
  check-screen-row &screen, 3, "1010", "bottom"
}

fn test-each-style-marks-only-its-own-cells {
  var fake: screen
  initialize-screen &fake, 1, 6
  start-color &fake, 2, 4
  print-string &fake, "c"
  reset-formatting &fake
  start-bold &fake
  print-string &fake, "b"
  start-underline &fake
  print-string &fake, "€"
  reset-formatting &fake
  start-reverse-video &fake
  print-string &fake, "r"
  start-blinking &fake
  print-string &fake, "k"
  check-screen-row-in-color &fake, 2, 1, "c     ", "colour"
  check-screen-row-in-background-color &fake, 4, 1, "c     ", "background"
  check-screen-row-in-bold &fake, 1, " b€   ", "bold"
  check-screen-row-in-underline &fake, 1, "  €   ", "underline"
  check-screen-row-in-reverse &fake, 1, "   rk ", "reverse"
  check-screen-row-in-blinking-from &fake, 1, 4, " k ", "blink"
}
