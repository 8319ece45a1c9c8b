//! Does the work of the routines that copy, clear and append bytes, where their count has turned out small and constant.
//!
//! ```text
//!                                     v1 = load [p+0]
//! call copy-bytes p, q, 7       =>    v2 = load [p+3]
//!                                     store [q+0], v1
//!                                     store [q+3], v2
//! ```
//!
//! All loads come before all stores, so the last piece may overlap the one before. Whatever would fail in the routine
//! is checked first, and still fails in there. A write to what may be a table is left to the routine.

use subx::x86;

use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{
    Access, Class, Function, Op, Operands, Predicate, Regions, VECTOR, Value, VectorOp, WORD, Width,
};
use crate::program::layout::{STREAM_CAPACITY, STREAM_HEADER, STREAM_WRITE};
use crate::program::runtime::Routine;
use crate::writer::unit::Callee;

const LARGEST_COPY: i32 = 64;
const LARGEST_CLEARING: i32 = 272;

pub fn run(function: &mut Function) -> bool {
    let is_routine =
        |it: &Value| matches!(function.op(*it), Op::Call(call) if matches!(call.callee, Callee::Routine(_)));
    let calls: Vec<Value> = function.all_values().into_iter().filter(is_routine).collect();
    if calls.is_empty() {
        return false;
    }
    let is_cold = Flow::of(function).cold_blocks(function);
    let mut has_changed = false;
    for call in calls {
        has_changed |= !is_cold[function.home(call)] && expand(function, call).is_some();
    }
    has_changed
}

fn expand(function: &mut Function, call: Value) -> Option<()> {
    let Op::Call(called) = function.op(call) else { return None };
    let Callee::Routine(routine) = called.callee else { return None };
    let arguments = Operands::from_slice(function.operands(call));
    let size = function.as_constant(*arguments.last()?)?;
    let may_be_table = |to: Value| function.has_tables() && !matches!(function.op(to), Op::Slot(_));
    if let (Routine::ZeroOut, &[to, _]) | (Routine::CopyBytes, &[_, to, _]) = (routine, &arguments[..])
        && may_be_table(to)
    {
        return None;
    }
    let mut expander = Expander { function, call, routine, arguments: &arguments, regions: called.writes, size };
    match (routine, &arguments[..], size) {
        (Routine::ZeroOut, &[to, _], 1..=LARGEST_CLEARING) => expander.clear(to),
        (Routine::CopyBytes, &[from, to, _], 1..=LARGEST_COPY) => expander.copy(from, to),
        (Routine::WriteToStream, &[stream, from, _], 1..=LARGEST_COPY) => expander.append(stream, from),
        _ => return None,
    }
    function.remove(call);
    Some(())
}

struct Expander<'a> {
    function: &'a mut Function,
    call: Value,
    routine: Routine,
    arguments: &'a [Value],
    /// What the call may write.
    regions: Regions,
    size: i32,
}

impl Expander<'_> {
    fn make(&mut self, op: Op, operands: &[Value]) -> Value {
        self.function.insert_before(self.call, op, operands)
    }

    fn check(&mut self, test: Predicate, left: Value, right: Value) {
        self.make(Op::Check(test, self.routine), &[&[left, right], self.arguments].concat());
    }

    fn check_not_null(&mut self, address: Value) {
        let null = self.function.constant(0);
        self.check(Predicate::UNEQUAL, address, null);
    }

    /// The widest accesses that cover the bytes.
    fn pieces(&self, regions: Regions) -> Vec<Access> {
        let width = match self.size.cast_unsigned() {
            VECTOR.. => Width::Vector,
            WORD.. => Width::Word,
            _ => Width::Byte,
        };
        let offsets = (0..self.size).step_by(width.bytes() as usize).map(|it| it.min(self.size - width.bytes()));
        offsets.map(|offset| Access { offset, width, regions }).collect()
    }

    fn clear(&mut self, to: Value) {
        self.check_not_null(to);
        let (pieces, mut zero) = (self.pieces(self.regions), self.function.constant(0));
        if pieces[0].width == Width::Vector {
            zero = self.make(Op::Vector(VectorOp::find(x86::Op::Movd, &[Class::Int])), &[zero]);
        }
        for piece in pieces {
            self.make(Op::Store(piece), &[to, zero]);
        }
    }

    fn copy(&mut self, from: Value, to: Value) {
        self.check_not_null(from);
        self.check_not_null(to);
        let loaded: Vec<Value> =
            self.pieces(Regions::ALL).into_iter().map(|it| self.make(Op::Load(it), &[from])).collect();
        for (piece, value) in self.pieces(self.regions).into_iter().zip(loaded) {
            self.make(Op::Store(piece), &[to, value]);
        }
    }

    fn append(&mut self, stream: Value, from: Value) {
        let header = |offset| Access { offset, width: Width::Word, regions: self.regions & !Regions::DATA };
        let (write, capacity) = (header(STREAM_WRITE), header(STREAM_CAPACITY));
        self.check_not_null(stream);
        self.check_not_null(from);
        let (position, capacity) = (self.make(Op::Load(write), &[stream]), self.make(Op::Load(capacity), &[stream]));
        let next = self.function.insert_with_number(self.call, Op::Add, position, self.size);
        self.check(Predicate::BELOW_OR_EQUAL, next, capacity);
        self.make(Op::Store(write), &[stream, next]);
        let past_header = self.make(Op::Offset, &[stream, position]);
        let to = self.function.insert_with_number(self.call, Op::Offset, past_header, STREAM_HEADER);
        self.regions &= !Regions::STREAM_HEADERS;
        self.copy(from, to);
    }
}
