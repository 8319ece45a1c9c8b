# Translates a primitive: by its row of the table where it is one instruction, and otherwise by its operation.

# What an instruction does with an operand.
const Reads 1
const Writes 2
const Updates 3

fn translate-primitive self: (addr translator), statement: (addr statement) {
  var form: (addr form) <- copy &self.program.primitives.forms[statement.subject]
  take-operand-registers self, statement, form
  translate-operation self, statement, form
  repay-loans self
}

fn take-operand-registers self: (addr translator), statement: (addr statement), form: (addr form) {
  var read: int <- operand-registers self, statement.inouts, statement.end
  var written: int <- operand-registers self, statement.outputs, statement.inouts
  copy-to self.taken, read
  or-with self.taken, written
  break-if form.updates?
  var unread: int <- without-registers written, read
  var spare: int, rest: int <- split-registers unread
  copy-to self.spare, spare
}

fn translate-operation self: (addr translator), statement: (addr statement), form: (addr form) {
  var operation: int <- copy form.operation
  {
    break-if operation != Op-multiply-wide
    translate-multiply-wide self, statement, form
    return
  }
  {
    break-if form.instruction = Not-found
    break-if form.output-field != Implied
    translate-division self, statement, form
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
  var fields: instruction-fields
  copy-to fields.rm32.at, Not-found
  copy-to fields.r32, Not-found
  copy-to fields.in-opcode, Not-found
  copy-to fields.immediate, Not-found
  copy-to fields.written, Not-found
  copy-to fields.stand-in, Not-found
  fit-operands self, statement, form, &fields
  needed: {
    {
      break-if form.operation != Op-copy
      break-if fields.r32 = Not-found
      break-if fields.r32 = fields.rm32.at, needed
    }
    write-instruction self, form, &fields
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
      break-unless form.updates?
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
  var operand: (addr operand) <- copy &self.program.body.operands[id]
  var at: int, value: int <- locate self, operand
  {
    var fits?: boolean <- field-can-name? field, at
    break-if fits?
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
      break-unless narrow?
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
    break-unless narrow?
    return Low-byte-registers
  }
  {
    break-unless operand.float?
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
  var count: (addr operand) <- copy &self.program.body.operands[id]
  {
    break-if count.place != Place-register
    var register: int <- operand-register self, count
    break-if register != Ecx
    return
  }
  {
    break-unless ecx-in-use?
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
  var object: (addr operand) <- copy &self.program.body.operands[id]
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
    var small?: boolean <- fits-signed-byte? self.program.body.operands[immediate].value
    break-unless small?
    var start: int, end: int <- name-range &self.program.names, form.short-opcode
    replace-opcode self, self.program.names.spellings.bytes, start
    return 1/true
  }
  return 0/false
}

fn end-with-literal self: (addr translator), fields: (addr instruction-fields), short?: boolean {
  var literal: (addr operand) <- copy &self.program.body.operands[fields.immediate]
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
fn translate-division self: (addr translator), statement: (addr statement), form: (addr form) {
  var home: int, offset: int <- locate self, &self.program.body.operands[statement.outputs]
  take-register self, Eax
  take-register self, Edx
  var at: int, value: int <- locate-divisor self, &self.program.body.operands[statement.inouts]
  {
    break-if home = Eax
    claim-register self, Eax
  }
  {
    break-if home = Edx
    claim-register self, Edx
  }
  write-load self, Eax, home, offset
  extend: {
    {
      break-if form.operation = Op-divide
      break-if form.operation = Op-remainder
      write-binary self, "33/xor", Edx, 0, Edx
      break extend
    }
    write-plain self, "99/sign-extend-eax"
  }
  emit-named-opcode self, form.instruction
  emit-rm32 self, at, value
  end-line self
  var result: int <- copy Edx
  {
    break-if form.operation = Op-remainder
    break-if form.operation = Op-remainder-unsigned
    result <- copy Eax
  }
  write-store self, home, offset, result
}

# x86 multiplies eax, and leaves the product in edx:eax. A factor may be in either, so one goes by the stack.
fn translate-multiply-wide self: (addr translator), statement: (addr statement), form: (addr form) {
  var receivers: int <- operand-registers self, statement.outputs, statement.inouts
  claim-result-register self, Eax, receivers
  claim-result-register self, Edx, receivers
  var second: int <- copy statement.inouts
  second <- increment
  push-word self, &self.program.body.operands[second]
  load-operand self, Eax, &self.program.body.operands[statement.inouts]
  write-pop self, Edx
  emit-named-opcode self, form.instruction
  emit-rm32 self, Edx, 0
  end-line self
  var low: (addr operand) <- copy &self.program.body.operands[statement.outputs]
  var pushed?: boolean <- copy 0/false
  {
    var register: int <- operand-register self, low
    break-if register != Edx
    pushed? <- copy 1/true
    write-push self, Edx, 0
    write-push self, Eax, 0
  }
  receive-result self, low, Eax, pushed?
  second <- subtract 2
  receive-result self, &self.program.body.operands[second], Edx, pushed?
}

# A whole word that eax and edx have no part in.
fn locate-divisor self: (addr translator), divisor: (addr operand) -> _: int, _: int {
  var at: int, value: int <- locate self, divisor
  {
    break-if at = At-number
    var byte?: boolean <- byte-location? at
    break-if byte?
    var involved: int <- location-register at
    break-if involved = Eax
    break-if involved = Edx
    return at, value
  }
  var register: int <- borrow self, General-registers
  write-load self, register, at, value
  return register, 0
}
