//! The grammar of the lines of a function's body. Takes the words of one, and returns its parts.
//!
//! ```text
//! line = "{" | NAME ":" "{" | "}"
//!      | "var" binding
//!      | ("var" binding+ "<-" | output+ "<-")? verb inout*
//! ```
//!
//! The checker, the formatter and the language server all read bodies through it.

use super::bindings::{Binding, binding};
use super::words::is_brace;
use super::{File, Word};
use crate::problem::{Checked, Refusal, kinds};

pub enum Line<'w, 'a> {
    /// With the block's name, if it has one.
    Open(Option<Word<'a>>),
    Close,
    StackVariable(Binding<'a>),
    Statement(Statement<'w, 'a>),
}

pub struct Statement<'w, 'a> {
    pub outputs: Outputs<'w, 'a>,
    pub verb: Word<'a>,
    pub inouts: &'w [Word<'a>],
}

pub enum Outputs<'w, 'a> {
    Existing(&'w [Word<'a>]),
    /// By `var`.
    New(&'w [Binding<'a>]),
}

/// A statement cut at its verb. Unlike [`parse`], cutting cannot fail, so it suits a line that is still being typed.
pub struct Parts<'w, 'a> {
    /// Whether the line starts with `var`, which is then the first of the outputs' words.
    pub declares: bool,
    pub outputs: &'w [Word<'a>],
    pub arrow: Option<Word<'a>>,
    pub verb: Option<Word<'a>>,
    pub inouts: &'w [Word<'a>],
}

#[inline]
pub fn cut<'w, 'a>(words: &'w [Word<'a>]) -> Parts<'w, 'a> {
    let declares = matches!(words, [b"var", ..]);
    let (outputs, arrow, rest) = match words.iter().position(|&word| word == b"<-") {
        Some(arrow) => (&words[..arrow], Some(words[arrow]), &words[arrow + 1..]),
        None if declares => (words, None, &[][..]),
        None => (&[][..], None, words),
    };
    Parts { declares, outputs, arrow, verb: rest.first().copied(), inouts: rest.get(1..).unwrap_or_default() }
}

/// There is at least one word. `bindings` is space for what the line declares.
#[inline]
pub fn parse<'w, 'a>(
    file: File<'a>,
    words: &'w [Word<'a>],
    bindings: &'w mut Vec<Binding<'a>>,
) -> Checked<Line<'w, 'a>> {
    match *words {
        [b"{"] => return Ok(Line::Open(None)),
        [[name @ .., b':'], b"{"] => return Ok(Line::Open(Some(name))),
        [b"}"] => return Ok(Line::Close),
        _ => {}
    }
    let parts = cut(words);
    let outputs = if parts.declares {
        read_bindings(file, parts.outputs, bindings)?;
        match (&bindings[..], parts.arrow) {
            (&[only], None) => return Ok(Line::StackVariable(only)),
            ([_, second, ..], None) => return Err(file.refuse(&kinds::SEVERAL_STACK_VARIABLES, second.name)),
            (all, _) => Outputs::New(all),
        }
    } else {
        Outputs::Existing(parts.outputs)
    };
    match (parts.arrow, parts.verb) {
        (Some(arrow), _) if parts.outputs.is_empty() => Err(file.refuse(&kinds::MISSING_OUTPUT, arrow)),
        (_, Some(verb)) => Ok(Line::Statement(Statement { outputs, verb, inouts: parts.inouts })),
        (_, None) => Err(file.refuse(&kinds::MISSING_OPERATION, words[words.len() - 1])),
    }
}

/// `words` start with `var`.
#[inline]
fn read_bindings<'a>(file: File<'a>, words: &[Word<'a>], bindings: &mut Vec<Binding<'a>>) -> Checked {
    bindings.clear();
    let mut rest = &words[1..];
    if rest.is_empty() {
        return Err(file.refuse(&kinds::MISSING_NAME, words[0]));
    }
    while let [next, ..] = rest {
        if let Some(&previous) = bindings.last()
            && !next.ends_with(b":")
        {
            return Err(file.missing_arrow(previous, next));
        }
        bindings.push(binding(file, &mut rest)?);
    }
    Ok(())
}

/// A brace or a second arrow in a statement. Neither is ever a name, so the checker asks only once it has refused a line.
pub fn stray_punctuation<'a>(file: File<'a>, words: &[Word<'a>]) -> Option<Refusal> {
    if let Some(brace) = words.iter().find(|word| is_brace(word)) {
        return Some(file.misplaced_brace(brace, words));
    }
    let second_arrow = words.iter().filter(|&&word| word == b"<-").nth(1)?;
    Some(file.refuse(&kinds::EXTRA_ARROW, second_arrow))
}
