//! Chooses rows of `subx`'s x86 table, by operation and operands, and spells each as SubX starts its line.
//!
//! The compiler states no opcode, length or effect of its own. A choice that is a constant is made when Rust compiles
//! this crate, so one that has no row is a compile error.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use subx::x86::{self, Condition, Op, Place, REGISTERS, ROWS, Row, Width};

use self::Field::{Cl, Displacement, Displacement8, GeneralRm32, Imm, Imm8, Opcode, R8, R32, Rm8, Rm32, Signed8};

/// Where an operand goes in an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// A general or an xmm register, or memory.
    Rm32,
    /// A general register or memory, where an operation also has a row for an xmm register.
    GeneralRm32,
    Rm8,
    /// A general or an xmm register.
    R32,
    R8,
    /// The register's number is added to the opcode.
    Opcode,
    Imm,
    /// Only the low byte counts.
    Imm8,
    /// One byte, which the processor extends with its sign.
    Signed8,
    /// In ecx, as the count of a shift.
    Cl,
    Displacement,
    Displacement8,
    /// Of a primitive's operand: both rm32 and r32.
    Both,
    /// Of a primitive's operand: the operation's own translation places it.
    Implied,
}

impl Field {
    /// None for the operands that the compiler has no use for.
    const fn of(operand: &x86::Operand) -> Option<Field> {
        const CL: u8 = 1;
        Some(match (operand.place, operand.width) {
            (Place::Rm | Place::Memory, Width::Bits32) => Rm32,
            (Place::FloatRm, _) => Rm32,
            (Place::Rm, Width::Bits8) => Rm8,
            (Place::Reg, Width::Bits32) | (Place::FloatReg, _) => R32,
            (Place::Reg, Width::Bits8) => R8,
            (Place::Fixed(_), Width::Bits32) => Opcode,
            (Place::Fixed(CL), Width::Bits8) => Cl,
            (Place::Imm, Width::Bits32) => Imm,
            (Place::Imm, Width::Bits8) => Imm8,
            (Place::SignedImm, _) => Signed8,
            (Place::Relative, Width::Bits32) => Displacement,
            (Place::Relative, Width::Bits8) => Displacement8,
            _ => return None,
        })
    }
}

/// The rows of one operation, in order of opcode. [`rows!`] makes them.
#[derive(Clone, Copy)]
pub struct Rows {
    pub rows: [Option<&'static Row>; 64],
}

/// The [`Rows`] of the operation that a pattern matches. A constant function cannot compare two operations.
macro_rules! rows {
    ($($pattern:tt)+) => {
        const {
            let mut found = $crate::program::instructions::Rows { rows: [None; 64] };
            let (mut rest, mut count) = (subx::x86::ROWS, 0);
            while let [row, later @ ..] = rest {
                if let subx::x86::Op::$($pattern)+ = row.op {
                    found.rows[count] = Some(row);
                    count += 1;
                }
                rest = later;
            }
            found
        }
    };
}
pub(crate) use rows;

impl Rows {
    /// Skips the first `skipped` rows that have these operands, which are in Intel's order, and gives the next.
    const fn find(&self, fields: &[Field], mut skipped: usize) -> Option<&'static Row> {
        let mut position = 0;
        while let Some(row) = self.rows[position] {
            if has_fields(row, fields) {
                if skipped == 0 {
                    return Some(row);
                }
                skipped -= 1;
            }
            position += 1;
        }
        None
    }

