//! Recognizes, in a word that is already known to be wrong, the habits of other assemblers and languages.

use super::sigil::register;
use super::word::{Kind, Word, Words, hex, shown, signed_hex};
use crate::Diagnostic;

/// The errors that say no more than that a word could not be read.
const UNREADABLE: [&str; 5] = ["opcode-expected", "missing-kind", "bad-number", "bad-sigil", "unknown-register"];

/// A line's error, or a better one if its likely cause is a pasted character or a foreign habit.
#[cold]
pub fn reword(error: Diagnostic, line: Word) -> Diagnostic {
    let words = Words(line).filter(|word| !word.text.starts_with(b"\""));
    let guilty = words.clone().find(|word| (word.start..word.span().end).contains(&error.span.start));
    if let Some(better) = guilty.into_iter().chain(words.clone()).find_map(Word::lookalike) {
        return better;
    }
    // After `c3/return#`, the words of the comment are the ones that cannot be read.
    let comment = words.take_while(|word| word.start < error.span.start).find(|word| word.text.ends_with(b"#"));
    match comment.or(guilty).filter(|_| UNREADABLE.contains(&error.code)).and_then(translation) {
        Some(help) => error.with_help(help),
        None => error,
    }
}

/// How SubX says what the word was probably meant to say.
#[cold]
pub fn translation(word: Word) -> Option<String> {
    let datum = word.datum();
    let fixed = punctuation(word.text).or_else(|| keyword(datum.text)).or_else(|| address(datum.text));
    fixed.map(str::to_owned).or_else(|| number(datum.text)).or_else(|| reversed(word))
}

fn punctuation(word: &[u8]) -> Option<&'static str> {
    Some(match word {
        [b'\'', ..] => return None,
        [b';', ..] | [b'/', b'/' | b'*', ..] | [b'-', b'-', ..] => "a comment starts with `#`",
        [.., b';'] => "a statement ends with its line, and a comment starts with `#`",
        [b'/', ..] => "metadata follows its word with no blank before the `/`",
        _ if word.contains(&b',') => "only blanks separate words: leave out the comma",
        _ if word.contains(&b'#') => "a comment needs a blank before its `#`",
        _ => return None,
    })
}

fn keyword(datum: &[u8]) -> Option<&'static str> {
    Some(match datum {
        b"continue" => "the start of the innermost block is `loop`",
        b"section" | b"segment" | b".section" | b".text" | b".data" | b".bss" => {
            "a segment starts with a header: `== code 0x09000000` or `== data 0x0a000000`"
        }
        b"global" | b"extern" | b".globl" | b".global" => "every label is known in every file, so delete this line",
        b"equ" | b".equ" | b".set" | b"%define" | b"#define" => "a constant is written `const Name 0x10`",
        b"resb" | b"resd" | b".zero" | b".space" | b".skip" => "`reserve 0x100` makes room for that many zeros",
        b".ascii" | b".asciz" | b".string" => "write `text \"...\"`",
        b".align" | b".balign" => "write `align 0x10`",
        b"org" | b".org" => "a header gives an address, as in `== code 0x7c00`, and `pad-to` skips to one",
        b"use16" | b".code16" => "write `bits 16`",
        b"%macro" | b".macro" => "a macro is written `macro name parameter... {`, its lines, and `}`",
        b".byte" | b".long" | b".word" => "data needs no directive: `2a` is a byte, and `0x2a/imm32` is four",
        _ => return None,
    })
}

fn address(datum: &[u8]) -> Option<&'static str> {
    let has_register = names(datum).any(|name| register(name).is_some());
    let has_sum = datum.get(1..)?.contains(&b'+');
    Some(match datum {
        [b'&', ..] => "a label's name alone stands for its address",
        [b'*', rest @ ..] if rest.contains(&b'%') => {
            "a register in an address takes no `%`: write `*eax` or `*(ebp+8)`"
        }
        [b'*', b'(' | b'[', inside @ ..] if inside.contains(&b'*') => {
            "an index is scaled by a shift: `ecx<<2` is 4 × ecx"
        }
        [b'*', b'(' | b'[', ..] => return None,
        [b'(' | b'[' | b'0'..=b'9' | b'-', .., b')' | b']'] if has_register => {
            "a memory operand starts with `*`: write `*eax` or `*(ebp+8)`"
        }
        [b'a'..=b'z' | b'A'..=b'Z', ..] if datum.contains(&b'(') => "a call is written `(name argument ...)`",
        _ if has_sum && has_register => "a sum goes in parentheses, as in `*(ebp+8)`",
        [b'[', .., last] if *last != b']' => "a sum ends in `]`, and joins its terms by `+ - * << >> &`",
        _ if has_sum => "a sum goes in brackets with blanks, as in `[Label + 4]/imm32` or `*(Label + 4)`",
        _ => return None,
    })
}

fn names(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphanumeric())
}

fn number(datum: &[u8]) -> Option<String> {
    let as_hex = |digits: &[u8]| hex(digits).map(|value| format!("write it as `{}`", signed_hex(value)));
    match datum {
        [b'\'', ..] if super::string::whole_character(datum).is_some() => None,
        [b'\'', ..] => Some("single quotes hold one ASCII character, and a string takes double quotes".into()),
        [b'$' | b'+', digits @ ..] if digits.first().is_some_and(u8::is_ascii_digit) => as_hex(digits),
        [b'0', b'X', digits @ ..] => as_hex(digits),
        [digits @ .., b'h' | b'H'] if datum[0].is_ascii_digit() => as_hex(digits),
        _ if datum.contains(&b'.') => {
            let float: f32 = std::str::from_utf8(datum).ok()?.parse().ok()?;
            Some(format!("a float is written as its bits: this one is `{:#010x}/imm32`", float.to_bits()))
        }
        _ => None,
    }
}

/// `r32/0` for `0/r32`.
fn reversed(word: Word) -> Option<String> {
    let (kind, value) = (Kind::named(word.datum().text)?, word.metadata().next()?);
    Some(format!("the value comes first: write `{}/{kind}`", shown(value)))
}
