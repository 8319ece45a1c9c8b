//! Takes a function's machine code, and works out where its return address and its caller's registers are.
//!
//! Frame marks are believed if the function has any. Otherwise the code is followed from its start, instruction by
//! instruction, until it sets up the usual ebp frame. From there only the ways out of that frame are looked at.

use crate::formats::locations::Row;
use crate::syntax::marks::{FIRST_FLOAT_REGISTER, Frame, REGISTER_COUNT};
use crate::x86::decode::{Address, Instruction, decode};
use crate::x86::{Bank, EBP, ESP, Effects, Op, Size, Width};
use std::collections::BTreeMap;

pub const WORD: u32 = 4;

/// The opcodes of `pop-to-ebp` and `leave`.
const FRAME_EXITS: [u8; 2] = [0x5d, 0xc9];
/// `push-ebp` and the two encodings of copying esp to ebp. Most functions start so, and need not be decoded that far.
const USUAL_PROLOGUES: [[u8; 3]; 2] = [[0x55, 0x89, 0xe5], [0x55, 0x8b, 0xec]];
/// The two encodings of clearing ebp, by which the outermost function conventionally starts.
const CHAIN_ENDS: [[u8; 2]; 2] = [[0x31, 0xed], [0x33, 0xed]];

/// How to find the top of the frame, which is just above the return address. A depth is a distance down from there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    /// esp is at this depth.
    Esp(u32),
    /// ebp points at the caller's ebp, with the return address above it.
    Ebp,
    /// There is no caller, or none can be found.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rule {
    pub base: Base,
    /// For each register, the depth in words at which the caller's value is saved, or else 0.
    pub slots: [u16; REGISTER_COUNT],
}

impl Rule {
    pub const AT_ENTRY: Rule = Rule { base: Base::Esp(WORD), slots: [0; REGISTER_COUNT] };
    const UNKNOWN: Rule = Rule { base: Base::Unknown, ..Rule::AT_ENTRY };

    fn marked(frame: Frame) -> Rule {
        let (base, ebp_depth) = match frame {
            Frame::Ebp => (Base::Ebp, Some(2 * WORD)),
            Frame::Esp { return_address, saved_ebp } => {
                let depth = return_address + WORD;
                (Base::Esp(depth), saved_ebp.and_then(|offset| depth.checked_sub(offset)))
            }
        };
        let mut rule = Rule { base, ..Rule::AT_ENTRY };
        ebp_depth.into_iter().for_each(|depth| rule.save(EBP, depth));
        rule
    }

    /// Only the first save of a register counts.
    fn save(&mut self, register: u8, depth: u32) {
        let slot = &mut self.slots[register as usize];
        if *slot == 0 && register != ESP && depth.is_multiple_of(WORD) {
            *slot = (depth / WORD).try_into().unwrap_or(0);
        }
    }

    /// Saves what the instruction pushes when esp is at `depth`, but for the registers in the set `changed`.
    fn save_pushed(&mut self, instruction: &Instruction, depth: u32, changed: u8) {
        let registers = match instruction.row.op {
            Op::Pusha => 0..8,
            Op::Push => operand(instruction, 0).map_or(0..0, |register| register..register + 1),
            _ => return,
        };
        for (register, count) in registers.zip(1..).filter(|(register, _)| changed & 1 << register == 0) {
            self.save(register, depth.saturating_add(count * WORD));
        }
    }
}

/// Gives each rule with the address from which it holds, in order. `start` is the address of `code`.
pub fn each_rule(start: u32, code: &[u8], rows: &[Row], is_outermost: bool, mut visit: impl FnMut(u32, &Rule)) {
    if is_outermost || CHAIN_ENDS.iter().any(|first| code.starts_with(first)) {
        visit(start, &Rule::UNKNOWN);
    } else if rows.iter().any(|row| row.place.frame != Frame::Ebp) {
        rows.iter().for_each(|row| visit(row.address, &Rule::marked(row.place.frame)));
    } else {
        Walk { start, code, rows }.follow(visit);
    }
}

