//! Decodes code once, into blocks of steps, and runs them.
//!
//! A block follows direct jumps and calls, and runs on past conditional ones. Code on a writable page is never kept,
//! so a program may change its own next instruction.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cpu::{Cpu, Trap};
use super::memory::Violation;
use super::memory::protection::{EXECUTE, WRITE};
use super::step::Step;
use crate::x86::decode::{DecodeError, Instruction, LONGEST_INSTRUCTION, decode};
use crate::x86::{Effects, Op};

/// In instructions. It also bounds the host's stack, where a step's call of the next is not made a jump.
pub const LONGEST_BLOCK: usize = 40;

/// With more steps than this, all are forgotten.
const MOST_STEPS: usize = 1 << 21;

const RECENT_COUNT: usize = 1 << 14;

#[derive(Clone, Default)]
struct Block {
    address: u32,
    steps: Range<u32>,
}

pub struct Blocks {
    longest: usize,
    steps: Vec<Step>,
    by_address: FxHashMap<u32, Range<u32>>,
    /// A quicker way to most of them, by the low bits of the address.
    recent: Box<[Block; RECENT_COUNT]>,
}

pub fn decode_at(cpu: &Cpu, address: u32) -> Result<Instruction, DecodeError> {
    decode(cpu.memory.fetch(address, &mut [0; LONGEST_INSTRUCTION]))
}

impl Blocks {
    pub fn new(longest: usize) -> Self {
        let recent = vec![Block::default(); RECENT_COUNT].try_into().ok().expect("the lengths are equal");
        Blocks { longest, steps: Vec::new(), by_address: FxHashMap::default(), recent }
    }

    /// Call this after the kernel has run, since only it can change code that is kept.
    pub fn forget_changed_code(&mut self, cpu: &mut Cpu) {
        if std::mem::take(&mut cpu.memory.code_changed) {
            *self = Blocks::new(self.longest);
        }
    }

    /// Runs from eip to the end of its block, or to a jump out of it.
    #[inline(always)]
    pub fn run_one(&mut self, cpu: &mut Cpu) -> Result<(), Trap> {
        let Block { address, steps } = &self.recent[cpu.eip as usize % RECENT_COUNT];
        match self.steps.get(steps.start as usize..steps.end as usize) {
            Some([first, rest @ ..]) if *address == cpu.eip => (first.run)(cpu, first, rest),
            _ => self.find_and_run(cpu),
        }
    }

    #[cold]
    fn find_and_run(&mut self, cpu: &mut Cpu) -> Result<(), Trap> {
        let address = cpu.eip;
        let steps = self.by_address.get(&address).cloned().unwrap_or_else(|| self.translate(cpu));
        if steps.is_empty() {
            return run_unkept(cpu);
        }
        self.recent[address as usize % RECENT_COUNT] = Block { address, steps };
        self.run_one(cpu)
    }

    /// Makes the block at eip, which is empty if its first instruction is invalid or writable.
    fn translate(&mut self, cpu: &Cpu) -> Range<u32> {
        if self.steps.len() > MOST_STEPS {
            *self = Blocks::new(self.longest);
        }
        let start = self.steps.len();
        let mut address = cpu.eip;
        for _ in 0..self.longest {
            let Ok(instruction) = decode_at(cpu, address) else { break };
            let last_byte = address.wrapping_add(u32::from(instruction.length) - 1);
            if cpu.memory.allows(address, WRITE) || cpu.memory.allows(last_byte, WRITE) {
                break;
            }
            let step = Step::new(&instruction, address);
            let is_direct = instruction.target(address).is_some();
            // A direct jump does nothing but lead to the step after it.
            if self.steps[start..].last().is_some_and(|last| last.form.op == Op::Jmp) {
                self.steps.pop();
            }
            self.steps.push(step);
            if !is_direct && instruction.row.effects.has(Effects::BRANCH) || step.form.op == Op::Int {
                break;
            }
            address = step.next;
        }
        let steps = start as u32..self.steps.len() as u32;
        if !steps.is_empty() {
            self.by_address.insert(cpu.eip, steps.clone());
        }
        steps
    }
}

fn run_unkept(cpu: &mut Cpu) -> Result<(), Trap> {
    match decode_at(cpu, cpu.eip) {
        Ok(instruction) => {
            let step = Step::new(&instruction, cpu.eip);
            (step.run)(cpu, &step, &[])
        }
        Err(DecodeError::Unknown) => Err(Trap::BadOpcode),
        Err(DecodeError::CutShort(_)) => {
            let fetched = cpu.memory.fetch(cpu.eip, &mut [0; LONGEST_INSTRUCTION]).len();
            Err(cpu.page_fault(Violation { address: cpu.eip.wrapping_add(fetched as u32), needed: EXECUTE }))
        }
    }
}
