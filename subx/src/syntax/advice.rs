//! The errors about an instruction's opcode and operands. Each says what the table expected, and how to get there.

use super::field::register_or_hex_help;
use super::instruction::trailer_kind;
use super::sigil::{self, Address};
use super::word::{Kind, Word, Words, hex, is_number};
use crate::Diagnostic;
use crate::diagnostic::suggest;
use crate::x86::notation::{hex_bytes, opcode_words, prefix_word};
use crate::x86::{self, Bank, Effects, Place, ROWS, Row, Size, Spelling};

/// A row as one would write it: `81 0/subop/add %eax 0/imm32`.
fn example(row: &Row) -> String {
    let mut text = opcode_words(row);
    text += row.rm().map_or("", |rm| match rm.place.bank() {
        None => " *eax",
        Some(Bank::Xmm) => " %xmm0",
        Some(Bank::Mmx) => " 3/mod 0/rm32",
        Some(_) => " %eax",
    });
    text += if row.is_absolute() { " Label/disp32" } else { "" };
    text += row.reg().map_or("", |reg| match reg.place {
        Place::FloatReg => " 1/x32",
        Place::OtherReg(_) => " 0/r32",
        _ => " 1/r32",
    });
    if let Some(trailer) = row.trailer() {
        let datum = if trailer.place == Place::Relative { "label" } else { "1" };
        text += &format!(" {datum}/{}", trailer_kind(trailer));
    }
    if let Some(trailer) = row.second_trailer() {
        text += &format!(" 0/{}", trailer_kind(trailer));
    }
    text
}

fn usage(row: &Row) -> String {
    format!("it is written like `{}`", example(row))
}

fn subops(rows: &[Row]) -> String {
    let mut choices: Vec<_> = rows.iter().filter_map(|row| Some(format!("{} ({})", row.subop?, row.name()))).collect();
    choices.dedup();
    format!("`{}` has {}", rows[0].opcode, choices.join(", "))
}

/// The row that does the same as `row`, but ends in an operand of this kind.
pub fn twin(row: &Row, kind: Kind) -> Option<&'static Row> {
    let before_trailer = |row: &Row| row.operands().len() - usize::from(row.trailer().is_some());
    ROWS.iter().find(|other| {
        other.op == row.op
            && other.is_16_bit_form() == row.is_16_bit_form()
            && other.trailer().map(trailer_kind) == Some(kind)
            && other.operands()[..before_trailer(other)] == row.operands()[..before_trailer(row)]
    })
}

pub fn other_width(row: &Row, kind: Kind) -> String {
    match twin(row, kind) {
        Some(twin) => format!("the opcode that takes `/{kind}` is `{}`", twin.opcode),
        None => usage(row),
    }
}

#[cold]
pub fn not_an_opcode(word: Word, after_prefix: bool, mut rest: Words) -> Diagnostic {
    let datum = word.datum();
    let name = datum.to_string().to_lowercase();
    let mut namesakes = ROWS.iter().filter(|row| row.name() == name || row.mnemonic() == name).peekable();
    let help = match hex(datum.text) {
        _ if after_prefix => "the opcode goes on for another byte, in a word of its own".into(),
        _ if datum.text.starts_with(b"==") => "a segment header has a blank after `==`".into(),
        _ if namesakes.peek().is_some() => {
            let widest = namesakes.min_by_key(|row| (row.width != x86::Width::Bits32, row.rm().is_none()));
            format!("an instruction starts with its opcode, as in `{}`", widest.map(example).unwrap_or_default())
        }
        Some(_) if matches!(word.split(), Ok((_, Some(_)))) => "data belongs under `== data`".into(),
        Some(byte @ 0..=0xff) => format!("write it as `{byte:02x}`"),
        Some(_) if is_number(datum.text) => "write each byte of an opcode as a word of two hex digits".into(),
        _ if rest.next().is_none() && super::label::is_valid(word.text) => {
            format!("write `{word}:` to define a label, or `({word})` to call it")
        }
        _ => "an instruction starts with two hex digits, as in `c3/return`".into(),
    };
    word.error("opcode-expected", format!("expected an opcode, but found `{word}`")).with_help(help)
}

/// The fix, if the commentary on an opcode's last word names the instruction that it would be after `0f`.
fn missing_escape(word: Word, opcode: &[u8]) -> Option<String> {
    let row = x86::rows_of(&[0x0f, *opcode.last()?]).first().filter(|row| row.opcode.bytes() != opcode)?;
    word.metadata().any(|piece| piece == row.name().as_bytes()).then(|| format!("did you mean `{}`?", row.opcode))
}

