//! The opcodes of the intermediate form, and the one table that states what each takes, gives and does.

use bitflags::bitflags;
use subx::x86;

use super::{Access, JumpTableId, Predicate, Regions, SlotId, Variable, VectorOp};
use crate::check::body::FunctionId;
use crate::program::instructions::{self, rows};
use crate::program::runtime::Routine;
use crate::program::tables::TableId;
use crate::syntax::register::RegisterSet;
use crate::writer::unit::Callee;

/// The type of a value, which decides the registers that can hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Int,
    Float,
    /// Sixteen bytes. None lasts across a call, which may keep only the low end of its register.
    Vector,
}

impl Class {
    pub fn float_if(is_float: bool) -> Self {
        if is_float { Class::Float } else { Class::Int }
    }

    pub fn registers(self) -> RegisterSet {
        match self {
            Class::Int => RegisterSet::GENERAL,
            Class::Float | Class::Vector => RegisterSet::FLOAT,
        }
    }

    /// 0 for the general registers, and 1 for the xmm registers.
    pub fn bank(self) -> usize {
        usize::from(self != Class::Int)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(i32),
    /// Its bits.
    FloatConstant(u32),
    /// The address of a piece of the frame.
    Slot(SlotId),
    /// The address of a string literal or of a table.
    Static(Static),
    /// One piece of the function's parameters.
    Parameter(u32, Class),
    /// One result of the call that stands directly before it.
    Result(u32, Class),
    /// Takes one operand for each predecessor.
    Phi(Class),
    /// `Read` and `Write` use a variable that may be assigned many times. Only SSA construction sees them.
    Read(Variable, Class),
    Write(Variable),
    Add,
    /// An address plus a distance within its object, and so never null.
    Offset,
    Subtract,
    Multiply,
    /// The upper half of the signed product.
    MultiplyHigh,
    MultiplyHighUnsigned,
    Divide,
    Remainder,
    DivideUnsigned,
    RemainderUnsigned,
    And,
    Or,
    Xor,
    /// Shifts and rotations take their count modulo 32.
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    RotateLeft,
    RotateRight,
    ReverseBytes,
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
    BitsToFloat,
    FloatToBits,
    Vector(VectorOp),
    /// 1 if the test holds of the operands, and otherwise 0.
    Compare(Predicate),
    /// The third operand if the test holds of the first two, and otherwise the fourth.
    Select(Predicate),
    /// Never faults: a check that it must stay behind has made sure of its address.
    Load(Access),
    /// Takes the address, then the value.
    Store(Access),
    /// Stands, among the arguments of the next call, for this many bytes at an address.
    Record(u32),
    CheckNull,
    /// Unless the test holds of the first two operands, calls the routine with the rest. That call does not return.
    Check(Predicate, Routine),
    Call(Call),
    /// Pushes a late slot, filled with zeros.
    Reserve(SlotId),
    /// Pops late slots until they take this many bytes.
    Release(u32),
    /// Does nothing, and says that its block seldom runs.
    Rarely,
    Jump,
    /// Goes to the first successor if the test holds, and otherwise to the second.
    Branch(Predicate),
    /// Goes to the successor that the table has for its operand, which is in range.
    Switch(JumpTableId),
    Return,
    Unreachable,
}

/// An array that is part of the executable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Static {
    pub source: StaticSource,
    pub size: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum StaticSource {
    /// Named by where its function's body has it, so that inlined copies are one object.
    Literal {
        function: FunctionId,
        operand: u32,
    },
    Table(TableId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub callee: Callee,
    pub writes: Regions,
    /// Whether the collector may run. The text form takes that of every call.
    pub may_allocate: bool,
    /// For a callee that may look at registers: those that hold a variable. Their values follow the arguments, lowest
    /// register first, and a result is then numbered by the register that it is found in.
    pub named: Option<RegisterSet>,
}

bitflags! {
    /// What an opcode does besides computing its output from its inputs.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Effects: u8 {
        /// Belongs to no block, and is computed wherever it is used.
        const FLOATING = 1 << 0;
        /// Its value depends on where it stands.
        const PINNED = 1 << 1;
        const COMMUTATIVE = 1 << 2;
        const MAY_LOAD = 1 << 3;
        const MAY_STORE = 1 << 4;
        const MAY_ABORT = 1 << 5;
        /// Matters in some further way, even if its output is unused.
        const SIDE_EFFECTS = 1 << 6;
        const TERMINATOR = 1 << 7;
    }
}

impl Effects {
    /// Those that the x86 table gives an instruction whose operands are all in registers.
    const fn of_row(row: &x86::Row) -> Effects {
        let effects = row.effects;
        let commutative = Effects::COMMUTATIVE.when(effects.has(x86::Effects::COMMUTATIVE));
        commutative.union(Effects::MAY_ABORT.when(effects.has(x86::Effects::SIDE_EFFECTS)))
    }

