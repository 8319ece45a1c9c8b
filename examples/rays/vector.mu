# Points, directions and colours. A function cannot return a record, so these change their first argument.

type vector {
  x: float
  y: float
  z: float
}

fn set v: (addr vector), x: float, y: float, z: float {
  copy-to v.x, x
  copy-to v.y, y
  copy-to v.z, z
}

fn dot a: (addr vector), b: (addr vector) -> _: float {
  var sum: float <- copy a.x
  sum <- multiply b.x
  var term: float <- copy a.y
  term <- multiply b.y
  sum <- add term
  term <- copy a.z
  term <- multiply b.z
  sum <- add term
  return sum
}

# v += other * factor
fn add-scaled v: (addr vector), other: (addr vector), factor: float {
  var x: float <- copy other.x
  x <- multiply factor
  x <- add v.x
  var y: float <- copy other.y
  y <- multiply factor
  y <- add v.y
  var z: float <- copy other.z
  z <- multiply factor
  z <- add v.z
  set v, x, y, z
}

# Keeps the direction, and makes the length 1.
fn normalize v: (addr vector) {
  var size: float <- dot v, v
  size <- square-root size
  var x: float <- copy v.x
  x <- divide size
  var y: float <- copy v.y
  y <- divide size
  var z: float <- copy v.z
  z <- divide size
  set v, x, y, z
}
