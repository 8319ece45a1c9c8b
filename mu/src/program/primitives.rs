//! The primitives: one row per form, and one per branch condition.
//!
//! The checker takes the first row whose name and shapes fit a statement. The translator puts each operand in the field
//! that its row names, and borrows a register for one that is not where the field needs it. Those fields also choose the
//! row of the x86 table, which tells what becomes of the flags. `docs/architecture.md` has the recipe for a new one.

use subx::x86::{self, Row};

use self::{Class::*, Operation::*, Shape::*};
use crate::program::instructions::Field::{self, *};
use crate::program::instructions::{
    ByRegister, Encoding, LOAD_NUMBER, REVERSE_BYTES, Rows, WithNumber, condition_named, is_same, rows,
};
use crate::program::layout::Sequence;
use crate::program::runtime::Routine;
use crate::syntax::register::Register;

/// One way to write a primitive.
#[derive(Debug)]
pub struct Form {
    pub name: &'static str,
    pub operation: Operation,
    pub output: Option<Output>,
    pub inouts: &'static [(Shape, Field)],
    pub translation: Translation,
    pub flags: Flags,
    /// The reference lacks this form, so a program's own function of this name wins over it.
    pub is_added: bool,
    /// The routine that its translation calls.
    pub routine: Option<Routine>,
    /// What errors and the manual call its inouts, where their shapes say too little.
    pub inout_names: &'static [&'static str],
}

#[derive(Clone, Copy, Debug)]
pub struct Output {
    pub class: Class,
    pub field: Field,
    /// Otherwise its old value is the first operand.
    pub is_write_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    General,
    /// Two general registers: the low word, and then the high one.
    Pair,
    Xmm,
}

/// What an inout may be. "Int" is any word that is not a float; types are the checker's business.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Read from a general register or from memory.
    Int,
    /// Read from an xmm register, from memory or from a float literal.
    Float,
    /// Read from memory.
    IntInMemory,
    /// Read from memory or from a float literal.
    FloatInMemory,
    /// Memory that gets the result. Except in a copy, its old value is the first operand.
    IntTarget,
    /// Memory that gets the result.
    FloatTarget,
    /// An integer literal.
    Number,
    /// A string literal or a table.
    Text,
    /// An `Int`, a `Number` or a `Text`.
    Word,
    /// Memory of any size, named for its address: a `Frame` or an `Indirect`. For `get` it is the field itself.
    Object,
}

/// What the direct translation makes of a form.
#[derive(Clone, Copy, Debug)]
pub enum Translation {
    Instruction(Instruction),
    /// Divides edx:eax, and takes the result from the register that x86 leaves it in.
    Division {
        divide: Encoding,
        leaves: Register,
    },
    /// Multiplies eax, and takes the result from edx:eax.
    WideProduct(Encoding),
    Access(Access),
    /// Calls a routine with the inouts, and then the size of the element or object.
    Call(Routine),
}

#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    One(Encoding),
    WithNumber(WithNumber),
    ByRegister(&'static ByRegister),
}

/// A few instructions that compute one word from a sequence or a handle.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    Index(Sequence),
    IndexByOffset,
    ComputeOffset,
    Length(Sequence),
    Lookup,
}

/// What a branch sees after the statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flags {
    Kept,
    /// As the x86 instruction sets them. Its row tells which it keeps, and which it leaves undefined.
    Set,
    SetByFloats,
    Undefined,
    /// Undefined if the inout is `Indirect`, and otherwise kept.
    UndefinedThroughAddr,
}

