# Checks the JSON on standard input, and prints it indented.
#
#   echo '{"a": [1, 2]}' | mu run examples/json/*.mu
#
# Strings and numbers are copied as they are. Nothing is printed if there is an error.

fn main -> _: int {
  var printer: printer
  var status: int <- read-stdin &printer.input
  {
    break-if status = 0
    eprint "json: cannot read standard input\n"
    return 1
  }
  copy-document &printer
  print printer.output
  return 0
}
