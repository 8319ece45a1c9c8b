# Splits text into lines of words, and finds where a braced body ends without splitting all of it.
#
# Blanks and commas separate words, a parenthesis is a word by itself, and `#` at the start of a word
# begins a comment. A string or a character literal keeps its blanks. Splitting never fails.

# Reads the next line that has words and starts before `end`. Returns whether there is one.
fn read-words self: (addr program), end: int -> _: boolean {
  {
    break-if self.next-line >= end
    increment self.line
    var next: int <- split-line self, self.next-line
    copy-to self.next-line, next
    loop-if self.word-count = 0
    return 1/true
  }
  return 0/false
}

# Replaces the current words with those from `start` on, and returns where the next line starts.
fn split-line self: (addr program), start: int -> _: int {
  copy-to self.word-count, 0
  var position: int <- copy start
  {
    var character: byte <- copy-byte self.sources.text.bytes[position]
    position <- increment
    loop-if character = ' '
    break-if character = '\n'
    loop-if character = ','
    loop-if character = '\t'
    loop-if character = '\r'
    {
      break-if character != '#'
      position <- find-byte self.sources.text.bytes, position, self.sources.text.size, '\n'
      position <- increment
      return position
    }
    position <- decrement
    var end: int <- word-end self.sources.text.bytes, position
    add-word self, position, end
    position <- copy end
    loop
  }
  return position
}

# The character at `start` is neither a blank nor a newline.
fn word-end text: (addr array byte), start: int -> _: int {
  var position: int <- copy start
  var character: byte <- copy-byte text[position]
  {
    break-if character > ')'
    {
      break-if character < '('
      position <- increment
      return position
    }
    position <- last-quoted text, position
  }
  {
    position <- increment
    character <- copy-byte text[position]
    # All that ends a word comes before the letters and digits in ASCII.
    loop-if character > ','
    break-if character = ' '
    break-if character = '\n'
    break-if character = ','
    break-if character = ')'
    break-if character = '('
    break-if character = '\t'
    loop-if character != '\r'
  }
  return position
}

# The position of the quote that closes the one at `start`, or `start` if that opens no literal.
# A string that is not closed runs to the end of its line.
fn last-quoted text: (addr array byte), start: int -> _: int {
  var quote: int <- copy text[start]
  var position: int <- copy start
  {
    break-if quote != '\''
    position <- increment
    break-if text[position] = '\n'
    position <- increment
    break-if text[position] != '\''
    return position
  }
  {
    break-if quote = '"'
    return start
  }
  var escaped?: boolean <- copy 0/false
  string: {
    position <- increment
    var character: int <- copy text[position]
    {
      break-if character != '\n'
      position <- decrement
      break string
    }
    {
      break-unless escaped?
      escaped? <- copy 0/false
      loop string
    }
    break-if character = '"'
    loop-if character != '\\'
    escaped? <- copy 1/true
    loop
  }
  return position
}

fn add-word self: (addr program), start: int, end: int {
  var name: int <- name-of-range self, start, end
  var count: int <- copy self.word-count
  var room: int <- length self.words
  grow-if-full &self.words, room, count
  increment self.word-count
  copy-to self.words[count].text.start, start
  copy-to self.words[count].text.end, end
  copy-to self.words[count].name, name
}

fn word-name self: (addr program), position: int -> _: int {
  {
    break-if position >= self.word-count
    return self.words[position].name
  }
  return End-of-line
}

fn word-range self: (addr program), position: int -> _: int, _: int {
  return self.words[position].text.start, self.words[position].text.end
}

# Sets `out` to the text of the words from `first` up to `end`.
fn join-words self: (addr program), first: int, end: int, out: (addr span) {
  var word: (addr line-word) <- copy &self.words[first]
  copy-to out.start, word.text.start
  decrement end
  word <- copy &self.words[end]
  copy-to out.end, word.text.end
}

# The position of the first word with this name, or Not-found.
fn find-word self: (addr program), name: int -> _: int {
  var position: int <- copy 0
  {
    break-if position >= self.word-count
    var word: (addr line-word) <- copy &self.words[position]
    position <- increment
    loop-if word.name != name
    position <- decrement
    return position
  }
  return Not-found
}

fn ends-with-colon? self: (addr program), word: int -> _: boolean {
  var start: int, end: int <- word-range self, word
  end <- decrement
  {
    break-if self.sources.text.bytes[end] != ':'
    return 1/true
  }
  return 0/false
}

# How many braces the line has, and how many more blocks they open than they close.
fn count-braces self: (addr program) -> _: int, _: int {
  var count: int <- copy 0
  var net: int <- copy 0
  var position: int <- copy 0
  {
    var name: int <- word-name self, position
    break-if name = End-of-line
    position <- increment
    {
      break-if name != Name-open-brace
      count <- increment
      net <- increment
    }
    loop-if name != Name-close-brace
    count <- increment
    net <- decrement
    loop
  }
  return count, net
}

# Moves past the line that closes `depth` open braces. Returns false, and stops, if the file's `end`
# or the next `fn` or `type` comes first.
fn skip-body self: (addr program), depth: int, end: int -> _: boolean {
  {
    break-if depth <= 0
    {
      skip-to-brace self, end
      break-if self.next-line >= end
      var next: int <- split-line self, self.next-line
      var header?: boolean <- opens-declaration? self
      break-if header?
      copy-to self.next-line, next
      increment self.line
      var count: int, net: int <- count-braces self
      add-to depth, net
      loop-if depth > 0
      return 1/true
    }
    return 0/false
  }
  return 1/true
}

# Moves to the next line that has a brace in it, be it in a word or a comment.
fn skip-to-brace self: (addr program), end: int {
  var position: int <- copy self.next-line
  {
    break-if position >= end
    {
      var character: byte <- copy-byte self.sources.text.bytes[position]
      position <- increment
      {
        break-if character < '{'
        {
          break-if character = '|'
          break-if character > '}'
          return
        }
      }
      loop-if character != '\n'
    }
    copy-to self.next-line, position
    increment self.line
    loop
  }
}

# Whether the line is `fn NAME ... {` or `type NAME ... {`.
fn opens-declaration? self: (addr program) -> _: boolean {
  {
    var last: int <- copy self.word-count
    break-if last < 3
    last <- decrement
    var name: int <- word-name self, last
    break-if name != Name-open-brace
    name <- word-name self, 0
    {
      break-if name = Name-fn
      break-if name = Name-type
      return 0/false
    }
    return 1/true
  }
  return 0/false
}
