//! The primitives: one row per form, and one per branch condition.
//!
//! The checker takes the first row whose name and shapes fit a statement. The translator puts each operand in the field
//! that its row names, and borrows a register for one that is not where the field needs it.

use self::{Class::*, Field::*, Flags::*, Operation::*, Shape::*};
use crate::program::runtime::Routine;

/// One way to write a primitive.
#[derive(Debug)]
pub struct Form {
    pub name: &'static str,
    pub operation: Operation,
    pub output: Option<Output>,
    pub inouts: &'static [(Shape, Field)],
    /// The SubX instruction without its operands. Empty where the operation takes several.
    pub instruction: &'static str,
    /// The opcode to use instead when the immediate fits a signed byte.
    pub short_opcode: Option<&'static str>,
    pub flags: Flags,
    /// The reference lacks this form, so a program's own function of this name wins over it.
    pub is_added: bool,
    /// The routine that does its work, given the inouts and then the size of the element or object.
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
    /// A string literal.
    Text,
    /// An `Int`, a `Number` or a `Text`.
    Word,
    /// Memory of any size, named for its address: a `Frame` or an `Indirect`. For `get` it is the field itself.
    Object,
}

/// Where an operand goes in the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Rm32,
    Rm8,
    R32,
    R8,
    /// Both rm32 and r32.
    Both,
    /// The register's number is added to the opcode.
    Opcode,
    Imm,
    /// Only the literal's low byte counts.
    Imm8,
    /// In ecx, as the count of a shift.
    Cl,
    /// The operation's own translation places it.
    Implied,
}

/// What a branch sees after the statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flags {
    Kept,
    /// As the x86 instruction sets them.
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
    Add,
    Subtract,
    And,
    Or,
    Xor,
    Increment,
    Decrement,
    Negate,
    Not,
    Multiply,
    /// Faults on a zero divisor, and on the smallest int over -1. So does `Remainder`.
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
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
    Index,
    /// Fails unless the offset, unsigned, is below the size in bytes.
    IndexByOffset,
    /// Fails if the signed product overflows. It does not touch the array.
    ComputeOffset,
    Length,
    /// Gives null if the handle's id is 0, and fails if the allocation's id differs.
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

const fn form(
    name: &'static str,
    operation: Operation,
    output: Option<Output>,
    inouts: &'static [(Shape, Field)],
    instruction: &'static str,
    flags: Flags,
) -> Form {
    Form {
        name,
        operation,
        output,
        inouts,
        instruction,
        short_opcode: None,
        flags,
        is_added: false,
        routine: None,
        inout_names: &[],
    }
}

impl Form {
    /// Whether the output's old value is an operand.
    pub fn reads_output(&self) -> bool {
        self.output.is_some_and(|output| !output.is_write_only)
    }

    /// Whether the old value of a target in memory is an operand.
    pub fn reads_target(&self) -> bool {
        !matches!(self.operation, Copy | CopyByte)
    }

    const fn calls(self, routine: Routine) -> Self {
        Form { routine: Some(routine), ..self }
    }

    const fn taking(self, inout_names: &'static [&'static str]) -> Self {
        Form { inout_names, ..self }
    }

    const fn short(self, opcode: &'static str) -> Self {
        Form { short_opcode: Some(opcode), ..self }
    }

    const fn added(self) -> Self {
        Form { is_added: true, ..self }
    }
}

