//! Integer arithmetic and the flags it sets.
//!
//! Operands arrive zero-extended from `bits` bits, and results leave that way. Most flags are never read, so an
//! operation keeps only what they can be worked out from. A flag that Intel leaves undefined gets whatever is cheapest.

use std::cmp::Ordering;

use crate::x86::{self, Condition};

const fn flag(initial: &str) -> u32 {
    x86::Flags::named(initial).0 as u32
}

const CARRY: u32 = flag("c");
const PARITY: u32 = flag("p");
const ADJUST: u32 = flag("a");
const ZERO: u32 = flag("z");
const SIGN: u32 = flag("s");
const DIRECTION: u32 = flag("d");
const OVERFLOW: u32 = flag("o");

/// The reserved bit and the interrupt flag, which a program always sees set.
const ALWAYS_SET: u32 = 0x202;
/// Nested task, alignment check and identification: a program can change these, and they only read back.
const INERT: u32 = 1 << 14 | 1 << 18 | 1 << 21;

type Arithmetic = fn(&mut FlagsRegister, u32, u32, u32) -> u32;

#[derive(Clone, Copy, Debug)]
pub struct FlagsRegister {
    /// The last result, sign-extended. ZF comes from its low half, SF from its top bit and PF from bytes 0, 4 and 5.
    /// Those last two cancel in a real result, and let `from_bits` state any combination.
    result: i64,
    /// AF is bit 4 of this xor the result.
    operands: u32,
    pub carry: bool,
    pub overflow: bool,
    pub direction: bool,
    inert: u32,
}

#[inline(always)]
pub fn signed(bits: u32, value: u32) -> i32 {
    (value << (32 - bits)) as i32 >> (32 - bits)
}

#[inline(always)]
pub fn truncated(bits: u32, value: u32) -> u32 {
    value & (u32::MAX >> (32 - bits))
}

#[inline(always)]
fn bit(value: u32, position: u32) -> bool {
    value >> position & 1 != 0
}

impl FlagsRegister {
    #[inline(always)]
    pub fn from_bits(bits: u32) -> Self {
        let is = |flag| bits & flag != 0;
        let result = i64::from(is(SIGN)) << 63 | i64::from(!is(PARITY)) << 32 | i64::from(!is(ZERO)) << 8;
        let (carry, overflow, direction) = (is(CARRY), is(OVERFLOW), is(DIRECTION));
        FlagsRegister { result, operands: bits & ADJUST, carry, overflow, direction, inert: bits & INERT }
    }

    /// Sets as many of the low bits of eflags.
    pub fn set_low_bits(&mut self, count: u32, value: u32) {
        let old = self.bits();
        *self = FlagsRegister::from_bits(old ^ truncated(count, old ^ value));
    }

    pub fn adjust(&self) -> bool {
        (self.operands ^ self.result as u32) & ADJUST != 0
    }

    pub fn set_adjust(&mut self, is_set: bool) {
        self.operands = self.result as u32 ^ if is_set { ADJUST } else { 0 };
    }

    pub fn set_only_zero(&mut self, is_set: bool) {
        *self = FlagsRegister::from_bits(self.bits() & !ZERO | if is_set { ZERO } else { 0 });
    }

    /// The value of eflags.
    pub fn bits(&self) -> u32 {
        let flags = [
            (self.carry, CARRY),
            (self.parity(), PARITY),
            (self.adjust(), ADJUST),
            (self.zero(), ZERO),
            (self.sign(), SIGN),
            (self.direction, DIRECTION),
            (self.overflow, OVERFLOW),
        ];
        flags.iter().filter(|(set, _)| *set).fold(ALWAYS_SET | self.inert, |bits, (_, flag)| bits | flag)
    }

    #[inline(always)]
    fn zero(&self) -> bool {
        self.result as u32 == 0
    }

    #[inline(always)]
    fn sign(&self) -> bool {
        self.result < 0
    }

    fn parity(&self) -> bool {
        (self.result & 0xffff_0000_00ff).count_ones().is_multiple_of(2)
    }

    #[inline(always)]
    pub fn holds(&self, Condition(condition): Condition) -> bool {
        let positive_form = match condition >> 1 {
            0 => self.overflow,
            1 => self.carry,
            2 => self.zero(),
            3 => self.carry | self.zero(),
            4 => self.sign(),
            5 => self.parity(),
            6 => self.sign() != self.overflow,
            _ => (self.sign() != self.overflow) | self.zero(),
        };
        positive_form != (condition & 1 == 1)
    }

    pub fn set_zero(&mut self, zero: bool) {
        self.result = (!zero).into();
    }

    #[inline(always)]
    fn set_result(&mut self, bits: u32, result: u32) -> u32 {
        self.result = signed(bits, result).into();
        truncated(bits, result)
    }

    /// Adds or subtracts in the top bits of a word, where the host's carry and overflow are the guest's.
    #[inline(always)]
    fn arithmetic(
        &mut self,
        bits: u32,
        (left, right): (u32, u32),
        unsigned_operation: fn(u32, u32) -> (u32, bool),
        signed_operation: fn(i32, i32) -> (i32, bool),
    ) -> u32 {
        self.operands = left ^ right;
        let (left, right) = (left << (32 - bits), right << (32 - bits));
        let (result, carry) = unsigned_operation(left, right);
        self.carry = carry;
        self.overflow = signed_operation(left as i32, right as i32).1;
        self.set_result(bits, result >> (32 - bits))
    }

