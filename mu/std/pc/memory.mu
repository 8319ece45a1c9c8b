# Paging, and what the collector needs of the machine.

const __Small-page 0x1000
const __Large-page 0x400000
const __Large-page-bits 22

# The bits of an entry in a page table or directory.
const __Present 1
const __Writable 2
const __Large 0x80

# The BIOS counts blocks of 64 KiB above 16 MiB. Beyond the last, addresses would run into the screen's.
const __First-block 0x100
const __Last-block 0xf000

sig __use-page-directory physical-address: int

fn __map-machine blocks: int, screen: int, pitch: int, code-end: int, image-end: int {
  var machine: (addr __machine) <- __machine
  add-to blocks, __First-block
  var end: int <- __minimum blocks, __Last-block
  end <- shift-left 16
  end <- add __Physical-offset
  copy-to machine.memory-end, end
  __zero-out __Page-directory, __Small-page
  var address: int <- copy __Stack-start
  {
    var physical: int <- copy address
    physical <- subtract __Physical-offset
    __map-large-page address, physical
    address <- add __Large-page
    loop-if address u< end
  }
  var tables: int <- __round-up image-end, __Small-page
  tables <- __protect-code code-end, tables
  copy-to machine.heap-start, tables
  __map-screen screen, pitch
  address <- copy __Page-directory
  address <- subtract __Physical-offset
  __use-page-directory address
}

fn __directory-entry address: int -> _: (addr int) {
  shift-right address, __Large-page-bits
  shift-left address, 2
  add-to address, __Page-directory
  var entry: (addr int) <- copy address
  return entry
}

fn __map-large-page address: int, physical: int {
  var entry: (addr int) <- __directory-entry address
  copy-to *entry, physical
  or-with *entry, __Present
  or-with *entry, __Writable
  or-with *entry, __Large
}

# Maps the image's first large pages anew in small ones, by tables from `table` on. Returns where those end.
fn __protect-code code-end: int, table: int -> _: int {
  var address: int <- copy __Stack-end
  {
    var directory-entry: (addr int) <- __directory-entry address
    copy-to *directory-entry, table
    subtract-from *directory-entry, __Physical-offset
    or-with *directory-entry, __Present
    or-with *directory-entry, __Writable
    var end: int <- copy address
    end <- add __Large-page
    {
      var entry: (addr int) <- copy table
      var bits: int <- __small-page-entry address, code-end
      copy-to *entry, bits
      add-to table, 4
      address <- add __Small-page
      loop-if address != end
    }
    loop-if address u< code-end
  }
  return table
}

fn __small-page-entry address: int, code-end: int -> _: int {
  var entry: int <- copy address
  entry <- subtract __Physical-offset
  entry <- or __Present
  {
    break-if address u< __Image-start
    break-if address u>= code-end
    return entry
  }
  entry <- or __Writable
  return entry
}

# The screen's memory may straddle two large pages.
fn __map-screen physical: int, pitch: int {
  var machine: (addr __machine) <- __machine
  var page: int <- copy physical
  page <- shift-right __Large-page-bits
  page <- shift-left __Large-page-bits
  var window: int <- copy __Screen-window
  copy-to machine.screen.start, physical
  subtract-from machine.screen.start, page
  add-to machine.screen.start, window
  __map-large-page window, page
  window <- add __Large-page
  page <- add __Large-page
  __map-large-page window, page
  copy-to machine.screen.pitch, pitch
  copy-to machine.screen.width, __Screen-width
  copy-to machine.screen.height, __Screen-height
}

# Only the collector asks for this, once, before it takes any pages.
fn __map-memory size: int -> _: int {
  var machine: (addr __machine) <- __machine
  var start: int <- copy machine.heap-start
  add-to machine.heap-start, size
  __zero-out start, size
  return start
}

# The first row of pages that the collector's table has nothing for, zeroed. It is 0 if there is none so long.
fn __take-memory size: int -> _: int {
  var machine: (addr __machine) <- __machine
  var heap: (addr __collector) <- __start-collector
  var start: int <- __round-up machine.heap-start, __Page-size
  var end: int <- copy start
  {
    break-if end u>= machine.memory-end
    var page: int <- copy end
    page <- shift-right __Page-bits
    end <- add __Page-size
    {
      break-if heap.spans[page] = 0
      start <- copy end
    }
    var found: int <- copy end
    found <- subtract start
    loop-if found != size
    __zero-out start, size
    return start
  }
  return 0
}

# Pages are free once the collector has taken them out of its table.
fn __give-back-memory start: int, size: int -> _: boolean {
  return 1/true
}

fn __stack-end stack: int -> _: int {
  {
    break-if stack u< __Stack-start
    break-if stack u> __Stack-end
    return __Stack-end
  }
  return 0
}
