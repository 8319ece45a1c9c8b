//! Takes a function, and writes its entry in `.debug_frame`: how to find the caller at each instruction.

use super::bytes::Bytes;
use super::register_number;
use super::unwind::{self, Base, Rule, WORD};
use crate::formats::locations::variables::Output;
use crate::formats::locations::{Function, Row};
use crate::syntax::marks::REGISTER_COUNT;
use gimli::constants::*;
use gimli::{SectionId, X86};

const RETURN_ADDRESS: u8 = X86::RA.0 as u8;
/// The largest operand that fits in an opcode's own byte.
const SHORT_OPERAND: u32 = 0x3f;

/// What the section starts with. It states [`Rule::AT_ENTRY`].
pub fn common_entry() -> Bytes {
    let (is_common, version, no_augmentation, instruction_size) = (u32::MAX, 1, 0, 1);
    let mut out = Bytes::default();
    entry(&mut out, |out| {
        out.u32(is_common).bytes([version, no_augmentation, instruction_size]).signed(-i64::from(WORD));
        out.u8(RETURN_ADDRESS);
        define_base(out, X86::ESP, WORD);
        out.u8(DW_CFA_offset.0 | RETURN_ADDRESS).unsigned(1);
    });
    out
}

/// `code` is the function's own. The caller's values in its outputs are lost. Nothing calls the function that the program starts in.
pub fn add(out: &mut Bytes, function: &Function, code: &[u8], rows: &[Row], outputs: &[Output], is_outermost: bool) {
    let (start, common_entry) = (function.addresses.start, 0);
    entry(out, |out| {
        out.offset(SectionId::DebugFrame, common_entry).address(start).u32(code.len() as u32);
        for output in outputs {
            out.bytes([DW_CFA_undefined.0, register_number(output.register)]);
        }
        let (mut address, mut rule) = (start, Rule::AT_ENTRY);
        unwind::each_rule(start, code, rows, is_outermost, |from, next| {
            if *next != rule && from < function.addresses.end {
                advance(out, from - address);
                change(out, &rule, next);
                (address, rule) = (from, *next);
            }
        });
    });
}

fn entry(out: &mut Bytes, write: impl FnOnce(&mut Bytes)) {
    out.with_length(|out| {
        write(out);
        while !out.len().is_multiple_of(WORD) {
            out.u8(DW_CFA_nop.0);
        }
    });
}

fn advance(out: &mut Bytes, distance: u32) {
    match distance {
        0 => out,
        1..=SHORT_OPERAND => out.u8(DW_CFA_advance_loc.0 | distance as u8),
        0x40..=0xffff => out.u8(DW_CFA_advance_loc2.0).u16(distance as u16),
        _ => out.u8(DW_CFA_advance_loc4.0).u32(distance),
    };
}

fn define_base(out: &mut Bytes, register: gimli::Register, offset: u32) -> &mut Bytes {
    out.bytes([DW_CFA_def_cfa.0, register.0 as u8]).unsigned(offset)
}

fn change(out: &mut Bytes, old: &Rule, new: &Rule) {
    if new.base != old.base {
        if old.base == Base::Unknown {
            out.u8(DW_CFA_restore.0 | RETURN_ADDRESS);
        }
        match new.base {
            Base::Esp(depth) => define_base(out, X86::ESP, depth),
            Base::Ebp => define_base(out, X86::EBP, 2 * WORD),
            Base::Unknown => out.bytes([DW_CFA_undefined.0, RETURN_ADDRESS]),
        };
    }
    let mut changed = (0..REGISTER_COUNT).fold(0u16, |set, it| set | u16::from(old.slots[it] != new.slots[it]) << it);
    while changed != 0 {
        let register = changed.trailing_zeros() as u8;
        changed &= changed - 1;
        let slot = new.slots[register as usize];
        match slot {
            0 => out.u8(DW_CFA_restore.0 | register_number(register)),
            _ => out.u8(DW_CFA_offset.0 | register_number(register)).unsigned(slot.into()),
        };
    }
}
