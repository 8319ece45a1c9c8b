# The Mu compiler, written in Mu. Start reading here.
#
#   mu FILE... -o program.subx
#
# `--list LIST` stands for the files that LIST names, one on each line. Without `-o` the text goes to standard output.
#
# It writes the same text as the Rust compiler's `mu emit`, and its files are named like that one's modules:
#
#   syntax-*     split lines into words, and read literals and types
#   program-*    collect the declarations of the program and of the library
#   check-*      turn one function into a checked body (body-types.mu)
#   translate-*  give its variables registers, and write an instruction or so for each statement
#   link-*       add the program's own SubX, and what it reaches of the library

const Usage "mu (FILE | --list LIST)... [-o OUT]"

fn main arguments: (addr array addr array byte) -> _: int {
  var translator: translator
  start-translator &translator
  var output: (addr array byte) <- copy "-"
  var count: int <- length arguments
  var next: int <- copy 1
  $arguments: {
    break-if next = count
    var argument: (addr addr array byte) <- copy &arguments[next]
    next <- increment
    {
      var output?: boolean <- string-equal? *argument, "-o"
      var list?: boolean <- string-equal? *argument, "--list"
      var flag?: boolean <- copy output?
      flag? <- or list?
      break-unless flag?
      {
        break-if next < count
        fail-with-usage Usage
      }
      var value: (addr addr array byte) <- copy &arguments[next]
      next <- increment
      {
        break-unless list?
        read-listed-sources &translator.program.sources, *value
        loop $arguments
      }
      output <- copy *value
      loop $arguments
    }
    read-source &translator.program.sources, *argument
    loop
  }
  {
    break-if translator.program.sources.starts.count > 0
    fail-with-usage Usage
  }
  refuse-to-overwrite &translator.program.sources, output
  compile &translator
  write-output output, &translator.text, Text-permissions
  return 0
}

fn read-listed-sources sources: (addr source-set), list-name: (addr array byte) {
  var file-list: file-list
  open-list &file-list, list-name
  {
    var found?: boolean <- next-in-list &file-list
    break-unless found?
    read-source sources, file-list.name
    loop
  }
}
