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
  var storage: translator
  var self: (addr translator) <- address storage
  start-translator self
  var sources: (addr source-set) <- address self.program.sources
  var output: (addr array byte) <- copy "-"
  var count: int <- length arguments
  var next: int <- copy 1
  $arguments: {
    break-if next = count
    var argument: (addr addr array byte) <- index arguments, next
    next <- increment
    {
      var output?: boolean <- string-equal? *argument, "-o"
      var list?: boolean <- string-equal? *argument, "--list"
      var flag?: boolean <- copy output?
      flag? <- or list?
      break-if flag? = 0/false
      {
        break-if next < count
        fail-with-usage Usage
      }
      var value: (addr addr array byte) <- index arguments, next
      next <- increment
      {
        break-if list? = 0/false
        read-listed-sources sources, *value
        loop $arguments
      }
      output <- copy *value
      loop $arguments
    }
    read-source sources, *argument
    loop
  }
  {
    break-if sources.starts.count > 0
    fail-with-usage Usage
  }
  refuse-to-overwrite sources, output
  compile self
  var text: (addr byte-buffer) <- get self, text
  write-output output, text, Text-permissions
  return 0
}

fn read-listed-sources sources: (addr source-set), list-name: (addr array byte) {
  var storage: file-list
  var list: (addr file-list) <- address storage
  open-list list, list-name
  {
    var found?: boolean <- next-in-list list
    break-if found? = 0/false
    var name: (addr array byte) <- lookup list.name
    read-source sources, name
    loop
  }
}
