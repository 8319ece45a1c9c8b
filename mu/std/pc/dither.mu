# Dithering, by Floyd and Steinberg's method.
#
# Each function gives `out` the size of `image`, and a byte for each pixel.

# Makes the greys of the palette of a grey image.
fn dither-pgm-unordered image: (addr image), out: (addr image) {
  __dither image, __Greymap, out
}

# Makes the colours of the palette of a colour image.
fn dither-ppm-unordered image: (addr image), out: (addr image) {
  __dither image, __Pixmap, out
}

# Makes 0 and 1 of a grey image whose samples go up to 255.
fn dither-pgm-unordered-monochrome image: (addr image), out: (addr image) {
  __dither image, __Bitmap, out
}

const __Error-fraction-bits 16

# The errors that one channel passes on, with a spare place at each end of a row.
type __diffusion {
  this-row: (handle array int)
  next-row: (handle array int)
  # The current pixel's sample and its error together.
  value: int
}

fn __dither image: (addr image), kind: int, out: (addr image) {
  var width: int <- copy image.width
  var samples: (addr array byte) <- copy image.data
  var count: int <- __total-size width, image.height
  var scale: float <- copy 1.0
  {
    break-if kind = __Bitmap
    scale <- rational 255, image.max
  }
  copy-to out.width, width
  copy-to out.height, image.height
  populate &out.data, count
  var channel-count: int <- __choose 1, kind, __Pixmap, 3
  var channels: (array __diffusion 3)
  var next-sample: int <- copy 0
  var position: int <- copy 0
  {
    break-if position = count
    var x: int <- copy position
    x <- remainder width
    var channel: int <- copy 0
    {
      __take-sample &channels[channel], samples[next-sample], scale, x, width
      next-sample <- increment
      channel <- increment
      loop-if channel < channel-count
    }
    var color: int <- __quantize &channels, kind, x
    copy-byte-to out.data[position], color
    position <- increment
    loop
  }
}

fn __take-sample channel: (addr __diffusion), sample: int, scale: float, x: int, width: int {
  {
    break-if x != 0
    add-to width, 2
    copy-handle channel.next-row, &channel.this-row
    populate &channel.next-row, width
    var errors: (addr array int) <- copy channel.this-row
    break-if errors != 0
    populate &channel.this-row, width
  }
  var scaled: float <- convert sample
  scaled <- multiply scale
  var value: int <- convert scaled
  value <- shift-left __Error-fraction-bits
  increment x
  value <- add channel.this-row[x]
  copy-to channel.value, value
}

# Chooses the current pixel's byte, and passes on how far that is off.
fn __quantize channels: (addr array __diffusion), kind: int, x: int -> _: int {
  var first: int <- __channel-level &channels[0]
  {
    break-if kind != __Bitmap
    first <- shift-right 7
    var level: int <- copy first
    level <- multiply 255
    __diffuse &channels[0], level, x
    return first
  }
  {
    break-if kind != __Greymap
    first <- and 0xf0
    __diffuse &channels[0], first, x
    first <- shift-right 4
    first <- add __First-grey
    return first
  }
  var second: int <- __channel-level &channels[1]
  var third: int <- __channel-level &channels[2]
  var color: int <- nearest-color-euclidean first, second, third
  first, second, third <- color-rgb color
  __diffuse &channels[0], first, x
  __diffuse &channels[1], second, x
  __diffuse &channels[2], third, x
  return color
}

fn __channel-level channel: (addr __diffusion) -> _: int {
  var whole: int <- copy channel.value
  whole <- shift-right-signed __Error-fraction-bits
  whole <- __clamp whole, 0, 255
  return whole
}

# The pixel to the right gets seven sixteenths, and the three below get three, five and one.
fn __diffuse channel: (addr __diffusion), level: int, x: int {
  shift-left level, __Error-fraction-bits
  var sixteenth: int <- copy channel.value
  sixteenth <- subtract level
  sixteenth <- shift-right-signed 4
  __add-share &channel.next-row[x], sixteenth, 3
  increment x
  __add-share &channel.next-row[x], sixteenth, 5
  increment x
  __add-share &channel.next-row[x], sixteenth, 1
  __add-share &channel.this-row[x], sixteenth, 7
}

fn __add-share error: (addr int), sixteenth: int, count: int {
  var share: int <- copy sixteenth
  share <- multiply count
  add-to *error, share
}