#[cold]
pub fn unfinished_opcode(word: Word) -> Diagnostic {
    word.error("opcode-expected", format!("`{}` is only the start of an opcode", word.datum()))
}

#[cold]
pub fn repeated_prefix(word: Word, earlier: u8) -> Diagnostic {
    word.error("repeated-prefix", format!("`{word}` follows `{}`, a prefix of the same kind", prefix_word(earlier)))
        .with_help("the processor heeds only one of them")
}

/// Like `unknown_opcode`, but says so if a prefix is to blame.
#[cold]
pub fn unknown_spelling(word: Word, spelling: Spelling, mode: Size) -> Diagnostic {
    let error = unknown_opcode(word, &spelling.bytes());
    let plain = Spelling { has_operand_size: false, repeat: None, ..spelling };
    if plain.rows(mode).is_empty() {
        return error;
    }
    error.with_help(format!("`{}` is one, but it has no form with this prefix", hex_bytes(&plain.bytes())))
}

#[cold]
pub fn cannot_lock(opcode: Word, row: &Row) -> Diagnostic {
    let what = if row.effects.has(Effects::LOCKABLE) { "on a register" } else { "at all" };
    opcode
        .error("cannot-lock", format!("`{}` cannot be locked {what}", opcode_words(row)))
        .with_help("`f0/lock` goes before an instruction that updates memory, such as an add or a swap")
}

#[cold]
pub fn wrong_mod(word: Word, row: &Row) -> Diagnostic {
    if row.rm().is_some_and(|rm| rm.place == Place::Memory) {
        let help = format!("`{}` needs a memory operand, such as `*(eax+4)`", row.opcode);
        return word.error("address-of-register", "a register has no address").with_help(help);
    }
    word.error("register-expected", format!("`{}` takes a register here, not memory", row.opcode)).with_help(usage(row))
}

#[cold]
pub fn sigil_in_short_address(word: Word) -> Diagnostic {
    word.error("short-address", "this instruction has a 16-bit address, which this sigil cannot give")
        .with_help("write `/mod` and `/rm32`, whose 0 to 7 are bx+si, bx+di, bp+si, bp+di, si, di, bp and bx")
}

#[cold]
pub fn unknown_opcode(word: Word, bytes: &[u8]) -> Diagnostic {
    let opcode = hex_bytes(bytes);
    let help = missing_escape(word, bytes)
        .unwrap_or_else(|| format!("a line such as `bytes {opcode}` emits any bytes, unchecked"));
    word.error("unknown-opcode", format!("`{opcode}` is not an opcode that SubX knows")).with_help(help)
}

#[cold]
pub fn unknown_middle_field(word: Word, rows: &[Row]) -> Diagnostic {
    if let Some(operand) = rows[0].reg() {
        let allowed = (0..).zip(operand.register_names()).filter(|(number, _)| operand.allows_register(*number));
        let choices: Vec<_> = allowed.map(|(number, name)| format!("{number} ({name})")).collect();
        let message = format!("`{}` has no register {}", rows[0].opcode, word.datum());
        return word.error("unknown-register", message).with_help(format!("it has {}", choices.join(", ")));
    }
    word.error("unknown-subop", format!("`{}` has no subop {}", rows[0].opcode, word.datum())).with_help(subops(rows))
}

/// Whether the word is like `c3/return`.
fn names_an_instruction(word: Word) -> bool {
    let rows =
        hex(word.datum().text).and_then(|byte| u8::try_from(byte).ok()).map_or(&[][..], |byte| x86::rows_of(&[byte]));
    rows.iter().any(|row| word.metadata().any(|piece| piece == row.name().as_bytes()))
}

#[cold]
pub fn missing_kind(word: Word, row: &Row) -> Diagnostic {
    if let Some(error) = super::stray_word(word) {
        return error;
    }
    let datum = word.datum();
    // A tie goes to the kind that the row ends in.
    let likeliest = row.trailer().map(|trailer| Kind::NAMES[trailer_kind(trailer) as usize]);
    let kinds = || likeliest.into_iter().chain(Kind::NAMES).map(|name| (name.as_bytes(), name));
    let help = if let Some(near) = word.metadata().find_map(|piece| suggest::nearest(piece, kinds())) {
        format!("did you mean `/{near}`?")
    } else if let Some(register) = sigil::register(datum.text) {
        format!("write `%{datum}`, or `{}/r32/{datum}`", register.number)
    } else if names_an_instruction(word) {
        "each instruction goes on a line of its own".into()
    } else if let Some(trailer) = row.trailer().filter(|_| row.rm().is_none()) {
        format!("write `{datum}/{}`", trailer_kind(trailer))
    } else {
        usage(row)
    };
    word.error("missing-kind", format!("`{word}` does not say which operand it is")).with_help(help)
}

