//! Finds the errors in a Mu file that no other file could mend: those in the shape of its lines.

use subx::{Diagnostic, Source};

use crate::problem::{Checked, Problem, Report, kinds::*};
use crate::program::{Input, Program};
use crate::syntax::bindings::binding;
use crate::syntax::literals::literal;
use crate::syntax::words::{Lines, is_brace};
use crate::syntax::{File, Word, types};

/// Those that reading the declarations can find. Its other errors are about names and types.
static IN_DECLARATIONS: &[&Problem] = &[
    &FILE_TOO_LARGE,
    &ODD_CHARACTER,
    &FOREIGN_COMMENT,
    &SEMICOLON,
    &BRACKETS,
    &NOT_A_DECLARATION,
    &UNEXPECTED_WORD,
    &MISSING_NAME,
    &INVALID_NAME,
    &MISSING_BRACE,
    &MISPLACED_BRACE,
    &UNCLOSED_BODY,
    &SIG_WITH_BODY,
    &MISSING_SPACE,
    &MISSING_COLON,
    &MISSING_TYPE,
    &UNCLOSED_TYPE,
    &MALFORMED_TYPE,
    &CONSTANT_NEEDS_LITERAL,
];

pub fn errors(text: &[u8]) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let input = Input {
        files: vec![Source::new("", text)],
        is_mu: vec![true],
        own_files: 1,
        needs_main: false,
        target: Default::default(),
    };
    let file = Program::declare(&input, &mut errors).file(0);
    errors.retain(|error| IN_DECLARATIONS.iter().any(|problem| problem.code == error.code));
    if errors.is_empty() {
        let (mut lines, mut words) = (Lines::new(text), Vec::new());
        while lines.read(&mut words) {
            check_line(file, &words)
                .map_err(|refusal| file.blame_odd_character(refusal, &words))
                .or_report(&mut errors);
        }
    }
    errors
}

fn check_line<'a>(file: File<'a>, words: &[Word<'a>]) -> Checked {
    // `'a` may be a variable's name.
    for &word in words.iter().filter(|&&word| word[0] != b'\'' && word != b"->") {
        literal(word).transpose().map_err(|malformed| file.malformed_literal(malformed))?;
    }
    if matches!(words, [b"{" | b"}"] | [[.., b':'], b"{"] | [b"fn" | b"type", _, .., b"{"]) {
        return Ok(());
    }
    if let Some(brace) = words.iter().find(|word| is_brace(word)) {
        return Err(file.refuse(&MISPLACED_BRACE, brace));
    }
    if let [b"var", rest @ ..] = words {
        check_bindings(file, words[0], rest)?;
    }
    let mut arrows = words.iter().filter(|&&word| word == b"<-");
    match (words, arrows.nth(1)) {
        (_, Some(second)) => Err(file.refuse(&EXTRA_ARROW, second)),
        ([arrow @ b"<-", ..], _) => Err(file.refuse(&MISSING_OUTPUT, &arrow[..])),
        ([.., arrow @ b"<-"], _) => Err(file.refuse(&MISSING_OPERATION, &arrow[..])),
        _ => Ok(()),
    }
}

fn check_bindings<'a>(file: File<'a>, keyword: Word, mut words: &[Word<'a>]) -> Checked {
    let is_at_end = |words: &[Word]| words.first().is_none_or(|&word| word == b"<-");
    if is_at_end(words) {
        return Err(file.refuse(&MISSING_NAME, keyword));
    }
    while !is_at_end(words) {
        let type_text = binding(file, &mut words)?.type_text;
        types::parse(type_text).map_err(|error| file.malformed_type(error, type_text))?;
    }
    Ok(())
}