/// What a form computes. Those from `Index` on, but for `Lookup`, take the size of an element or object from their
/// statement. An array of empty records has no elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Copy,
    CopyByte,
    /// Reads the bits of a float as an int, or the other way round.
    Reinterpret,
    Add,
    Subtract,
    AddWithCarry,
    SubtractWithBorrow,
    And,
    Or,
    Xor,
    Increment,
    Decrement,
    Negate,
    Not,
    Multiply,
    MultiplyWide,
    /// Faults on a zero divisor, and on the smallest int over -1. So does `Remainder`.
    Divide,
    Remainder,
    DivideUnsigned,
    RemainderUnsigned,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    RotateLeft,
    RotateRight,
    ReverseBytes,
    Compare,
    FloatCompare,
    FloatAdd,
    FloatSubtract,
    FloatMultiply,
    FloatDivide,
    FloatMin,
    FloatMax,
    Reciprocal,
    SquareRoot,
    InverseSquareRoot,
    IntToFloat,
    Round,
    Truncate,
    Address,
    /// Like `Address`, but fails through a null addr. `address p.x` is this too.
    Get,
    /// Fails unless the position, unsigned, is below the length.
    Index(Sequence),
    /// Fails unless the offset, unsigned, is below the size in bytes.
    IndexByOffset,
    /// Fails if the signed product overflows. It does not touch the array.
    ComputeOffset,
    /// A null stream has none.
    Length(Sequence),
    /// Gives null if the handle's payload is null, and fails if the allocation's id differs.
    Lookup,
    Allocate,
    Populate,
    PopulateStream,
    CopyObject,
    ClearObject,
    ReadFromStream,
    WriteToStream,
}

const fn writes(class: Class, field: Field) -> Option<Output> {
    Some(Output { class, field, is_write_only: true })
}

const fn updates(class: Class, field: Field) -> Option<Output> {
    Some(Output { class, field, is_write_only: false })
}

/// A form that has yet to be given its translation.
#[derive(Clone, Copy)]
struct Signature {
    name: &'static str,
    operation: Operation,
    output: Option<Output>,
    inouts: &'static [(Shape, Field)],
}

const fn form(
    name: &'static str,
    operation: Operation,
    output: Option<Output>,
    inouts: &'static [(Shape, Field)],
) -> Signature {
    Signature { name, operation, output, inouts }
}

impl Signature {
    /// It is one instruction: the one of these rows that has the form's fields. SubX shows `name` after the opcode.
    const fn is(self, rows: Rows, name: &str) -> Form {
        let (mut buffer, mut count) = ([Implied; 3], 0);
        match self.output {
            Some(Output { field: Both, .. }) => (buffer[0], buffer[1], count) = (R32, Rm32, 2),
            Some(Output { field, .. }) => (buffer[0], count) = (field, 1),
            None => {}
        }
        let mut inouts = self.inouts;
        while let [(_, field), rest @ ..] = inouts {
            buffer[count] = *field;
            (inouts, count) = (rest, count + 1);
        }
        let instruction = match buffer.split_at(count).0 {
            fields @ [.., Imm] => Instruction::WithNumber(rows.with_number(fields, name)),
            fields => Instruction::One(rows.encoding(fields, name)),
        };
        self.translated(Translation::Instruction(instruction))
    }

    const fn in_opcode(self, opcodes: &'static ByRegister) -> Form {
        self.translated(Translation::Instruction(Instruction::ByRegister(opcodes)))
    }

    const fn divides(self, rows: Rows, name: &str, leaves: Register) -> Form {
        self.translated(Translation::Division { divide: rows.encoding(&[Rm32], name), leaves })
    }

    const fn widens(self, rows: Rows, name: &str) -> Form {
        self.translated(Translation::WideProduct(rows.encoding(&[Rm32], name)))
    }

    const fn accesses(self, access: Access) -> Form {
        self.translated(Translation::Access(access))
    }

    const fn calls(self, routine: Routine) -> Form {
        self.translated(Translation::Call(routine))
    }

    const fn translated(self, translation: Translation) -> Form {
        let Signature { name, operation, output, inouts } = self;
        let flags = match translation.encoding() {
            Some(Encoding { row, .. }) if row.flags_written.0 == 0 => Flags::Kept,
            Some(Encoding { row, .. }) if row.flags_written.0 == row.flags_undefined.0 => Flags::Undefined,
            Some(_) if matches!(operation, FloatCompare) => Flags::SetByFloats,
            Some(_) => Flags::Set,
            None => Flags::Undefined,
        };
        let routine = if let Translation::Call(routine) = translation { Some(routine) } else { None };
        Form { name, operation, output, inouts, translation, flags, routine, is_added: false, inout_names: &[] }
    }
}

impl Translation {
    /// The instruction that does the work, if there is one: its long form, or the one for eax.
    pub const fn encoding(&self) -> Option<&Encoding> {
        match self {
            Translation::Instruction(Instruction::One(encoding))
            | Translation::Instruction(Instruction::WithNumber(WithNumber { long: encoding, .. }))
            | Translation::Division { divide: encoding, .. }
            | Translation::WideProduct(encoding) => Some(encoding),
            Translation::Instruction(Instruction::ByRegister(opcodes)) => Some(&opcodes.0[0]),
            Translation::Access(_) | Translation::Call(_) => None,
        }
    }
}

