# Translates a primitive: by its row of the table where it is one instruction, and otherwise by its operation.

# What an instruction does with an operand.
const Reads 1
const Writes 2
const Updates 3

fn translate-primitive self: (addr translator), statement: (addr statement) {
  var forms: (addr array form) <- lookup self.program.primitives.forms
  var form: (addr form) <- index forms, statement.subject
  take-operand-registers self, statement, form
  translate-operation self, statement, form
  repay-loans self
}

fn take-operand-registers self: (addr translator), statement: (addr statement), form: (addr form) {
  var read: int <- operand-registers self, statement.inouts, statement.end
  var written: int <- operand-registers self, statement.outputs, statement.inouts
  copy-to self.taken, read
  or-with self.taken, written
  break-if form.updates? != 0/false
  var unread: int <- without-registers written, read
  var spare: int, rest: int <- split-registers unread
  copy-to self.spare, spare
}

fn translate-operation self: (addr translator), statement: (addr statement), form: (addr form) {
  var operation: int <- copy form.operation
  {
    break-if operation != Op-divide
    translate-division self, statement, form, Eax
    return
  }
  {
    break-if operation != Op-remainder
    translate-division self, statement, form, Edx
    return
  }
  {
    break-if form.instruction = Not-found
    translate-instruction self, statement, form
    return
  }
  {
    break-if form.routine != Not-found
    translate-access self, statement, operation
    return
  }
  translate-object-operation self, statement, form
}

fn translate-instruction self: (addr translator), statement: (addr statement), form: (addr form) {
  var storage: instruction-fields
  var fields: (addr instruction-fields) <- address storage
  copy-to fields.rm32.at, Not-found
  copy-to fields.r32, Not-found
  copy-to fields.in-opcode, Not-found
  copy-to fields.immediate, Not-found
  copy-to fields.written, Not-found
  copy-to fields.stand-in, Not-found
  fit-operands self, statement, form, fields
  needed: {
    {
      break-if form.operation != Op-copy
      break-if fields.r32 = Not-found
      break-if fields.r32 = fields.rm32.at, needed
    }
    write-instruction self, form, fields
  }
  {
    break-if fields.stand-in = Not-found
    write-load self, Ecx, fields.stand-in, 0
  }
  break-if fields.written = Not-found
  write-store self, fields.write-back.at, fields.write-back.value, fields.written
}

fn fit-operands self: (addr translator), statement: (addr statement), form: (addr form), fields: (addr instruction-fields) {
  var ecx-in-use?: boolean <- reserve-ecx-for-count self, form
  {
    break-if form.output = None
    var access: int <- copy Writes
    {
      break-if form.updates? = 0/false
      access <- copy Updates
    }
    fit-operand self, statement.outputs, form.output-field, access, fields
  }
  var id: int <- copy statement.inouts
  break-if form.first-shape = None
  fit-inout self, id, form.operation, form.first-shape, form.first-field, ecx-in-use?, fields
  break-if form.second-shape = None
  id <- increment
  fit-inout self, id, form.operation, form.second-shape, form.second-field, ecx-in-use?, fields
}

# Returns whether the form has a count, and ecx holds something else that matters.
fn reserve-ecx-for-count self: (addr translator), form: (addr form) -> _: boolean {
  {
    break-if form.first-field = In-cl
    break-if form.second-field = In-cl
    return 0/false
  }
  var in-use?: boolean <- has-register? self.taken, Ecx
  var needed?: boolean <- needed-later? self, Ecx
  in-use? <- or needed?
  take-register self, Ecx
  return in-use?
}

fn fit-inout self: (addr translator), id: int, operation: int, shape: int, field: int, ecx-in-use?: boolean, fields: (addr instruction-fields) {
  immediate: {
    {
      break-if field = Imm
      break-if field != Imm8, immediate
    }
    copy-to fields.immediate, id
    copy-to fields.immediate-field, field
    return
  }
  {
    break-if field != In-cl
    fit-count self, id, ecx-in-use?, fields
    return
  }
  {
    break-if shape != Shape-object
    fit-object self, id, operation, fields
    return
  }
  var access: int <- copy Reads
  target: {
    {
      break-if shape = Shape-int-target
      break-if shape != Shape-float-target, target
    }
    access <- copy Writes
    break-if operation = Op-copy
    break-if operation = Op-copy-byte
    access <- copy Updates
  }
  fit-operand self, id, field, access, fields
}

# Puts an operand in its field, by way of a borrowed register if the field cannot name it.
fn fit-operand self: (addr translator), id: int, field: int, access: int, fields: (addr instruction-fields) {
  var operands: (addr array operand) <- lookup self.program.body.operands
  var operand: (addr operand) <- index operands, id
  var at: int, value: int <- locate self, operand
  {
    var fits?: boolean <- field-can-name? field, at
    break-if fits? != 0/false
    var class: int <- class-to-borrow operand, field, at, access
    var register: int <- borrow self, class
    {
      break-if access = Writes
      write-load self, register, at, value
    }
    {
      break-if access = Reads
      copy-to fields.write-back.at, at
      copy-to fields.write-back.value, value
      copy-to fields.written, register
    }
    at <- copy register
  }
  fill-field fields, field, at, value
}

fn byte-field? field: int -> _: boolean {
  {
    break-if field = Rm8
    break-if field = R8
    return 0/false
  }
  return 1/true
}

fn field-can-name? field: int, at: int -> _: boolean {
  var result: boolean <- copy 1/true
  {
    break-if at >= Register-count
    {
      var narrow?: boolean <- byte-field? field
      break-if narrow? = 0/false
      result <- has-register? Low-byte-registers, at
    }
    return result
  }
  {
    break-if field = Rm8
    result <- copy 0/false
    break-if field != Rm32
    result <- byte-location? at
    result <- xor 1
  }
  return result
}

