//! The intermediate form: SSA over basic blocks, in flat arrays.
//!
//! A value is the instruction that computes it. Operands, use lists, phis and edges change only through the methods
//! of [`Function`], which keep them in step; each takes time in proportion to what it changes.

pub mod counted;
pub mod dominators;
mod edit;
mod evaluate;
pub mod flow;
pub mod frequency;
mod graph;
pub mod linear;
mod memory;
mod opcode;
mod predicate;
pub mod table;
pub mod text;
mod vector;
pub mod verify;

use std::mem::discriminant;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::evaluate::evaluate;
pub use self::memory::{Access, Regions, TableContents, WORD, Width};
pub use self::opcode::{Call, Class, Effects, Op, Static, StaticSource};
pub use self::predicate::{Predicate, Relation, Setter};
use self::table::{Table, id};
pub use self::vector::{VECTOR, VectorOp};
use crate::check::body::{FunctionId, Position};
use crate::writer::unit::Callee;

id!(Value);
id!(Block);
id!(SlotId);
id!(SiteId);
id!(Variable);
id!(JumpTableId);

/// x86 scales an index by shifting it this far at most.
pub const LARGEST_SCALE: i32 = 3;
/// The bits of a shift's count that matter.
pub const COUNT_MASK: i32 = 31;
/// The position of a word's sign.
pub const SIGN_BIT: i32 = 31;

pub type Operands = SmallVec<[Value; 4]>;

/// A predicate, and the two values that it is asked of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub predicate: Predicate,
    pub left: Value,
    pub right: Value,
}

impl Predicate {
    pub fn of(self, left: Value, right: Value) -> Comparison {
        Comparison { predicate: self, left, right }
    }
}

impl Comparison {
    /// Itself if `holds`, and otherwise its opposite.
    pub fn when(self, holds: bool) -> Self {
        Comparison { predicate: self.predicate.when(holds), ..self }
    }
}

/// A statement of the function that is inlined at a site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SourceLocation {
    pub site: SiteId,
    pub statement: Position,
}

/// A call that has been inlined. A run-time error shows these in its chain of calls.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub function: FunctionId,
    pub call: SourceLocation,
}

impl SiteId {
    /// Stands for the function itself.
    pub const OWN: Self = SiteId(0);
}

/// Memory in the frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    /// A multiple of four.
    pub size: u32,
    /// What its first word always holds, if it is an array.
    pub array_size: Option<u32>,
    /// What its header's capacity always is, if it is a stream that keeps it.
    pub stream_capacity: Option<u32>,
    /// A late slot is pushed where its variable is declared. This is the size of the late slots, up to and with it.
    pub late_depth: Option<u32>,
    /// The piece of the parameters that it is, if it is a large record that stays where the caller put it.
    pub parameter: Option<u32>,
    /// It stays in memory, because it is large or the function has too many variables to follow them all.
    pub is_pinned: bool,
    /// It is a small variable that can keep objects alive.
    pub is_small_root: bool,
}

impl Slot {
    pub fn of_size(size: u32) -> Self {
        Slot { size, ..Slot::default() }
    }
}

/// One end of an edge: the block at the other end, and the edge's position in that block's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub block: Block,
    pub index: u32,
}

impl Edge {
    /// The index of the successor that a branch goes to if its test holds, and of the other.
    pub const TAKEN: u32 = 0;
    pub const NOT_TAKEN: u32 = 1;

    /// The edge of the jump that ends `block`, as that block sees it.
    pub fn jump_from(block: Block) -> Self {
        Edge { block, index: 0 }
    }

    /// The edge that the branch at the end of `block` takes, as that block sees it.
    pub fn branch_from(block: Block, holds: bool) -> Self {
        Edge { block, index: if holds { Edge::TAKEN } else { Edge::NOT_TAKEN } }
    }
}

/// Where to put an instruction.
#[derive(Clone, Copy)]
pub enum At {
    Start(Block),
    End(Block),
    Before(Value),
    After(Value),
}

