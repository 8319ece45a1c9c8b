# The Mandelbrot set, in fixed point: a number is an int that counts 2^-24ths.

const Two 0x2000000
const Four 0x4000000

# What the middle of the screen shows.
type view {
  x: int
  y: int
  pixel-size: int
  zoom: int
}

fn reset view: (addr view) {
  clear-object view
  copy-to view.x, -0xb00000
  copy-to view.pixel-size, 0xd000
}

# This also keeps every square from overflowing.
fn keep-near-set coordinate: (addr int) {
  var held: int <- minimum *coordinate, Two
  held <- maximum held, -0x2000000
  copy-to *coordinate, held
}

# How many steps of z = z² + c it takes to leave the circle of radius 2, or else `most`.
fn escape-time cx: int, cy: int, most: int -> _: int {
  var x: int <- copy cx
  var y: int <- copy cy
  var steps: int <- copy 0
  {
    var xx: int <- square x
    var yy: int <- square y
    var both: int <- copy xx
    both <- add yy
    break-if both > Four
    # 2xy = (x + y)² - x² - y²
    y <- add x
    y <- square y
    y <- subtract both
    y <- add cy
    x <- copy xx
    x <- subtract yy
    x <- add cx
    steps <- increment
    loop-if steps < most
  }
  return steps
}

# With 28 bits after the point in each factor, the high word of their product has 24.
fn square n: int -> _: int {
  var size: int <- abs n
  size <- shift-left 4
  var low: int, high: int <- multiply-wide size, size
  return high
}

fn test-the-origin-stays-and-one-escapes {
  var steps: int <- escape-time 0, 0, 50
  check-ints-equal steps, 50, "0 is in the set"
  steps <- escape-time 0x1000000/one, 0, 50
  check-ints-equal steps, 2, "1 goes to 2 and then to 5"
}
