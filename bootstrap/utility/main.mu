# The odd jobs of the chain from the seed, so that it needs no program that it has not built.
#
#   utility compare A B         fails, and shows where, unless the files are the same
#   utility embed LIST OUT      writes the library's files as SubX data, for the compiler to carry
#   utility hash LIST OUT       writes the SHA-256 of each file, as sha256sum does
#   utility install FROM TO     copies an executable

const Usage "utility compare A B | embed LIST OUT | hash LIST OUT | install FROM TO"

fn main arguments: (addr array addr array byte) -> _: int {
  var count: int <- length arguments
  {
    break-if count = 4
    fail-with-usage Usage
  }
  var job: (addr addr array byte) <- copy &arguments[1]
  var first: (addr addr array byte) <- copy &arguments[2]
  var second: (addr addr array byte) <- copy &arguments[3]
  {
    var chosen?: boolean <- string-equal? *job, "compare"
    break-unless chosen?
    compare-files *first, *second
    return 0
  }
  {
    var chosen?: boolean <- string-equal? *job, "embed"
    break-unless chosen?
    embed-library *first, *second
    return 0
  }
  {
    var chosen?: boolean <- string-equal? *job, "hash"
    break-unless chosen?
    hash-files *first, *second
    return 0
  }
  {
    var chosen?: boolean <- string-equal? *job, "install"
    break-unless chosen?
    install *first, *second
    return 0
  }
  fail-with-usage Usage
  return Usage-status
}

fn install from: (addr array byte), to: (addr array byte) {
  var byte-buffer: byte-buffer
  put-file &byte-buffer, from
  write-output to, &byte-buffer, Executable-permissions
}
