# A handle is looked up before the output takes the register that another inout is in.

fn scaled item: (addr int), factor: int -> _: int {
  var product: int <- copy *item
  product <- multiply factor
  return product
}

fn main -> _: int {
  var boxes: (array handle int 2)
  allocate &boxes[1]
  copy-to *boxes[1], 6
  var position/eax: int <- copy 1
  {
    var factor/ecx: int <- copy 7
    var product/ecx: int <- scaled boxes[position], factor
    var low/edx: int, high/eax: int <- multiply-wide product, -1
    print product, " ", low, " ", high, "\n"
  }
  var box: (addr int) <- copy boxes[position]
  print *box, "\n"
  return 0
}
