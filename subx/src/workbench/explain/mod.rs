//! Takes a question about machine code, and answers it from the instruction table.
//!
//! The question is, in the order tried: an opcode, raw bytes, a single word, a line in Intel's notation, or one of SubX.

mod encoded;
mod glossary;
mod intel;
mod rows;

use std::fmt;

pub use rows::opcode_reference;

use crate::Diagnostic;
use crate::syntax::field::{Field, Value};
use crate::syntax::{self, Statement};
use crate::x86::decode::{DecodeError, decode};
use crate::x86::notation::{hex_bytes, instruction_text, prefix_word};
use crate::x86::{self, Prefix, ROWS, Row};

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExplainError(String);

impl fmt::Display for ExplainError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for ExplainError {}

impl From<Box<Diagnostic>> for ExplainError {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        ExplainError(with_help(&diagnostic))
    }
}

fn with_help(diagnostic: &Diagnostic) -> String {
    diagnostic.help.iter().fold(diagnostic.message.clone(), |message, help| format!("{message}; {help}"))
}

type Answer = Result<String, ExplainError>;

/// Explains an opcode (`8b`), a word (`copy`, `imul`, `rm32`), a line of SubX or raw bytes (`8b 45 08`), for a person.
///
/// ```
/// assert!(subx::explain("8b 45 08")?.contains("*(ebp+8)"));
/// # Ok::<(), subx::ExplainError>(())
/// ```
///
/// # Errors
///
/// The text is none of those, or the instruction in it is wrong.
pub fn explain(question: &str) -> Result<String, ExplainError> {
    let question = question.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}');
    if question.is_empty() {
        return Err(ExplainError(
            "there is nothing to explain; give an opcode, a word, a line of SubX or bytes".into(),
        ));
    }
    if question.contains('\n') {
        let lines = question.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
        return Ok(lines.map(explain).collect::<Result<Vec<_>, _>>()?.join("\n"));
    }
    let word = question.trim_start_matches('/').to_lowercase();
    // The flags CF, AF and DF, and `fadd`, look like bytes too.
    let as_word = explain_word(&word);
    let as_opcode = prefix_named(&word).or_else(|| rows_with_opcode(question).map(|rows| rows::describe(&rows)));
    if as_word.is_some() || as_opcode.is_some() {
        return Ok(as_word.into_iter().chain(as_opcode).collect::<Vec<_>>().join("\n"));
    }
    if let Some(bytes) = raw_bytes(question) {
        return explain_bytes(&bytes);
    }
    if let Some(answer) = intel::explain(&word) {
        return answer;
    }
    match question.contains(['/', ' ', '\t', '(']) {
        true => explain_line(question),
        false => Err(unknown_word(&word)),
    }
}

/// Bytes in hex, with or without blanks between them.
fn raw_bytes(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for word in text.strip_prefix("bytes ").unwrap_or(text).split([' ', '\t', ',']) {
        for digits in word.strip_prefix("0x").unwrap_or(word).as_bytes().chunks(2) {
            let &[high, low] = digits else { return None };
            bytes.push((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8);
        }
    }
    Some(bytes).filter(|bytes| !bytes.is_empty())
}

/// The rows meant by an opcode or the start of one, with at most a subop: `0f`, `8b/copy`, `81 0`, `81 /0`, `81 0/subop`.
fn rows_with_opcode(text: &str) -> Option<Vec<&'static Row>> {
    if text.contains("/imm") || text.contains("/disp") {
        return None;
    }
    let words = text.split_whitespace().map(|word| word.trim_start_matches('/'));
    let mut data: Vec<_> = words.map(|word| word.split('/').next().unwrap_or(word)).collect();
    let subop = data.pop_if(|last| last.len() == 1).map(|digit| digit.parse::<u8>()).transpose().ok()?;
    let opcode = raw_bytes(&data.join(" "))?;
    let mut rows: Vec<_> = ROWS.iter().filter(|row| row.opcode.bytes().starts_with(&opcode)).collect();
    rows.retain(|row| subop.is_none() || row.subop == subop);
    Some(rows).filter(|rows| !rows.is_empty())
}

/// What a prefix does, given its byte or its name.
fn prefix_named(word: &str) -> Option<String> {
    let datum = word.split('/').next().filter(|_| !word.contains(' '))?;
    let byte = (0..=u8::MAX).find(|&byte| Prefix::name(byte) == Some(datum) || format!("{byte:02x}") == datum)?;
    Some(format!("`{}` is a prefix, which {}.\n", prefix_word(byte), Prefix::of(byte)?.help()))
}