/// The whole register that an operand is, if it is one.
fn operand(instruction: &Instruction, position: usize) -> Option<u8> {
    let operand = instruction.row.operands().get(position).filter(|operand| operand.width == Width::Bits32)?;
    match operand.place.bank()? {
        Bank::Xmm => Some(FIRST_FLOAT_REGISTER + instruction.register(operand.place)?),
        _ => instruction.general_register(operand.place),
    }
}

/// The set of general registers that it writes as operands.
fn written_operands(instruction: &Instruction) -> u8 {
    let written = instruction.row.operands().iter().filter(|operand| operand.access.writes());
    let whole = written.filter_map(|operand| {
        instruction
            .general_register(operand.place)
            .map(|number| if operand.width == Width::Bits8 { number % 4 } else { number })
    });
    whole.fold(0, |set, register| set | 1 << register)
}

/// The displacement of a memory operand that adds nothing else to `register`.
fn offset_from(register: u8, instruction: &Instruction) -> Option<i32> {
    match instruction.address()? {
        Address { base: Some(base), index: None, displacement, .. } if base == register => Some(displacement),
        _ => None,
    }
}

/// How many bytes the instruction leaves on the stack, if that is known. A call leaves none.
fn growth(instruction: &Instruction) -> Option<i64> {
    let word = i64::from(instruction.row.operand_size.map_or(Size::Bits32.bytes(), Size::bytes));
    let immediate = i64::from(instruction.trailer as i32);
    let has_immediate = instruction.row.trailer().is_some();
    match (instruction.row.op, written_operands(instruction) & 1 << ESP != 0) {
        (Op::Sub, true) if has_immediate => Some(immediate),
        (Op::Add, true) if has_immediate => Some(-immediate),
        (Op::Lea, true) => offset_from(ESP, instruction).map(|offset| -i64::from(offset)),
        (Op::Enter | Op::Leave, _) | (_, true) => None,
        (Op::Push | Op::Pushf, _) => Some(word),
        (Op::Pop | Op::Popf, _) => Some(-word),
        (Op::Pusha, _) => Some(8 * word),
        (Op::Popa, _) => Some(-8 * word),
        _ => Some(0),
    }
}

/// The rule after an instruction that runs with esp at `depth`. The set `changed` no longer has the caller's values.
fn step(mut rule: Rule, depth: u32, instruction: &Instruction, changed: u8) -> Rule {
    let has_just_saved_ebp = depth == 2 * WORD && rule.slots[EBP as usize] == 2;
    if has_just_saved_ebp
        && instruction.row.op == Op::Mov
        && [0, 1].map(|it| operand(instruction, it)) == [Some(EBP), Some(ESP)]
    {
        return Rule { base: Base::Ebp, ..rule };
    }
    rule.save_pushed(instruction, depth, changed);
    match growth(instruction).and_then(|growth| u32::try_from(i64::from(depth) + growth).ok()) {
        Some(depth @ WORD..) => {
            let slots = rule.slots.map(|slot| if u32::from(slot) * WORD > depth { 0 } else { slot });
            Rule { base: Base::Esp(depth), slots }
        }
        _ => Rule::UNKNOWN,
    }
}

struct Walk<'a> {
    start: u32,
    code: &'a [u8],
    rows: &'a [Row<'a>],
}