    /// The row with the highest opcode, which has the operation's full width.
    pub const fn last(&self) -> &'static Row {
        let mut count = 0;
        while self.rows[count].is_some() {
            count += 1;
        }
        self.rows[count - 1].expect("it was counted")
    }

    pub const fn row(&self, fields: &[Field]) -> &'static Row {
        self.find(fields, 0).expect("x86 has no such instruction")
    }

    /// `name` is the commentary that follows the opcode.
    pub const fn encoding(&self, fields: &[Field], name: &str) -> Encoding {
        Encoding::new(self.row(fields), name)
    }

    /// The last of the fields is [`Field::Imm`].
    pub const fn with_number(&self, fields: &[Field], name: &str) -> WithNumber {
        let mut buffer = [Signed8; 3];
        let short_fields = buffer.split_at_mut(fields.len()).0;
        short_fields.copy_from_slice(fields);
        short_fields[fields.len() - 1] = Signed8;
        let short = match self.find(short_fields, 0) {
            Some(row) => Some(Encoding::new(row, name)),
            None => None,
        };
        WithNumber { long: self.encoding(fields, name), short }
    }

    /// The first of the fields is [`Field::Opcode`].
    pub const fn by_register(&self, fields: &[Field], name: &str) -> ByRegister {
        let mut encodings = [self.encoding(fields, name); 8];
        let mut number = 0;
        while number < encodings.len() {
            let row = self.find(fields, number).expect("there is a row for each register");
            encodings[number] = Encoding::new(row, name).append("/").append(REGISTERS[number]);
            number += 1;
        }
        ByRegister(encodings)
    }

    const fn by_condition(&self, fields: &[Field], name: &str) -> [Encoding; 16] {
        let mut encodings = [self.encoding(fields, name); 16];
        let mut code = 0;
        while code < encodings.len() {
            encodings[code] = Encoding::new(self.find(fields, code).expect("there is a row for each condition"), name);
            code += 1;
        }
        encodings
    }
}

const fn has_fields(row: &Row, fields: &[Field]) -> bool {
    let (mut operands, mut fields) = (row.operands(), fields);
    while let ([operand, later_operands @ ..], [field, later_fields @ ..]) = (operands, fields) {
        let fits = match field {
            GeneralRm32 => matches!((operand.place, operand.width), (Place::Rm, Width::Bits32)),
            _ => matches!(Field::of(operand), Some(found) if found as u8 == *field as u8),
        };
        if !fits {
            return false;
        }
        (operands, fields) = (later_operands, later_fields);
    }
    operands.is_empty() && fields.is_empty() && !matches!(row.width, Width::Bits16)
}

/// A row, and the words that its line starts with: `81 0/subop/add`.
#[derive(Clone, Copy)]
pub struct Encoding {
    pub row: &'static Row,
    /// Padded with blanks, since a fixed length is quicker to copy than a varying one.
    pub padded: [u8; Encoding::LONGEST],
    pub length: u8,
    /// In bytes of machine code.
    pub opcode_size: u8,
}

impl Encoding {
    /// A longer name is cut short.
    const LONGEST: usize = 48;

    pub const fn new(row: &'static Row, name: &str) -> Self {
        let mut opcode = row.opcode.bytes();
        let mut encoding = Encoding { row, padded: [b' '; Self::LONGEST], length: 0, opcode_size: opcode.len() as u8 };
        while let [byte, rest @ ..] = opcode {
            encoding = encoding.digit(*byte >> 4).digit(*byte & 0xf).append(if rest.is_empty() { "" } else { " " });
            opcode = rest;
        }
        if let Some(subop) = row.subop {
            encoding = encoding.append(" ").digit(subop).append("/subop");
        }
        encoding.append("/").append(name)
    }

    const fn digit(mut self, value: u8) -> Self {
        self.padded[self.length as usize] = b"0123456789abcdef"[value as usize];
        self.length += 1;
        self
    }

    const fn append(mut self, text: &str) -> Self {
        let room = self.padded.split_at_mut(self.length as usize).1;
        let count = if text.len() < room.len() { text.len() } else { room.len() };
        room.split_at_mut(count).0.copy_from_slice(text.as_bytes().split_at(count).0);
        self.length += count as u8;
        self
    }