impl Form {
    /// The row of the x86 table that does the work, if one does.
    pub fn row(&self) -> Option<&'static Row> {
        self.translation.encoding().map(|encoding| encoding.row)
    }

    /// How SubX starts the instruction's line, but for a register in the opcode. Empty where it takes several.
    pub fn instruction(&self) -> String {
        let text = self.translation.encoding().map_or(String::new(), Encoding::to_string);
        text.trim_end_matches("/eax").to_owned()
    }

    /// The opcode to use instead when the immediate fits a signed byte.
    pub fn short_opcode(&self) -> Option<String> {
        let Translation::Instruction(Instruction::WithNumber(sizes)) = &self.translation else { return None };
        Some(sizes.short?.row.opcode.to_string())
    }

    /// Whether the output's old value is an operand.
    pub fn reads_output(&self) -> bool {
        self.output.is_some_and(|output| !output.is_write_only)
    }

    /// Whether its first inout is memory that gets the result.
    pub fn has_target(&self) -> bool {
        matches!(self.inouts, [(IntTarget | FloatTarget, _), ..])
    }

    /// Whether the old value of a target in memory is an operand.
    pub fn reads_target(&self) -> bool {
        !matches!(self.operation, Copy | CopyByte)
    }

    /// Through an addr it starts with a read, which sets the flags.
    const fn testing_for_null(self) -> Self {
        Form { flags: Flags::UndefinedThroughAddr, ..self }
    }

    const fn taking(self, inout_names: &'static [&'static str]) -> Self {
        Form { inout_names, ..self }
    }

    const fn added(self) -> Self {
        Form { is_added: true, ..self }
    }
}

// The operations with many forms. Each search of the x86 table takes Rust a moment.
const MOV: Rows = rows!(Mov);
const MOVSS: Rows = rows!(Movss);
const ADD: Rows = rows!(Add);
const SUB: Rows = rows!(Sub);
const AND: Rows = rows!(And);
const OR: Rows = rows!(Or);
const XOR: Rows = rows!(Xor);
const CMP: Rows = rows!(Cmp);
const SHL: Rows = rows!(Shl);
const SHR: Rows = rows!(Shr);
const SAR: Rows = rows!(Sar);
const ROL: Rows = rows!(Rol);
const ROR: Rows = rows!(Ror);
const ADC: Rows = rows!(Adc);
const SBB: Rows = rows!(Sbb);

static INCREMENT: ByRegister = rows!(Inc).by_register(&[Opcode], "increment");
static DECREMENT: ByRegister = rows!(Dec).by_register(&[Opcode], "decrement");

// The forms that the checker also chooses on its own account, as for the steps of a path.
pub const COPY: Form = form("copy", Copy, writes(General, R32), &[(Int, Rm32)]).is(MOV, "->");
pub const COPY_NUMBER: Form = form("copy", Copy, writes(General, Opcode), &[(Number, Imm)]).in_opcode(&LOAD_NUMBER);
pub const COPY_TEXT: Form = form("copy", Copy, writes(General, Opcode), &[(Text, Imm)]).in_opcode(&LOAD_NUMBER);
pub const COPY_BYTE: Form = form("copy-byte", CopyByte, writes(General, R32), &[(Int, Rm8)]).is(rows!(Movzx), "byte->");
pub const ADDRESS: Form = form("address", Address, writes(General, R32), &[(Object, Rm32)]).is(rows!(Lea), "address");
pub const GET: Form = form("get", Get, writes(General, R32), &[(Object, Rm32)])
    .is(rows!(Lea), "address")
    .testing_for_null()
    .taking(&["record", "field"]);
pub const LOOKUP: Form =
    form("lookup", Lookup, writes(General, Implied), &[(Object, Implied)]).accesses(Access::Lookup).taking(&["handle"]);

/// Each is in the order of [`Sequence`].
pub static INDEX: [Form; 3] = [index(Sequence::Array), index(Sequence::Stream), index(Sequence::Field)];
pub static LENGTH: [Form; 3] = [length(Sequence::Array), length(Sequence::Stream), length(Sequence::Field)];

