//! Machine code before it is text: x86 instructions on temporaries, each stating which places its operands may have.
//!
//! No instruction leaves flags for another to read, so the allocator may put moves anywhere.

use smallvec::SmallVec;

use crate::optimize::ir::table::{Table, id};
use crate::optimize::ir::{Block, Class, JumpTableId, Op, Predicate, SlotId, SourceLocation, Static, VectorOp, Width};
use crate::program::runtime::Routine;
use crate::syntax::register::{Register, RegisterSet};
use crate::writer::unit::Callee;

id!(Temp);

/// The blocks and their edges are those of the function that it was selected from.
pub struct MachineFunction {
    pub blocks: Table<Block, Vec<Instruction>>,
    pub temps: Table<Temp, TempInfo>,
    /// The registers that the allocator may use.
    pub usable: RegisterSet,
}

impl MachineFunction {
    /// The registers that it changes, once they are allocated.
    pub fn written(&self) -> RegisterSet {
        self.blocks.iter().flatten().fold(RegisterSet::NONE, |written, instruction| written | instruction.written())
    }
}

#[derive(Clone, Copy)]
pub struct TempInfo {
    pub class: Class,
    /// Where it goes when it has no register.
    pub home: Home,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Home {
    Unneeded,
    /// The lowest of its words in the frame, which others may use at other times.
    Spill(u32),
    /// The word that the caller pushed for it.
    Argument(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allocation {
    Register(Register),
    /// The temporary's home.
    Memory,
}

/// In the comments, a to d are the operands and `out` is the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    /// Its outputs are the parameters.
    Enter,
    /// out = a
    Move,
    /// Each output takes its input, all at once. These stand for phis until coalescing.
    ParallelMove,
    /// The allocator's: takes one temporary to another place.
    Transfer,
    /// The allocator's: its two inputs change places.
    Exchange,
    /// out = the byte at a
    LoadByte,
    /// out = the address of a
    Address,
    /// a = b
    Store(Width),
    /// out = a op b
    Binary(Op),
    /// a = a op b, where a is memory
    Update(Op),
    /// out = op a
    Unary(Op),
    /// Its operands are the inputs of its row.
    Vector(VectorOp),
    /// out = -a
    Negate,
    /// out = whether the test holds of a and b
    Set(Predicate),
    /// out = if the test holds of b and c then d else a
    Select(Predicate),
    /// Faults if a is at a null address.
    Touch,
    /// Unless the test holds of a and b, calls the routine with the other operands.
    Check(Predicate, Routine),
    /// Pushes a, or if the size is more than a word, that many bytes from the address a.
    Push(u32),
    /// Then pops this many bytes.
    Call(Callee, u32),
    Reserve(SlotId),
    Release(u32),
    Jump,
    Branch(Predicate),
    Switch(JumpTableId),
    Return,
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// The instruction's input with this index.
    Input(u8),
    Number(i32),
    Static(Static),
    /// A constant in the data segment.
    Float(u32),
    Memory(Address),
    /// An address with no index, for a failed check to push.
    Sum(Base, i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Base,
    /// An input, and how far to shift it.
    pub index: Option<(u8, u8)>,
    pub offset: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Input(u8),
    Slot(SlotId),
    Static(Static),
}

/// Whether an input may be read from its home.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InMemory {
    Never,
    /// If no other such input is. x86 has room for one operand in memory.
    Alone,
    Always,
}

#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub temp: Temp,
    pub registers: RegisterSet,
    pub in_memory: InMemory,
    pub allocation: Allocation,
}

#[derive(Clone, Copy, Debug)]
pub struct Output {
    pub temp: Temp,
    /// With none, it is made in its home.
    pub registers: RegisterSet,
    pub allocation: Allocation,
}

/// How the output's place depends on that of the first input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    None,
    /// The code is shorter if they are the same. In memory, they must be.
    Loose,
    Strict,
}

/// It reads all its inputs before it writes an output or a clobbered register.
#[derive(Clone, Debug)]
pub struct Instruction {
    pub opcode: Opcode,
    pub operands: SmallVec<[Operand; 2]>,
    pub inputs: SmallVec<[Input; 3]>,
    pub outputs: SmallVec<[Output; 1]>,
    pub tie: Tie,
    pub clobbers: RegisterSet,
    pub location: SourceLocation,
}

impl Instruction {
    pub fn new(opcode: Opcode, location: SourceLocation) -> Self {
        Instruction {
            opcode,
            operands: SmallVec::new(),
            inputs: SmallVec::new(),
            outputs: SmallVec::new(),
            tie: Tie::None,
            clobbers: RegisterSet::NONE,
            location,
        }
    }

    /// Gives the input's index.
    pub fn read(&mut self, temp: Temp, registers: RegisterSet, in_memory: InMemory) -> u8 {
        self.inputs.push(Input { temp, registers, in_memory, allocation: Allocation::Memory });
        (self.inputs.len() - 1) as u8
    }

    pub fn write(&mut self, temp: Temp, registers: RegisterSet) {
        self.outputs.push(Output { temp, registers, allocation: Allocation::Memory });
    }

    pub fn copy(to: Temp, from: Temp, class: Class, location: SourceLocation) -> Self {
        let mut copy = Instruction::new(Opcode::Move, location);
        let input = copy.read(from, class.registers(), InMemory::Alone);
        copy.operands.push(Operand::Input(input));
        copy.write(to, class.registers());
        copy
    }

    pub fn transfer(temp: Temp, class: Class, from: Allocation, to: Allocation, location: SourceLocation) -> Self {
        let mut transfer = Instruction { opcode: Opcode::Transfer, ..Instruction::copy(temp, temp, class, location) };
        (transfer.inputs[0].allocation, transfer.outputs[0].allocation) = (from, to);
        transfer
    }

    /// The registers that it changes.
    pub fn written(&self) -> RegisterSet {
        let outputs = self.outputs.iter().filter(|_| self.opcode != Opcode::Enter).map(|output| output.allocation);
        let exchanged = self.inputs.iter().filter(|_| self.opcode == Opcode::Exchange).map(|input| input.allocation);
        let registers = outputs.chain(exchanged).filter_map(|place| match place {
            Allocation::Register(register) => Some(register),
            Allocation::Memory => None,
        });
        registers.collect::<RegisterSet>() | self.clobbers
    }

    /// The registers that long-lived temporaries had better leave to it. Of those with a low byte, eax will do.
    pub fn claimed(&self) -> RegisterSet {
        let wanted =
            self.inputs.iter().map(|input| input.registers).chain(self.outputs.iter().map(|output| output.registers));
        wanted.fold(self.clobbers, |claimed, registers| match registers {
            RegisterSet::WITH_LOW_BYTE => claimed | RegisterSet::only(Register::EAX),
            _ if registers.count() == 1 && self.opcode != Opcode::Enter => claimed | registers,
            _ => claimed,
        })
    }

    /// Whether it copies a temporary to the place that it is in.
    pub fn is_idle_move(&self) -> bool {
        self.can_store_result()
            && self.inputs.first().is_some_and(|input| input.allocation == self.outputs[0].allocation)
    }

    /// Whether its output may be put straight in its home, when its source is not in memory too.
    pub fn can_store_result(&self) -> bool {
        self.opcode == Opcode::Move
            && matches!(self.operands[0], Operand::Input(_) | Operand::Number(_) | Operand::Static(_))
    }
}
