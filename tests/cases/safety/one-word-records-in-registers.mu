# A record of one word moves like a number, even if its field is a float.
#: exit 3
type length {
  metres: float
}

fn same distance: length -> _: length {
  return distance
}

fn main -> _: int {
  var first: length
  var second: length
  copy-to first.metres, 3.25
  var held: length <- same first
  copy-to second, held
  var whole: int <- truncate second.metres
  return whole
}