#[cold]
pub fn second_sigil(word: Word, earlier: Word) -> Diagnostic {
    let help =
        register_or_hex_help(word.datum(), Kind::R32).or_else(|| register_or_hex_help(earlier.datum(), Kind::R32));
    word.error("repeated-operand", "an instruction has room for only one sigil")
        .with_note(earlier.span(), "the first is here")
        .with_help(help.unwrap_or_else(|| "copy one of the two to a register first".into()))
}

#[cold]
pub fn repeated_operand(word: Word, earlier: Word) -> Diagnostic {
    word.error("repeated-operand", format!("`{word}` goes in a field that is already filled"))
        .with_note(earlier.span(), "this word fills it")
}

fn with_cause(error: Diagnostic, kind: Kind, cause: Word) -> Diagnostic {
    let reason = match (kind, cause.split()) {
        (Kind::Base | Kind::Index, _) => "rm32 4 means that a base and an index follow".into(),
        (_, Ok((_, Some(Kind::Mod)))) => format!("this mod adds a {kind} to the address"),
        (Kind::Disp16, _) => "with mod 0, the number 6 here means a disp16 in place of bp".into(),
        _ => "with mod 0, the number 5 here means a disp32 in place of ebp".into(),
    };
    let error = error.with_note(cause.span(), reason);
    if kind == Kind::Disp16 {
        return error;
    }
    error.with_help("a sigil such as `*(ebp+8)` works out these fields for you")
}

#[cold]
pub fn missing_operand(opcode: Word, kind: Kind, row: &Row, cause: Option<Word>) -> Diagnostic {
    let wanted = match kind {
        Kind::Rm32 | Kind::Xm32 => format!("a sigil or `/{kind}`"),
        _ => format!("`/{kind}`"),
    };
    let error = opcode.error("missing-operand", format!("`{}` needs {wanted}", row.opcode));
    match cause {
        Some(cause) => with_cause(error, kind, cause),
        None if kind == Kind::Subop => error.with_help(subops(x86::rows_of(row.opcode.bytes()))),
        None => error.with_help(missing_escape(opcode, row.opcode.bytes()).unwrap_or_else(|| usage(row))),
    }
}

/// A word stands where the row wants its immediate or its target, but is a sigil or of another kind.
#[cold]
pub fn wrong_trailer(word: Word, wanted: Kind, row: &Row) -> Diagnostic {
    let help = if matches!(word.text, [b'%' | b'*', ..]) {
        let with_sigil = |other: &&Row| other.op == row.op && other.rm().is_some() && other.trailer().is_none();
        let others = ROWS.iter().filter(with_sigil).min_by_key(|other| other.width != row.width);
        others.map_or_else(|| usage(row), |other| format!("the form that takes a sigil is `{}`", example(other)))
    } else {
        format!("write `{}/{wanted}`", word.datum())
    };
    word.error("missing-operand", format!("`{}` needs `/{wanted}`, not `{word}`", row.opcode)).with_help(help)
}

#[cold]
pub fn wrong_width(word: Word, found: Kind, wanted: Kind, row: &Row, cause: Option<Word>) -> Diagnostic {
    let error = word.error("wrong-width", format!("`{}` needs `/{wanted}` here, not `/{found}`", row.opcode));
    match (cause, twin(row, found)) {
        (Some(cause), _) => with_cause(error, wanted, cause),
        (None, _) if row.second_trailer().is_some() => error.with_help(usage(row)),
        (None, Some(_)) => error.with_help(other_width(row, found)),
        (None, None) => error.with_help(format!("write `{}/{wanted}`", word.datum())),
    }
}

#[cold]
pub fn extra_operand(opcode: Word, word: Word, row: &Row, address: Option<Address>) -> Diagnostic {
    let kind = word.split().ok().and_then(|(_, kind)| kind);
    let help = match (kind, address) {
        (Some(Kind::Mod | Kind::Rm32 | Kind::Xm32), Some(_)) => "the sigil already gives the whole address".into(),
        (Some(Kind::Base | Kind::Index | Kind::Scale), Some(_)) => {
            "base, index and scale go with `4/rm32`, and a mod other than 3".into()
        }
        (Some(Kind::Disp8 | Kind::Disp32), Some(_)) => "`/disp8` goes with `1/mod`, and `/disp32` with `2/mod`".into(),
        (Some(kind), _) => other_width(row, kind),
        (None, _) => usage(row),
    };
    let help = missing_escape(opcode, row.opcode.bytes()).unwrap_or(help);
    word.error("extra-operand", format!("`{}` has no use for `{word}`", row.opcode)).with_help(help)
}