#[rustfmt::skip]
pub static FORMS: &[Form] = &[
    // Copies
    form("copy", Copy, writes(General, R32), &[(Int, Rm32)], "8b/->", Kept),
    form("copy", Copy, writes(General, Opcode), &[(Number, Imm)], "b8/copy", Kept),
    form("copy", Copy, writes(General, Opcode), &[(Text, Imm)], "b8/copy", Kept),
    form("copy", Copy, writes(Xmm, R32), &[(Float, Rm32)], "f3 0f 10/->", Kept),
    form("copy-to", Copy, None, &[(IntTarget, Rm32), (Int, R32)], "89/<-", Kept),
    form("copy-to", Copy, None, &[(IntTarget, Rm32), (Number, Imm)], "c7 0/subop/copy", Kept),
    form("copy-to", Copy, None, &[(FloatTarget, Rm32), (Float, R32)], "f3 0f 11/<-", Kept),
    form("copy-byte", CopyByte, writes(General, R32), &[(Int, Rm8)], "0f b6/byte->", Kept),
    form("copy-byte", CopyByte, writes(General, Opcode), &[(Number, Imm8)], "b8/copy", Kept),
    form("copy-byte-to", CopyByte, None, &[(IntTarget, Rm8), (Int, R8)], "88/byte<-", Kept),
    form("copy-byte-to", CopyByte, None, &[(IntTarget, Rm8), (Number, Imm8)], "c6 0/subop/copy-byte", Kept).added(),
    form("reinterpret", Copy, writes(General, R32), &[(FloatInMemory, Rm32)], "8b/->", Kept),
    form("reinterpret", Copy, writes(Xmm, R32), &[(IntInMemory, Rm32)], "f3 0f 10/->", Kept),
    // Integer arithmetic
    form("add", Add, updates(General, R32), &[(Int, Rm32)], "03/add", Set),
    form("add", Add, updates(General, Rm32), &[(Number, Imm)], "81 0/subop/add", Set).short("83"),
    form("add-to", Add, None, &[(IntTarget, Rm32), (Int, R32)], "01/add-to", Set),
    form("add-to", Add, None, &[(IntTarget, Rm32), (Number, Imm)], "81 0/subop/add", Set).short("83"),
    form("subtract", Subtract, updates(General, R32), &[(Int, Rm32)], "2b/subtract", Set),
    form("subtract", Subtract, updates(General, Rm32), &[(Number, Imm)], "81 5/subop/subtract", Set).short("83"),
    form("subtract-from", Subtract, None, &[(IntTarget, Rm32), (Int, R32)], "29/subtract-from", Set),
    form("subtract-from", Subtract, None, &[(IntTarget, Rm32), (Number, Imm)], "81 5/subop/subtract", Set).short("83"),
    form("and", And, updates(General, R32), &[(Int, Rm32)], "23/and", Set),
    form("and", And, updates(General, Rm32), &[(Number, Imm)], "81 4/subop/and", Set).short("83"),
    form("and-with", And, None, &[(IntTarget, Rm32), (Int, R32)], "21/and-with", Set),
    form("and-with", And, None, &[(IntTarget, Rm32), (Number, Imm)], "81 4/subop/and", Set).short("83"),
    form("or", Or, updates(General, R32), &[(Int, Rm32)], "0b/or", Set),
    form("or", Or, updates(General, Rm32), &[(Number, Imm)], "81 1/subop/or", Set).short("83"),
    form("or-with", Or, None, &[(IntTarget, Rm32), (Int, R32)], "09/or-with", Set),
    form("or-with", Or, None, &[(IntTarget, Rm32), (Number, Imm)], "81 1/subop/or", Set).short("83"),
    form("xor", Xor, updates(General, R32), &[(Int, Rm32)], "33/xor", Set),
    form("xor", Xor, updates(General, Rm32), &[(Number, Imm)], "81 6/subop/xor", Set).short("83"),
    form("xor-with", Xor, None, &[(IntTarget, Rm32), (Int, R32)], "31/xor-with", Set),
    form("xor-with", Xor, None, &[(IntTarget, Rm32), (Number, Imm)], "81 6/subop/xor", Set).short("83"),
    form("increment", Increment, updates(General, Opcode), &[], "40/increment", Set),
    form("increment", Increment, None, &[(IntTarget, Rm32)], "ff 0/subop/increment", Set),
    form("decrement", Decrement, updates(General, Opcode), &[], "48/decrement", Set),
    form("decrement", Decrement, None, &[(IntTarget, Rm32)], "ff 1/subop/decrement", Set),
    form("negate", Negate, updates(General, Rm32), &[], "f7 3/subop/negate", Set),
    form("negate", Negate, None, &[(IntTarget, Rm32)], "f7 3/subop/negate", Set),
    form("not", Not, updates(General, Rm32), &[], "f7 2/subop/not", Kept),
    form("not", Not, None, &[(IntTarget, Rm32)], "f7 2/subop/not", Kept),
    form("multiply", Multiply, updates(General, R32), &[(Int, Rm32)], "0f af/multiply", Set),
    form("multiply", Multiply, updates(General, Both), &[(Number, Imm)], "69/multiply", Set).short("6b").added(),
    form("divide", Divide, updates(General, Implied), &[(Int, Rm32)], "f7 7/subop/divide", Undefined).added(),
    form("divide", Divide, updates(General, Implied), &[(Number, Rm32)], "f7 7/subop/divide", Undefined).added(),
    form("remainder", Remainder, updates(General, Implied), &[(Int, Rm32)], "f7 7/subop/divide", Undefined).added(),
    form("remainder", Remainder, updates(General, Implied), &[(Number, Rm32)], "f7 7/subop/divide", Undefined).added(),
    form("shift-left", ShiftLeft, updates(General, Rm32), &[(Number, Imm8)], "c1 4/subop/shift-left", Set),
    form("shift-left", ShiftLeft, updates(General, Rm32), &[(Int, Cl)], "d3 4/subop/shift-left", Set).added(),
    form("shift-left", ShiftLeft, None, &[(IntTarget, Rm32), (Number, Imm8)], "c1 4/subop/shift-left", Set),
    form("shift-left", ShiftLeft, None, &[(IntTarget, Rm32), (Int, Cl)], "d3 4/subop/shift-left", Set).added(),
    form("shift-right", ShiftRight, updates(General, Rm32), &[(Number, Imm8)], "c1 5/subop/shift-right", Set),
    form("shift-right", ShiftRight, updates(General, Rm32), &[(Int, Cl)], "d3 5/subop/shift-right", Set).added(),
    form("shift-right", ShiftRight, None, &[(IntTarget, Rm32), (Number, Imm8)], "c1 5/subop/shift-right", Set),
    form("shift-right", ShiftRight, None, &[(IntTarget, Rm32), (Int, Cl)], "d3 5/subop/shift-right", Set).added(),
    form("shift-right-signed", ShiftRightSigned, updates(General, Rm32), &[(Number, Imm8)], "c1 7/subop/shift-right-signed", Set),
    form("shift-right-signed", ShiftRightSigned, updates(General, Rm32), &[(Int, Cl)], "d3 7/subop/shift-right-signed", Set).added(),
    form("shift-right-signed", ShiftRightSigned, None, &[(IntTarget, Rm32), (Number, Imm8)], "c1 7/subop/shift-right-signed", Set),
    form("shift-right-signed", ShiftRightSigned, None, &[(IntTarget, Rm32), (Int, Cl)], "d3 7/subop/shift-right-signed", Set).added(),
    // Comparisons
    form("compare", Compare, None, &[(IntInMemory, Rm32), (Int, R32)], "39/compare", Set),
    form("compare", Compare, None, &[(Int, R32), (Int, Rm32)], "3b/compare", Set),
    form("compare", Compare, None, &[(Int, Rm32), (Number, Imm)], "81 7/subop/compare", Set).short("83"),
    form("compare", FloatCompare, None, &[(Float, R32), (Float, Rm32)], "0f 2f/compare", SetByFloats),
    // Floats
    form("add", FloatAdd, updates(Xmm, R32), &[(Float, Rm32)], "f3 0f 58/add", Kept),
    form("subtract", FloatSubtract, updates(Xmm, R32), &[(Float, Rm32)], "f3 0f 5c/subtract", Kept),
    form("multiply", FloatMultiply, updates(Xmm, R32), &[(Float, Rm32)], "f3 0f 59/multiply", Kept),
    form("divide", FloatDivide, updates(Xmm, R32), &[(Float, Rm32)], "f3 0f 5e/divide", Kept),
    form("min", FloatMin, updates(Xmm, R32), &[(Float, Rm32)], "f3 0f 5d/min", Kept),
    form("max", FloatMax, updates(Xmm, R32), &[(Float, Rm32)], "f3 0f 5f/max", Kept),
    form("reciprocal", Reciprocal, writes(Xmm, R32), &[(Float, Rm32)], "f3 0f 53/reciprocal", Kept),
    form("square-root", SquareRoot, writes(Xmm, R32), &[(Float, Rm32)], "f3 0f 51/square-root", Kept),
    form("inverse-square-root", InverseSquareRoot, writes(Xmm, R32), &[(Float, Rm32)], "f3 0f 52/inverse-square-root", Kept),
    form("convert", IntToFloat, writes(Xmm, R32), &[(Int, Rm32)], "f3 0f 2a/convert-to-float", Kept),
    form("convert", Round, writes(General, R32), &[(Float, Rm32)], "f3 0f 2d/convert-to-int", Kept),
    form("truncate", Truncate, writes(General, R32), &[(Float, Rm32)], "f3 0f 2c/truncate", Kept),
    // Addresses
    form("address", Address, writes(General, R32), &[(Object, Rm32)], "8d/address", Kept),
    form("get", Get, writes(General, R32), &[(Object, Rm32)], "8d/address", UndefinedThroughAddr)
        .taking(&["record", "field"]),
    form("index", Index, writes(General, Implied), &[(Object, Implied), (Word, Implied)], "", Undefined)
        .taking(&["array", "position"]),
    form("index", IndexByOffset, writes(General, Implied), &[(Object, Implied), (Word, Implied)], "", Undefined)
        .taking(&["array", "offset"]),
    form("compute-offset", ComputeOffset, writes(General, Implied), &[(Object, Implied), (Word, Implied)], "", Undefined)
        .taking(&["array", "position"]),
    form("length", Length, writes(General, Implied), &[(Object, Implied)], "", Undefined)
        .taking(&["array"]),
    form("lookup", Lookup, writes(General, Implied), &[(Object, Implied)], "", Undefined)
        .taking(&["handle"]),
    // Objects
    form("allocate", Allocate, None, &[(Word, Implied)], "", Undefined)
        .taking(&["handle-addr"]).calls(Routine::Allocate),
    form("populate", Populate, None, &[(Word, Implied), (Word, Implied)], "", Undefined)
        .taking(&["handle-addr", "count"]).calls(Routine::Populate),
    form("populate-stream", PopulateStream, None, &[(Word, Implied), (Word, Implied)], "", Undefined)
        .taking(&["handle-addr", "count"]).calls(Routine::PopulateStream),
    form("copy-object", CopyObject, None, &[(Word, Implied), (Word, Implied)], "", Undefined)
        .taking(&["from-addr", "to-addr"]).calls(Routine::CopyBytes),
    form("clear-object", ClearObject, None, &[(Word, Implied)], "", Undefined)
        .taking(&["addr"]).calls(Routine::ZeroOut),
    form("read-from-stream", ReadFromStream, None, &[(Word, Implied), (Word, Implied)], "", Undefined)
        .taking(&["stream-addr", "addr"]).calls(Routine::ReadFromStream),
    form("write-to-stream", WriteToStream, None, &[(Word, Implied), (Word, Implied)], "", Undefined)
        .taking(&["stream-addr", "addr"]).calls(Routine::WriteToStream),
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

const fn condition(name: &'static str, test: Test, code: u8) -> Condition {
    Condition { name, test, code }
}

impl Condition {
    /// The first that has this code.
    pub fn with_code(code: u8) -> &'static Condition {
        CONDITIONS.iter().find(|condition| condition.code == code).expect("the code is in the table")
    }

    pub fn opposite(&self) -> &'static Condition {
        Condition::with_code(self.code ^ 1)
    }
}

pub static CONDITIONS: &[Condition] = &[
    condition("=", Test::Equal, 0x4),
    condition("!=", Test::Equal, 0x5),
    condition("<", Test::Signed, 0xc),
    condition(">", Test::Signed, 0xf),
    condition("<=", Test::Signed, 0xe),
    condition(">=", Test::Signed, 0xd),
    condition("addr<", Test::Unsigned, 0x2),
    condition("addr>", Test::Unsigned, 0x7),
    condition("addr<=", Test::Unsigned, 0x6),
    condition("addr>=", Test::Unsigned, 0x3),
    condition("float<", Test::Float, 0x2),
    condition("float>", Test::Float, 0x7),
    condition("float<=", Test::Float, 0x6),
    condition("float>=", Test::Float, 0x3),
    condition("carry", Test::Carry, 0x2),
    condition("not-carry", Test::Carry, 0x3),
    condition("overflow", Test::Overflow, 0x0),
    condition("not-overflow", Test::Overflow, 0x1),
];