const fn index(sequence: Sequence) -> Form {
    form("index", Index(sequence), writes(General, Implied), &[(Object, Implied), (Word, Implied)])
        .accesses(Access::Index(sequence))
        .taking(&["array", "position"])
}

const fn length(sequence: Sequence) -> Form {
    form("length", Length(sequence), writes(General, Implied), &[(Object, Implied)])
        .accesses(Access::Length(sequence))
        .taking(&["array"])
}

#[rustfmt::skip]
pub static FORMS: &[Form] = &[
    // Copies
    COPY,
    COPY_NUMBER,
    COPY_TEXT,
    form("copy", Copy, writes(Xmm, R32), &[(Float, Rm32)]).is(MOVSS, "->"),
    form("copy-to", Copy, None, &[(IntTarget, Rm32), (Int, R32)]).is(MOV, "<-"),
    form("copy-to", Copy, None, &[(IntTarget, Rm32), (Number, Imm)]).is(MOV, "copy"),
    form("copy-to", Copy, None, &[(FloatTarget, Rm32), (Float, R32)]).is(MOVSS, "<-"),
    COPY_BYTE,
    form("copy-byte", CopyByte, writes(General, Opcode), &[(Number, Imm8)]).in_opcode(&LOAD_NUMBER),
    form("copy-byte-to", CopyByte, None, &[(IntTarget, Rm8), (Int, R8)]).is(MOV, "byte<-"),
    form("copy-byte-to", CopyByte, None, &[(IntTarget, Rm8), (Number, Imm8)]).is(MOV, "copy-byte").added(),
    form("reinterpret", Reinterpret, writes(General, R32), &[(FloatInMemory, Rm32)]).is(MOV, "->"),
    form("reinterpret", Reinterpret, writes(Xmm, R32), &[(IntInMemory, Rm32)]).is(MOVSS, "->"),
    // Integer arithmetic
    form("add", Add, updates(General, R32), &[(Int, Rm32)]).is(ADD, "add"),
    form("add", Add, updates(General, Rm32), &[(Number, Imm)]).is(ADD, "add"),
    form("add-to", Add, None, &[(IntTarget, Rm32), (Int, R32)]).is(ADD, "add-to"),
    form("add-to", Add, None, &[(IntTarget, Rm32), (Number, Imm)]).is(ADD, "add"),
    form("subtract", Subtract, updates(General, R32), &[(Int, Rm32)]).is(SUB, "subtract"),
    form("subtract", Subtract, updates(General, Rm32), &[(Number, Imm)]).is(SUB, "subtract"),
    form("subtract-from", Subtract, None, &[(IntTarget, Rm32), (Int, R32)]).is(SUB, "subtract-from"),
    form("subtract-from", Subtract, None, &[(IntTarget, Rm32), (Number, Imm)]).is(SUB, "subtract"),
    form("and", And, updates(General, R32), &[(Int, Rm32)]).is(AND, "and"),
    form("and", And, updates(General, Rm32), &[(Number, Imm)]).is(AND, "and"),
    form("and-with", And, None, &[(IntTarget, Rm32), (Int, R32)]).is(AND, "and-with"),
    form("and-with", And, None, &[(IntTarget, Rm32), (Number, Imm)]).is(AND, "and"),
    form("or", Or, updates(General, R32), &[(Int, Rm32)]).is(OR, "or"),
    form("or", Or, updates(General, Rm32), &[(Number, Imm)]).is(OR, "or"),
    form("or-with", Or, None, &[(IntTarget, Rm32), (Int, R32)]).is(OR, "or-with"),
    form("or-with", Or, None, &[(IntTarget, Rm32), (Number, Imm)]).is(OR, "or"),
    form("xor", Xor, updates(General, R32), &[(Int, Rm32)]).is(XOR, "xor"),
    form("xor", Xor, updates(General, Rm32), &[(Number, Imm)]).is(XOR, "xor"),
    form("xor-with", Xor, None, &[(IntTarget, Rm32), (Int, R32)]).is(XOR, "xor-with"),
    form("xor-with", Xor, None, &[(IntTarget, Rm32), (Number, Imm)]).is(XOR, "xor"),
    form("add-with-carry", AddWithCarry, updates(General, R32), &[(Int, Rm32)]).is(ADC, "add-with-carry").added(),
    form("add-with-carry", AddWithCarry, updates(General, Rm32), &[(Number, Imm)]).is(ADC, "add-with-carry").added(),
    form("add-with-carry", AddWithCarry, None, &[(IntTarget, Rm32), (Int, R32)]).is(ADC, "add-with-carry").added(),
    form("add-with-carry", AddWithCarry, None, &[(IntTarget, Rm32), (Number, Imm)]).is(ADC, "add-with-carry").added(),
    form("subtract-with-borrow", SubtractWithBorrow, updates(General, R32), &[(Int, Rm32)]).is(SBB, "subtract-with-borrow").added(),
    form("subtract-with-borrow", SubtractWithBorrow, updates(General, Rm32), &[(Number, Imm)]).is(SBB, "subtract-with-borrow").added(),
    form("subtract-with-borrow", SubtractWithBorrow, None, &[(IntTarget, Rm32), (Int, R32)]).is(SBB, "subtract-with-borrow").added(),
    form("subtract-with-borrow", SubtractWithBorrow, None, &[(IntTarget, Rm32), (Number, Imm)]).is(SBB, "subtract-with-borrow").added(),
    form("increment", Increment, updates(General, Opcode), &[]).in_opcode(&INCREMENT),
    form("increment", Increment, None, &[(IntTarget, Rm32)]).is(rows!(Inc), "increment"),
    form("decrement", Decrement, updates(General, Opcode), &[]).in_opcode(&DECREMENT),
    form("decrement", Decrement, None, &[(IntTarget, Rm32)]).is(rows!(Dec), "decrement"),
    form("negate", Negate, updates(General, Rm32), &[]).is(rows!(Neg), "negate"),
    form("negate", Negate, None, &[(IntTarget, Rm32)]).is(rows!(Neg), "negate"),
    form("not", Not, updates(General, Rm32), &[]).is(rows!(Not), "not"),
    form("not", Not, None, &[(IntTarget, Rm32)]).is(rows!(Not), "not"),
    form("multiply", Multiply, updates(General, R32), &[(Int, Rm32)]).is(rows!(Imul), "multiply"),
    form("multiply", Multiply, updates(General, Both), &[(Number, Imm)]).is(rows!(Imul), "multiply").added(),
    form("multiply-wide", MultiplyWide, writes(Pair, Implied), &[(Word, Implied), (Word, Rm32)]).widens(rows!(Mul), "multiply-wide").added()
        .taking(&["reg|mem|number", "reg|mem|number"]),
    form("divide", Divide, updates(General, Implied), &[(Int, Rm32)]).divides(rows!(Idiv), "divide", Register::EAX).added(),
    form("divide", Divide, updates(General, Implied), &[(Number, Rm32)]).divides(rows!(Idiv), "divide", Register::EAX).added(),
    form("remainder", Remainder, updates(General, Implied), &[(Int, Rm32)]).divides(rows!(Idiv), "divide", Register::EDX).added(),
    form("remainder", Remainder, updates(General, Implied), &[(Number, Rm32)]).divides(rows!(Idiv), "divide", Register::EDX).added(),
    form("divide-unsigned", DivideUnsigned, updates(General, Implied), &[(Int, Rm32)]).divides(rows!(Div), "divide-unsigned", Register::EAX).added(),
    form("divide-unsigned", DivideUnsigned, updates(General, Implied), &[(Number, Rm32)]).divides(rows!(Div), "divide-unsigned", Register::EAX).added(),
    form("remainder-unsigned", RemainderUnsigned, updates(General, Implied), &[(Int, Rm32)]).divides(rows!(Div), "divide-unsigned", Register::EDX).added(),
    form("remainder-unsigned", RemainderUnsigned, updates(General, Implied), &[(Number, Rm32)]).divides(rows!(Div), "divide-unsigned", Register::EDX).added(),
    form("shift-left", ShiftLeft, updates(General, Rm32), &[(Number, Imm8)]).is(SHL, "shift-left"),
    form("shift-left", ShiftLeft, updates(General, Rm32), &[(Int, Cl)]).is(SHL, "shift-left").added(),
    form("shift-left", ShiftLeft, None, &[(IntTarget, Rm32), (Number, Imm8)]).is(SHL, "shift-left"),
    form("shift-left", ShiftLeft, None, &[(IntTarget, Rm32), (Int, Cl)]).is(SHL, "shift-left").added(),
    form("shift-right", ShiftRight, updates(General, Rm32), &[(Number, Imm8)]).is(SHR, "shift-right"),
    form("shift-right", ShiftRight, updates(General, Rm32), &[(Int, Cl)]).is(SHR, "shift-right").added(),
    form("shift-right", ShiftRight, None, &[(IntTarget, Rm32), (Number, Imm8)]).is(SHR, "shift-right"),
    form("shift-right", ShiftRight, None, &[(IntTarget, Rm32), (Int, Cl)]).is(SHR, "shift-right").added(),
    form("shift-right-signed", ShiftRightSigned, updates(General, Rm32), &[(Number, Imm8)]).is(SAR, "shift-right-signed"),
    form("shift-right-signed", ShiftRightSigned, updates(General, Rm32), &[(Int, Cl)]).is(SAR, "shift-right-signed").added(),
    form("shift-right-signed", ShiftRightSigned, None, &[(IntTarget, Rm32), (Number, Imm8)]).is(SAR, "shift-right-signed"),
    form("shift-right-signed", ShiftRightSigned, None, &[(IntTarget, Rm32), (Int, Cl)]).is(SAR, "shift-right-signed").added(),
    form("rotate-left", RotateLeft, updates(General, Rm32), &[(Number, Imm8)]).is(ROL, "rotate-left").added(),
    form("rotate-left", RotateLeft, updates(General, Rm32), &[(Int, Cl)]).is(ROL, "rotate-left").added(),
    form("rotate-left", RotateLeft, None, &[(IntTarget, Rm32), (Number, Imm8)]).is(ROL, "rotate-left").added(),
    form("rotate-left", RotateLeft, None, &[(IntTarget, Rm32), (Int, Cl)]).is(ROL, "rotate-left").added(),
    form("rotate-right", RotateRight, updates(General, Rm32), &[(Number, Imm8)]).is(ROR, "rotate-right").added(),
    form("rotate-right", RotateRight, updates(General, Rm32), &[(Int, Cl)]).is(ROR, "rotate-right").added(),
    form("rotate-right", RotateRight, None, &[(IntTarget, Rm32), (Number, Imm8)]).is(ROR, "rotate-right").added(),
    form("rotate-right", RotateRight, None, &[(IntTarget, Rm32), (Int, Cl)]).is(ROR, "rotate-right").added(),
    form("reverse-bytes", ReverseBytes, updates(General, Opcode), &[]).in_opcode(&REVERSE_BYTES).added(),
    // Comparisons
    form("compare", Compare, None, &[(IntInMemory, Rm32), (Int, R32)]).is(CMP, "compare"),
    form("compare", Compare, None, &[(Int, R32), (Int, Rm32)]).is(CMP, "compare"),
    form("compare", Compare, None, &[(Int, Rm32), (Number, Imm)]).is(CMP, "compare"),
    form("compare", FloatCompare, None, &[(Float, R32), (Float, Rm32)]).is(rows!(Comiss), "compare"),
    // Floats
    form("add", FloatAdd, updates(Xmm, R32), &[(Float, Rm32)]).is(rows!(Addss), "add"),
    form("subtract", FloatSubtract, updates(Xmm, R32), &[(Float, Rm32)]).is(rows!(Subss), "subtract"),
    form("multiply", FloatMultiply, updates(Xmm, R32), &[(Float, Rm32)]).is(rows!(Mulss), "multiply"),
    form("divide", FloatDivide, updates(Xmm, R32), &[(Float, Rm32)]).is(rows!(Divss), "divide"),
    form("min", FloatMin, updates(Xmm, R32), &[(Float, Rm32)]).is(rows!(Minss), "min"),
    form("max", FloatMax, updates(Xmm, R32), &[(Float, Rm32)]).is(rows!(Maxss), "max"),
    form("reciprocal", Reciprocal, writes(Xmm, R32), &[(Float, Rm32)]).is(rows!(Rcpss), "reciprocal"),
    form("square-root", SquareRoot, writes(Xmm, R32), &[(Float, Rm32)]).is(rows!(Sqrtss), "square-root"),
    form("inverse-square-root", InverseSquareRoot, writes(Xmm, R32), &[(Float, Rm32)]).is(rows!(Rsqrtss), "inverse-square-root"),
    form("convert", IntToFloat, writes(Xmm, R32), &[(Int, Rm32)]).is(rows!(Cvtsi2ss), "convert-to-float"),
    form("convert", Round, writes(General, R32), &[(Float, Rm32)]).is(rows!(Cvtss2si), "convert-to-int"),
    form("truncate", Truncate, writes(General, R32), &[(Float, Rm32)]).is(rows!(Cvttss2si), "truncate"),
    // Addresses
    ADDRESS,
    GET,
    index(Sequence::Array),
    form("index", IndexByOffset, writes(General, Implied), &[(Object, Implied), (Word, Implied)]).accesses(Access::IndexByOffset)
        .taking(&["array", "offset"]),
    form("compute-offset", ComputeOffset, writes(General, Implied), &[(Object, Implied), (Word, Implied)]).accesses(Access::ComputeOffset)
        .taking(&["array", "position"]),
    length(Sequence::Array),
    LOOKUP,
    // Objects
    form("allocate", Allocate, None, &[(Word, Implied)]).calls(Routine::Allocate)
        .taking(&["handle-addr"]),
    form("populate", Populate, None, &[(Word, Implied), (Word, Implied)]).calls(Routine::Populate)
        .taking(&["handle-addr", "count"]),
    form("populate-stream", PopulateStream, None, &[(Word, Implied), (Word, Implied)]).calls(Routine::PopulateStream)
        .taking(&["handle-addr", "count"]),
    form("copy-object", CopyObject, None, &[(Word, Implied), (Word, Implied)]).calls(Routine::CopyBytes)
        .taking(&["from-addr", "to-addr"]),
    form("clear-object", ClearObject, None, &[(Word, Implied)]).calls(Routine::ZeroOut)
        .taking(&["addr"]),
    form("read-from-stream", ReadFromStream, None, &[(Word, Implied), (Word, Implied)]).calls(Routine::ReadFromStream)
        .taking(&["stream-addr", "addr"]),
    form("write-to-stream", WriteToStream, None, &[(Word, Implied), (Word, Implied)]).calls(Routine::WriteToStream)
        .taking(&["stream-addr", "addr"]),
];

