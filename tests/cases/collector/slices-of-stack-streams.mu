# A slice keeps the bytes of a stream variable whose block was left, by whatever way it got out.

type words {
  items: (handle stream slice)
}

fn main -> _: int {
  var word: slice
  by-parameter &word
  var kept: words
  by-record &kept
  var outer: slice
  {
    var line: (stream byte 16)
    print-to &line, "block ", 7
    next-raw-word &line, &outer
  }
  var token: slice
  from-array &token
  scribble
  print word, " ", kept.items[0], " ", kept.items[1], " ", outer, " ", token, "\n"
  return 0
}

fn by-parameter out: (addr slice) {
  var line: (stream byte 16)
  write &line, "hello there"
  next-word &line, out
  # The slice is still a view of the stream.
  copy-byte-to line[0], 'j'
}

fn by-record out: (addr words) {
  var line: (stream byte 16)
  write &line, "one,two"
  {
    var word: slice
    next-token &line, ',', &word
    var empty?: boolean <- slice-empty? &word
    break-if empty?
    write-to-stream &out.items, &word
    loop
  }
}

fn from-array out: (addr slice) {
  var letters: (array byte 8)
  copy-range "/a/bc/d/", 0, &letters, 0, 8
  var start: (addr byte) <- copy &letters[2]
  next-token-from-slice start, &letters[7], '/', out
}

fn scribble {
  var junk: (array int 256)
  var position: int <- copy 0
  {
    copy-to junk[position], 0x78787878
    var other: (handle stream byte)
    print-to &other, "xxxxxxxxxxxxxxxx"
    position <- increment
    loop-if position < 256
  }
}
