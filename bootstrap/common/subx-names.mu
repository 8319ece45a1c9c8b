# Which parts of a line of SubX are names, and which names a label can have.

const Subx-registers "eax ecx edx ebx esp ebp esi edi al cl dl bl ah ch dh bh xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7"
const Subx-keywords "bytes const macro bits text reserve align pad-to"

# Whether some text is one of the words of a list, which single spaces separate.
fn one-of? text: (addr array byte), start: int, end: int, list: (addr array byte) -> _: boolean {
  var size: int <- length list
  var next: int <- copy 0
  {
    break-if next > size
    var word-end: int <- find-byte list, next, size, ' '
    var position: int <- copy start
    {
      break-if position = end
      break-if next = word-end
      break-if list[next] != text[position]
      position <- increment
      next <- increment
      loop
    }
    {
      break-if position != end
      break-if next != word-end
      return 1/true
    }
    next <- copy word-end
    next <- increment
    loop
  }
  return 0/false
}

# Whether SubX reads a datum as a number rather than a name.
fn number-like? text: (addr array byte), start: int, end: int -> _: boolean {
  {
    var initial: int <- copy text[start]
    subtract-from end, start
    break-if end = 2
    break-if initial = '-'
    initial <- subtract '0'
    break-if initial u<= 9
    return 0/false
  }
  return 1/true
}

fn hex-digits? text: (addr array byte), start: int, end: int -> _: boolean {
  {
    var digit: int <- hex-digit-value text[start]
    break-if digit = Not-found
    increment start
    loop-if start < end
    return 1/true
  }
  return 0/false
}

fn sum-like? text: (addr array byte), start: int, end: int -> _: boolean {
  {
    var opened?: boolean <- range-starts-with? text, start, end, "["
    break-unless opened?
    add-to start, 2
    var closed?: boolean <- range-ends-with? text, start, end, "]"
    return closed?
  }
  return 0/false
}

# Whether a label could be spelled so, if the word is not reserved.
fn label-spelling? source: (addr array byte), start: int, end: int -> _: boolean {
  flawed: {
    break-if start = end
    var initial: int <- copy source[start]
    break-if initial = '%'
    break-if initial = '*'
    break-if initial = '{'
    break-if initial = '}'
    break-if initial = '#'
    var number?: boolean <- number-like? source, start, end
    break-if number?
    var position: int <- copy start
    {
      break-if position = end
      var character: byte <- copy-byte source[position]
      position <- increment
      loop-if character > '/'
      break-if character <= ' ', flawed
      break-if character = '/', flawed
      break-if character = '(', flawed
      break-if character = ')', flawed
      break-if character = '"', flawed
      loop
    }
    return 1/true
  }
  return 0/false
}

# Whether a constant or a macro can have this name.
fn definable? text: (addr array byte), start: int, end: int -> _: boolean {
  {
    var valid?: boolean <- label-spelling? text, start, end
    break-unless valid?
    break-if text[start] = '['
    break-if text[start] = '\''
    var taken?: boolean <- range-ends-with? text, start, end, ":"
    break-if taken?
    taken? <- one-of? text, start, end, Subx-registers
    break-if taken?
    taken? <- one-of? text, start, end, "loop break ."
    break-if taken?
    return 1/true
  }
  return 0/false
}

# The start and the end of the next token of a sum that ends at `end`. They are equal if there is none.
fn next-sum-token text: (addr array byte), from: int, end: int -> _: int, _: int {
  var start: int, initial: int <- skip-subx-blanks text, from
  {
    break-if start < end
    return end, end
  }
  var value: int, token-end: int <- character-at text, start
  {
    break-if value = Not-found
    break-if token-end > end
    return start, token-end
  }
  token-end <- copy start
  token-end <- increment
  {
    break-if initial = '['
    break-if initial = ']'
    token-end <- run-end text, start, end, ']', ']'
  }
  return start, token-end
}

# Likewise, between a sigil's brackets. A sum is one token, and a `-` belongs to the name before it.
fn next-sigil-token text: (addr array byte), from: int, end: int -> _: int, _: int {
  var start: int, token-end: int <- next-sum-token text, from, end
  var initial: int <- copy text[start]
  {
    break-if start = end
    var value: int, character-end: int <- character-at text, start
    break-if character-end = token-end
    token-end <- sigil-token-end text, start, end, initial
  }
  return start, token-end
}

