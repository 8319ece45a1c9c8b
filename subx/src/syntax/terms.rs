//! Cuts the inside of a sum or of a sigil's brackets into terms and operators.

use super::sigil::register;
use super::word::{Word, bracket_length, is_blank};
use super::{scan, string};

/// Whether a datum has the form of a sum. A label of that spelling still wins.
pub fn is_sum(datum: &[u8]) -> bool {
    matches!(datum, [b'[', _, .., b']'])
}

/// The tokens of a sum. Each bracket is one, and only blanks separate the others.
pub fn of_sum(sum: Word) -> impl Iterator<Item = Word> {
    tokens(sum, |text| match text {
        [b'[' | b']', ..] => 1,
        _ => text.iter().take_while(|&&byte| !is_blank(byte) && byte != b']').count(),
    })
}

/// The tokens between a sigil's brackets. A sum is one, and a `-` belongs to the name before it.
pub fn of_sigil(inside: Word) -> impl Iterator<Item = Word> {
    tokens(inside, |text| match text {
        [b'<', b'<', ..] => 2,
        [b'+' | b'-' | b'<', ..] => 1,
        [b'[', ..] => bracket_length(text, b']').unwrap_or(text.len()),
        _ => {
            let run = &text[..text.iter().take_while(|&&byte| !is_blank(byte) && byte != b'+' && byte != b'<').count()];
            let before_dash = &run[..memchr::memchr(b'-', run).unwrap_or(run.len())];
            if run[0].is_ascii_digit() || register(before_dash).is_some() { before_dash.len() } else { run.len() }
        }
    })
}

fn tokens(mut rest: Word, length_of: impl Fn(&[u8]) -> usize) -> impl Iterator<Item = Word> {
    std::iter::from_fn(move || {
        rest = rest.after(scan::blank_length(rest.text));
        rest.text.first()?;
        let length = string::character(rest.text).map_or_else(|| length_of(rest.text), |(_, length)| length);
        let token = rest.part(0..length);
        rest = rest.after(length);
        Some(token)
    })
}

/// Visits each part of a datum that could be a name: itself, what follows its `*` or `%`, or its terms.
pub fn each_name<'a>(datum: Word<'a>, visit: &mut impl FnMut(Word<'a>)) {
    match datum.text {
        [] | [b'"', ..] => {}
        [b'*', b'(' | b'[', .., b')' | b']'] => {
            for token in of_sigil(datum.part(2..datum.text.len() - 1)) {
                if is_sum(token.text) { of_sum(token).for_each(&mut *visit) } else { visit(token) }
            }
        }
        [b'*' | b'%', ..] => visit(datum.after(1)),
        _ if is_sum(datum.text) => {
            visit(datum);
            of_sum(datum).for_each(visit);
        }
        _ => visit(datum),
    }
}
