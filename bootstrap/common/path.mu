# Turns an absolute path into the way there from the current folder.

# Appends a `../` for each step up, and returns where the rest of the way starts in the path. Where the
# way leads through the root, and would spell the whole path, that rest is only the last part.
fn put-way-up out: (addr byte-buffer), path: (addr array byte), start: int, end: int -> _: int {
  var storage: (handle array byte)
  var status: int <- current-folder &storage
  var folder: (addr array byte) <- copy storage
  var size-before: int <- copy out.size
  {
    break-if status != 0
    var folder-end: int <- length folder
    {
      var inside?: boolean <- is-inside? path, start, end, folder, folder-end
      break-unless inside?
      add-to start, folder-end
      var rest: int <- skip-slashes path, start, end
      return rest
    }
    {
      folder-end <- decrement
      break-if folder-end <= 0
      loop-if folder[folder-end] != '/'
      put-string out, "../"
      var inside?: boolean <- is-inside? path, start, end, folder, folder-end
      loop-unless inside?
      add-to start, folder-end
      var rest: int <- skip-slashes path, start, end
      return rest
    }
  }
  copy-to out.size, size-before
  {
    var slash: int <- find-byte path, start, end, '/'
    break-if slash = end
    copy-to start, slash
    increment start
    loop
  }
  return start
}

# Whether the path lies in the folder that the first `size` bytes of `folder` name.
fn is-inside? path: (addr array byte), start: int, end: int, folder: (addr array byte), size: int -> _: boolean {
  {
    break-if size != 1/the-root
    return 1/true
  }
  var after: int <- copy start
  after <- add size
  {
    break-if after >= end
    break-if path[after] != '/'
    var same?: boolean <- range-equal? path, start, folder, 0, size
    return same?
  }
  return 0/false
}

fn skip-slashes path: (addr array byte), start: int, end: int -> _: int {
  {
    break-if start = end
    break-if path[start] != '/'
    increment start
    loop
  }
  return start
}