    /// Those of an instruction whose rm32 is memory.
    const fn of_access(row: &x86::Row) -> Effects {
        Effects::MAY_LOAD.when(row.may_load()).union(Effects::MAY_STORE.when(row.may_store()))
    }

    const fn when(self, holds: bool) -> Effects {
        if holds { self } else { Effects::empty() }
    }
}

/// The x86 operation that computes an opcode, with its effects.
macro_rules! by {
    ($operation:ident) => {
        const { (x86::Op::$operation, Effects::of_row(rows!($operation).last())) }
    };
}

/// One line of the table.
#[derive(Clone, Copy)]
pub struct OpInfo {
    pub name: &'static str,
    /// The classes of the operands that it always has.
    pub inputs: &'static [Class],
    /// Whether further operands may follow.
    pub is_variadic: bool,
    pub output: Option<Class>,
    pub effects: Effects,
    /// The x86 operation that computes it, if one does.
    pub instruction: Option<x86::Op>,
    /// About how many cycles it takes.
    pub latency: u32,
}

impl Op {
    #[rustfmt::skip]
    #[inline(always)]
    pub fn info(self) -> OpInfo {
        use Class::{Float as F, Int as I, Vector as V};
        const PURE: Effects = Effects::empty();
        const FLOATING: Effects = Effects::FLOATING;
        const PINNED: Effects = Effects::PINNED;
        const LOADS: Effects = Effects::of_access(instructions::LOAD.row);
        const STORES: Effects = Effects::of_access(instructions::STORE.row);
        const ABORTS: Effects = Effects::MAY_ABORT;
        const ACTS: Effects = Effects::SIDE_EFFECTS;
        const ANYTHING: Effects = LOADS.union(STORES).union(ABORTS).union(ACTS);
        const ENDS: Effects = Effects::TERMINATOR;

        let row = |name, inputs, output, effects, latency| OpInfo { name, inputs, is_variadic: false, output, effects, instruction: None, latency };
        let variadic = |name, inputs, output, effects, latency| OpInfo { is_variadic: true, ..row(name, inputs, output, effects, latency) };
        let x86 = |name, inputs, output, (op, effects), latency| OpInfo { instruction: Some(op), ..row(name, inputs, output, effects, latency) };
        let tested = |test: Predicate| -> &'static [Class] { if test.class() == F { &[F, F] } else { &[I, I] } };
        let chosen = |test: Predicate| -> &'static [Class] { if test.class() == F { &[F, F, I, I] } else { &[I, I, I, I] } };
        let stored = |access: Access| -> &'static [Class] { match access.width.class() { I => &[I, I], F => &[I, F], V => &[I, V] } };
        match self {
            Op::Constant(_)         => row("constant",            &[],            Some(I),     FLOATING, 0),
            Op::FloatConstant(_)    => row("float-constant",      &[],            Some(F),     FLOATING, 0),
            Op::Slot(_)             => row("slot",                &[],            Some(I),     FLOATING, 0),
            Op::Static(_)           => row("static",              &[],            Some(I),     FLOATING, 0),
            Op::Parameter(_, class) => row("parameter",           &[],            Some(class), PINNED,   0),
            Op::Result(_, class)    => variadic("result",         &[],            Some(class), PINNED,   0),
            Op::Phi(class)          => variadic("phi",            &[],            Some(class), PINNED,   0),
            Op::Read(_, class)      => row("read",                &[],            Some(class), PINNED,   0),
            Op::Write(_)            => variadic("write",          &[],            None,        ACTS,     0),
            Op::Add                 => x86("add",                 &[I, I],        Some(I),     by!(Add),       1),
            Op::Offset              => row("offset",              &[I, I],        Some(I),     PURE,     1),
            Op::Subtract            => x86("subtract",            &[I, I],        Some(I),     by!(Sub),       1),
            Op::Multiply            => x86("multiply",            &[I, I],        Some(I),     by!(Imul),      3),
            Op::MultiplyHigh        => x86("multiply-high",       &[I, I],        Some(I),     by!(ImulWide),  4),
            Op::MultiplyHighUnsigned => x86("multiply-high-unsigned", &[I, I],    Some(I),     by!(Mul),       4),
            Op::Divide              => x86("divide",              &[I, I],        Some(I),     by!(Idiv),      12),
            Op::Remainder           => x86("remainder",           &[I, I],        Some(I),     by!(Idiv),      12),
            Op::DivideUnsigned      => x86("divide-unsigned",     &[I, I],        Some(I),     by!(Div),       12),
            Op::RemainderUnsigned   => x86("remainder-unsigned",  &[I, I],        Some(I),     by!(Div),       12),
            Op::And                 => x86("and",                 &[I, I],        Some(I),     by!(And),       1),
            Op::Or                  => x86("or",                  &[I, I],        Some(I),     by!(Or),        1),
            Op::Xor                 => x86("xor",                 &[I, I],        Some(I),     by!(Xor),       1),
            Op::ShiftLeft           => x86("shift-left",          &[I, I],        Some(I),     by!(Shl),       1),
            Op::ShiftRight          => x86("shift-right",         &[I, I],        Some(I),     by!(Shr),       1),
            Op::ShiftRightSigned    => x86("shift-right-signed",  &[I, I],        Some(I),     by!(Sar),       1),
            Op::RotateLeft          => x86("rotate-left",         &[I, I],        Some(I),     by!(Rol),       1),
            Op::RotateRight         => x86("rotate-right",        &[I, I],        Some(I),     by!(Ror),       1),
            Op::ReverseBytes        => x86("reverse-bytes",       &[I],           Some(I),     by!(Bswap),     1),
            Op::FloatAdd            => x86("float-add",           &[F, F],        Some(F),     by!(Addss),     3),
            Op::FloatSubtract       => x86("float-subtract",      &[F, F],        Some(F),     by!(Subss),     3),
            Op::FloatMultiply       => x86("float-multiply",      &[F, F],        Some(F),     by!(Mulss),     3),
            Op::FloatDivide         => x86("float-divide",        &[F, F],        Some(F),     by!(Divss),     10),
            Op::FloatMin            => x86("float-min",           &[F, F],        Some(F),     by!(Minss),     1),
            Op::FloatMax            => x86("float-max",           &[F, F],        Some(F),     by!(Maxss),     1),
            Op::Reciprocal          => x86("reciprocal",          &[F],           Some(F),     by!(Rcpss),     4),
            Op::SquareRoot          => x86("square-root",         &[F],           Some(F),     by!(Sqrtss),    14),
            Op::InverseSquareRoot   => x86("inverse-square-root", &[F],           Some(F),     by!(Rsqrtss),   4),
            Op::IntToFloat          => x86("int-to-float",        &[I],           Some(F),     by!(Cvtsi2ss),  5),
            Op::Round               => x86("round",               &[F],           Some(I),     by!(Cvtss2si),  5),
            Op::Truncate            => x86("truncate",            &[F],           Some(I),     by!(Cvttss2si), 5),
            Op::BitsToFloat         => x86("bits-to-float",       &[I],           Some(F),     by!(Movd),      3),
            Op::FloatToBits         => x86("float-to-bits",       &[F],           Some(I),     by!(Movd),      3),
            Op::Vector(op)          => row("vector",              op.inputs(),    Some(op.output()), PINNED.union(Effects::of_row(op.row())), 1),
            Op::Compare(test)       => row("compare",             tested(test),   Some(I),     PURE,     2),
            Op::Select(test)        => row("select",              chosen(test),   Some(I),     PURE,     2),
            Op::Load(access)        => row("load",                &[I],           Some(access.width.class()), LOADS, 4),
            Op::Store(access)       => row("store",               stored(access), None,        STORES,   1),
            Op::Record(_)           => row("record",              &[I],           Some(I),     LOADS,    10),
            Op::CheckNull           => row("check-null",          &[I],           None,        ABORTS,   1),
            Op::Check(test, _)      => variadic("check",          tested(test),   None,        ABORTS,   1),
            Op::Call(_)             => variadic("call",           &[],            None,        ANYTHING, 10),
            Op::Reserve(_)          => row("reserve",             &[],            None,        ANYTHING, 10),
            Op::Release(_)          => row("release",             &[],            None,        ANYTHING, 1),
            Op::Rarely              => row("rarely",              &[],            None,        ACTS,     0),
            Op::Jump                => row("jump",                &[],            None,        ENDS,     0),
            Op::Branch(test)        => row("branch",              tested(test),   None,        ENDS,     1),
            Op::Switch(_)           => row("switch",              &[I],           None,        ENDS,     2),
            Op::Return              => variadic("return",         &[],            None,        ENDS,     1),
            Op::Unreachable         => row("unreachable",         &[],            None,        ENDS,     0),
        }
    }

