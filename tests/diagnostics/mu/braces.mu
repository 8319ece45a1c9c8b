fn first
  return
}

fn second {
  {
    var n: int <- copy 0
    { loop }
    again {
      break again
    }
    more:
  }
}
}

fn one-line { return }

fn third {
  {
    {
      break
  }
}

fn main -> _: int {
  return 0
}
