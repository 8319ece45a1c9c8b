# What there is to see: spheres, the largest of which is the ground, and a sun.

type sphere {
  center: vector
  radius: float
  color: vector
  mirror: float  # the share of the light that it reflects, from 0 to 1
}

type scene {
  spheres: (handle array sphere)
  sun: vector  # the direction towards it
}

fn build-scene scene: (addr scene) {
  set &scene.sun, -0.6, 1.0, -0.5
  normalize &scene.sun
  populate &scene.spheres, 5
  var spheres: (addr array sphere) <- copy scene.spheres
  var sphere: (addr sphere) <- copy &spheres[0]
  place sphere, 0.0, -201.0, 5.0, 200.0/radius
  paint sphere, 0.5, 0.5, 0.45, 0.15/mirror
  sphere <- copy &spheres[1]
  place sphere, 0.0, 0.0, 5.0, 1.0/radius
  paint sphere, 0.9, 0.05, 0.05, 0.1/mirror
  sphere <- copy &spheres[2]
  place sphere, 2.3, 0.2, 6.0, 1.2/radius
  paint sphere, 0.8, 0.8, 0.8, 0.85/mirror
  sphere <- copy &spheres[3]
  place sphere, -1.9, -0.3, 4.6, 0.7/radius
  paint sphere, 0.05, 0.2, 0.9, 0.25/mirror
  sphere <- copy &spheres[4]
  place sphere, 1.0, -0.7, 3.6, 0.3/radius
  paint sphere, 0.9, 0.7, 0.05, 0.2/mirror
}

fn place sphere: (addr sphere), x: float, y: float, z: float, radius: float {
  set &sphere.center, x, y, z
  copy-to sphere.radius, radius
}

fn paint sphere: (addr sphere), red: float, green: float, blue: float, mirror: float {
  set &sphere.color, red, green, blue
  copy-to sphere.mirror, mirror
}