/// What follows `break-if-` or `loop-if-`.
#[derive(Debug)]
pub struct Condition {
    pub name: &'static str,
    pub test: Test,
    /// The low four bits of the jump's opcode. The opposite condition differs in the lowest bit.
    pub code: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Equal,
    Signed,
    Unsigned,
    Float,
    Carry,
    Overflow,
}

/// `in_subx` is the name that the x86 table has for it.
const fn condition(name: &'static str, test: Test, in_subx: &str) -> Condition {
    Condition { name, test, code: condition_named(in_subx).0 }
}

impl Condition {
    pub const fn named(name: &str) -> &'static Condition {
        let mut position = 0;
        while !is_same(CONDITIONS[position].name, name) {
            position += 1;
        }
        &CONDITIONS[position]
    }

    pub const fn x86(&self) -> x86::Condition {
        x86::Condition(self.code)
    }

    pub fn opposite(&self) -> &'static Condition {
        CONDITIONS.iter().find(|other| other.code == self.code ^ 1).expect("each has its opposite in the table")
    }
}

pub static CONDITIONS: &[Condition] = &[
    condition("=", Test::Equal, "="),
    condition("!=", Test::Equal, "!="),
    condition("<", Test::Signed, "<"),
    condition(">", Test::Signed, ">"),
    condition("<=", Test::Signed, "<="),
    condition(">=", Test::Signed, ">="),
    condition("addr<", Test::Unsigned, "addr<"),
    condition("addr>", Test::Unsigned, "addr>"),
    condition("addr<=", Test::Unsigned, "addr<="),
    condition("addr>=", Test::Unsigned, "addr>="),
    condition("float<", Test::Float, "addr<"),
    condition("float>", Test::Float, "addr>"),
    condition("float<=", Test::Float, "addr<="),
    condition("float>=", Test::Float, "addr>="),
    condition("carry", Test::Carry, "addr<"),
    condition("not-carry", Test::Carry, "addr>="),
    condition("overflow", Test::Overflow, "overflow"),
    condition("not-overflow", Test::Overflow, "not-overflow"),
];
