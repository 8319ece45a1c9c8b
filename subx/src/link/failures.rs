//! Explains the references that cannot be resolved. Wording an error is left until it is known to be among those shown.

use super::labels::Definition;
use super::patch::Resolver;
use crate::assemble::{Edge, Reference, Target, Usage};
use crate::diagnostic::suggest;
use crate::syntax::word::{Kind, Word, hex, shown};
use crate::syntax::{advice, field, habits};
use crate::{Diagnostic, x86};

pub enum Fault {
    NoTarget,
    JumpToData,
    /// With the byte before the hole, which is the opcode of a short jump.
    Misfit {
        value: i64,
        opcode: u8,
    },
    BadSum(Box<Diagnostic>),
    NotRelocatable,
}

impl Fault {
    pub fn misfit(value: i64, before: &[u8]) -> Fault {
        Fault::Misfit { value, opcode: before.last().copied().unwrap_or(0) }
    }
}

pub struct Failure {
    pub fragment: usize,
    pub reference: Reference,
    pub fault: Fault,
}

impl Resolver<'_> {
    /// Finding a near name reads every label, so the caller allows it for only the first few errors.
    pub fn explain(&self, failure: &Failure, look_for_near_name: bool) -> Diagnostic {
        let (fragment, reference) = (&self.fragments[failure.fragment], failure.reference);
        let (text, definition) = match reference.target {
            Target::Label(name) => {
                let text = fragment.name(name);
                (text, self.labels.find_from(text, name.hash, failure.fragment, reference.offset))
            }
            Target::Block(Edge::Loop, _) => (&b"loop"[..], None),
            _ => (&b"break"[..], None),
        };
        let name = Word { text, start: reference.span().start };
        let is_named = matches!(reference.target, Target::Label(_));
        let target = if is_named { format!("`{name}`") } else { "the block's brace".into() };
        let mut error = match failure.fault {
            Fault::NoTarget if is_named => self.undefined(name, reference.usage, look_for_near_name),
            Fault::NoTarget => (name.error("outside-block", format!("`{name}` is in no block")))
                .with_help("put it between `{` and `}`, or name a label"),
            Fault::JumpToData => (name.error("jump-to-data", format!("{target} is data, so it cannot be run")))
                .with_help("to call the address that is stored there, write `ff 2/subop/call *Label`"),
            Fault::Misfit { value, opcode } if reference.usage == Usage::Relative(Kind::Disp8) => {
                jump_too_far(name, &target, value, opcode)
            }
            Fault::Misfit { value, .. } => field::out_of_range(name, reference.usage.kind(), value),
            Fault::BadSum(ref error) => (**error).clone(),
            Fault::NotRelocatable => name.error("not-relocatable", "an object cannot leave this value to the linker").with_help(
                "where the value depends on an address, it must take 32 bits, and be that address plus or minus a number",
            ),
        };
        if !is_named {
            error.span = reference.span();
        }
        error.span.file = fragment.file;
        definition.into_iter().fold(error, |error, definition| self.with_definition(error, definition))
    }

    pub fn with_definition(&self, error: Diagnostic, definition: Definition) -> Diagnostic {
        let message = format!("`{}` is defined here", shown(definition.name(self.fragments)));
        error.with_note(definition.span(self.fragments), message)
    }

    pub fn near_name(&self, name: &[u8]) -> Option<(&[u8], Definition)> {
        suggest::nearest(name, self.labels.all().map(|label| (label.0, label)))
    }

    fn undefined(&self, name: Word, usage: Usage, look_for_near_name: bool) -> Diagnostic {
        if let Some(first) = self.labels.find(name.text) {
            let message = format!("several functions define `{name}`, and this is none of them");
            let error =
                name.error("ambiguous-label", message).with_help("give the one that is meant a name of its own");
            return self.with_definition(error, first);
        }
        if let Some(error) = name.lookalike() {
            return error;
        }
        let mut error = name.error("undefined-label", format!("there is no label `{name}`"));
        error.help = match name.text {
            b"run-tests" => Some("it is generated only if some code label starts with `test-`".into()),
            [b'%', ..] => Some("a register takes either `%` or `*`, not both".into()),
            _ if !usage.is_relative() => field::register_or_hex_help(name, Kind::Imm32),
            _ => None,
        }
        .or_else(|| self.unspaced_sum(name.text))
        .or_else(|| habits::translation(name));
        if look_for_near_name
            && error.help.is_none()
            && let Some((near, definition)) = self.near_name(name.text)
        {
            return self.with_definition(error, definition).with_help(format!("did you mean `{}`?", shown(near)));
        }
        error
    }

    /// The fix for `Table+4` or `End-Start`, each of which is one name.
    fn unspaced_sum(&self, name: &[u8]) -> Option<String> {
        const LONGEST_NAME: usize = 200;
        let is_known = |term| self.labels.find(term).is_some() || self.constants.contains_key(term);
        let mut signs = memchr::memchr3_iter(b'+', b'-', b'*', name).filter(|_| name.len() <= LONGEST_NAME);
        let sign = signs.find(|&sign| {
            let right = &name[sign + 1..];
            is_known(&name[..sign]) && (is_known(right) || hex(right).is_some() && right[0].is_ascii_digit())
        })?;
        let [left, sign, right] = [&name[..sign], &name[sign..=sign], &name[sign + 1..]].map(shown);
        Some(format!("a sum has brackets, and blanks around each operator: `[{left} {sign} {right}]`"))
    }
}

fn jump_too_far(name: Word, target: &str, distance: i64, opcode: u8) -> Diagnostic {
    let (direction, reach) = if distance < 0 { ("back", 128) } else { ("ahead", 127) };
    let message =
        format!("{target} is {} bytes {direction}, and `/disp8` reaches only {reach}", distance.unsigned_abs());
    name.error("jump-too-far", message).with_help(
        match x86::find(&[opcode], 0).and_then(|row| advice::twin(row, Kind::Disp32)) {
            Some(row) => format!("write `{}/{}` with `/disp32`", row.opcode, row.name()),
            None => "use `/disp32`".into(),
        },
    )
}
