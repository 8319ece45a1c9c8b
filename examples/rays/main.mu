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
    var argument: (addr addr array byte) <- index args, 1
    var width: int <- parse-decimal-int *argument
    break-if width < 1
    break-if width > Largest-side
    argument <- index args, 2
    var height: int <- parse-decimal-int *argument
    break-if height < 1
    break-if height > Largest-side
    print-picture width, height
    return 0
  }
  eprint-string "usage: rays [WIDTH HEIGHT], each from 1 to 8192\n"
  return 2
}

fn print-picture width: int, height: int {
  var storage: scene
  var scene: (addr scene) <- address storage
  build-scene scene
  print-string 0/screen, "P6\n"
  print-int32-decimal 0/screen, width
  print-string 0/screen, " "
  print-int32-decimal 0/screen, height
  print-string 0/screen, "\n255\n"
  var row: int <- copy 0
  {
    var column: int <- copy 0
    {
      print-pixel scene, column, row, width, height
      column <- increment
      loop-if column < width
    }
    row <- increment
    loop-if row < height
  }
}

# Averages a ray through each quarter of the pixel, which smooths edges.
fn print-pixel scene: (addr scene), column: int, row: int, width: int, height: int {
  var light-storage: vector
  var light: (addr vector) <- address light-storage
  var quarter: int <- copy 0
  {
    var down: int, across: int <- integer-divide quarter, 2
    var x: float <- from-center column, across, width, height
    var y: float <- from-center row, down, height, height
    y <- multiply -1.0
    var storage: ray
    var ray: (addr ray) <- address storage
    var direction: (addr vector) <- get ray, direction
    set direction, x, y, 1.2/focal-length
    normalize direction
    gather scene, ray, 0.25, light
    quarter <- increment
    loop-if quarter < 4
  }
  var bytes-storage: (stream byte 3)
  var bytes: (addr stream byte) <- address bytes-storage
  append-level bytes, light.x
  append-level bytes, light.y
  append-level bytes, light.z
  print-stream 0/screen, bytes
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
