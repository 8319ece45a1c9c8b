//! Fills the holes in a fragment's bytes, and explains those that cannot be filled.

use super::blocks::Blocks;
use super::labels::{Definition, Labels};
use super::layout::{Layout, Point};
use crate::assemble::{Edge, Fragment, MOST_ERRORS, Reference, Target, Usage};
use crate::diagnostic::suggest;
use crate::syntax::word::{Kind, Word, shown};
use crate::syntax::{advice, field, habits};
use crate::{Diagnostic, x86};

/// All that references are resolved against.
pub struct Resolver<'a> {
    pub fragments: &'a [Fragment],
    pub layout: &'a Layout,
    pub labels: Labels<'a>,
    pub blocks: Blocks,
}

#[derive(Clone, Copy)]
enum Fault {
    NoTarget,
    JumpToData,
    OutOfReach { distance: i32, opcode: u8 },
}

/// A reference that could not be resolved. Wording the error is left until it is known to be among those shown.
pub struct Failure {
    fragment: usize,
    reference: Reference,
    fault: Fault,
}

impl Resolver<'_> {
    pub fn point_of(&self, definition: Definition) -> Point {
        self.layout.point(self.fragments, definition.fragment(), definition.label(self.fragments).offset)
    }

    /// `bytes` are those of the fragment at `position`, taken out of it.
    pub fn patch(&self, position: usize, bytes: &mut [u8]) -> Vec<Failure> {
        let mut failures = Vec::new();
        for &reference in &self.fragments[position].references {
            let Reference { offset, usage, .. } = reference;
            let outcome = self.target(position, &reference).ok_or(Fault::NoTarget).and_then(|target| {
                if usage != Usage::Absolute && !target.in_code {
                    return Err(Fault::JumpToData);
                }
                let at = self.layout.point(self.fragments, position, offset).address;
                let filled = usage.fill(&mut bytes[offset as usize..], at, target.address);
                filled.map_err(|distance| Fault::OutOfReach { distance, opcode: bytes[offset as usize - 1] })
            });
            if let Err(fault) = outcome
                && !self.follows_from_another_error(position, &reference)
            {
                failures.push(Failure { fragment: position, reference, fault });
            }
        }
        failures.sort_by_key(|failure| failure.reference.span());
        failures.truncate(MOST_ERRORS);
        failures.shrink_to_fit();
        failures
    }

    #[inline]
    fn target(&self, position: usize, reference: &Reference) -> Option<Point> {
        let fragment = &self.fragments[position];
        match reference.target {
            Target::Label(name) => Some(self.point_of(self.labels.find_hashed(fragment.name(name), name.hash)?)),
            Target::Offset(offset) => Some(self.layout.point(self.fragments, position, offset)),
            Target::Block(edge, braces_before) => self.blocks.edge(position, braces_before, edge),
            Target::Literal(offset) => {
                let section = fragment.section_at(reference.offset);
                let start = self.layout.placements[position][section].literals_address;
                Some(Point {
                    address: start.wrapping_add(offset - fragment.sections[section].literals.start),
                    in_code: false,
                })
            }
        }
    }

    fn follows_from_another_error(&self, position: usize, reference: &Reference) -> bool {
        match reference.target {
            Target::Label(name) => self.labels.is_doubtful(self.fragments[position].name(name)),
            _ => !self.blocks.trusted,
        }
    }

    /// Finding a near name reads every label, so the caller allows it for only the first few errors.
    pub fn explain(&self, failure: &Failure, look_for_near_name: bool) -> Diagnostic {
        let Failure { reference, fault, .. } = *failure;
        let fragment = &self.fragments[failure.fragment];
        let span = fragment.locate(reference.span());
        let (name, definition) = match reference.target {
            Target::Label(name) => (fragment.name(name), self.labels.find(fragment.name(name))),
            Target::Block(Edge::Loop, _) => (&b"loop"[..], None),
            _ => (&b"break"[..], None),
        };
        let target = definition.map_or("the block's brace".into(), |_| format!("`{}`", shown(name)));
        let error = match (fault, reference.target) {
            (Fault::NoTarget, Target::Label(_)) => {
                let mut error =
                    self.undefined(Word { text: name, start: span.start }, reference.usage, look_for_near_name);
                error.span.file = span.file;
                error
            }
            (Fault::NoTarget, _) => {
                Diagnostic::error("outside-block", span, format!("`{}` is in no block", shown(name)))
                    .with_help("put it between `{` and `}`, or name a label")
            }
            (Fault::JumpToData, _) => {
                Diagnostic::error("jump-to-data", span, format!("{target} is data, so it cannot be run"))
                    .with_help("to call the address that is stored there, write `ff 2/subop/call *Label`")
            }
            (Fault::OutOfReach { distance, opcode }, _) => {
                let (direction, reach) = if distance < 0 { ("back", 128) } else { ("ahead", 127) };
                let message = format!(
                    "{target} is {} bytes {direction}, and `/disp8` reaches only {reach}",
                    distance.unsigned_abs()
                );
                Diagnostic::error("jump-too-far", span, message).with_help(match longer_jump(opcode) {
                    Some(row) => format!("write `{}/{}` with `/disp32`", row.opcode, row.name()),
                    None => "use `/disp32`".into(),
                })
            }
        };
        definition.into_iter().fold(error, |error, definition| self.with_definition(error, definition))
    }

    pub fn with_definition(&self, error: Diagnostic, definition: Definition) -> Diagnostic {
        let (fragment, label) = (&self.fragments[definition.fragment()], definition.label(self.fragments));
        error
            .with_note(fragment.locate(label.span()), format!("`{}` is defined here", shown(fragment.name(label.name))))
    }

    pub fn near_name(&self, name: &[u8]) -> Option<(&[u8], Definition)> {
        suggest::nearest(name, self.labels.all().map(|label| (label.0, label)))
    }

    fn undefined(&self, name: Word, usage: Usage, look_for_near_name: bool) -> Diagnostic {
        if let Some(error) = name.lookalike() {
            return error;
        }
        let mut error = name.error("undefined-label", format!("there is no label `{name}`"));
        error.help = match name.text {
            b"run-tests" => Some("it is generated only if some code label starts with `test-`".into()),
            [b'%', ..] => Some("a register takes either `%` or `*`, not both".into()),
            _ if usage == Usage::Absolute => field::register_or_hex_help(name, Kind::Imm32),
            _ => None,
        }
        .or_else(|| habits::translation(name));
        if look_for_near_name
            && error.help.is_none()
            && let Some((near, definition)) = self.near_name(name.text)
        {
            return self.with_definition(error, definition).with_help(format!("did you mean `{}`?", shown(near)));
        }
        error
    }
}

fn longer_jump(opcode: u8) -> Option<&'static x86::Row> {
    advice::twin(x86::find(&[opcode], 0)?, Kind::Disp32)
}
