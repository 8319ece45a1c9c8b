# Curves, in pixels.

# The coordinate that is the fraction `u` of the way from `from` to `to`.
fn line-point u: float, from: int, to: int -> _: int {
  var rest: float <- __one-less u
  var sum: float <- convert from
  sum <- multiply rest
  var term: float <- convert to
  term <- multiply u
  sum <- add term
  var point: int <- convert sum
  return point
}

# The same along a quadratic Bézier curve.
fn bezier-point u: float, from: int, control: int, to: int -> _: int {
  var rest: float <- __one-less u
  var sum: float <- convert from
  sum <- multiply rest
  sum <- multiply rest
  var term: float <- convert control
  term <- multiply u
  term <- multiply rest
  sum <- add term
  sum <- add term
  term <- convert to
  term <- multiply u
  term <- multiply u
  sum <- add term
  var point: int <- convert sum
  return point
}

# Draws a quadratic Bézier curve. Its control point, the second, must lie between the ends in both directions.
fn draw-monotonic-bezier screen: (addr screen), x0: int, y0: int, x1: int, y1: int, x2: int, y2: int, color: int {
  __require-between x0, x1, x2
  __require-between y0, y1, y2
  var x: __curve-axis
  var y: __curve-axis
  __start-axis &x, x0, x1, x2
  __start-axis &y, y0, y1, y2
  {
    # The steps begin at the end that is further from the control point.
    var first: int <- __length-squared x.first-leg, y.first-leg
    var second: int <- __length-squared x.second-leg, y.second-leg
    break-if first >= second
    __start-axis &x, x2, x1, x0
    __start-axis &y, y2, y1, y0
  }
  var canvas: __canvas
  __canvas-of screen, &canvas
  __step-along-curve &canvas, &x, &y, color
  draw-line screen, x.position, y.position, x.end, y.end, color
}

# One coordinate of a curve.
type __curve-axis {
  position: int
  end: int
  step: int
  # From the start to the control point, and from there to the end.
  first-leg: int
  second-leg: int
}

fn __one-less u: float -> _: float {
  var rest: float <- copy 1.0
  rest <- subtract u
  return rest
}

fn __require-between from: int, middle: int, to: int {
  var least: int <- __minimum from, to
  var greatest: int <- __maximum from, to
  var held: int <- __clamp middle, least, greatest
  break-if held = middle
  __fail "a curve's control point must lie between its ends, %d and %d", from, to
}

fn __start-axis out: (addr __curve-axis), from: int, control: int, to: int {
  var step: int, distance: int <- __direction from, to
  copy-to out.position, from
  copy-to out.end, to
  copy-to out.step, step
  copy-to out.first-leg, control
  subtract-from out.first-leg, from
  copy-to out.second-leg, to
  subtract-from out.second-leg, control
}

fn __length-squared across: int, down: int -> _: int {
  {
    var sum: int <- copy across
    sum <- multiply across
    break-if-overflow
    var square: int <- copy down
    square <- multiply down
    break-if-overflow
    sum <- add square
    break-if-overflow
    return sum
  }
  __fail "a curve that goes %d across and %d down is too large", across, down
  return 0
}

fn __float-product one: int, other: int -> _: float {
  var product: float <- convert one
  var factor: float <- convert other
  product <- multiply factor
  return product
}

# How a coordinate's speed changes, in the direction that it goes.
fn __bend axis: (addr __curve-axis) -> _: int {
  var bend: int <- copy axis.second-leg
  bend <- subtract axis.first-leg
  bend <- multiply axis.step
  return bend
}

# Alois Zingl's method, from "A Rasterizing Algorithm for Drawing Curves". It follows the sign of the curve's implicit
# equation, and stops where that can no longer tell the next pixel. What is left is straight.
fn __step-along-curve canvas: (addr __canvas), x: (addr __curve-axis), y: (addr __curve-axis), color: int {
  var curvature: float <- __float-product y.first-leg, x.second-leg
  var term: float <- __float-product x.first-leg, y.second-leg
  curvature <- subtract term
  break-if curvature = 0.0
  var x-bend: int <- __bend x
  var y-bend: int <- __bend y
  var x-square: float <- __float-product x-bend, x-bend
  var y-square: float <- __float-product y-bend, y-bend
  var cross: float <- __float-product x-bend, y-bend
  cross <- add cross
  {
    term <- __float-product x.step, y.step
    term <- multiply curvature
    break-if term >= 0.0
    x-square <- multiply -1.0
    y-square <- multiply -1.0
    cross <- multiply -1.0
    curvature <- multiply -1.0
  }
  curvature <- multiply 4.0
  # What a step in each direction adds to the error.
  var y-change: float <- __float-product y.step, x.first-leg
  y-change <- multiply curvature
  y-change <- add x-square
  y-change <- subtract cross
  var x-change: float <- __float-product x.step, y.first-leg
  x-change <- multiply curvature
  x-change <- multiply -1.0
  x-change <- add y-square
  x-change <- subtract cross
  var error: float <- copy y-change
  error <- add x-change
  error <- add cross
  x-square <- add x-square
  y-square <- add y-square
  {
    __plot canvas, x.position, y.position, color
    {
      break-if x.position != x.end
      break-if y.position != y.end
      return
    }
    var twice: float <- copy error
    twice <- add error
    var y-threshold: float <- copy y-change
    {
      break-if twice <= x-change
      add-to x.position, x.step
      y-change <- subtract cross
      x-change <- add y-square
      error <- add x-change
    }
    {
      break-if twice >= y-threshold
      add-to y.position, y.step
      x-change <- subtract cross
      y-change <- add x-square
      error <- add y-change
    }
    loop-if x-change < y-change
  }
}
