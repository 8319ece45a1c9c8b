# Following a ray through the scene.

type ray {
  origin: vector
  direction: vector  # of length 1
}

const Most-bounces 6
const Nothing -1

# A hit nearer than this is the surface that the ray just left.
const Nearest 0.01
const Far 1000000.0

# Adds `weight` times the light that arrives along `ray` to `light`. Uses up the ray.
fn gather scene: (addr scene), ray: (addr ray), weight: float, light: (addr vector) {
  var origin: (addr vector) <- get ray, origin
  var direction: (addr vector) <- get ray, direction
  var spheres: (addr array sphere) <- lookup scene.spheres
  var bounces: int <- copy 0
  {
    var hit: int, distance: float <- first-hit scene, ray
    break-if hit = Nothing
    var sphere: (addr sphere) <- index spheres, hit
    add-scaled origin, direction, distance
    var normal-storage: vector
    var normal: (addr vector) <- address normal-storage
    var center: (addr vector) <- get sphere, center
    copy-object origin, normal
    add-scaled normal, center, -1.0
    normalize normal
    # The surface scatters some of the light, and mirrors the rest.
    var scattered: float <- copy 1.0
    scattered <- subtract sphere.mirror
    scattered <- multiply weight
    var brightness: float <- brightness-at scene, origin, normal
    scattered <- multiply brightness
    var color: (addr vector) <- get sphere, color
    add-scaled light, color, scattered
    var mirrored: float <- copy weight
    mirrored <- multiply sphere.mirror
    copy-to weight, mirrored
    var turn: float <- dot direction, normal
    turn <- multiply -2.0
    add-scaled direction, normal, turn
    bounces <- increment
    loop-if bounces < Most-bounces
    return
  }
  add-sky light, direction.y, weight
}

# White at the horizon, and bluer above.
fn add-sky light: (addr vector), height: float, weight: float {
  var storage: vector
  var color: (addr vector) <- address storage
  set color, 0.8, 0.88, 1.0
  add-scaled light, color, weight
  var tint: float <- copy height
  tint <- max 0.0
  tint <- square-root tint
  tint <- multiply weight
  set color, -0.78, -0.65, -0.15
  add-scaled light, color, tint
}

# Some light comes from everywhere, and more from the sun unless the point is in shadow.
fn brightness-at scene: (addr scene), point: (addr vector), normal: (addr vector) -> _: float {
  var storage: ray
  var to-sun: (addr ray) <- address storage
  var origin: (addr vector) <- get to-sun, origin
  var direction: (addr vector) <- get to-sun, direction
  var sun: (addr vector) <- get scene, sun
  copy-object point, origin
  copy-object sun, direction
  var brightness: float <- copy 0.12
  {
    var facing: float <- dot normal, sun
    break-if facing <= 0.0
    var blocker: int, distance: float <- first-hit scene, to-sun
    break-if blocker != Nothing
    brightness <- add facing
  }
  return brightness
}

# The number of the nearest sphere on the ray, or `Nothing`, and how far off it is.
fn first-hit scene: (addr scene), ray: (addr ray) -> _: int, _: float {
  var spheres: (addr array sphere) <- lookup scene.spheres
  var hit: int <- copy Nothing
  var nearest: float <- copy Far
  var position: int <- length spheres
  {
    break-if position = 0
    position <- decrement
    var sphere: (addr sphere) <- index spheres, position
    var distance: float <- distance-to sphere, ray
    loop-if distance >= nearest
    nearest <- copy distance
    hit <- copy position
    loop
  }
  return hit, nearest
}

# The smaller t with |origin + t * direction - center| = radius, or `Far` for a miss.
fn distance-to sphere: (addr sphere), ray: (addr ray) -> _: float {
  var storage: vector
  var to-center: (addr vector) <- address storage
  var center: (addr vector) <- get sphere, center
  var origin: (addr vector) <- get ray, origin
  var direction: (addr vector) <- get ray, direction
  copy-object center, to-center
  add-scaled to-center, origin, -1.0
  var distance: float <- dot to-center, direction
  var half-chord: float <- copy distance
  half-chord <- multiply distance
  var square: float <- dot to-center, to-center
  half-chord <- subtract square
  square <- copy sphere.radius
  square <- multiply sphere.radius
  half-chord <- add square
  {
    break-if half-chord < 0.0
    half-chord <- square-root half-chord
    distance <- subtract half-chord
    break-if distance < Nearest
    return distance
  }
  return Far
}
