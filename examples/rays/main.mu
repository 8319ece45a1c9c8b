# A ray tracer: spheres with shadows and reflections, written as a PPM picture.
#
#   mu run -O examples/rays/*.mu [-- WIDTH HEIGHT] > spheres.ppm

const Largest-side 8192

fn main args: (addr array addr array byte) -> _: int {
  var count: int <- length args
  {
    break-if count > 1
    print-picture 800, 450
    return 0
  }
  {
    break-if count != 3
    var width: int <- parse-side args[1]
    var height: int <- parse-side args[2]
    break-if width = 0
    break-if height = 0
    print-picture width, height
    return 0
  }
  eprint "usage: rays [WIDTH HEIGHT], each from 1 to 8192\n"
  return 2
}

# Returns 0 unless the text is a number that a side can be.
fn parse-side text: (addr array byte) -> _: int {
  {
    var side: int, valid?: boolean <- parse-int text
    break-unless valid?
    break-if side u> Largest-side
    return side
  }
  return 0
}

fn print-picture width: int, height: int {
  var scene: scene
  build-scene &scene
  print "P6\n"
  print width, " ", height, "\n255\n"
  var row: int <- copy 0
  {
    var column: int <- copy 0
    {
      print-pixel &scene, column, row, width, height
      column <- increment
      loop-if column < width
    }
    row <- increment
    loop-if row < height
  }
}

# Averages a ray through each quarter of the pixel, which smooths edges.
fn print-pixel scene: (addr scene), column: int, row: int, width: int, height: int {
  var light: vector
  var quarter: int <- copy 0
  {
    var down: int, across: int <- integer-divide quarter, 2
    var x: float <- from-center column, across, width, height
    var y: float <- from-center row, down, height, height
    y <- multiply -1.0
    var ray: ray
    set &ray.direction, x, y, 1.2/focal-length
    normalize &ray.direction
    gather scene, &ray, 0.25, &light
    quarter <- increment
    loop-if quarter < 4
  }
  var bytes: (stream byte 3)
  append-level &bytes, light.x
  append-level &bytes, light.y
  append-level &bytes, light.z
  print bytes
}

# How far the middle of one half of a pixel is from the middle of `extent`, in picture heights.
fn from-center pixel: int, half: int, extent: int, height: int -> _: float {
  var quarters: int <- copy pixel
  quarters <- multiply 2
  quarters <- add half
  quarters <- subtract extent
  quarters <- multiply 2
  quarters <- increment
  var distance: float <- rational quarters, height
  distance <- multiply 0.25
  return distance
}

# The square root is close to the curve that screens expect.
fn append-level out: (addr stream byte), light: float {
  var level: float <- square-root light
  level <- min 1.0
  level <- multiply 255.0
  var rounded: int <- convert level
  append-byte out, rounded
}
