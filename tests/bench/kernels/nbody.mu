# Moves bodies that attract each other, in single-precision floating point.

const Count 24

type body {
  x: float
  y: float
  z: float
  vx: float
  vy: float
  vz: float
  mass: float
}

fn main -> _: int {
  var bodies: (array body Count)
  var i: int <- copy 0
  {
    break-if i >= Count
    place &bodies[i], i
    i <- increment
    loop
  }
  var step: int <- copy 0
  {
    break-if step >= 80000
    attract &bodies
    advance &bodies
    step <- increment
    loop
  }
  var bits: int <- reinterpret bodies[0].x
  print bits, "\n"
  return 0
}

fn place it: (addr body), n: int {
  var number: float <- convert n
  copy-to it.x, number
  number <- square-root number
  copy-to it.y, number
  number <- add 1.0
  copy-to it.mass, number
  number <- square-root number
  copy-to it.z, number
}

fn attract bodies: (addr array body) {
  var count: int <- length bodies
  var i: int <- copy 0
  {
    break-if i >= count
    var a: (addr body) <- copy &bodies[i]
    i <- increment
    var j: int <- copy i
    {
      break-if j >= count
      var b: (addr body) <- copy &bodies[j]
      var dx: float <- copy a.x
      dx <- subtract b.x
      var dy: float <- copy a.y
      dy <- subtract b.y
      var dz: float <- copy a.z
      dz <- subtract b.z
      var squared: float <- copy 0.5
      squared <- add-product squared, dx, dx
      squared <- add-product squared, dy, dy
      squared <- add-product squared, dz, dz
      var cubed: float <- square-root squared
      cubed <- multiply squared
      var scale: float <- copy 0.001
      scale <- divide cubed
      var pull: float <- copy b.mass
      pull <- multiply scale
      pull <- multiply -1.0
      accelerate a, dx, dy, dz, pull
      pull <- copy a.mass
      pull <- multiply scale
      accelerate b, dx, dy, dz, pull
      j <- increment
      loop
    }
    loop
  }
}

fn accelerate it: (addr body), dx: float, dy: float, dz: float, pull: float {
  var speed: float <- add-product it.vx, dx, pull
  copy-to it.vx, speed
  speed <- add-product it.vy, dy, pull
  copy-to it.vy, speed
  speed <- add-product it.vz, dz, pull
  copy-to it.vz, speed
}

fn advance bodies: (addr array body) {
  var count: int <- length bodies
  var i: int <- copy 0
  {
    break-if i >= count
    var it: (addr body) <- copy &bodies[i]
    var x: float <- add-product it.x, it.vx, 0.001
    copy-to it.x, x
    var y: float <- add-product it.y, it.vy, 0.001
    copy-to it.y, y
    var z: float <- add-product it.z, it.vz, 0.001
    copy-to it.z, z
    i <- increment
    loop
  }
}

fn add-product sum: float, a: float, b: float -> _: float {
  var result: float <- copy a
  result <- multiply b
  result <- add sum
  return result
}
