//! Warns of metadata that names another register, condition or operation than the number beside it.
//!
//! Only a word of SubX's own vocabulary can lie. All other commentary is free.

use super::word::{Kind, Word, shown};
use crate::Diagnostic;
use crate::x86::notation::opcode_words;
use crate::x86::{BYTE_REGISTERS, Condition, FLOAT_REGISTERS, Op, Place, REGISTERS, ROWS, Row, WORD_REGISTERS};

#[rustfmt::skip]
const VERBS: [&str; 22] = [
    "copy", "push", "pop", "add", "subtract", "compare", "jump", "call", "return", "multiply", "divide", "increment",
    "decrement", "negate", "and", "or", "xor", "not", "shift-left", "shift-right", "rotate-left", "rotate-right",
];

/// Spellings of conditions besides those of the table, each with the number in the opcode's low four bits.
#[rustfmt::skip]
const OTHER_CONDITIONS: [(&str, u8); 18] = [
    ("carry", 2), ("not-carry", 3), ("float<", 2), ("float>=", 3), ("float<=", 6), ("float>", 7),
    ("zero", 4), ("equal", 4), ("==", 4), ("not-zero", 5), ("nonzero", 5), ("not-equal", 5),
    ("less", 12), ("lesser", 12), ("greater-or-equal", 13), ("less-or-equal", 14), ("lesser-or-equal", 14),
    ("greater", 15),
];

/// `opcode` is the last word of the opcode. A 16-bit address numbers its registers in a way of its own.
pub fn check<'a>(
    row: &Row,
    opcode: Word,
    mut operands: impl Iterator<Item = (Word<'a>, Kind)>,
    has_short_address: bool,
) -> Option<Diagnostic> {
    if let Some(warning) = check_operation(row, opcode) {
        return Some(warning);
    }
    operands.find_map(|(word, kind)| match kind {
        Kind::Subop => check_operation(row, word),
        Kind::Rm32 if has_short_address => None,
        Kind::Rm32 | Kind::Xm32 | Kind::R32 | Kind::X32 | Kind::Base | Kind::Index => check_register(word, kind),
        _ => None,
    })
}

fn warning(word: Word, message: String, help: String) -> Diagnostic {
    Diagnostic::warning("misleading-name", word.span(), message).with_help(help)
}

/// The register's number, and the names of its bank.
fn register(name: &[u8]) -> Option<(usize, &'static [&'static str; 8])> {
    let bank = match name {
        [_, b'l' | b'h' | b'L' | b'H'] => &BYTE_REGISTERS,
        [_, _] => &WORD_REGISTERS,
        [_, _, _] => &REGISTERS,
        [_, _, _, b'0'..=b'7'] => &FLOAT_REGISTERS,
        _ => return None,
    };
    Some((bank.iter().position(|known| known.as_bytes().eq_ignore_ascii_case(name))?, bank))
}

fn check_register(word: Word, kind: Kind) -> Option<Diagnostic> {
    let (named, bank) = word.metadata().find_map(register)?;
    let number = usize::try_from(super::word::hex(word.datum().text)?).ok()?;
    let actual = bank.get(number).filter(|_| number != named)?;
    let help = format!("write `{named}/{kind}/{}` or `{number}/{kind}/{actual}`", bank[named]);
    Some(warning(word, format!("register {number} is {actual}, not {}", bank[named]), help))
}

fn check_operation(row: &Row, word: Word) -> Option<Diagnostic> {
    let lie = word.metadata().find(|piece| {
        names_other_register(row, piece) || names_other_condition(row, piece) || names_other_operation(row, piece)
    })?;
    let message = format!("this is `{}`, but its name says `{}`", opcode_words(row), shown(lie));
    let is_alike = |other: &&Row| other.width == row.width && other.trailer() == row.trailer();
    let named = ROWS.iter().filter(is_alike).filter(|other| other.name().as_bytes() == lie);
    let help = match named.min_by_key(|other| other.opcode != row.opcode) {
        Some(other) => format!("correct the name, or write `{}`", opcode_words(other)),
        None => "correct the name or the number".into(),
    };
    Some(warning(word, message, help))
}

/// Only where the opcode alone says which registers are used.
fn names_other_register(row: &Row, piece: &[u8]) -> bool {
    let fixed = |operand: &crate::x86::Operand| if let Place::Fixed(number) = operand.place { 1 << number } else { 0 };
    let named_by_opcode = row.operands().iter().fold(0u8, |set, operand| set | fixed(operand));
    if named_by_opcode == 0 || row.rm().is_some() {
        return false;
    }
    let named = piece.split(|&byte| byte == b'-').filter_map(register).fold(0u8, |set, (number, _)| set | 1 << number);
    named != 0 && named & named_by_opcode == 0
}

fn names_other_condition(row: &Row, piece: &[u8]) -> bool {
    let Some(actual) = row.condition() else { return false };
    let Some(start) = memchr::memmem::rfind(piece, b"if-") else { return false };
    let table = (0..16).map(|number| (Condition(number).name(), number));
    let named = table.chain(OTHER_CONDITIONS).find(|(name, _)| name.as_bytes() == &piece[start + "if-".len()..]);
    named.is_some_and(|(_, number)| number != actual.0)
}

fn names_other_operation(row: &Row, piece: &[u8]) -> bool {
    let is_customary = |verb| matches!((row.op, verb), (Op::Test, "compare") | (Op::Lea, "add"));
    verb_of(piece).is_some_and(|verb| !row.is_described_by(verb) && !is_customary(verb))
}

/// The operation that a piece names, as `add`, `add-to-eax` and `push-ebp` do.
fn verb_of(piece: &[u8]) -> Option<&'static str> {
    let is_glue = |part: &[u8]| matches!(part, b"to" | b"from" | b"with" | b"byte") || register(part).is_some();
    let names = |verb: &&str| match piece.strip_prefix(verb.as_bytes()) {
        Some([]) => true,
        Some([b'-', rest @ ..]) => rest.split(|&byte| byte == b'-').all(is_glue),
        _ => false,
    };
    VERBS.into_iter().find(names)
}
