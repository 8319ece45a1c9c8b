# Checks the JSON on standard input, and prints it indented.
#
#   echo '{"a": [1, 2]}' | mu run examples/json/*.mu
#
# Strings and numbers are copied as they are. Nothing is printed if there is an error.

fn main -> _: int {
  var storage: printer
  var printer: (addr printer) <- address storage
  var input: (addr handle array byte) <- get printer, input
  var status: int <- read-stdin input
  {
    break-if status = 0
    eprint-string "json: cannot read standard input\n"
    return 1
  }
  copy-document printer
  var output: (addr stream byte) <- lookup printer.output
  print-stream 0/screen, output
  return 0
}