    /// For an operation that is known only as the compiler runs. It has the table's name for it.
    pub fn find(op: Op, fields: &[Field]) -> Option<&'static Encoding> {
        static BY_OPERATION: LazyLock<FxHashMap<Op, Vec<Encoding>>> = LazyLock::new(|| {
            let mut encodings: FxHashMap<Op, Vec<Encoding>> = FxHashMap::default();
            for row in ROWS {
                encodings.entry(row.op).or_default().push(Encoding::new(row, &row.name()));
            }
            encodings
        });
        BY_OPERATION.get(&op)?.iter().find(|encoding| has_fields(encoding.row, fields))
    }

    /// The size of a whole instruction that has no rm32.
    pub const fn size(&self) -> u32 {
        let trailer = match self.row.operands() {
            [.., last] if matches!(last.place, Place::Imm | Place::SignedImm | Place::Relative) => last.width as u32,
            _ => 0,
        };
        self.opcode_size as u32 + trailer
    }
}

impl std::fmt::Display for Encoding {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.padded[..self.length.into()]))
    }
}

impl std::fmt::Debug for Encoding {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

/// An instruction that ends with a number.
#[derive(Clone, Copy, Debug)]
pub struct WithNumber {
    pub long: Encoding,
    /// For a number that fits a signed byte, if x86 has such a form.
    pub short: Option<Encoding>,
}

impl WithNumber {
    /// Like [`Encoding::find`], for an operation on rm32 and a number.
    pub fn find(op: Op) -> Option<WithNumber> {
        Some(WithNumber {
            long: *Encoding::find(op, &[Rm32, Imm])?,
            short: Encoding::find(op, &[Rm32, Signed8]).copied(),
        })
    }
}

/// An instruction that has an opcode for each general register, in the order of their numbers.
#[derive(Debug)]
pub struct ByRegister(pub [Encoding; 8]);

const MOV: Rows = rows!(Mov);
const MOVSS: Rows = rows!(Movss);
const PUSHES: Rows = rows!(Push);
const POPS: Rows = rows!(Pop);
const JUMPS: Rows = rows!(Jmp);
const CONDITIONAL_JUMPS: Rows = rows!(Jcc(_));

// What the back ends write on their own account. A primitive's instruction is in its row of `primitives`.
pub static LOAD: Encoding = MOV.encoding(&[R32, Rm32], "->");
pub static STORE: Encoding = MOV.encoding(&[Rm32, R32], "<-");
pub static LOAD_BYTE: Encoding = rows!(Movzx).encoding(&[R32, Rm8], "byte->");
pub static STORE_BYTE: Encoding = MOV.encoding(&[Rm8, R8], "byte<-");
pub static LOAD_FLOAT: Encoding = MOVSS.encoding(&[R32, Rm32], "->");
pub static STORE_FLOAT: Encoding = MOVSS.encoding(&[Rm32, R32], "<-");
pub static LOAD_NUMBER: ByRegister = MOV.by_register(&[Opcode, Imm], "copy");
pub static STORE_NUMBER: Encoding = MOV.encoding(&[Rm32, Imm], "copy");
pub static ADDRESS: Encoding = rows!(Lea).encoding(&[R32, Rm32], "address");
pub static ADD_NUMBER: WithNumber = rows!(Add).with_number(&[Rm32, Imm], "add");
pub static MULTIPLY_BY_NUMBER: WithNumber = rows!(Imul).with_number(&[R32, Rm32, Imm], "multiply");
pub static SHIFT_RIGHT: Encoding = rows!(Shr).encoding(&[Rm32, Imm8], "shift-right");
pub static REVERSE_BYTES: ByRegister = rows!(Bswap).by_register(&[Opcode], "reverse-bytes");
pub static SIGN_EXTEND_EAX: Encoding = rows!(Cdq).encoding(&[], "sign-extend-eax");
pub static COMPARE: Encoding = rows!(Cmp).encoding(&[R32, Rm32], "compare");
pub static COMPARE_NUMBER: WithNumber = rows!(Cmp).with_number(&[Rm32, Imm], "compare");
pub static TEST: Encoding = rows!(Test).encoding(&[Rm32, R32], "test");
/// Reads a byte, and changes nothing but the flags.
pub static FAULT_IF_NULL: Encoding = rows!(Test).encoding(&[Rm8, R8], "fault-if-null");
pub static PUSH_REGISTER: ByRegister = PUSHES.by_register(&[Opcode], "push");
pub static PUSH_NUMBER: WithNumber = PUSHES.with_number(&[Imm], "push");
pub static PUSH_MEMORY: Encoding = PUSHES.encoding(&[Rm32], "push");
pub static POP_REGISTER: ByRegister = POPS.by_register(&[Opcode], "pop");
pub static POP_MEMORY: Encoding = POPS.encoding(&[Rm32], "pop");
pub static JUMP_INDIRECTLY: Encoding = JUMPS.encoding(&[Rm32], "jump");
pub static CALL: Encoding = rows!(Call).encoding(&[Displacement], "call");
pub static NEGATE: Encoding = rows!(Neg).encoding(&[Rm32], "negate");
pub static NOT: Encoding = rows!(Not).encoding(&[Rm32], "not");
pub static XOR: Encoding = rows!(Xor).encoding(&[R32, Rm32], "xor");
pub static XOR_FLOATS: Encoding = rows!(Xorps).encoding(&[R32, Rm32], "xor");
pub static SWAP: Encoding = rows!(Xchg).encoding(&[Rm32, R32], "swap");
/// Between registers it is quicker than [`LOAD_FLOAT`], which keeps the rest of its destination.
pub static COPY_VECTOR: Encoding = rows!(Movaps).encoding(&[R32, Rm32], "->");
pub static LOAD_VECTOR: Encoding = rows!(Movups).encoding(&[R32, Rm32], "vector->");
pub static STORE_VECTOR: Encoding = rows!(Movups).encoding(&[Rm32, R32], "vector<-");
pub static STORE_BYTE_NUMBER: Encoding = MOV.encoding(&[Rm8, Imm8], "copy-byte");
pub static NO_OP: Encoding = rows!(Nop).encoding(&[], "no-op");
pub static LONG_NO_OP: Encoding = rows!(Nop).encoding(&[Rm32], "no-op");
pub static LEAVE: Encoding = rows!(Leave).encoding(&[], "leave");
pub static RETURN: Encoding = rows!(Ret).encoding(&[], "return");

static SHORT_JUMP: Encoding = JUMPS.encoding(&[Displacement8], "jump");
static LONG_JUMP: Encoding = JUMPS.encoding(&[Displacement], "jump");
static SHORT_JUMPS_IF: [Encoding; 16] = CONDITIONAL_JUMPS.by_condition(&[Displacement8], "jump-if-");
static LONG_JUMPS_IF: [Encoding; 16] = CONDITIONAL_JUMPS.by_condition(&[Displacement], "jump-if-");

/// With a condition, its name is still to follow: Mu has several for some.
pub const fn jump(condition: Option<Condition>, is_short: bool) -> &'static Encoding {
    match (condition, is_short) {
        (None, true) => &SHORT_JUMP,
        (None, false) => &LONG_JUMP,
        (Some(Condition(code)), true) => &SHORT_JUMPS_IF[code as usize],
        (Some(Condition(code)), false) => &LONG_JUMPS_IF[code as usize],
    }
}

/// `==`, for a constant function.
pub const fn is_same(one: &str, other: &str) -> bool {
    let (mut one, mut other) = (one.as_bytes(), other.as_bytes());
    while let ([first, rest @ ..], [other_first, other_rest @ ..]) = (one, other) {
        if *first != *other_first {
            return false;
        }
        (one, other) = (rest, other_rest);
    }
    one.is_empty() && other.is_empty()
}

/// The condition that SubX calls by this name, as in `jump-if-addr<`.
pub const fn condition_named(name: &str) -> Condition {
    let mut condition = Condition(0);
    while !is_same(condition.name(), name) {
        condition.0 += 1;
    }
    condition
}
