# The pixels of a real screen or a fake one.

fn __canvas-of screen: (addr screen), out: (addr __canvas) {
  {
    break-if screen != 0
    var machine: (addr __machine) <- __machine
    copy-object &machine.screen, out
    return
  }
  var pixels: (addr array byte) <- copy screen.pixels
  {
    break-if pixels != 0
    __fail "this screen has no pixels", 0, 0
  }
  __canvas-over pixels, screen.width, screen.height, out
}

# A program can set a screen's size to anything, so it is checked against the array.
fn __canvas-over pixels: (addr array byte), columns: int, rows: int, out: (addr __canvas) {
  {
    var size: int <- length pixels
    size <- shift-right 7/pixels-in-a-cell
    var cells: int, more-cells: int <- multiply-wide columns, rows
    break-if more-cells != 0
    break-if cells u> size
    var start: int <- __data pixels
    copy-to out.start, start
    shift-left columns, 3/cell-width
    shift-left rows, 4/cell-height
    copy-to out.pitch, columns
    copy-to out.width, columns
    copy-to out.height, rows
    return
  }
  __fail "there are too few pixels for %d by %d cells", columns, rows
}

fn __pixel-address canvas: (addr __canvas), x: int, y: int -> _: int {
  var address: int <- copy y
  address <- multiply canvas.pitch
  address <- add x
  address <- add canvas.start
  return address
}

fn __plot canvas: (addr __canvas), x: int, y: int, color: int {
  break-if x u>= canvas.width
  break-if y u>= canvas.height
  var address: int <- copy y
  address <- multiply canvas.pitch
  address <- add x
  address <- add canvas.start
  var pixel: (addr byte) <- copy address
  copy-byte-to *pixel, color
}

# Up to, but not including, `right` and `bottom`.
fn __fill canvas: (addr __canvas), left: int, top: int, right: int, bottom: int, color: int {
  var x: int <- __maximum left, 0
  var y: int <- __maximum top, 0
  var width: int <- __minimum right, canvas.width
  var height: int <- __minimum bottom, canvas.height
  break-if x >= width
  break-if y >= height
  width <- subtract x
  height <- subtract y
  var address: int <- __pixel-address canvas, x, y
  __fill-rows address, canvas.pitch, width, height, color
}

fn __fill-rows start: int, pitch: int, width: int, height: int, color: int {
  var ink: int <- __four-pixels color
  {
    var next: int <- copy start
    var left: int <- copy width
    {
      break-if left < 4
      var pixels: (addr int) <- copy next
      copy-to *pixels, ink
      next <- add 4
      left <- subtract 4
      loop
    }
    {
      break-if left = 0
      var pixel: (addr byte) <- copy next
      copy-byte-to *pixel, ink
      next <- increment
      left <- decrement
      loop
    }
    add-to start, pitch
    decrement height
    loop-if height > 0
  }
}
