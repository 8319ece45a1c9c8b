fn test-equal-text-gets-one-id {
  var name-table: name-table
  var id: int <- find-string &name-table, "pear"
  check-ints-equal id, Not-found, "an empty table"
  id <- intern-string &name-table, ""
  check-ints-equal id, 0, "the first name"
  id <- intern-string &name-table, "pear"
  check-ints-equal id, 1, "the second name"
  id <- intern &name-table, "appears", 2, 6
  check-ints-equal id, 1, "the same name in other text"
  id <- find-string &name-table, "pea"
  check-ints-equal id, Not-found, "a prefix is another name"
}

fn test-names-with-one-hash-stay-apart {
  var name-table: name-table
  add-name &name-table, "left", 0, 4, 7/hash
  add-name &name-table, "lift", 0, 4, 7/hash
  var id: int <- find-hashed-name &name-table, "lift", 0, 4, 7/hash
  check-ints-equal id, 1, "the later of the two"
}

fn test-names-keep-their-ids-as-the-table-grows {
  var table: name-table
  var name: byte-buffer
  {
    put-decimal &name, table.count
    intern &table, name.bytes, 0, name.size
    copy-to name.size, 0
    loop-if table.count < 5000
  }
  var id: int <- find-string &table, "31"
  check-ints-equal id, 31, "an early name"
  put-name &name, &table, 4999
  check-buffer-holds &name, "4999", "the last name's spelling"
}
