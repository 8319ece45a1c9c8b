//! Works out a sum such as `[End - Start]`. The caller says what each name is worth.
//!
//! ```text
//! sum   = "[" term {operator term} "]"
//! term  = number | character | name | sum
//! ```

use super::word::{Word, hex, is_number};
use super::{Parsed, string, terms};
use crate::Diagnostic;
use std::iter::Peekable;

/// No step may give more than this, or less than its negative.
const LARGEST: i64 = u32::MAX as i64;
const DEEPEST_NESTING: usize = 64;
/// More than a program has segments. It keeps a long sum of imports quick to refuse.
const MOST_ORIGINS: usize = 128;
const LONGEST_SHIFT: i64 = 31;

/// A value, and the starts of segments or the like that it counts from.
#[derive(Clone)]
pub struct Total<Origin> {
    pub number: i64,
    /// Each with how many times it was added, which is never 0.
    pub origins: Vec<(Origin, i32)>,
    /// False once an address was multiplied, shifted or masked, or too many were added.
    pub is_linear: bool,
}

impl<Origin: PartialEq> Total<Origin> {
    pub fn number(number: i64) -> Self {
        Total { number, origins: Vec::new(), is_linear: true }
    }

    pub fn address(origin: Origin, address: u32) -> Self {
        Total { number: address.into(), origins: vec![(origin, 1)], is_linear: true }
    }

    /// Whether it is a place, like `[Table + 4]`, and not an amount, like `[End - Start]`.
    pub fn is_address(&self) -> bool {
        self.origins.iter().map(|(_, times)| times).sum::<i32>() == 1
    }

    /// `sign` is 1 or -1.
    pub fn plus(mut self, sign: i32, other: Self) -> Self {
        self.number += i64::from(sign) * other.number;
        self.is_linear &= other.is_linear;
        for (origin, times) in other.origins {
            match self.origins.iter_mut().find(|(known, _)| *known == origin) {
                Some((_, total)) => *total += sign * times,
                None => self.origins.push((origin, sign * times)),
            }
        }
        self.origins.retain(|&(_, times)| times != 0);
        if self.origins.len() > MOST_ORIGINS {
            self = Total { is_linear: false, ..Total::number(self.number) };
        }
        self
    }

    /// Whether it is the same wherever the segments lie.
    pub fn is_amount(&self) -> bool {
        self.is_linear && self.origins.is_empty()
    }
}

/// As in C. A greater one binds more tightly.
fn precedence(operator: &[u8]) -> Option<u8> {
    match operator {
        b"&" => Some(1),
        b"<<" | b">>" => Some(2),
        b"+" | b"-" => Some(3),
        b"*" => Some(4),
        _ => None,
    }
}

/// `datum` is a sum or a single term.
pub fn evaluate<'a, Origin: PartialEq, Error: From<Box<Diagnostic>>>(
    datum: Word<'a>,
    value_of: impl FnMut(Word<'a>) -> Result<Total<Origin>, Error>,
) -> Result<Total<Origin>, Error> {
    let mut evaluator = Evaluator { datum, tokens: terms::of_sum(datum).peekable(), value_of };
    let total = evaluator.term(0)?;
    match evaluator.tokens.next() {
        Some(extra) => Err(bad_sum(extra, format!("`{extra}` comes after the end of the sum")).into()),
        None => Ok(total),
    }
}

struct Evaluator<'a, Tokens: Iterator, ValueOf> {
    datum: Word<'a>,
    tokens: Peekable<Tokens>,
    value_of: ValueOf,
}

impl<'a, Origin, Error, Tokens, ValueOf> Evaluator<'a, Tokens, ValueOf>
where
    Origin: PartialEq,
    Error: From<Box<Diagnostic>>,
    Tokens: Iterator<Item = Word<'a>>,
    ValueOf: FnMut(Word<'a>) -> Result<Total<Origin>, Error>,
{
    fn next(&mut self) -> Parsed<Word<'a>> {
        self.tokens.next().ok_or_else(|| bad_sum(self.datum, "this sum is not finished"))
    }

    fn term(&mut self, depth: usize) -> Result<Total<Origin>, Error> {
        let token = self.next()?;
        match token.text {
            b"[" if depth == DEEPEST_NESTING => {
                Err(Box::new(token.error("bad-sum", format!("sums nest at most {DEEPEST_NESTING} deep"))).into())
            }
            b"[" => {
                let total = self.operations(0, depth + 1)?;
                match self.next()? {
                    Word { text: b"]", .. } => Ok(total),
                    other => Err(bad_sum(other, format!("expected an operator, but found `{other}`")).into()),
                }
            }
            text if text == b"]" || precedence(text).is_some() => {
                Err(bad_sum(token, format!("expected a number or a name, but found `{token}`")).into())
            }
            text if is_number(text) => {
                let number = hex(text).ok_or_else(|| bad_sum(token, format!("`{token}` is not a number")))?;
                Ok(Total::number(within_limit(Some(number), token)?))
            }
            text => match string::whole_character(text) {
                Some(byte) => Ok(Total::number(byte.into())),
                None => (self.value_of)(token),
            },
        }
    }

    /// Reads a term, and then each operation that binds more tightly than `floor`.
    fn operations(&mut self, floor: u8, depth: usize) -> Result<Total<Origin>, Error> {
        let mut left = self.term(depth)?;
        while let Some(binding) = self.tokens.peek().and_then(|next| precedence(next.text)).filter(|&it| it > floor) {
            let operator = self.next()?;
            left = apply(left, operator, self.operations(binding, depth)?)?;
        }
        Ok(left)
    }
}

fn apply<Origin: PartialEq>(left: Total<Origin>, operator: Word, right: Total<Origin>) -> Parsed<Total<Origin>> {
    let number = match operator.text {
        b"+" | b"-" => {
            let total = left.plus(if operator.text == b"+" { 1 } else { -1 }, right);
            return within_limit(Some(total.number), operator).map(|_| total);
        }
        b"*" => left.number.checked_mul(right.number),
        b"&" => Some(left.number & right.number),
        _ if !(0..=LONGEST_SHIFT).contains(&right.number) => {
            return Err(operator.error("out-of-range", format!("a shift is by 0 to {LONGEST_SHIFT:#x} bits")).into());
        }
        b"<<" => Some(left.number << right.number),
        _ => Some(left.number >> right.number),
    };
    Ok(Total { is_linear: left.is_amount() && right.is_amount(), ..Total::number(within_limit(number, operator)?) })
}

fn within_limit(number: Option<i64>, token: Word) -> Parsed<i64> {
    let too_large = || token.error("out-of-range", "the value here takes more than 32 bits").into();
    number.filter(|number| (-LARGEST..=LARGEST).contains(number)).ok_or_else(too_large)
}

#[cold]
fn bad_sum(word: Word, message: impl Into<String>) -> Box<Diagnostic> {
    word.error("bad-sum", message).with_help("join terms by `+ - * << >> &`, with a blank on each side").into()
}
