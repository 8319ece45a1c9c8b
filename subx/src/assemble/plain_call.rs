//! A short cut through the calls that most programs make. It gives what [`Builder::statement`] would.
//!
//! A call seldom repeats as a whole, but its sigils do, and the rest of its code differs only in the last four bytes of
//! each instruction.

use super::Usage;
use super::builder::Builder;
use super::cache::{Cache, Key};
use crate::syntax::field::{Field, Value};
use crate::syntax::instruction::Code;
use crate::syntax::word::{Kind, Word, Words};
use crate::syntax::{Parsed, call, label, string};
use std::sync::LazyLock;

const MOST_ARGUMENTS: usize = 6;

/// The code that pushes each sigil, of up to 16 bytes.
pub type Pushes = Cache<2, ()>;

static PATTERNS: LazyLock<call::Patterns> = LazyLock::new(call::Patterns::new);

#[derive(Clone, Copy)]
enum Argument<'a> {
    Sigil(Code),
    Immediate(Field<'a>),
}

impl<'a> Builder<'a> {
    /// Gives nothing, and emits nothing, unless the line is a name and a few arguments, with one space before each.
    pub fn plain_call(&mut self, line: Word<'a>, onwards: &[u8], pushes: &mut Pushes) -> Option<Parsed<()>> {
        let mut rest = line.after(1);
        let callee = take_word(&mut rest).filter(|name| label::is_valid(name.text))?;
        let callee = self.parser.field(callee, Kind::Disp32).ok().filter(Field::is_address)?;
        let (mut arguments, mut count) = ([None; MOST_ARGUMENTS], 0);
        while rest.text.first()? == &b' ' {
            rest = rest.after(1);
            let word = take_word(&mut rest)?;
            *arguments.get_mut(count)? =
                Some(self.argument(word, &onwards[(word.start - line.start) as usize..], pushes)?);
            count += 1;
        }
        let is_closed = rest.text[0] == b')' && Words(rest.after(1)).peek().is_none();
        is_closed.then(|| self.emit_call(callee, &arguments[..count]))
    }

    fn argument(&mut self, word: Word<'a>, onwards: &[u8], pushes: &mut Pushes) -> Option<Argument<'a>> {
        if !matches!(word.text[0], b'%' | b'*') {
            return self.parser.field(word, Kind::Imm32).ok().map(Argument::Immediate);
        }
        let key = Key::new(onwards, word.text.len())?;
        if let Some(&(code, ())) = pushes.get(&key) {
            return Some(Argument::Sigil(code));
        }
        let code = call::plain_push(self.parser.constants, word)?;
        pushes.offer(&key, code, ());
        Some(Argument::Sigil(code))
    }

    fn emit_call(&mut self, callee: Field<'a>, arguments: &[Option<Argument<'a>>]) -> Parsed<()> {
        let call::Patterns { push_immediate, call, drop_arguments } = *PATTERNS;
        self.locate_code();
        for argument in arguments.iter().rev().flatten() {
            match *argument {
                Argument::Sigil(code) => self.push_code(&code),
                Argument::Immediate(field) => self.push_with(push_immediate, field, Usage::Absolute(Kind::Imm32))?,
            }
        }
        self.push_with(call, callee, Usage::Relative(Kind::Disp32))?;
        let size = Field { value: Value::Number(4 * arguments.len() as u32), ..callee };
        self.push_with(drop_arguments, size, Usage::Absolute(Kind::Imm32))
    }
}

/// Takes a string, a sigil in parentheses, or a word with nothing in it that has a meaning to the assembler.
fn take_word<'a>(rest: &mut Word<'a>) -> Option<Word<'a>> {
    let is_plain = |byte: &&u8| matches!(**byte, b'!' | b'$'..=b'&' | b'*'..=b'.' | b'0'..=b'Z' | b'^'..=b'~');
    let length = match rest.text {
        [b'"', ..] => string::length(rest.text)?,
        [b'*', b'(', inside @ ..] => {
            Some(3 + inside.iter().take_while(is_plain).count()).filter(|&end| rest.text.get(end - 1) == Some(&b')'))?
        }
        text => Some(text.iter().take_while(is_plain).count()).filter(|&length| length > 0)?,
    };
    let word = rest.part(0..length);
    *rest = rest.after(length);
    Some(word)
}
