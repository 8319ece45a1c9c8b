# Tells apart the lines of SubX text that matter to the linker. It checks nothing: that is the assembler's job.
# Positions are in the source text, where every line ends in a newline.

# What kind of line starts at `start`, where its first word starts and ends, and where the next line starts.
fn classify-subx-line text: (addr array byte), start: int -> _: int, _: int, _: int, _: int {
  var first: int, datum-end: int, word-end: int <- find-subx-word text, start, ' '
  var kind: int <- subx-line-kind text, first, word-end
  var next: int <- next-subx-line text, start
  return kind, first, word-end, next
}

fn subx-line-kind text: (addr array byte), first: int, word-end: int -> _: int {
  {
    break-if first != Not-found
    return Line-empty
  }
  {
    var header?: boolean <- range-is? text, first, word-end, "=="
    break-unless header?
    {
      var rest: int <- after-subx-keyword text, word-end, "code"
      break-if rest = Not-found
      return Line-code-header
    }
    return Line-data-header
  }
  {
    var constant?: boolean <- range-is? text, first, word-end, "const"
    break-unless constant?
    return Line-constant
  }
  {
    break-if text[first] = '"'
    var label?: boolean <- range-ends-with? text, first, word-end, ":"
    break-unless label?
    return Line-label
  }
  return Line-other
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
  decrement end
  var name: int <- name-of-text &self.program, self.program.sources.text.bytes, start, end
  return name
}