const NO_USE: u32 = u32::MAX;

#[derive(Clone)]
struct Instruction {
    op: Op,
    location: SourceLocation,
    block: Option<Block>,
    previous: Option<Value>,
    first_operand: u32,
    operand_count: u32,
    first_use: u32,
    use_count: u32,
}

/// An operand's place in the list of its value's uses.
#[derive(Clone, Copy)]
struct Use {
    user: Value,
    previous: u32,
    next: u32,
}

#[derive(Clone, Default)]
struct BasicBlock {
    first: Option<Value>,
    last: Option<Value>,
    predecessors: SmallVec<[Edge; 2]>,
    successors: SmallVec<[Edge; 2]>,
}

#[derive(Clone)]
pub struct Function {
    instructions: Table<Value, Instruction>,
    /// Apart from the instructions, so that a walk through a huge block stays in the cache.
    next: Table<Value, Option<Value>>,
    blocks: Table<Block, BasicBlock>,
    /// Each instruction owns a run of these whose length is a power of two.
    operands: Vec<Value>,
    /// One for each of `operands`.
    uses: Vec<Use>,
    floating: FxHashMap<Op, Value>,
    variable_count: u32,
    size: usize,
    /// All of the program's, by `TableId`.
    pub tables: Arc<[TableContents]>,
    pub slots: Table<SlotId, Slot>,
    pub sites: Table<SiteId, Site>,
    /// Each entry is the index of one of a switch's successors.
    pub jump_tables: Table<JumpTableId, Vec<usize>>,
}

impl Function {
    /// It has no predecessors.
    pub const ENTRY: Block = Block(0);

    pub fn new(id: FunctionId) -> Self {
        Function {
            instructions: Table::default(),
            next: Table::default(),
            blocks: Table::filled(1, BasicBlock::default()),
            operands: Vec::new(),
            uses: Vec::new(),
            floating: FxHashMap::default(),
            variable_count: 0,
            size: 0,
            tables: Arc::default(),
            slots: Table::default(),
            sites: Table::filled(1, Site { function: id, call: SourceLocation::default() }),
            jump_tables: Table::default(),
        }
    }

    pub fn id(&self) -> FunctionId {
        self.sites[SiteId::OWN].function
    }

    /// How many instructions its blocks hold.
    pub fn size(&self) -> usize {
        self.size
    }

    /// How many instructions have been removed, and still take room.
    pub fn removed_count(&self) -> usize {
        self.instructions.len() - self.size - self.floating.len()
    }

    /// A table with an entry for each value made so far.
    pub fn per_value<T: Clone>(&self, entry: T) -> Table<Value, T> {
        Table::filled(self.instructions.len(), entry)
    }

    /// A table with an entry for each block made so far.
    pub fn per_block<T: Clone>(&self, entry: T) -> Table<Block, T> {
        Table::filled(self.blocks.len(), entry)
    }

    pub fn new_variable(&mut self) -> Variable {
        self.variable_count += 1;
        Variable(self.variable_count - 1)
    }

    /// How many variables there are. Their numbers are free again afterwards.
    pub fn take_variables(&mut self) -> usize {
        std::mem::take(&mut self.variable_count) as usize
    }
}

/// Reading instructions.
impl Function {
    pub fn op(&self, value: Value) -> Op {
        self.instructions[value].op
    }

    /// `Int` for an instruction that has no output.
    pub fn class(&self, value: Value) -> Class {
        self.op(value).info().output.unwrap_or(Class::Int)
    }

    pub fn location(&self, value: Value) -> SourceLocation {
        self.instructions[value].location
    }