fn sigil-token-end text: (addr array byte), start: int, end: int, initial: int -> _: int {
  var token-end: int <- copy start
  token-end <- increment
  {
    var shift?: boolean <- range-starts-with? text, start, end, "<<"
    break-unless shift?
    token-end <- increment
    return token-end
  }
  {
    break-if initial != '['
    token-end <- bracket-end text, start, ']'
    compare token-end, end
    {
      break-if-addr<=
      token-end <- copy end
    }
    return token-end
  }
  {
    break-if initial = '+'
    break-if initial = '-'
    break-if initial = '<'
    token-end <- run-end text, start, end, '+', '<'
    var dash: int <- find-byte text, start, token-end, '-'
    break-if dash = token-end
    {
      break-if initial < '0'
      break-if initial > '9'
      return dash
    }
    var register?: boolean <- one-of? text, start, dash, Subx-registers
    break-unless register?
    return dash
  }
  return token-end
}

# The first position before `end` that holds a blank or one of two signs, or else `end`.
fn run-end source: (addr array byte), start: int, end: int, sign: int, other-sign: int -> _: int {
  var position: int <- copy start
  {
    break-if position = end
    var character: byte <- copy-byte source[position]
    break-if character = sign
    break-if character = other-sign
    break-if character = ' '
    break-if character = '\t'
    break-if character = '\r'
    position <- increment
    loop
  }
  return position
}

# Replaces `out` with the start and the end of each part of the line that could be a name. A keyword is none.
fn find-subx-names text: (addr array byte), line: int, out: (addr int-vector) {
  copy-to out.count, 0
  var position: int, initial: int <- skip-subx-blanks text, line
  {
    break-if initial != '('
    position <- increment
    push-names-of-words text, position, ')', out
    return
  }
  var start: int, datum-end: int, end: int <- find-subx-word text, position, ' '
  break-if start = Not-found
  {
    break-if initial = '"'
    var label?: boolean <- range-ends-with? text, start, end, ":"
    break-unless label?
    position <- copy end
    end <- decrement
    push-range out, start, end
    start, datum-end, end <- find-subx-word text, position, ' '
  }
  break-if start = Not-found
  {
    var keyword?: boolean <- one-of? text, start, end, Subx-keywords
    break-unless keyword?
    position <- copy end
  }
  push-names-of-words text, position, ' ', out
}

fn push-names-of-words text: (addr array byte), from: int, closer: int, out: (addr int-vector) {
  var start: int, datum-end: int, end: int <- find-subx-word text, from, closer
  break-if start = end
  push-names-of-datum text, start, datum-end, out
  copy-to from, end
  loop
}

fn push-names-of-datum text: (addr array byte), start: int, end: int, out: (addr int-vector) {
  var initial: int <- copy text[start]
  break-if initial = '"'
  {
    break-if initial != '%'
    increment start
    push-range out, start, end
    return
  }
  {
    break-if initial = '*'
    push-names-of-term text, start, end, out
    return
  }
  increment start
  {
    var closer: int <- closing-bracket text[start]
    break-if closer != Not-found
    push-range out, start, end
    return
  }
  increment start
  decrement end
  {
    var first: int, last: int <- next-sigil-token text, start, end
    break-if first = last
    push-names-of-term text, first, last, out
    copy-to start, last
    loop
  }
}

fn push-names-of-term text: (addr array byte), start: int, end: int, out: (addr int-vector) {
  {
    var sum?: boolean <- sum-like? text, start, end
    break-if sum?
    push-range out, start, end
    return
  }
  {
    var first: int, last: int <- next-sum-token text, start, end
    break-if first = last
    push-range out, first, last
    copy-to start, last
    loop
  }
}

fn push-range out: (addr int-vector), start: int, end: int {
  break-if start >= end
  push-int out, start
  push-int out, end
}

# The start and the end of the range at this position of such a list.
fn range-at ranges: (addr int-vector), position: int -> _: int, _: int {
  var start: int <- copy ranges.items[position]
  increment position
  return start, ranges.items[position]
}
