# Writes the hashes of the files that a list names, as `sha256sum` does.

fn hash-files list-name: (addr array byte), output: (addr array byte) {
  var text-storage: byte-buffer
  var text: (addr byte-buffer) <- address text-storage
  var list-storage: file-list
  var list: (addr file-list) <- address list-storage
  open-list list, list-name
  {
    var found?: boolean <- next-in-list list
    break-if found? = 0/false
    var name: (addr array byte) <- lookup list.name
    var storage: byte-buffer
    var contents: (addr byte-buffer) <- address storage
    put-file contents, name
    put-sha256 text, contents
    put-string text, "  "
    put-string text, name
    put-byte text, '\n'
    loop
  }
  write-output output, text, Text-permissions
}
