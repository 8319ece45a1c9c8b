//! Opening and closing blocks, and leaving out the code that follows an unconditional jump.

use super::Checker;
use super::flags::{EarlyBranches, FlagState};
use super::survey::Meaning;
use crate::check::body::{Action, Block, BlockId, VariableId};
use crate::problem::kinds;
use crate::syntax::register::Register;
use crate::syntax::words::is_brace;
use crate::syntax::{Word, is_name};

/// The most blocks that can be open inside a function's own.
pub const DEEPEST_NESTING: usize = 4096;

pub struct OpenBlock<'a> {
    pub id: BlockId,
    pub label: Option<Word<'a>>,
    /// What the breaks to its end bring with them.
    pub flags_at_end: FlagState<'a>,
    pub early_branches: EarlyBranches<'a>,
    variables_mark: usize,
    labels_mark: usize,
    outer_holders: [Option<VariableId>; Register::COUNT],
}

/// Code that never runs is checked like any other. Then the body is cut back to the sizes that it had at the jump.
pub struct DeadCode {
    depth: usize,
    variables: usize,
    blocks: usize,
    statements: usize,
    operands: usize,
    strings: usize,
}

impl<'a> Checker<'_, 'a> {
    /// `{` or `label: {`
    pub(super) fn open_inner_block(&mut self, label: Option<Word<'a>>) {
        if self.open_blocks.len() > DEEPEST_NESTING {
            self.report(self.refuse(&kinds::NESTED_TOO_DEEP, self.text));
            // With no block open, the rest of the function is skipped.
            self.open_blocks.clear();
            return;
        }
        if label.is_some_and(|label| !is_name(label)) {
            self.report(self.refuse(&kinds::INVALID_NAME, &self.text[..label.map_or(0, <[u8]>::len) + 1]));
        }
        self.open_block(label);
    }

    pub(super) fn open_block(&mut self, label: Option<Word<'a>>) {
        let id = self.body.blocks.len() as BlockId;
        let parent = self.open_blocks.last().map_or(id, |parent| parent.id);
        self.body.blocks.push(Block { parent, open: self.body.statements.len() as u32, close: 0 });
        self.emit(Action::Open(id));
        self.flags.enter_block(self.open_blocks.len());
        self.open_blocks.push(OpenBlock {
            id,
            label,
            flags_at_end: FlagState::UNREACHABLE,
            early_branches: EarlyBranches::default(),
            variables_mark: self.variables.mark(),
            labels_mark: self.labels.mark(),
            outer_holders: self.holders,
        });
        if let Some(label) = label.filter(|label| is_name(label)) {
            self.mention(label, Meaning::Block(label));
            self.labels.declare(label, self.open_blocks.len() as u32 - 1);
        }
    }

    /// `}`
    pub(super) fn close_block(&mut self) {
        let depth = self.open_blocks.len();
        let Some(block) = self.open_blocks.pop() else { return };
        self.variables.forget_since(block.variables_mark);
        self.labels.forget_since(block.labels_mark);
        self.holders = block.outer_holders;
        self.flags.leave_block(block.flags_at_end, depth - 1);
        if let Some(dead) = self.dead_code.take_if(|dead| dead.depth == depth) {
            self.depths.truncate(dead.variables);
            self.body.variables.truncate(dead.variables);
            self.body.blocks.truncate(dead.blocks);
            self.body.statements.truncate(dead.statements);
            self.body.operands.truncate(dead.operands);
            self.body.strings.truncate(dead.strings);
        }
        self.body.blocks[block.id as usize].close = self.body.statements.len() as u32;
        self.emit(Action::Close(block.id));
    }

    /// The position among the open blocks of the one that has this name.
    pub(super) fn find_block(&mut self, name: Word<'a>) -> Option<usize> {
        let position = self.labels.find(name)? as usize;
        self.mention(name, Meaning::Block(self.open_blocks[position].label?));
        Some(position)
    }

    /// Nothing runs from here to the end of the block.
    pub(super) fn begin_dead_code(&mut self) {
        self.flags = FlagState::UNREACHABLE;
        self.dead_code.get_or_insert(DeadCode {
            depth: self.open_blocks.len(),
            variables: self.body.variables.len(),
            blocks: self.body.blocks.len(),
            statements: self.body.statements.len(),
            operands: self.body.operands.len(),
            strings: self.body.strings.len(),
        });
    }

    /// Obeys the braces of a refused line, as the search for the function's end did.
    pub(super) fn salvage_blocks(&mut self, words: &[Word<'a>]) {
        for (index, &word) in words.iter().enumerate().filter(|(_, word)| is_brace(word)) {
            if word == b"}" {
                self.close_block();
            } else if (1..=DEEPEST_NESTING).contains(&self.open_blocks.len()) {
                self.open_block(
                    index.checked_sub(1).map(|index| words[index].strip_suffix(b":").unwrap_or(words[index])),
                );
            }
        }
    }
}
