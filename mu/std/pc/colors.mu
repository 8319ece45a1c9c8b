# Colours.
#
# The palette is the VGA's: 16 basic colours, 16 greys from 16 on, and from 32 on nine rings of 24 hues, which start
# at blue. The rings are bright, middling and dark, each in three saturations. The last eight colours are black.

# The red, green and blue of a colour, each from 0 to 255.
fn color-rgb color: int -> _/ecx: int, _/edx: int, _/ebx: int {
  {
    break-if color u< __Color-count
    __fail "there is no colour %d", color, 0
  }
  var red: int <- __channel color, __Red
  var green: int <- __channel color, __Green
  var blue: int <- __channel color, __Blue
  return red, green, blue
}

# Hue, saturation and lightness, nearly on the scale from 0 to 255. A hue just short of red comes out above 256.
fn hsl red: int, green: int, blue: int -> _/ecx: int, _/edx: int, _/ebx: int {
  var most: int <- __maximum red, green
  most <- __maximum most, blue
  var least: int <- __minimum red, green
  least <- __minimum least, blue
  var lightness: int <- copy most
  lightness <- add least
  var room: int <- copy 510
  room <- subtract lightness
  lightness <- shift-right 1
  var range: int <- copy most
  range <- subtract least
  {
    break-if range != 0
    return 0, 0, lightness
  }
  var fraction: float <- rational range, room
  fraction <- multiply 255.0
  var saturation: int <- convert fraction
  var hue: int <- __hue red, green, 4.0, range
  {
    break-if most != green
    hue <- __hue blue, red, 2.0, range
  }
  {
    break-if most != red
    hue <- __hue green, blue, 0.0, range
  }
  return hue, saturation, lightness
}

# The sum of the squares of three differences.
fn euclidean-distance-squared red: int, green: int, blue: int, other-red: int, other-green: int, other-blue: int -> _: int {
  var sum: int <- copy red
  sum <- subtract other-red
  sum <- multiply sum
  var square: int <- copy green
  square <- subtract other-green
  square <- multiply square
  sum <- add square
  square <- copy blue
  square <- subtract other-blue
  square <- multiply square
  sum <- add square
  return sum
}

# The same. Hue does not wrap around.
fn euclidean-hsl-squared hue: int, saturation: int, lightness: int, other-hue: int, other-saturation: int, other-lightness: int -> _: int {
  var sum: int <- euclidean-distance-squared hue, saturation, lightness, other-hue, other-saturation, other-lightness
  return sum
}

# The first colour at the least distance.
fn nearest-color-euclidean red: int, green: int, blue: int -> _: int {
  var machine: (addr __machine) <- __machine
  {
    var known: (addr array __triple) <- copy machine.palette
    break-if known != 0
    __list-palette &machine.palette
  }
  var color: int <- __nearest machine.palette, red, green, blue
  return color
}

# The same by `hsl`.
fn nearest-color-euclidean-hsl hue: int, saturation: int, lightness: int -> _: int {
  var palette: (array __triple __Color-count)
  var color: int <- copy 0
  {
    var first: int, second: int, third: int <- color-rgb color
    first, second, third <- hsl first, second, third
    __set-triple &palette[color], first, second, third
    color <- increment
    loop-if color < __Color-count
  }
  color <- __nearest &palette, hue, saturation, lightness
  return color
}

# The grey for a brightness from 0 to 255.
fn nearest-grey level: byte -> _: int {
  var color: int <- copy level
  color <- shift-right 4
  color <- add __First-grey
  return color
}

const __Color-count 256
const __Brown 6
const __First-grey 16
const __First-hue 32
const __First-black 248
const __Hue-count 24

# Each is also the bit that a basic colour has for it.
const __Red 4
const __Green 2
const __Blue 1

# The VGA's levels run from 0 to 63. Here each is a character, counted from the blank.
const __Grey-levels " %(+.148<@DHMRX_"
const __Ring-levels " 0?O_?GOW_MQVZ_ '.5<.158<468:< $(,0(*,.0+,-/0"
const __Levels-in-ring 5

type __triple {
  first: int
  second: int
  third: int
}

fn __set-triple out: (addr __triple), first: int, second: int, third: int {
  copy-to out.first, first
  copy-to out.second, second
  copy-to out.third, third
}

fn __list-palette out: (addr handle array __triple) {
  populate out, __Color-count
  var color: int <- copy 0
  {
    var red: int, green: int, blue: int <- color-rgb color
    __set-triple &out[color], red, green, blue
    color <- increment
    loop-if color < __Color-count
  }
}

fn __nearest palette: (addr array __triple), first: int, second: int, third: int -> _: int {
  var best: int <- copy 0
  var least: int <- copy 0x7fffffff
  var color: int <- copy __Color-count
  {
    color <- decrement
    break-if color < 0
    var other: (addr __triple) <- copy &palette[color]
    var distance: int <- euclidean-distance-squared first, second, third, other.first, other.second, other.third
    loop-if distance > least
    least <- copy distance
    best <- copy color
    loop
  }
  return best
}

# `sixths` is where the strongest channel lies on the circle.
fn __hue ahead: int, behind: int, sixths: float, range: int -> _: int {
  subtract-from ahead, behind
  var turn: float <- rational ahead, range
  turn <- add sixths
  turn <- multiply 256.0
  turn <- divide 6.0
  var hue: int <- convert turn
  {
    break-if hue >= 0
    hue <- negate
    hue <- add 256
  }
  return hue
}

fn __channel color: int, channel: int -> _: int {
  var level: int <- __level color, channel
  var high-bits: int <- copy level
  high-bits <- shift-right 4
  level <- shift-left 2
  level <- add high-bits
  return level
}

fn __level color: int, channel: int -> _: int {
  {
    break-if color >= __First-grey
    var level: int <- __basic-level color, channel
    return level
  }
  {
    break-if color >= __First-hue
    subtract-from color, __First-grey
    var level: int <- __level-in __Grey-levels, color
    return level
  }
  {
    break-if color < __First-black
    return 0
  }
  subtract-from color, __First-hue
  # Green comes a third of the circle after red, and blue a third before.
  var hue: int <- __choose 0, channel, __Green, 16
  hue <- __choose hue, channel, __Blue, 8
  hue <- add color
  hue <- remainder __Hue-count
  var falling: int <- copy 16
  falling <- subtract hue
  var step: int <- __minimum hue, falling
  step <- __clamp step, 0, 4
  var position: int <- copy color
  position <- divide __Hue-count
  position <- multiply __Levels-in-ring
  position <- add step
  var level: int <- __level-in __Ring-levels, position
  return level
}

fn __basic-level color: int, channel: int -> _: int {
  {
    break-if color != __Brown
    break-if channel != __Green
    return 21
  }
  var level: int <- copy color
  level <- shift-right 3/bright
  level <- multiply 21
  and-with channel, color
  {
    break-if channel = 0
    level <- add 42
  }
  return level
}

fn __level-in levels: (addr array byte), position: int -> _: int {
  var letter: byte <- copy-byte levels[position]
  var level: int <- copy letter
  level <- subtract ' '
  return level
}