    /// Whether it has any of these effects.
    #[inline]
    pub fn has(self, effects: Effects) -> bool {
        self.info().effects.intersects(effects)
    }

    /// Whether it may be computed at any place where its operands are known, or not at all.
    pub fn is_pure(self) -> bool {
        Effects::COMMUTATIVE.contains(self.info().effects)
    }

    /// Whether it takes or gives a float.
    pub fn is_on_floats(self) -> bool {
        self.info().inputs.contains(&Class::Float) || self.info().output == Some(Class::Float)
    }

    /// Whether it must stay even when nothing uses it.
    pub fn is_essential(self) -> bool {
        self.has(Effects::MAY_STORE | Effects::MAY_ABORT | Effects::SIDE_EFFECTS | Effects::TERMINATOR)
    }

    /// Whether doing it a second time with the same operands changes nothing and gives the same.
    pub fn is_repeatable(self) -> bool {
        (Effects::COMMUTATIVE | Effects::MAY_ABORT).contains(self.info().effects)
    }

    /// The memory that it may change, but for what is only set in a new object.
    pub fn writes(self) -> Regions {
        match self {
            Op::Store(access) if access.regions.is_fixed() => Regions::empty(),
            Op::Store(access) => access.regions,
            Op::Call(call) => call.writes,
            _ if self.has(Effects::MAY_STORE) => Regions::ALL,
            _ => Regions::empty(),
        }
    }

