//! `mu lsp`, spoken to over stdio as an editor would.

pub mod client;
mod clients;
mod help;
mod names;
mod programs;
mod protocol;

/// A program of three files, which most tests start from.
const SHAPES: &[(&str, &str)] = &[("main.mu", MAIN), ("shapes.mu", RECORDS), ("fast.subx", FAST)];

const MAIN: &str = "\
fn main -> _/ebx: int {
  var box: rectangle  # starts empty
  var whole/esi: (addr rectangle) <- address box
  var far: (addr point) <- get whole, corner
  copy-to box.corner.x, Side
  var count: int <- copy far.x
  outer: {
    var count/ecx: int <- double count
    break-if count > 100, outer
    print-string 0/screen, \"😀 é\"
  }
  count <- area whole
  return count
}
";

const RECORDS: &str = "\
const Side 3

# A place on the screen.
type point {
  y: int
  x: int  # from the left
}

type rectangle {
  x: int
  corner: point
}

# Multiplies the sides.
# It may overflow.
fn area shape: (addr rectangle) -> _: int {
  var sides: (array int Side)
  var product: int <- copy shape.corner.x
  product <- multiply shape.x
  return product
}

sig double n: int -> _/eax: int
";

const FAST: &str = "\
== code
# Adds a number to itself.
double:
  8b/-> *(esp+4) 0/r32/eax
  eb/jump $double:add/disp8
  (area *Shape)
$double:add:
  01/add %eax 0/r32/eax
  c3/return
== data
Shape:
  Shape/imm32
";
