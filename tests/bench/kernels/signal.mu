# Mixes two tracks of floats, smooths and clips the result, and measures its samples.

const Size 4003

type mixer {
  left: (handle array float)
  right: (handle array float)
  mixed: (handle array float)
  samples: (handle array int)
}

fn main -> _: int {
  var mixer: mixer
  populate &mixer.left, Size
  populate &mixer.right, Size
  populate &mixer.mixed, Size
  populate &mixer.samples, Size
  fill mixer.left, 1
  fill mixer.right, 2
  var total: int <- copy 0
  var round: int <- copy 0
  {
    var gain: float <- convert round
    gain <- divide 9000.0
    mix &mixer, gain
    smooth &mixer
    var loudness: int <- measure mixer.samples
    total <- multiply 31
    total <- add loudness
    round <- increment
    loop-if round < 20000
  }
  print total, "\n"
  return 0
}

fn fill track: (addr array float), seed: int {
  var state: int <- copy seed
  var i: int <- copy 0
  {
    state <- multiply 0x19660d
    state <- add 0x3c6ef35f
    var level: int <- copy state
    level <- shift-right-signed 16
    var level: float <- convert level
    copy-to track[i], level
    i <- increment
    loop-if i < Size
  }
}

fn mix self: (addr mixer), gain: float {
  var size: int <- length self.mixed
  var i: int <- copy 0
  {
    break-if i >= size
    var level: float <- copy self.left[i]
    level <- multiply gain
    level <- add self.right[i]
    {
      break-if level <= 32767.0
      level <- copy 32767.0
    }
    {
      break-if level >= -32768.0
      level <- copy -32768.0
    }
    copy-to self.mixed[i], level
    i <- increment
    loop
  }
}

fn smooth self: (addr mixer) {
  var last: int <- length self.mixed
  last <- decrement
  var i: int <- copy 1
  {
    break-if i >= last
    var before: int <- copy i
    before <- decrement
    var after: int <- copy i
    after <- increment
    var level: float <- copy self.mixed[before]
    level <- add self.mixed[i]
    level <- add self.mixed[after]
    level <- multiply 0.25
    var sample: int <- truncate level
    copy-to self.samples[i], sample
    i <- increment
    loop
  }
}

fn measure samples: (addr array int) -> _: int {
  var size: int <- length samples
  var sum: int <- copy 0
  var peak: int <- copy 0
  var i: int <- copy 0
  {
    break-if i >= size
    var level: int <- copy samples[i]
    {
      break-if level >= 0
      level <- negate
    }
    sum <- add level
    {
      break-if level <= peak
      peak <- copy level
    }
    i <- increment
    loop
  }
  sum <- xor peak
  return sum
}
