# Writes the hashes of the files that a list names, as `sha256sum` does.

fn hash-files list-name: (addr array byte), output: (addr array byte) {
  var text: byte-buffer
  var list: file-list
  open-list &list, list-name
  {
    var found?: boolean <- next-in-list &list
    break-unless found?
    var byte-buffer: byte-buffer
    put-file &byte-buffer, list.name
    put-sha256 &text, &byte-buffer
    put-string &text, "  "
    put-string &text, list.name
    put-byte &text, '\n'
    loop
  }
  write-output output, &text, Text-permissions
}
