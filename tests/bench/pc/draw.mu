# Fills the screen with text, rectangles or single pixels, many times. Prints what it drew, and the ticks of the timer that it took.

const Frames 400

fn main screen: (addr screen) {
  time "text", 0
  time "rectangles", 1
  time "pixels", 2
}

fn time name: (addr array byte), kind: int {
  var start: int <- timer-counter
  var frame: int <- copy 0
  {
    draw-frame kind, frame
    frame <- increment
    loop-if frame < Frames
  }
  var ticks: int <- timer-counter
  ticks <- subtract start
  print name, " ", Frames, " ", ticks, "\n"
}

fn draw-frame kind: int, color: int {
  var y: int <- copy 0
  {
    break-if kind != 0
    var x: int <- copy 0
    {
      x <- draw-text-rightward 0/screen, "The quick brown fox jumps over a", x, 128, y, color, 0
      loop-if x < 128
    }
    y <- increment
    loop-if y < 48
  }
  {
    break-if kind != 1
    draw-rect 0/screen, 0, 0, 1024, 768, color
  }
  {
    break-if kind != 2
    var x: int <- copy 0
    {
      pixel 0/screen, x, y, color
      x <- increment
      loop-if x < 1024
    }
    y <- increment
    loop-if y < 768
  }
}
