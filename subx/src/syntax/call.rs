//! Expands `(name arg ...)` into the instructions that push, call and pop.

use super::field::{Field, Value};
use super::instruction::{Code, Instruction, mistaken_register};
use super::sigil::{Address, Class};
use super::word::{Kind, Word, Words};
use super::{Constants, Parsed, Parser};
use crate::x86::{self, ESP, Sib, Size};

const PUSH_IMMEDIATE: &[u8] = &[0x68];
const PUSH_OPERAND: &[u8] = &[0xff];
const CALL_BY_DISTANCE: &[u8] = &[0xe8];
const ARITHMETIC_WITH_IMM32: &[u8] = &[0x81];
const STORE_FLOAT: &[u8] = &[0xf3, 0x0f, 0x11];
const SUBOP_ADD: u8 = 0;
const SUBOP_SUBTRACT: u8 = 5;
const SUBOP_PUSH: u8 = 6;

impl<'a> Parser<'a> {
    /// Appends the instructions of the call that `line` starts with to `output`.
    pub fn call(&mut self, line: Words<'a>, output: &mut Vec<Instruction<'a>>) -> Parsed<()> {
        let open = line.0.part(0..1);
        if self.mode == Size::Bits16 {
            let error =
                open.error("call-in-16-bit-code", "no macro has this name, and a call like this is 32-bit code");
            return Err(error.with_help("push the arguments, then write `e8/call NAME/disp16`").into());
        }
        let mut words = Words(line.0.after(1));
        let callee = callee(next_word(&mut words, open)?.unwrap_or(open))?;
        if self.constants.contains_key(callee.datum.text) {
            return Err(callee.datum.error("bad-callee", "a call starts with a label, and this is a constant").into());
        }
        // Built backwards, since the last argument is pushed first.
        let (start, mut count) = (output.len(), 0);
        while let Some(word) = next_word(&mut words, open)? {
            count += 1;
            if !matches!(word.text[0], b'%' | b'*') {
                output.push(instruction(PUSH_IMMEDIATE, 0, None, Some(self.field(word, Kind::Imm32)?)));
                continue;
            }
            let address = self.sigil(word)?;
            if address.class == Some(Class::Float) {
                let top = Address::classic(word, Sib::of_base(ESP), 0);
                output
                    .extend([instruction(STORE_FLOAT, address.rm, Some(top), None), move_esp(word, SUBOP_SUBTRACT, 4)]);
            } else {
                let push = instruction(PUSH_OPERAND, SUBOP_PUSH, Some(address), None);
                self.warnings.extend(mistaken_register(word, &address, &push.row.operands()[0]));
                output.push(push);
            }
        }
        output[start..].reverse();
        output.extend([instruction(CALL_BY_DISTANCE, 0, None, Some(callee)), move_esp(open, SUBOP_ADD, 4 * count)]);
        super::end_of_line(Words(words.0.after(1)), "a call")
    }
}

/// The instructions of a call that differ only in their last four bytes.
pub struct Patterns {
    pub push_immediate: Code,
    pub call: Code,
    pub drop_arguments: Code,
}

impl Patterns {
    pub fn new() -> Self {
        let nowhere = Word { text: b"", start: 0 };
        let with_word = |opcode| instruction(opcode, 0, None, Some(Field::implied(nowhere, Kind::Imm32, 0))).encode();
        let drop_arguments = move_esp(nowhere, SUBOP_ADD, 0).encode();
        Patterns { push_immediate: with_word(PUSH_IMMEDIATE), call: with_word(CALL_BY_DISTANCE), drop_arguments }
    }
}

/// The code that pushes a sigil, if that is one instruction which names no label and earns no warning.
pub fn plain_push(constants: &Constants, sigil: Word) -> Option<Code> {
    let mut parser = Parser::new(constants);
    let address =
        parser.sigil(sigil).ok().filter(|address| address.class.is_none_or(|class| class == Class::General))?;
    let has_doubts = !parser.warnings.is_empty() || !parser.hex_names.is_empty();
    let is_plain = !has_doubts && !address.displacement.is_some_and(|field| field.is_address());
    is_plain.then(|| instruction(PUSH_OPERAND, SUBOP_PUSH, Some(address), None).encode())
}

/// The next word before the closing parenthesis, which is left in `words`.
fn next_word<'a>(words: &mut Words<'a>, open: Word) -> Parsed<Option<Word<'a>>> {
    let Some(word) = words.next_in_call() else {
        let error = open.error("unclosed-call", "this call has no closing parenthesis");
        return Err(error.with_help("a call ends on its own line").into());
    };
    let datum = word.datum();
    if datum.text.len() < word.text.len() {
        let error = word.after(datum.text.len()).error("metadata-in-call", "a word in a call cannot have metadata");
        return Err(error.with_help(format!("write just `{datum}`")).into());
    }
    if word.text.starts_with(b"(") {
        let error = word.error("nested-call", "a call cannot be an argument");
        return Err(error.with_help("make it on the line before, and pass its result: `%eax`").into());
    }
    Ok(Some(word).filter(|word| !word.text.is_empty()))
}

fn callee(word: Word) -> Parsed<Field> {
    if super::label::is_valid(word.text) {
        return Ok(Field { datum: word, kind: Kind::Disp32, value: Value::Name(0) });
    }
    let error = word.error("bad-callee", "a call starts with the name of a label");
    Err(match word.text {
        [b'%' | b'*', ..] => error.with_help(format!("push the arguments, then write `ff 2/subop/call {word}`")),
        _ => error,
    }
    .into())
}

fn move_esp(source: Word, subop: u8, distance: u32) -> Instruction {
    instruction(
        ARITHMETIC_WITH_IMM32,
        subop,
        Some(Address::plain(3, ESP)),
        Some(Field::implied(source, Kind::Imm32, distance)),
    )
}

fn instruction<'a>(
    opcode: &[u8],
    reg: u8,
    address: Option<Address<'a>>,
    trailer: Option<Field<'a>>,
) -> Instruction<'a> {
    Instruction::new(x86::find(opcode, reg).expect("calls use only opcodes of the table"), address, reg, trailer)
}