    #[inline(always)]
    pub fn add(&mut self, bits: u32, left: u32, right: u32) -> u32 {
        self.arithmetic(bits, (left, right), u32::overflowing_add, i32::overflowing_add)
    }

    #[inline(always)]
    pub fn subtract(&mut self, bits: u32, left: u32, right: u32) -> u32 {
        self.arithmetic(bits, (left, right), u32::overflowing_sub, i32::overflowing_sub)
    }

    /// Applies `add` or `subtract` to the operands, and again to the result and the carry.
    #[inline(always)]
    pub fn with_carry(&mut self, bits: u32, left: u32, right: u32, operation: Arithmetic) -> u32 {
        let carry_in = self.carry.into();
        let partial = operation(self, bits, left, right);
        let first = *self;
        let result = operation(self, bits, partial, carry_in);
        self.carry |= first.carry;
        self.overflow ^= first.overflow;
        self.operands = first.operands;
        result
    }

    /// Applies `add` or `subtract` to a value and 1, and keeps the carry.
    #[inline(always)]
    pub fn by_one(&mut self, bits: u32, value: u32, operation: Arithmetic) -> u32 {
        let carry = self.carry;
        let result = operation(self, bits, value, 1);
        self.carry = carry;
        result
    }

    /// Records the result of and, or or xor.
    #[inline(always)]
    pub fn logic(&mut self, bits: u32, result: u32) -> u32 {
        (self.carry, self.overflow) = (false, false);
        self.set_result(bits, result)
    }

    /// Records whether a product lost bits.
    #[inline(always)]
    pub fn product(&mut self, too_large: bool) {
        (self.carry, self.overflow) = (too_large, too_large);
    }

    /// The shifts and rotations take a count from 1 to 31.
    #[inline(always)]
    pub fn shift_left(&mut self, bits: u32, value: u32, count: u32) -> u32 {
        self.carry = bit(value << (count - 1), bits - 1);
        self.overflow = self.carry != bit(value << count, bits - 1);
        self.set_result(bits, value << count)
    }

    #[inline(always)]
    pub fn shift_right(&mut self, bits: u32, value: u32, count: u32) -> u32 {
        (self.carry, self.overflow) = (bit(value, count - 1), bit(value, bits - 1));
        self.set_result(bits, value >> count)
    }

    #[inline(always)]
    pub fn shift_right_signed(&mut self, bits: u32, value: u32, count: u32) -> u32 {
        let value = signed(bits, value);
        (self.carry, self.overflow) = (bit(value as u32, count - 1), false);
        self.set_result(bits, (value >> count) as u32)
    }

    #[inline(always)]
    pub fn rotate_left(&mut self, bits: u32, value: u32, count: u32) -> u32 {
        let result = rotated_left(bits, value, count);
        self.carry = bit(result, 0);
        self.overflow = self.carry != bit(result, bits - 1);
        result
    }

    #[inline(always)]
    pub fn rotate_right(&mut self, bits: u32, value: u32, count: u32) -> u32 {
        let result = rotated_left(bits, value, 32 - count);
        self.carry = bit(result, bits - 1);
        self.overflow = self.carry != bit(result, bits - 2);
        result
    }

    pub fn rotate_left_with_carry(&mut self, bits: u32, value: u32, count: u32) -> u32 {
        let result = self.rotate_through_carry(bits, value, count % (bits + 1));
        self.overflow = self.carry != bit(result, bits - 1);
        result
    }

    pub fn rotate_right_with_carry(&mut self, bits: u32, value: u32, count: u32) -> u32 {
        self.overflow = self.carry != bit(value, bits - 1);
        self.rotate_through_carry(bits, value, bits + 1 - count % (bits + 1))
    }

    /// Rotates left, with the carry as one more bit above the value.
    fn rotate_through_carry(&mut self, bits: u32, value: u32, count: u32) -> u32 {
        let extended = u64::from(self.carry) << bits | u64::from(value);
        let rotated = extended << count | extended >> (bits + 1 - count);
        self.carry = rotated >> bits & 1 != 0;
        truncated(bits, rotated as u32)
    }

    #[inline(always)]
    pub fn compare_floats(&mut self, left: f64, right: f64) {
        let bits = match left.partial_cmp(&right) {
            None => ZERO | PARITY | CARRY,
            Some(Ordering::Less) => CARRY,
            Some(Ordering::Equal) => ZERO,
            Some(Ordering::Greater) => 0,
        };
        *self = FlagsRegister { direction: self.direction, inert: self.inert, ..FlagsRegister::from_bits(bits) };
    }
}

#[inline(always)]
fn rotated_left(bits: u32, value: u32, count: u32) -> u32 {
    let shifted = u64::from(value) << (count % bits);
    truncated(bits, (shifted | shifted >> bits) as u32)
}