    /// None if it is floating or has been removed.
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self.instructions[value].block
    }

    /// The block of a value that is known to be in one.
    pub fn home(&self, value: Value) -> Block {
        self.block_of(value).expect("the value is in a block")
    }

    pub fn is_phi_of(&self, value: Value, block: Block) -> bool {
        self.op(value).is_phi() && self.block_of(value) == Some(block)
    }

    pub fn previous(&self, value: Value) -> Option<Value> {
        self.instructions[value].previous
    }

    pub fn next(&self, value: Value) -> Option<Value> {
        self.next[value]
    }

    pub fn operands(&self, value: Value) -> &[Value] {
        let instruction = &self.instructions[value];
        &self.operands[instruction.first_operand as usize..][..instruction.operand_count as usize]
    }

    pub fn operand(&self, value: Value, index: usize) -> Value {
        self.operands(value)[index]
    }

    /// The first two operands.
    pub fn pair(&self, value: Value) -> (Value, Value) {
        (self.operand(value, 0), self.operand(value, 1))
    }

    /// What a compare, select, check or branch tests.
    pub fn comparison(&self, value: Value) -> Option<Comparison> {
        Some(self.op(value).predicate()?.of(self.operand(value, 0), self.operand(value, 1)))
    }

    /// The function that an instruction calls, unless it is no call or calls a routine.
    pub fn callee_of(&self, value: Value) -> Option<FunctionId> {
        if let Op::Call(Call { callee: Callee::Function(id), .. }) = self.op(value) { Some(id) } else { None }
    }

    pub fn is_own_call(&self, value: Value) -> bool {
        self.callee_of(value) == Some(self.id())
    }

    /// What a select gives if its test has this outcome.
    pub fn choice(&self, select: Value, holds: bool) -> Value {
        self.operand(select, if holds { 2 } else { 3 })
    }

    /// The two operands, if the value is made by this opcode, which holds nothing but its name.
    pub fn made_by(&self, value: Value, op: Op) -> Option<(Value, Value)> {
        (discriminant(&self.op(value)) == discriminant(&op)).then(|| self.pair(value))
    }

    /// The first operand and the constant that is the second, if the value is made so by this opcode.
    pub fn made_with_constant(&self, value: Value, op: Op) -> Option<(Value, i32)> {
        let (left, right) = self.made_by(value, op)?;
        Some((left, self.as_constant(right)?))
    }

    /// `x` and `n` for `x << n`, and the value itself and 0 for anything else.
    pub fn unshifted(&self, value: Value) -> (Value, i32) {
        self.made_with_constant(value, Op::ShiftLeft).unwrap_or((value, 0))
    }

    pub fn as_constant(&self, value: Value) -> Option<i32> {
        if let Op::Constant(number) = self.op(value) { Some(number) } else { None }
    }

    /// The bits of a constant of either class.
    pub fn as_bits(&self, value: Value) -> Option<i32> {
        if let Op::FloatConstant(bits) = self.op(value) { Some(bits as i32) } else { self.as_constant(value) }
    }

    pub fn use_count(&self, value: Value) -> u32 {
        self.instructions[value].use_count
    }

    /// Whether anything uses the value of a floating opcode.
    pub fn is_used(&self, op: Op) -> bool {
        self.floating.get(&op).is_some_and(|&value| self.use_count(value) > 0)
    }

    /// Each instruction that has the value as an operand, with that operand's index.
    pub fn users(&self, value: Value) -> impl Iterator<Item = (Value, usize)> {
        let link = |position: u32| (position != NO_USE).then_some(position);
        let first = link(self.instructions[value].first_use);
        std::iter::successors(first, move |&position| link(self.uses[position as usize].next)).map(|position| {
            let user = self.uses[position as usize].user;
            (user, (position - self.instructions[user].first_operand) as usize)
        })
    }

    /// Like `users`, for a value that is used just once.
    pub fn only_user(&self, value: Value) -> Option<(Value, usize)> {
        if self.use_count(value) == 1 { self.users(value).next() } else { None }
    }

    /// The block in which an operand is needed: for a phi, the predecessor that supplies it.
    pub fn block_of_use(&self, user: Value, index: usize) -> Block {
        let block = self.home(user);
        if self.op(user).is_phi() { self.predecessors(block)[index].block } else { block }
    }
}
