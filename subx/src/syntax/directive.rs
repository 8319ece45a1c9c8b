//! The lines that start with a keyword: constants, macros, text, space and the size of the code.

use super::field::out_of_bounds;
use super::word::{Word, Words, hex};
use super::{Parsed, Parser, Statement, end_of_line, label, sigil, string};
use crate::x86::Size;

pub const CONST: &str = "const";
pub const MACRO: &str = "macro";
pub const BITS: &str = "bits";
pub const KEYWORDS: [&str; 8] = ["bytes", CONST, MACRO, BITS, "text", "reserve", "align", "pad-to"];

/// Space whose size may depend on its address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Padding {
    Reserve(u32),
    Align(u32),
    To(u32),
}

impl<'a> Parser<'a> {
    /// Gives nothing if `keyword` is none.
    #[inline]
    pub(super) fn directive(&self, keyword: Word<'a>, rest: Words<'a>) -> Option<Parsed<Statement<'a>>> {
        Some(match keyword.text {
            b"bytes" => Ok(Statement::Bytes(rest)),
            b"const" => Ok(Statement::Constant),
            b"macro" => Ok(Statement::Macro(keyword)),
            b"bits" => bits(keyword, rest).map(|size| Statement::Bits(keyword, size)),
            b"text" => text(keyword, rest),
            b"reserve" => self.padding(keyword, rest, "reserve 0x100", Padding::Reserve),
            b"align" => self.padding(keyword, rest, "align 0x10", Padding::Align),
            b"pad-to" => self.padding(keyword, rest, "pad-to 0x7dfe", Padding::To),
            _ => return None,
        })
    }

    fn padding(
        &self,
        keyword: Word,
        rest: Words<'a>,
        example: &str,
        make: fn(u32) -> Padding,
    ) -> Parsed<Statement<'a>> {
        let datum = only_operand(keyword, rest, example)?.datum();
        let (number, bounds) = (self.amount(datum)?, 0..=u32::MAX.into());
        let amount = u32::try_from(number).map_err(|_| out_of_bounds(datum, keyword, bounds, number))?;
        match make(amount) {
            Padding::Align(_) if !amount.is_power_of_two() => {
                let error = datum.error("bad-directive", format!("{amount:#x} is not a power of two"));
                Err(error.with_help("numbers are hex: sixteen is `0x10`").into())
            }
            padding => Ok(Statement::Padding(datum, padding)),
        }
    }
}

fn only_operand<'a>(keyword: Word, mut rest: Words<'a>, example: &str) -> Parsed<Word<'a>> {
    let operand = rest.next().ok_or_else(|| incomplete(keyword, example))?;
    end_of_line(rest, &format!("the operand of `{keyword}`")).map(|()| operand)
}

fn incomplete(keyword: Word, example: &str) -> Box<crate::Diagnostic> {
    let error = keyword.error("bad-directive", format!("this `{keyword}` line is not complete"));
    error.with_help(format!("it is written like `{example}`")).into()
}

fn text<'a>(keyword: Word, rest: Words<'a>) -> Parsed<Statement<'a>> {
    const EXAMPLE: &str = "text \"hello\\n\"";
    let datum = only_operand(keyword, rest, EXAMPLE)?.datum();
    if !datum.text.starts_with(b"\"") {
        let error = datum.error("bad-directive", "`text` takes a string");
        return Err(error.with_help(format!("it is written like `{EXAMPLE}`")).into());
    }
    string::decode(datum, |_| ()).map(|()| Statement::Text(datum))
}

pub fn bits(keyword: Word, rest: Words) -> Parsed<Size> {
    match only_operand(keyword, rest, "bits 16")? {
        Word { text: b"16", .. } => Ok(Size::Bits16),
        Word { text: b"32", .. } => Ok(Size::Bits32),
        other => Err(other.error("bad-directive", "the choices are `bits 16` and `bits 32`").into()),
    }
}

/// The name and the value's datum of `const NAME NUMBER`.
pub fn constant<'a>(keyword: Word, mut rest: Words<'a>) -> Parsed<(Word<'a>, Word<'a>)> {
    const EXAMPLE: &str = "const Width 0x50";
    let name = definable(rest.next().ok_or_else(|| incomplete(keyword, EXAMPLE))?)?;
    if let Some(sign) = rest.clone().next().filter(|word| word.text == b"=") {
        return Err(sign.error("bad-directive", "a constant is defined without `=`").with_help("delete it").into());
    }
    Ok((name, only_operand(keyword, rest, EXAMPLE)?.datum()))
}

/// The name and the parameters of `macro NAME PARAMETER... {`.
pub fn macro_header<'a>(keyword: Word, rest: Words<'a>) -> Parsed<(Word<'a>, Vec<Word<'a>>)> {
    let words: Vec<_> = rest.collect();
    let [name, parameters @ .., Word { text: b"{", .. }] = &words[..] else {
        return Err(incomplete(keyword, "macro add-twice amount {"));
    };
    definable(*name)?;
    for &parameter in parameters {
        // Nothing takes a parameter for a number, so it may have two letters.
        let is_two_letters = matches!(parameter.text, [_, _]) && parameter.text.iter().all(u8::is_ascii_alphabetic);
        if !is_two_letters || hex(parameter.text).is_some() || sigil::register(parameter.text).is_some() {
            definable(parameter)?;
        }
    }
    Ok((*name, parameters.to_vec()))
}

fn definable(name: Word) -> Parsed<Word> {
    let is_like_a_value = matches!(name.text, [b'[' | b'\'', ..]) || name.text.ends_with(b":");
    let flaw = label::flaw(name.text).or(is_like_a_value.then_some("it cannot start with `[` or `'`, or end in `:`"));
    match flaw {
        Some(flaw) => Err(name.error("bad-name", format!("`{name}` cannot be a name")).with_help(flaw).into()),
        None => Ok(name),
    }
}
