# Writes the standard library as SubX data, for the self-hosted compiler to carry.
#
# The data is one Mu byte array. In it, each file is a line `std/PATH SIZE` and then its SIZE bytes.
# Mu reaches it through `sig library-text out: (addr handle array byte)`.

const Crate-folder "mu/"
const Bytes-on-a-line 32

fn embed-library list-name: (addr array byte), output: (addr array byte) {
  var archive: byte-buffer
  var list: file-list
  open-list &list, list-name
  {
    var found?: boolean <- next-in-list &list
    break-unless found?
    put-archived-file &archive, list.name
    loop
  }
  var text: byte-buffer
  put-accessor &text
  put-array &text, &archive
  write-output output, &text, Text-permissions
}

fn put-archived-file archive: (addr byte-buffer), name: (addr array byte) {
  var byte-buffer: byte-buffer
  put-file &byte-buffer, name
  var folder: (addr array byte) <- copy Crate-folder
  var start: int <- length folder
  var end: int <- length name
  put-range archive, name, start, end
  put-byte archive, ' '
  put-decimal archive, byte-buffer.size
  put-byte archive, '\n'
  put-buffer archive, &byte-buffer
}

fn put-accessor text: (addr byte-buffer) {
  put-string text, "== code\n"
  put-string text, "library-text:  # out: (addr handle array byte)\n"
  put-string text, "  50/push-eax\n"
  put-string text, "  8b/-> 1/mod 4/rm32/sib 4/base/esp 4/index/none 8/disp8 0/r32/eax\n"
  put-string text, "  c7 0/subop/copy 0/mod 0/rm32/eax 0x11/imm32/allocation-id\n"
  put-string text, "  c7 0/subop/copy 1/mod 0/rm32/eax 4/disp8 Library-text/imm32\n"
  put-string text, "  58/pop-to-eax\n"
  put-string text, "  c3/return\n"
}

fn put-array text: (addr byte-buffer), archive: (addr byte-buffer) {
  put-string text, "== data\n"
  put-string text, "Library-text:\n"
  put-string text, "  0x11/imm32/allocation-id 0x"
  put-hex text, archive.size, 1
  put-string text, "/imm32/size"
  var position: int <- copy 0
  {
    break-if position = archive.size
    {
      var column: int <- copy position
      column <- remainder Bytes-on-a-line
      break-if column != 0
      put-string text, "\n "
    }
    var value: int <- copy archive.bytes[position]
    put-byte text, ' '
    put-hex text, value, 2
    position <- increment
    loop
  }
  put-byte text, '\n'
}
