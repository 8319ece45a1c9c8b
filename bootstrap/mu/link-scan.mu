# Finds the labels that SubX text defines and uses. It checks nothing: that is the assembler's job.
# Positions are in the source text, where every line ends in a newline.

# What kind of line starts at `start`, where its first word starts and ends, and where the next line starts.
fn classify-subx-line text: (addr array byte), start: int -> _: int, _: int, _: int, _: int {
  var size: int <- length text
  var end: int <- find-byte text, start, size, '\n'
  var first: int, word-end: int <- next-subx-word text, start, end
  var kind: int <- subx-line-kind text, first, word-end, end
  end <- increment
  return kind, first, word-end, end
}

fn subx-line-kind text: (addr array byte), first: int, word-end: int, line-end: int -> _: int {
  var opening: int <- byte-at text, first
  {
    break-if first = word-end
    break-if opening = '#'
    {
      var header?: boolean <- range-is? text, first, word-end, "=="
      break-if header? = 0/false
      var start: int, end: int <- next-subx-word text, word-end, line-end
      {
        var code?: boolean <- range-is? text, start, end, "code"
        break-if code? = 0/false
        return Line-code-header
      }
      return Line-data-header
    }
    {
      break-if opening = '"'
      var label?: boolean <- range-ends-with? text, first, word-end, ":"
      break-if label? = 0/false
      return Line-label
    }
    return Line-other
  }
  return Line-empty
}

# The start and the end of the next word before `limit`. They are equal if there is none.
fn next-subx-word text: (addr array byte), from: int, limit: int -> _: int, _: int {
  var bytes: (addr array byte) <- copy text
  var start: int <- copy from
  {
    break-if start >= limit
    var here: (addr byte) <- index bytes, start
    var character: byte <- copy-byte *here
    break-if character > ' '
    start <- increment
    loop
  }
  var end: int <- skip-subx-string text, start, limit
  {
    break-if end >= limit
    var here: (addr byte) <- index bytes, end
    var character: byte <- copy-byte *here
    break-if character <= ' '
    end <- increment
    loop
  }
  return start, end
}

# If a string opens at `start`, where its closing quote is; and otherwise `start`.
fn skip-subx-string text: (addr array byte), start: int, limit: int -> _: int {
  var end: int <- copy start
  {
    break-if end >= limit
    var character: int <- byte-at text, end
    break-if character != '"'
    {
      end <- increment
      break-if end >= limit
      character <- byte-at text, end
      break-if character = '"'
      loop-if character != '\\'
      end <- increment
      loop
    }
    break-if end <= limit
    end <- copy limit
  }
  return end
}

# Finds the next word from `from` that may name a label: the part before its metadata, without the
# punctuation of sugar. Returns that part's start and end, and where to go on from, or else Not-found.
fn next-subx-name text: (addr array byte), from: int, limit: int -> _: int, _: int, _: int {
  {
    var start: int, word-end: int <- next-subx-word text, from, limit
    break-if start = word-end
    copy-to from, word-end
    var character: int <- byte-at text, start
    break-if character = '#'
    loop-if character = '"'
    sugar: {
      {
        break-if character = '('
        break-if character != '*', sugar
      }
      start <- increment
    }
    var end: int <- find-byte text, start, word-end, '/'
    end <- find-byte text, start, end, ')'
    return start, end, word-end
  }
  return Not-found, Not-found, Not-found
}

fn follow-segment self: (addr translator), kind: int {
  {
    break-if kind != Line-code-header
    copy-to self.linker.in-data?, 0/false
  }
  break-if kind != Line-data-header
  copy-to self.linker.in-data?, 1/true
}

# `end` is past the colon.
fn label-name self: (addr translator), start: int, end: int -> _: int {
  var program: (addr program) <- get self, program
  var text: (addr array byte) <- lookup program.sources.text.bytes
  decrement end
  var name: int <- name-of-text program, text, start, end
  return name
}