fn explain_bytes(bytes: &[u8]) -> Answer {
    let (mut answers, mut rest) = (Vec::new(), bytes);
    while !rest.is_empty() {
        let start = hex_bytes(&rest[..rest.len().min(8)]);
        let instruction = decode(rest).map_err(|error| match error {
            DecodeError::CutShort(Some(row)) => {
                ExplainError(format!("`{start}` ends inside an instruction: `{}`", rows::synopsis(row)))
            }
            DecodeError::CutShort(None) => ExplainError(format!("`{start}` ends inside an instruction")),
            DecodeError::Unknown => ExplainError(format!("no instruction of SubX starts `{start}`")),
        })?;
        let (code, after) = rest.split_at(instruction.length.into());
        let title = instruction_text(&instruction, 0, &|_| None);
        answers.push(encoded::describe(&title, &instruction, code, Default::default()));
        rest = after;
    }
    Ok(answers.join("\n"))
}

fn explain_word(word: &str) -> Option<String> {
    let word = glossary::usual_spelling(word);
    let matching = |is_match: &dyn Fn(&Row) -> bool| {
        let mut rows: Vec<_> = ROWS.iter().filter(|row| is_match(row)).collect();
        if !rows.iter().all(|row| row.is_16_bit_form()) {
            rows.retain(|row| !row.is_16_bit_form());
        }
        rows
    };
    let has_mnemonic = |row: &Row| row.mnemonic() == word || row.mnemonic().split(' ').any(|part| part == word);
    // `push` and `copy` also mean `push-eax` and `copy-to-eax`.
    let names_register = |row: &Row| {
        let rest = row.name().strip_prefix(&format!("{word}-")).map(|rest| rest.trim_start_matches("to-").to_owned());
        rest.is_some_and(|rest| x86::REGISTERS.contains(&rest.as_str()))
    };
    let mut rows = matching(&|row| has_mnemonic(row) || row.name() == word || names_register(row));
    let term = glossary::look_up(&word);
    if rows.is_empty() && term.is_none() && word.len() > 2 && raw_bytes(&word).is_none() {
        rows = matching(&|row| row.name().contains(&word) || row.mnemonic().starts_with(&word));
    }
    let answers: Vec<_> = term.into_iter().chain((!rows.is_empty()).then(|| rows::describe(&rows))).collect();
    Some(answers.join("\n")).filter(|answer| !answer.is_empty())
}

fn unknown_word(word: &str) -> ExplainError {
    let known: Vec<_> = ROWS.iter().flat_map(|row| [row.name(), row.mnemonic()]).chain(glossary::terms()).collect();
    let nearest =
        crate::diagnostic::suggest::nearest(word.as_bytes(), known.iter().map(|name| (name.as_bytes(), name)));
    let help =
        nearest.map_or("try `8b`, `copy`, `rm32` or `8b 45 08`".into(), |name| format!("did you mean `{name}`?"));
    ExplainError(format!("`{}` is not an opcode or a word of SubX; {help}", syntax::word::shown(word.as_bytes())))
}

fn explain_line(line: &str) -> Answer {
    let (mut parser, mut instructions) = (syntax::Parser::new(&syntax::NO_CONSTANTS), Vec::new());
    let mut answers = Vec::new();
    let first_word = line.split_whitespace().next().unwrap_or_default();
    if syntax::directive::KEYWORDS.contains(&first_word) {
        return Ok(glossary::look_up(first_word).unwrap_or_default());
    }
    match parser.statement(syntax::word::Word { text: line.as_bytes(), start: 0 }, true)? {
        Statement::Instruction(first, rest) => instructions.push(parser.instruction(first, rest)?),
        Statement::Call(words) => {
            parser.call(words, &mut instructions)?;
            answers.push(format!("{line}\n  pushes its arguments, last first, calls, and drops them again:\n"));
        }
        Statement::Header { .. } => return Ok(glossary::look_up("==").unwrap_or_default()),
        _ => return Err(ExplainError("this line holds no instruction".into())),
    }
    for parsed in &instructions {
        let code = parsed.encode();
        let code = &code.bytes[..code.len.into()];
        let instruction = decode(code).map_err(|_| ExplainError(format!("`{}` cannot be decoded", hex_bytes(code))))?;
        let name_in = |field: Option<Field>| {
            let named = field.filter(|field| !matches!(field.value, Value::Number(_)));
            named.map(|field| String::from_utf8_lossy(field.datum.text).into_owned())
        };
        let names =
            encoded::Unresolved { displacement: name_in(parsed.displacement()), trailer: name_in(parsed.trailer) };
        answers.push(encoded::describe(&names.title(&instruction), &instruction, code, names));
    }
    answers.extend(parser.warnings.iter().map(|warning| format!("warning: {}\n", with_help(warning))));
    Ok(answers.join("\n"))
}
