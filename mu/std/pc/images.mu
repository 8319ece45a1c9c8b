# Images.

# `type` is 1 for black and white, 2 for grey and 3 for colour. `data` has a byte for each sample, row by row.
type image {
  type: int
  max: int
  width: int
  height: int
  data: (handle array byte)
}

# Reads Netpbm in text: P1, P2 or P3. Each sample must be a word of its own, even in P1.
fn initialize-image image: (addr image), in: (addr stream byte) {
  var word: slice
  __next-image-word in, &word
  var kind: int <- __image-type &word
  copy-to image.type, kind
  var width: int <- __next-image-number in
  var height: int <- __next-image-number in
  copy-to image.width, width
  copy-to image.height, height
  {
    break-if kind = __Bitmap
    var greatest: int <- __next-image-number in
    copy-to image.max, greatest
    break-if greatest u<= 255
    __fail "an image's samples can go up to 255, but not to %d", greatest, 0
  }
  var count: int <- __total-size width, height
  {
    break-if kind != __Pixmap
    count <- __total-size count, 3/channels
  }
  populate &image.data, count
  var position: int <- copy 0
  {
    break-if position = count
    var sample: int <- __next-image-number in
    copy-byte-to image.data[position], sample
    position <- increment
    loop
  }
}

# The height that keeps an image's proportions at this width.
fn scale-image-height image: (addr image), width: int -> _/ebx: int {
  var scaled: float <- rational image.height, image.width
  var factor: float <- convert width
  scaled <- multiply factor
  var height: int <- convert scaled
  return height
}

# Draws an image at any size. Grey and colour are dithered first. In black and white, 0 is black.
fn render-image screen: (addr screen), image: (addr image), x: int, y: int, width: int, height: int {
  {
    break-if image.type != __Bitmap
    render-pbm-image screen, image, x, y, width, height
    return
  }
  var dithered: image
  {
    break-if image.type != __Greymap
    dither-pgm-unordered image, &dithered
  }
  {
    break-if image.type = __Greymap
    dither-ppm-unordered image, &dithered
  }
  render-raw-image screen, &dithered, x, y, width, height
}

# Draws an image whose bytes are colours.
fn render-raw-image screen: (addr screen), image: (addr image), x: int, y: int, width: int, height: int {
  __render-scaled screen, image, __Raw-image, x, y, width, height
}

# Draws a black and white image.
fn render-pbm-image screen: (addr screen), image: (addr image), x: int, y: int, width: int, height: int {
  __render-scaled screen, image, __Bitmap, x, y, width, height
}

# Draws a grey image with no dithering.
fn render-pgm-image screen: (addr screen), image: (addr image), x: int, y: int, width: int, height: int {
  __render-scaled screen, image, __Greymap, x, y, width, height
}

# Draws a colour image with no dithering.
fn render-ppm-image screen: (addr screen), image: (addr image), x: int, y: int, width: int, height: int {
  __render-scaled screen, image, __Pixmap, x, y, width, height
}

const __Raw-image 0
const __Bitmap 1
const __Greymap 2
const __Pixmap 3

const __White 15

fn __next-image-word in: (addr stream byte), out: (addr slice) {
  next-word in, out
  var comment?: boolean <- slice-starts-with? out, "#"
  loop-if comment?
}

# It is 0 once the stream has ended.
fn __next-image-number in: (addr stream byte) -> _: int {
  var word: slice
  __next-image-word in, &word
  var n: int <- parse-decimal-int-from-slice &word
  return n
}

fn __image-type word: (addr slice) -> _: int {
  {
    var start: int, size: int <- __slice-bytes word
    break-if size != 2
    var letter: int <- __byte-at start
    break-if letter != 'P'
    start <- increment
    var kind: int <- __byte-at start
    kind <- subtract '0'
    break-if kind < __Bitmap
    break-if kind > __Pixmap
    return kind
  }
  __fail "an image must start with P1, P2 or P3", 0, 0
  return 0
}

fn __render-scaled screen: (addr screen), image: (addr image), kind: int, left: int, top: int, width: int, height: int {
  var canvas: __canvas
  __canvas-of screen, &canvas
  break-if image.width <= 0
  break-if image.height <= 0
  var x-scale: float <- rational width, image.width
  var y-scale: float <- rational height, image.height
  var down: int <- copy 0
  {
    break-if down >= height
    var row: int <- __unscale down, y-scale, image.height
    row <- multiply image.width
    var x: int <- copy left
    var across: int <- copy 0
    {
      break-if across >= width
      var position: int <- __unscale across, x-scale, image.width
      position <- add row
      var color: int <- __image-color image.data, kind, position
      __plot &canvas, x, top, color
      x <- increment
      across <- increment
      loop
    }
    increment top
    down <- increment
    loop
  }
}

fn __unscale offset: int, scale: float, size: int -> _: int {
  var exact: float <- convert offset
  exact <- divide scale
  var position: int <- truncate exact
  decrement size
  position <- __minimum position, size
  return position
}

fn __image-color samples: (addr array byte), kind: int, position: int -> _: int {
  {
    break-if kind != __Pixmap
    var next: int <- copy position
    next <- multiply 3/channels
    var red: byte <- copy-byte samples[next]
    next <- increment
    var green: byte <- copy-byte samples[next]
    next <- increment
    var color: int <- nearest-color-euclidean red, green, samples[next]
    return color
  }
  var sample: byte <- copy-byte samples[position]
  {
    break-if kind != __Greymap
    var color: int <- nearest-grey sample
    return color
  }
  {
    break-if kind != __Bitmap
    break-if sample = 0
    return __White
  }
  return sample
}