    /// Whether the collector may run.
    pub fn may_collect(self) -> bool {
        matches!(self, Op::Call(call) if call.may_allocate)
    }

    pub fn access(self) -> Option<Access> {
        match self {
            Op::Load(access) | Op::Store(access) => Some(access),
            _ => None,
        }
    }

    pub fn with_access(self, access: Access) -> Self {
        match self {
            Op::Load(_) => Op::Load(access),
            Op::Store(_) => Op::Store(access),
            other => other,
        }
    }

    /// The test that it makes of its first two operands.
    pub fn predicate(self) -> Option<Predicate> {
        match self {
            Op::Compare(test) | Op::Select(test) | Op::Check(test, _) | Op::Branch(test) => Some(test),
            _ => None,
        }
    }

    pub fn with_predicate(self, test: Predicate) -> Self {
        match self {
            Op::Compare(_) => Op::Compare(test),
            Op::Select(_) => Op::Select(test),
            Op::Check(_, routine) => Op::Check(test, routine),
            Op::Branch(_) => Op::Branch(test),
            other => other,
        }
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightSigned)
    }

    /// Whether its second operand is a count of bits.
    pub fn has_count(self) -> bool {
        self.is_shift() || matches!(self, Op::RotateLeft | Op::RotateRight)
    }

    pub fn is_division(self) -> bool {
        matches!(self, Op::Divide | Op::Remainder | Op::DivideUnsigned | Op::RemainderUnsigned)
    }

    pub fn is_high_product(self) -> bool {
        matches!(self, Op::MultiplyHigh | Op::MultiplyHighUnsigned)
    }

    pub fn is_phi(self) -> bool {
        matches!(self, Op::Phi(_))
    }
}
