//! Labels, jumps and epilogues. Whether a jump can be short, and which registers an epilogue restores, is known only at
//! the end of the function, so each leaves a gap in the text that is filled then.

use super::Translator;
use crate::check::body::BlockId;
use crate::program::instructions;
use crate::program::primitives::Condition;
use crate::writer::code::{Code, fits_signed_byte};

#[derive(Clone, Copy)]
pub enum Label {
    Loop(BlockId),
    Break(BlockId),
    /// Past a few instructions of one statement.
    Skip(u32),
    /// Code after the function that reports a failed check.
    Fail(u32),
}

pub struct Gap {
    text_offset: usize,
    depth: usize,
    filling: Filling,
}

enum Filling {
    Epilogue,
    Jump { condition: Option<&'static Condition>, label: Label, is_innermost: bool, end: u32 },
}

// The conditions that checks branch on.
pub const OVERFLOW: &Condition = Condition::named("overflow");
pub const ABOVE_OR_EQUAL: &Condition = Condition::named("addr>=");
pub const EQUAL: &Condition = Condition::named("=");
pub const NOT_EQUAL: &Condition = Condition::named("!=");
pub const BELOW_OR_EQUAL: &Condition = Condition::named("addr<=");

const LONGEST_JUMP: u32 = instructions::jump(Some(EQUAL.x86()), false).size();

/// Where each label stands in the code, if every jump is long. No distance is greater than it is there.
#[derive(Default)]
pub struct LabelOffsets([Vec<u32>; 4]);

impl Label {
    fn parts(self) -> (usize, &'static str, u32) {
        match self {
            Label::Loop(number) => (0, "loop.", number),
            Label::Break(number) => (1, "break.", number),
            Label::Skip(number) => (2, "skip.", number),
            Label::Fail(number) => (3, "fail.", number),
        }
    }
}

impl Translator<'_> {
    /// Notes that the label stands here, for a brace or a line that the caller writes.
    pub(super) fn place(&mut self, label: Label) {
        let (kind, _, number) = label.parts();
        let offsets = &mut self.label_offsets.0[kind];
        offsets.resize(offsets.len().max(number as usize + 1), 0);
        offsets[number as usize] = self.code.size;
    }

    pub(super) fn define(&mut self, label: Label) {
        self.place(label);
        let (_, kind, number) = label.parts();
        self.code.local_label(kind, number);
        self.code.put(":\n");
    }

    pub(super) fn new_skip(&mut self) -> Label {
        self.skips += 1;
        Label::Skip(self.skips - 1)
    }

    pub(super) fn jump(&mut self, condition: Option<&'static Condition>, label: Label) {
        let is_innermost =
            matches!(label, Label::Loop(block) | Label::Break(block) if block == self.block && block != 0);
        self.code.size += LONGEST_JUMP;
        self.leave_gap(Filling::Jump { condition, label, is_innermost, end: self.code.size });
    }

    pub(super) fn jump_if(&mut self, condition: &'static Condition, label: Label) {
        self.jump(Some(condition), label);
    }

    pub(super) fn leave_function(&mut self) {
        self.code.size += self.frame.epilogue_bound();
        self.leave_gap(Filling::Epilogue);
    }

    fn leave_gap(&mut self, filling: Filling) {
        self.gaps.push(Gap { text_offset: self.code.text.len(), depth: self.code.depth, filling });
    }

    /// Appends the draft of the function's body to the code, with its gaps filled.
    pub(super) fn fill_gaps(&mut self, draft: &[u8]) {
        let saved = self.saved_registers();
        let mut copied = 0;
        for gap in self.gaps.drain(..) {
            self.code.put(&draft[copied..gap.text_offset]);
            copied = gap.text_offset;
            self.code.depth = gap.depth;
            match gap.filling {
                Filling::Epilogue => self.frame.write_epilogue(&mut self.code, saved),
                Filling::Jump { condition, label, is_innermost, end } => {
                    let (kind, _, number) = label.parts();
                    let distance = self.label_offsets.0[kind][number as usize].wrapping_sub(end);
                    write_jump(&mut self.code, condition, label, is_innermost, fits_signed_byte(distance));
                }
            }
        }
        self.code.put(&draft[copied..]);
        self.code.depth = 0;
    }
}

fn write_jump(code: &mut Code, condition: Option<&Condition>, label: Label, is_innermost: bool, is_short: bool) {
    let (_, kind, number) = label.parts();
    code.jump(condition.map(|condition| (condition.x86(), condition.name)), is_short, |code| {
        if is_innermost { code.put(&kind[..kind.len() - 1]) } else { code.local_label(kind, number) }
    });
}
