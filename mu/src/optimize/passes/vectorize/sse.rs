//! Writes SSE2 for operations on lanes, from several instructions where it has none.

use rustc_hash::FxHashMap;
use subx::x86::{self, Float, Number, Packed};

use super::graph::{MASK, SIGNED_HALF};
use super::lanes::Lane;
use crate::optimize::ir::{At, Block, Class, Function, Op, Operands, SourceLocation, Value, VectorOp, evaluate};
use crate::optimize::passes::facts::Range;

/// Orders for `pshufd`: two bits for each word of the result, which name a word of the operand.
const ALL_FIRST: i32 = 0b00_00_00_00;
const ODD_TO_EVEN: i32 = 0b11_11_01_01;
const EVEN_TO_LOW: i32 = 0b10_00_10_00;
const ODD_TO_LOW: i32 = 0b11_01_11_01;

pub struct Sse<'a> {
    pub function: &'a mut Function,
    /// What needs nothing from `block` goes here, before the loop.
    pub setup: Block,
    pub block: Block,
    pub location: SourceLocation,
    pub written: FxHashMap<(Op, Operands), Value>,
}

impl Sse<'_> {
    /// Writes a pure instruction, unless its value is known or has been computed.
    pub fn write(&mut self, op: Op, operands: &[Value]) -> Value {
        let function = &mut *self.function;
        let constants: Option<Vec<i32>> = operands.iter().map(|&operand| function.as_constant(operand)).collect();
        if let Some(number) = constants.and_then(|constants| evaluate(op, &constants)) {
            return function.constant(number);
        }
        let is_early = operands.iter().all(|&it| function.block_of(it) != Some(self.block));
        let at = At::End(if is_early { self.setup } else { self.block });
        *self.written.entry((op, operands.into())).or_insert_with(|| function.insert(at, op, operands, self.location))
    }

    /// Writes everything at the end of another block from now on.
    pub fn move_to(&mut self, block: Block) {
        (self.setup, self.block) = (block, block);
        self.written.clear();
    }

    /// It gets its operands with the block's edges.
    pub fn phi(&mut self, class: Class) -> Value {
        self.function.insert(At::End(self.block), Op::Phi(class), &[], self.location)
    }

    pub fn with_number(&mut self, op: Op, left: Value, right: i32) -> Value {
        let right = self.function.constant(right);
        self.write(op, &[left, right])
    }

    pub fn instruction(&mut self, operation: x86::Op, operands: &[Value]) -> Value {
        let classes: Vec<Class> = operands.iter().map(|&operand| self.function.class(operand)).collect();
        self.write(Op::Vector(VectorOp::find(operation, &classes)), operands)
    }

    pub fn packed(&mut self, operation: Packed, lane: Lane, left: Value, right: Value) -> Value {
        self.instruction(x86::Op::Packed(operation, lane.width()), &[left, right])
    }

    pub fn packed_with_number(&mut self, operation: Packed, lane: Lane, left: Value, right: i32) -> Value {
        let right = self.function.constant(right);
        self.packed(operation, lane, left, right)
    }

    /// The x86 table has the bitwise operations under this width too.
    pub fn on_pairs_of_words(&mut self, operation: Packed, left: Value, right: Value) -> Value {
        self.instruction(x86::Op::Packed(operation, x86::Width::Bits64), &[left, right])
    }

    /// A vector with the low bits of an int or a float in each lane.
    pub fn broadcast(&mut self, value: Value, lane: Lane) -> Value {
        let is_float = self.function.class(value) == Class::Float;
        let mut word = if is_float { self.write(Op::FloatToBits, &[value]) } else { value };
        if lane != Lane::Word {
            let ones = lane.unsigned().most as u32;
            let low = self.with_number(Op::And, word, ones.cast_signed());
            word = self.with_number(Op::Multiply, low, (u32::MAX / ones).cast_signed());
        }
        let first = self.instruction(x86::Op::Movd, &[word]);
        self.packed_with_number(Packed::Shuffle, Lane::Word, first, ALL_FIRST)
    }

    pub fn number(&mut self, number: i32, lane: Lane) -> Value {
        let number = self.function.constant(number);
        self.broadcast(number, lane)
    }

    /// A vector of these numbers, one for each lane.
    pub fn numbers(&mut self, numbers: &[i32], lane: Lane) -> Value {
        let bytes: Vec<u8> =
            numbers.iter().flat_map(|it| it.to_le_bytes().into_iter().take(lane.bytes() as usize)).collect();
        let mut words = Vec::new();
        for &word in bytes.as_chunks().0 {
            let word = self.function.constant(i32::from_le_bytes(word));
            words.push(self.instruction(x86::Op::Movd, &[word]));
        }
        let low = self.packed(Packed::InterleaveLow, Lane::Word, words[0], words[1]);
        let high = self.packed(Packed::InterleaveLow, Lane::Word, words[2], words[3]);
        self.on_pairs_of_words(Packed::InterleaveLow, low, high)
    }

    /// An operation on two floats, or one in which no bit depends on a higher one.
    pub fn arithmetic(&mut self, op: Op, lane: Lane, left: Value, right: Value) -> Value {
        match op {
            Op::Add => self.packed(Packed::Add, lane, left, right),
            Op::Subtract => self.packed(Packed::Subtract, lane, left, right),
            Op::And => self.on_pairs_of_words(Packed::And, left, right),
            Op::Or => self.on_pairs_of_words(Packed::Or, left, right),
            Op::Xor => self.on_pairs_of_words(Packed::Xor, left, right),
            Op::Multiply if lane == Lane::Half => self.packed(Packed::MultiplyLow, lane, left, right),
            Op::Multiply => self.half_of_products(left, right, EVEN_TO_LOW),
            _ => self.instruction(on_floats(op), &[left, right]),
        }
    }

    pub fn high_products(&mut self, left: Value, right: Value) -> Value {
        self.half_of_products(left, right, ODD_TO_LOW)
    }

    /// SSE2 multiplies only the even words, into 64 bits each. `order` picks one half of each product.
    fn half_of_products(&mut self, left: Value, right: Value, order: i32) -> Value {
        let [odd_left, odd_right] =
            [left, right].map(|factor| self.packed_with_number(Packed::Shuffle, Lane::Word, factor, ODD_TO_EVEN));
        let [even, odd] = [(left, right), (odd_left, odd_right)].map(|(left, right)| {
            let products = self.on_pairs_of_words(Packed::MultiplyWide, left, right);
            self.packed_with_number(Packed::Shuffle, Lane::Word, products, order)
        });
        self.packed(Packed::InterleaveLow, Lane::Word, even, odd)
    }

    /// SSE2 shifts no bytes, so halves are shifted, and what has crossed over is cleared.
    pub fn shift_by_number(&mut self, shift: Packed, lane: Lane, operand: Value, count: i32) -> Value {
        let shifted = self.packed_with_number(shift, lane.max(Lane::Half), operand, count);
        if lane != Lane::Byte {
            return shifted;
        }
        let (ones, count) = (u8::MAX, count.cast_unsigned());
        let kept = if shift == Packed::ShiftLeft { ones.unbounded_shl(count) } else { ones.unbounded_shr(count) };
        let kept = self.number(kept.into(), lane);
        self.on_pairs_of_words(Packed::And, shifted, kept)
    }

    pub fn select(&mut self, mask: Value, then: Value, otherwise: Value) -> Value {
        let then = self.on_pairs_of_words(Packed::And, then, mask);
        let otherwise = self.on_pairs_of_words(Packed::AndNot, mask, otherwise);
        self.on_pairs_of_words(Packed::Or, then, otherwise)
    }

    /// The lesser or the greater of each two lanes, all of which are in the range.
    pub fn extreme(&mut self, is_min: bool, lane: Lane, range: Range, left: Value, right: Value) -> Value {
        if lane == Lane::Byte {
            return self.packed(if is_min { Packed::MinUnsigned } else { Packed::MaxUnsigned }, lane, left, right);
        }
        // In a word, the high half then only repeats the sign.
        if range.is_within(SIGNED_HALF) {
            return self.packed(if is_min { Packed::MinSigned } else { Packed::MaxSigned }, Lane::Half, left, right);
        }
        let (greater, lesser) = if is_min { (right, left) } else { (left, right) };
        let takes_left = self.packed(Packed::Greater, lane, greater, lesser);
        self.select(takes_left, left, right)
    }

    /// One half of a vector, in lanes of twice the width.
    pub fn widen(&mut self, vector: Value, lane: Lane, range: Range, is_high_half: bool) -> Value {
        let extension = if range.is_within(MASK) {
            vector
        } else {
            let zero = self.number(0, lane);
            if range.is_natural() { zero } else { self.packed(Packed::Greater, lane, zero, vector) }
        };
        self.packed(if is_high_half { Packed::InterleaveHigh } else { Packed::InterleaveLow }, lane, vector, extension)
    }

    /// The low half of each lane of two vectors. SSE2 clamps as it packs, so what would not fit is cleared first.
    pub fn narrow(&mut self, vectors: [Value; 2], lane: Lane, held: Range) -> Value {
        let half = lane.narrower();
        let (pack, [low, high]) = match lane {
            _ if held.is_within(half.signed()) => (Packed::PackSigned, vectors),
            Lane::Half if held.is_within(Range::BYTE) => (Packed::PackUnsigned, vectors),
            Lane::Half => {
                let low_byte = self.number(u8::MAX.into(), lane);
                (Packed::PackUnsigned, vectors.map(|it| self.on_pairs_of_words(Packed::And, it, low_byte)))
            }
            _ => {
                let raised = vectors.map(|it| self.packed_with_number(Packed::ShiftLeft, lane, it, half.bits()));
                let extended =
                    raised.map(|it| self.packed_with_number(Packed::ShiftRightSigned, lane, it, half.bits()));
                (Packed::PackSigned, extended)
            }
        };
        self.packed(pack, lane, low, high)
    }
}

/// The operation that does to four floats what an opcode does to one.
pub fn on_floats(op: Op) -> x86::Op {
    let operation = match op {
        Op::IntToFloat => return x86::Op::Convert(Number::Integer, Number::Single),
        Op::Round => return x86::Op::Convert(Number::Single, Number::Integer),
        Op::Truncate => return x86::Op::Truncate(Number::Single),
        Op::FloatAdd => Float::Add,
        Op::FloatSubtract => Float::Subtract,
        Op::FloatMultiply => Float::Multiply,
        Op::FloatDivide => Float::Divide,
        Op::FloatMin => Float::Min,
        Op::FloatMax => Float::Max,
        Op::SquareRoot => Float::SquareRoot,
        Op::Reciprocal => Float::Reciprocal,
        Op::InverseSquareRoot => Float::InverseSquareRoot,
        _ => unreachable!("{op:?} is not on floats"),
    };
    x86::Op::Float(operation, Number::Single)
}