impl Walk<'_> {
    fn end(&self) -> u32 {
        self.start + self.code.len() as u32
    }

    /// The instruction at an address, and the address after it.
    fn decode(&self, address: u32) -> Option<(Instruction, u32)> {
        let instruction = decode(&self.code[(address - self.start) as usize..]).ok()?;
        Some((instruction, address + u32::from(instruction.length)))
    }

    fn follow(&self, mut visit: impl FnMut(u32, &Rule)) {
        let (mut address, mut rule, mut changed) = (self.start, Rule::AT_ENTRY, 0);
        // The rules at the targets of the forward jumps so far that came from outside an ebp frame.
        let mut targets = BTreeMap::new();
        // The best guess for code that follows a jump or a return and is no such target.
        let mut usual = rule;
        if self.code.first_chunk().is_some_and(|first| USUAL_PROLOGUES.contains(first)) {
            rule = Rule::marked(Frame::Ebp);
            visit(address + 1, &Rule { base: Base::Esp(2 * WORD), ..rule });
            visit(address + 3, &rule);
            address = self.read_saves(address + 3, &mut rule, changed);
        }
        while address < self.end() {
            while let Some(target) = targets.first_entry().filter(|target| *target.key() <= address) {
                rule = target.remove();
            }
            visit(address, &rule);
            if rule.base == Base::Ebp {
                usual = rule;
                let limit = targets.first_key_value().map_or(self.end(), |(&target, _)| self.end().min(target));
                (address, rule) = self.next_exit(address, limit).map_or((limit, rule), |exit| (exit, Rule::AT_ENTRY));
                continue;
            }
            let Some((instruction, next)) = self.decode(address) else {
                let next_row = self.rows.get(self.rows.partition_point(|row| row.address <= address));
                address = next_row.map_or(self.end(), |row| row.address);
                continue;
            };
            if let Base::Esp(depth) = rule.base {
                rule = step(rule, depth, &instruction, changed);
                changed |= written_operands(&instruction) | instruction.row.implicit_writes;
            }
            if let Some(target) = instruction.target(address).filter(|_| instruction.row.op != Op::Call) {
                targets.extend((target > address).then_some((target, rule)));
                usual = if usual.base == Base::Ebp { usual } else { rule };
            }
            address = next;
            if instruction.row.effects.has(Effects::TERMINATOR) {
                rule = usual;
            } else if rule.base == Base::Ebp {
                visit(address, &rule);
                address = self.read_saves(address, &mut rule, changed);
            }
        }
    }

    /// Notes the registers that are saved right after an ebp frame is set up, and returns the address after that.
    fn read_saves(&self, mut address: u32, rule: &mut Rule, changed: u8) -> u32 {
        let mut depth = 2 * WORD;
        let depth_in_frame =
            |instruction: &Instruction| (2 * WORD).checked_add_signed(offset_from(EBP, instruction)?.checked_neg()?);
        while let Some((instruction, next)) = self.decode(address) {
            let after = match (instruction.row.op, operand(&instruction, 0)) {
                (Op::Push, Some(_)) => {
                    rule.save_pushed(&instruction, depth, changed);
                    depth.checked_add(WORD)
                }
                (Op::Pusha, _) | (Op::Sub, Some(ESP)) => {
                    rule.save_pushed(&instruction, depth, changed);
                    growth(&instruction).and_then(|growth| depth.checked_add(growth.try_into().ok()?))
                }
                (Op::Lea, Some(ESP)) => depth_in_frame(&instruction),
                (Op::Movss, None) => {
                    let (Some(float), Some(slot)) = (operand(&instruction, 1), depth_in_frame(&instruction)) else {
                        break;
                    };
                    rule.save(float, slot);
                    Some(depth)
                }
                _ => None,
            };
            let Some(after) = after else { break };
            (address, depth) = (next, after);
        }
        address
    }

    /// The address of the first jump or return before `limit` that follows the taking down of an ebp frame.
    fn next_exit(&self, from: u32, limit: u32) -> Option<u32> {
        let stretch = &self.code[(from - self.start) as usize..(limit - self.start) as usize];
        let candidates = memchr::memchr2_iter(FRAME_EXITS[0], FRAME_EXITS[1], stretch);
        let mut known = from;
        candidates.map(|position| from + position as u32 + 1).find(|&exit| {
            self.decode(exit).is_some_and(|(last, _)| last.row.effects.has(Effects::TERMINATOR))
                && self.starts_an_instruction(exit - 1, &mut known)
        })
    }

    /// `known` is the start of some instruction, and moves on to the first at or after `address`.
    fn starts_an_instruction(&self, address: u32, known: &mut u32) -> bool {
        let row = self.rows[..self.rows.partition_point(|row| row.address <= address)].last();
        *known = row.map_or(*known, |row| row.address.max(*known));
        while *known < address {
            *known = self.decode(*known).map_or(address + 1, |(_, next)| next);
        }
        *known == address
    }
}
