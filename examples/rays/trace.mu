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
  var spheres: (addr array sphere) <- copy scene.spheres
  var bounces: int <- copy 0
  {
    var hit: int, distance: float <- first-hit scene, ray
    break-if hit = Nothing
    add-scaled &ray.origin, &ray.direction, distance
    var normal: vector
    var center: (addr vector) <- copy &spheres[hit].center
    copy-object &ray.origin, &normal
    add-scaled &normal, center, -1.0
    normalize &normal
    # The surface scatters some of the light, and mirrors the rest.
    var scattered: float <- copy 1.0
    scattered <- subtract spheres[hit].mirror
    scattered <- multiply weight
    var brightness: float <- brightness-at scene, &ray.origin, &normal
    scattered <- multiply brightness
    add-scaled light, &spheres[hit].color, scattered
    var mirrored: float <- copy weight
    mirrored <- multiply spheres[hit].mirror
    copy-to weight, mirrored
    var turn: float <- dot &ray.direction, &normal
    turn <- multiply -2.0
    add-scaled &ray.direction, &normal, turn
    bounces <- increment
    loop-if bounces < Most-bounces
    return
  }
  add-sky light, ray.direction.y, weight
}

# White at the horizon, and bluer above.
fn add-sky light: (addr vector), height: float, weight: float {
  var color: vector
  set &color, 0.8, 0.88, 1.0
  add-scaled light, &color, weight
  var tint: float <- copy height
  tint <- max 0.0
  tint <- square-root tint
  tint <- multiply weight
  set &color, -0.78, -0.65, -0.15
  add-scaled light, &color, tint
}

# Some light comes from everywhere, and more from the sun unless the point is in shadow.
fn brightness-at scene: (addr scene), point: (addr vector), normal: (addr vector) -> _: float {
  var to-sun: ray
  copy-object point, &to-sun.origin
  copy-object &scene.sun, &to-sun.direction
  var brightness: float <- copy 0.12
  {
    var facing: float <- dot normal, &scene.sun
    break-if facing <= 0.0
    var blocker: int, distance: float <- first-hit scene, &to-sun
    break-if blocker != Nothing
    brightness <- add facing
  }
  return brightness
}

# The number of the nearest sphere on the ray, or `Nothing`, and how far off it is.
fn first-hit scene: (addr scene), ray: (addr ray) -> _: int, _: float {
  var spheres: (addr array sphere) <- copy scene.spheres
  var hit: int <- copy Nothing
  var nearest: float <- copy Far
  var position: int <- length spheres
  {
    break-if position = 0
    position <- decrement
    var distance: float <- distance-to &spheres[position], ray
    loop-if distance >= nearest
    nearest <- copy distance
    hit <- copy position
    loop
  }
  return hit, nearest
}

# The smaller t with |origin + t * direction - center| = radius, or `Far` for a miss.
fn distance-to sphere: (addr sphere), ray: (addr ray) -> _: float {
  var to-center: vector
  copy-object &sphere.center, &to-center
  add-scaled &to-center, &ray.origin, -1.0
  var distance: float <- dot &to-center, &ray.direction
  var half-chord: float <- copy distance
  half-chord <- multiply distance
  var square: float <- dot &to-center, &to-center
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
