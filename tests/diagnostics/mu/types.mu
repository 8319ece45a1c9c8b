fn main -> _: int {
  var a: (addr int
  var b: addr int
  var c: (adr int)
  var d: (array int)
  var e: (array int -1)
  var f: (array 4 int)
  var g: (array (array int 4) 4)
  var h: (handle addr int)
  var i: (addr _T)
  var j: (addr addr addr addr addr addr addr addr addr addr addr addr addr addr addr addr addr addr addr addr addr int)
  var k: (array byte 0x7fffffff)
  var l: (array int Count)
  return 0
}
