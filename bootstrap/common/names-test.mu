fn test-equal-text-gets-one-id {
  var storage: name-table
  var names: (addr name-table) <- address storage
  var id: int <- find-string names, "pear"
  check-ints-equal id, Not-found, "an empty table"
  id <- intern-string names, ""
  check-ints-equal id, 0, "the first name"
  id <- intern-string names, "pear"
  check-ints-equal id, 1, "the second name"
  id <- intern names, "appears", 2, 6
  check-ints-equal id, 1, "the same name in other text"
  id <- find-string names, "pea"
  check-ints-equal id, Not-found, "a prefix is another name"
}

fn test-names-with-one-hash-stay-apart {
  var storage: name-table
  var names: (addr name-table) <- address storage
  add-name names, "left", 0, 4, 7/hash
  add-name names, "lift", 0, 4, 7/hash
  var id: int <- find-hashed-name names, "lift", 0, 4, 7/hash
  check-ints-equal id, 1, "the later of the two"
}

fn test-names-keep-their-ids-as-the-table-grows {
  var table-storage: name-table
  var names: (addr name-table) <- address table-storage
  var buffer-storage: byte-buffer
  var name: (addr byte-buffer) <- address buffer-storage
  {
    put-decimal name, names.count
    var text: (addr array byte) <- lookup name.bytes
    intern names, text, 0, name.size
    copy-to name.size, 0
    loop-if names.count < 5000
  }
  var id: int <- find-string names, "31"
  check-ints-equal id, 31, "an early name"
  put-name name, names, 4999
  check-buffer-holds name, "4999", "the last name's spelling"
}
