# Where the words of SubX start and end. The assembler reads by these rules, and the compiler finds labels by them.
# Every line ends in a newline, and nothing here reads past that.

const Deepest-bracket 100

# The first position from `start` on that holds no blank, and the byte there.
fn skip-subx-blanks source: (addr array byte), start: int -> _: int, _: int {
  var position: int <- copy start
  var character: byte <- copy 0
  position <- decrement
  {
    position <- increment
    character <- copy-byte source[position]
    loop-if character = ' '
    break-if character > '\r'
    loop-if character = '\t'
    loop-if character = '\r'
  }
  return position, character
}

# Where the next word starts, where its datum ends, and where it ends: at a blank, or at `closer`.
# At a comment or the end of the line, all three are Not-found.
fn find-subx-word text: (addr array byte), from: int, closer: int -> _: int, _: int, _: int {
  var start: int, initial: int <- skip-subx-blanks text, from
  {
    break-if initial = '\n'
    break-if initial = '#'
    var datum-end: int <- copy start
    plain: {
      {
        break-if initial <= '*'
        break-if initial != '[', plain
      }
      datum-end <- skip-enclosed text, start
    }
    datum-end <- piece-end text, datum-end, '/', closer
    var end: int <- piece-end text, datum-end, ' ', closer
    return start, datum-end, end
  }
  return Not-found, Not-found, Not-found
}

# If the next word is `keyword`, where it ends, and otherwise Not-found.
fn after-subx-keyword text: (addr array byte), from: int, keyword: (addr array byte) -> _: int {
  var start: int, datum-end: int, end: int <- find-subx-word text, from, ' '
  {
    break-if start = Not-found
    var same?: boolean <- range-is? text, start, end, keyword
    break-unless same?
    return end
  }
  return Not-found
}

# The start of the first line from `from` on whose first word is `keyword`, or else `end`.
fn find-subx-line source: (addr array byte), from: int, end: int, keyword: (addr array byte) -> _: int {
  var wanted: int <- copy keyword[0]
  var line: int <- copy from
  {
    break-if line = end
    var start: int, initial: int <- skip-subx-blanks source, line
    {
      break-if initial != wanted
      var rest: int <- after-subx-keyword source, start, keyword
      break-if rest = Not-found
      return line
    }
    line <- find-byte source, start, end, '\n'
    line <- increment
    loop
  }
  return end
}

fn next-subx-line text: (addr array byte), position: int -> _: int {
  var size: int <- length text
  var next: int <- find-byte text, position, size, '\n'
  next <- increment
  return next
}

# The first position from `start` on that holds a blank, a newline, `separator` or `closer`.
# Those two must not come after `/` in ASCII.
fn piece-end source: (addr array byte), start: int, separator: int, closer: int -> _: int {
  var position: int <- copy start
  position <- decrement
  {
    position <- increment
    var character: byte <- copy-byte source[position]
    loop-if character > '/'
    break-if character = separator
    break-if character = ' '
    break-if character = '\n'
    break-if character = closer
    break-if character = '\t'
    loop-if character != '\r'
  }
  return position
}

# Skips the string, character, sum or bracketed sigil at `start`, if there is one: inside those, blanks end no word.
# A string or a sigil that is not closed takes the rest of the line, and is refused when it is parsed.
fn skip-enclosed text: (addr array byte), start: int -> _: int {
  var initial: int <- copy text[start]
  var position: int <- copy start
  position <- increment
  {
    break-if initial != '"'
    position <- closing-quote text, position
    {
      break-if text[position] = '\n'
      position <- increment
    }
    return position
  }
  {
    break-if initial != '*'
    var closer: int <- closing-bracket text[position]
    break-if closer = Not-found
    position <- bracket-end text, position, closer
    {
      break-if position != Not-found
      position <- piece-end-at-comment text, start
    }
    return position
  }
  {
    break-if initial != '['
    position <- bracket-end text, start, ']'
    break-if position = Not-found
    return position
  }
  var value: int, end: int <- character-at text, start
  return end
}

# The end of what comes before the line's comment, without the blanks there.
fn piece-end-at-comment text: (addr array byte), start: int -> _: int {
  var end: int <- next-subx-line text, start
  end <- find-byte text, start, end, '#'
  {
    end <- decrement
    var last: int <- copy text[end]
    loop-if last = ' '
    loop-if last = '\t'
    loop-if last = '\r'
    loop-if last = '\n'
  }
  end <- increment
  return end
}

fn closing-bracket bracket: int -> _: int {
  {
    break-if bracket != '('
    return ')'
  }
  {
    break-if bracket != '['
    return ']'
  }
  return Not-found
}

# The position after the `closer` of the bracket at `start`, or Not-found if a `#` or a `/` comes first. Square ones nest.
fn bracket-end text: (addr array byte), start: int, closer: int -> _: int {
  var position: int <- copy start
  position <- increment
  var depth: int <- copy 1
  unclosed: {
    var character: int <- copy text[position]
    break-if character = '\n'
    break-if character = '#'
    break-if character = '/'
    {
      break-if character != '\''
      var value: int, end: int <- character-at text, position
      break-if value = Not-found
      position <- copy end
      loop unclosed
    }
    position <- increment
    {
      break-if character != '['
      break-if depth = Deepest-bracket, unclosed
      break-if closer != ']'
      depth <- increment
    }
    loop-if character != closer
    depth <- decrement
    loop-if depth != 0
    return position
  }
  return Not-found
}

# From inside a string, the position of its closing quote, or else that of the newline.
fn closing-quote source: (addr array byte), start: int -> _: int {
  var position: int <- copy start
  position <- decrement
  {
    position <- increment
    break-if source[position] = '"'
    break-if source[position] = '\n'
    loop-if source[position] != '\\'
    position <- increment
    loop-if source[position] != '\n'
  }
  return position
}

# The value of the character literal at `start` and where it ends, or else Not-found and `start`.
fn character-at text: (addr array byte), start: int -> _: int, _: int {
  none: {
    var position: int <- copy start
    var value: int <- copy text[position]
    break-if value != '\''
    position <- increment
    value <- copy text[position]
    break-if value < ' '
    break-if value > '~'
    var end: int <- copy position
    end <- increment
    {
      break-if value != '\\'
      value <- copy text[end]
      end <- increment
      break-if value = '\''
      value, end <- decode-subx-escape text, position
      break-if value = Not-found, none
    }
    break-if text[end] != '\''
    end <- increment
    return value, end
  }
  return Not-found, start
}

# The byte that an escape stands for, or Not-found, and the position after the escape.
fn decode-subx-escape text: (addr array byte), backslash: int -> _: int, _: int {
  var position: int <- copy backslash
  position <- increment
  var letter: int <- copy text[position]
  position <- increment
  {
    break-if letter != 'x'
    var number: int <- hex-pair-value text, position
    position <- add 2
    return number, position
  }
  var letters: (addr array byte) <- copy "ntr0\"\\"
  var meanings: (addr array byte) <- copy "\n\t\r\0\"\\"
  var count: int <- length letters
  var which: int <- find-byte letters, 0, count, letter
  {
    break-if which = count
    return meanings[which], position
  }
  return Not-found, position
}
