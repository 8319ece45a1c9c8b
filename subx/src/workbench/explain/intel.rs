//! Answers a line in Intel's notation, such as `mov eax, [ebp+8]`, with the rows whose operands fit it.

use super::{Answer, ExplainError, glossary, rows};
use crate::x86::{Operand, Place, ROWS, Row, Width};

/// The words that may give an operand's size.
const SIZES: [(&str, Width); 6] = [
    ("byte", Width::Bits8),
    ("word", Width::Bits16),
    ("dword", Width::Bits32),
    ("qword", Width::Bits64),
    ("tword", Width::Bits80),
    ("xmmword", Width::Bits128),
];

#[derive(Clone, Copy)]
enum Written<'a> {
    Register(&'a str),
    Memory {
        width: Option<Width>,
        has_registers: bool,
    },
    /// With its value, unless it is a label.
    Constant(Option<i64>),
}

fn is_register(name: &str) -> bool {
    ROWS.iter().flat_map(Row::operands).any(|operand| operand.register_names().contains(&name))
}

fn number(text: &str) -> Option<i64> {
    if let Some(magnitude) = text.strip_prefix('-') {
        return number(magnitude.trim_start_matches('-')).map(i64::wrapping_neg);
    }
    match text.strip_prefix("0x").or(text.strip_suffix('h')) {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

impl<'a> Written<'a> {
    fn read(text: &'a str) -> Self {
        let mut words = text.split(|character: char| !character.is_alphanumeric());
        if text.contains('[') {
            let width = SIZES.iter().find(|(size, _)| words.clone().next() == Some(size)).map(|(_, width)| *width);
            return Written::Memory { width, has_registers: words.any(is_register) };
        }
        if is_register(text) { Written::Register(text) } else { Written::Constant(number(text)) }
    }

    fn fits(self, operand: &Operand) -> bool {
        let bits = 8 * operand.width.bytes().min(4);
        match (self, operand.place) {
            (Written::Register(name), Place::Fixed(_) | Place::OtherFixed(..)) => operand.name() == name,
            (Written::Register(name), place) => place.bank().is_some() && operand.register_names().contains(&name),
            (Written::Memory { has_registers: true, .. }, Place::Absolute) => false,
            (Written::Memory { width, .. }, place) => {
                place.may_be_memory() && width.is_none_or(|it| it == operand.width)
            }
            (Written::Constant(_), Place::Relative) => true,
            (Written::Constant(value), Place::One) => value == Some(1),
            (Written::Constant(Some(value)), Place::SignedImm) => i8::try_from(value).is_ok(),
            (Written::Constant(Some(value)), Place::Imm) => (-(1 << (bits - 1))..1 << bits).contains(&value),
            (Written::Constant(None), Place::Imm) => operand.width != Width::Bits8,
            (Written::Constant(_), _) => false,
        }
    }
}

/// Gives nothing unless the line, which is in lower case, is one of Intel's mnemonics and some operands.
pub fn explain(line: &str) -> Option<Answer> {
    let (mnemonic, operands) = line.split_once([' ', '\t']).filter(|_| !line.contains(['/', '%']))?;
    let mnemonic = glossary::usual_spelling(mnemonic);
    let mut rows: Vec<_> = ROWS.iter().filter(|row| row.mnemonic() == mnemonic).collect();
    if rows.is_empty() {
        return None;
    }
    let written: Vec<_> = operands.splitn(4, ',').map(|operand| Written::read(operand.trim())).collect();
    rows.retain(|row| {
        row.operands().len() == written.len()
            && written.iter().zip(row.operands()).all(|(it, operand)| it.fits(operand))
    });
    if !rows.iter().all(|row| row.is_16_bit_form()) {
        rows.retain(|row| !row.is_16_bit_form());
    }
    if rows.is_empty() {
        let help = format!("`subx explain {mnemonic}` lists its forms");
        return Some(Err(ExplainError(format!("no form of `{mnemonic}` takes these operands; {help}"))));
    }
    Some(Ok(format!("That is Intel's notation. In SubX, these fit its operands:\n\n{}", rows::describe(&rows))))
}