fn class-to-borrow operand: (addr operand), field: int, at: int, access: int -> _: int {
  var narrow?: boolean <- byte-field? field
  {
    break-if access = Reads
    var stores-byte?: boolean <- byte-location? at
    narrow? <- or stores-byte?
  }
  {
    break-if narrow? = 0/false
    return Low-byte-registers
  }
  {
    break-if operand.float? = 0/false
    return Float-registers
  }
  return General-registers
}

fn fill-field fields: (addr instruction-fields), field: int, at: int, value: int {
  {
    break-if field != In-opcode
    copy-to fields.in-opcode, at
    return
  }
  {
    break-if field = Rm32
    break-if field = Rm8
    copy-to fields.r32, at
  }
  break-if field = R32
  break-if field = R8
  copy-to fields.rm32.at, at
  copy-to fields.rm32.value, value
}

# Loads the count of a shift into ecx. What is shifted may be in ecx or behind it, and then moves to a stand-in.
fn fit-count self: (addr translator), id: int, ecx-in-use?: boolean, fields: (addr instruction-fields) {
  var operands: (addr array operand) <- lookup self.program.body.operands
  var count: (addr operand) <- index operands, id
  {
    break-if count.place != Place-register
    var register: int <- operand-register self, count
    break-if register != Ecx
    return
  }
  {
    break-if ecx-in-use? = 0/false
    var stand-in: int <- borrow self, General-registers
    write-load self, stand-in, Ecx, 0
    copy-to fields.stand-in, stand-in
    var shifted: int <- location-register fields.rm32.at
    break-if shifted != Ecx
    and-with fields.rm32.at, Kind-bits
    add-to fields.rm32.at, stand-in
  }
  load-operand self, Ecx, count
}

# `get` finds a null addr by reading through it, which is shorter than a test and a branch.
fn fit-object self: (addr translator), id: int, operation: int, fields: (addr instruction-fields) {
  var operands: (addr array operand) <- lookup self.program.body.operands
  var object: (addr operand) <- index operands, id
  var at: int, offset: int <- locate self, object
  fill-field fields, Rm32, at, offset
  break-if operation != Op-get
  break-if object.place != Place-indirect
  write-binary self, "84/fault-if-null", at, 0, Eax
}

fn write-instruction self: (addr translator), form: (addr form), fields: (addr instruction-fields) {
  emit-named-opcode self, form.instruction
  var short?: boolean <- shorten-opcode self, form, fields.immediate
  {
    break-if fields.in-opcode = Not-found
    add-register-to-opcode self, fields.in-opcode
  }
  {
    break-if fields.rm32.at = Not-found
    emit-rm32 self, fields.rm32.at, fields.rm32.value
  }
  {
    break-if fields.r32 = Not-found
    emit-r32 self, fields.r32
  }
  {
    break-if fields.immediate != Not-found
    end-line self
    return
  }
  end-with-literal self, fields, short?
}

# Takes the form's short opcode if it has one and the immediate is small, and returns whether it did.
fn shorten-opcode self: (addr translator), form: (addr form), immediate: int -> _: boolean {
  {
    break-if form.short-opcode = Not-found
    var operands: (addr array operand) <- lookup self.program.body.operands
    var number: (addr operand) <- index operands, immediate
    var small?: boolean <- fits-signed-byte? number.value
    break-if small? = 0/false
    var names: (addr name-table) <- address self.program.names
    var start: int, end: int <- name-range names, form.short-opcode
    var spellings: (addr array byte) <- lookup names.spellings.bytes
    replace-opcode self, spellings, start
    return 1/true
  }
  return 0/false
}

fn end-with-literal self: (addr translator), fields: (addr instruction-fields), short?: boolean {
  var operands: (addr array operand) <- lookup self.program.body.operands
  var literal: (addr operand) <- index operands, fields.immediate
  {
    break-if literal.place != Place-text
    end-with-string self, literal
    return
  }
  var number: int <- copy literal.value
  {
    break-if fields.immediate-field != Imm8
    number <- and 0xff
    break-if fields.in-opcode != Not-found
    copy-to short?, 1/true
  }
  end-with-immediate self, number, short?
}

# x86 divides edx:eax, and leaves the quotient in eax and the remainder in edx.
fn translate-division self: (addr translator), statement: (addr statement), form: (addr form), result: int {
  var operands: (addr array operand) <- lookup self.program.body.operands
  var output: (addr operand) <- index operands, statement.outputs
  var home: int, offset: int <- locate self, output
  take-register self, Eax
  take-register self, Edx
  var divisor: (addr operand) <- index operands, statement.inouts
  var at: int, value: int <- locate-divisor self, divisor
  {
    break-if home = Eax
    claim-register self, Eax
  }
  {
    break-if home = Edx
    claim-register self, Edx
  }
  write-load self, Eax, home, offset
  write-plain self, "99/sign-extend-eax"
  emit-named-opcode self, form.instruction
  emit-rm32 self, at, value
  end-line self
  write-store self, home, offset, result
}

# A whole word that eax and edx have no part in.
fn locate-divisor self: (addr translator), divisor: (addr operand) -> _: int, _: int {
  var at: int, value: int <- locate self, divisor
  {
    break-if at = At-number
    var byte?: boolean <- byte-location? at
    break-if byte? != 0/false
    var involved: int <- location-register at
    break-if involved = Eax
    break-if involved = Edx
    return at, value
  }
  var register: int <- borrow self, General-registers
  write-load self, register, at, value
  return register, 0
}
