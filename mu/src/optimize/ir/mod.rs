//! The intermediate form: SSA over basic blocks, in flat arrays.
//!
//! A value is the instruction that computes it. Operands, use lists, phis and edges change only through the methods
//! here, which keep them in step; each takes time in proportion to what it changes.

pub mod flow;
mod opcode;
pub mod table;
mod test;
pub mod text;
pub mod verify;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::opcode::{Access, Call, Class, Effects, Op, Regions, Text, Width};
use self::table::{Table, id};
pub use self::test::{Setter, Test};
use crate::body::{FunctionId, Position};

id!(Value);
id!(Block);
id!(SlotId);
id!(SiteId);
id!(Variable);

pub type Operands = SmallVec<[Value; 4]>;

/// A statement of the function that is inlined at a site. Site 0 is the function itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location {
    pub site: SiteId,
    pub statement: Position,
}

#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub function: FunctionId,
    pub call: Location,
}

/// Memory in the frame.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// A multiple of four.
    pub size: u32,
    /// What its first word always holds, if it is an array.
    pub array_size: Option<u32>,
    /// A late slot is pushed where its variable is declared. This is the size of the late slots, up to and with it.
    pub late_depth: Option<u32>,
    /// The piece of the parameters that it is, if it is a large record that stays where the caller put it.
    pub parameter: Option<u32>,
    /// It stays in memory, because it is large or the function has too many variables to follow them all.
    pub is_pinned: bool,
}

/// One end of an edge: the block at the other end, and the edge's position in that block's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub block: Block,
    pub index: u32,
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
    location: Location,
    block: Option<Block>,
    previous: Option<Value>,
    next: Option<Value>,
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
    blocks: Table<Block, BasicBlock>,
    /// Each instruction owns a run of these whose length is a power of two.
    operands: Vec<Value>,
    /// One for each of `operands`.
    uses: Vec<Use>,
    floating: FxHashMap<Op, Value>,
    variable_count: u32,
    size: usize,
    pub slots: Table<SlotId, Slot>,
    pub sites: Table<SiteId, Site>,
}

impl Function {
    /// It has no predecessors.
    pub const ENTRY: Block = Block(0);

    pub fn new(id: FunctionId) -> Self {
        Function {
            instructions: Table::default(),
            blocks: Table::filled(1, BasicBlock::default()),
            operands: Vec::new(),
            uses: Vec::new(),
            floating: FxHashMap::default(),
            variable_count: 0,
            size: 0,
            slots: Table::default(),
            sites: Table::filled(1, Site { function: id, call: Location::default() }),
        }
    }

    pub fn id(&self) -> FunctionId {
        self.sites[SiteId(0)].function
    }

    /// How many instructions its blocks hold.
    pub fn size(&self) -> usize {
        self.size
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
        self.op(value).row().output.unwrap_or(Class::Int)
    }

    pub fn location(&self, value: Value) -> Location {
        self.instructions[value].location
    }

    /// None if it is floating or has been removed.
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self.instructions[value].block
    }

    pub fn previous(&self, value: Value) -> Option<Value> {
        self.instructions[value].previous
    }

    pub fn next(&self, value: Value) -> Option<Value> {
        self.instructions[value].next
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

    /// The two operands, if the value is made by this opcode.
    pub fn made_by(&self, value: Value, op: Op) -> Option<(Value, Value)> {
        (self.op(value) == op).then(|| self.pair(value))
    }

    /// The first operand and the constant that is the second, if the value is made so by this opcode.
    pub fn made_with_constant(&self, value: Value, op: Op) -> Option<(Value, i32)> {
        let (left, right) = self.made_by(value, op)?;
        Some((left, self.as_constant(right)?))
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

    /// The block in which an operand is needed: for a phi, the predecessor that supplies it.
    pub fn block_of_use(&self, user: Value, index: usize) -> Block {
        let block = self.block_of(user).expect("only instructions in blocks have operands");
        if self.op(user).is_phi() { self.predecessors(block)[index].block } else { block }
    }
}

/// Changing instructions.
impl Function {
    /// The one value that a floating opcode has in this function.
    pub fn floating(&mut self, op: Op) -> Value {
        if let Some(&value) = self.floating.get(&op) {
            return value;
        }
        let value = self.create(op, Location::default());
        self.floating.insert(op, value);
        value
    }

    pub fn constant(&mut self, number: i32) -> Value {
        self.floating(Op::Constant(number))
    }

    pub fn constant_of(&mut self, class: Class, bits: i32) -> Value {
        self.floating(if class == Class::Float { Op::FloatConstant(bits as u32) } else { Op::Constant(bits) })
    }

    pub fn insert(&mut self, at: At, op: Op, operands: &[Value], location: Location) -> Value {
        let value = self.create(op, location);
        self.set_operands(value, operands);
        self.attach(value, at);
        value
    }

    /// Inserts before `anchor`, and at its location.
    pub fn insert_before(&mut self, anchor: Value, op: Op, operands: &[Value]) -> Value {
        self.insert(At::Before(anchor), op, operands, self.location(anchor))
    }

    /// The value with the same bits in the given class, converted before `anchor` if need be.
    pub fn reinterpreted(&mut self, value: Value, class: Class, anchor: Value) -> Value {
        match class {
            _ if self.class(value) == class => value,
            Class::Float => self.insert_before(anchor, Op::BitsToFloat, &[value]),
            Class::Int => self.insert_before(anchor, Op::FloatToBits, &[value]),
        }
    }

    /// Makes it another instruction, in the same place and with the same users.
    pub fn rewrite(&mut self, value: Value, op: Op, operands: &[Value]) {
        self.instructions[value].op = op;
        self.set_operands(value, operands);
    }

    pub fn set_op(&mut self, value: Value, op: Op) {
        self.instructions[value].op = op;
    }

    pub fn set_operand(&mut self, user: Value, index: usize, operand: Value) {
        let position = self.instructions[user].first_operand + index as u32;
        self.unlink(position);
        self.link(position, user, operand);
    }

    pub fn set_operands(&mut self, user: Value, operands: &[Value]) {
        let Instruction { mut first_operand, operand_count, .. } = self.instructions[user];
        for position in first_operand..first_operand + operand_count {
            self.unlink(position);
        }
        if operands.len() > room_for(operand_count) {
            first_operand = self.operands.len() as u32;
            let end = self.operands.len() + operands.len().next_power_of_two();
            self.operands.resize(end, user);
            self.uses.resize(end, Use { user, previous: NO_USE, next: NO_USE });
        }
        self.instructions[user].first_operand = first_operand;
        self.instructions[user].operand_count = operands.len() as u32;
        for (position, &operand) in (first_operand..).zip(operands) {
            self.link(position, user, operand);
        }
    }

    /// Makes every user of `old` use `new`, and removes `old`.
    pub fn replace(&mut self, old: Value, new: Value) {
        while self.use_count(old) > 0 {
            let position = self.instructions[old].first_use;
            self.unlink(position);
            self.link(position, self.uses[position as usize].user, new);
        }
        self.remove(old);
    }

    /// Its users must go too.
    pub fn remove(&mut self, value: Value) {
        self.set_operands(value, &[]);
        self.detach(value);
    }

    pub fn move_to(&mut self, value: Value, at: At) {
        self.detach(value);
        self.attach(value, at);
    }

    fn create(&mut self, op: Op, location: Location) -> Value {
        self.instructions.push(Instruction {
            op,
            location,
            block: None,
            previous: None,
            next: None,
            first_operand: 0,
            operand_count: 0,
            first_use: NO_USE,
            use_count: 0,
        })
    }

    fn push_operand(&mut self, user: Value, operand: Value) {
        let Instruction { first_operand, operand_count, .. } = self.instructions[user];
        if (operand_count as usize) < room_for(operand_count) {
            self.instructions[user].operand_count += 1;
            self.link(first_operand + operand_count, user, operand);
        } else {
            let operands: Operands = self.operands(user).iter().copied().chain([operand]).collect();
            self.set_operands(user, &operands);
        }
    }

    fn swap_remove_operand(&mut self, user: Value, index: usize) {
        let last = self.operands(user).len() - 1;
        self.set_operand(user, index, self.operand(user, last));
        self.unlink(self.instructions[user].first_operand + last as u32);
        self.instructions[user].operand_count -= 1;
    }

    fn link(&mut self, position: u32, user: Value, operand: Value) {
        let definition = &mut self.instructions[operand];
        let next = std::mem::replace(&mut definition.first_use, position);
        definition.use_count += 1;
        self.operands[position as usize] = operand;
        self.uses[position as usize] = Use { user, previous: NO_USE, next };
        if next != NO_USE {
            self.uses[next as usize].previous = position;
        }
    }

    fn unlink(&mut self, position: u32) {
        let Use { previous, next, .. } = self.uses[position as usize];
        let definition = &mut self.instructions[self.operands[position as usize]];
        definition.use_count -= 1;
        match previous {
            NO_USE => definition.first_use = next,
            _ => self.uses[previous as usize].next = next,
        }
        if next != NO_USE {
            self.uses[next as usize].previous = previous;
        }
    }

    fn attach(&mut self, value: Value, at: At) {
        let home = |anchor| self.block_of(anchor).expect("an anchor is in a block");
        let (block, previous, next) = match at {
            At::Start(block) => (block, None, self.blocks[block].first),
            At::End(block) => (block, self.blocks[block].last, None),
            At::Before(anchor) => (home(anchor), self.previous(anchor), Some(anchor)),
            At::After(anchor) => (home(anchor), Some(anchor), self.next(anchor)),
        };
        self.instructions[value].block = Some(block);
        self.size += 1;
        self.chain(block, previous, Some(value));
        self.chain(block, Some(value), next);
    }

    fn detach(&mut self, value: Value) {
        if let Some(block) = self.instructions[value].block.take() {
            self.size -= 1;
            self.chain(block, self.previous(value), self.next(value));
        }
    }

    fn chain(&mut self, block: Block, earlier: Option<Value>, later: Option<Value>) {
        match earlier {
            Some(earlier) => self.instructions[earlier].next = later,
            None => self.blocks[block].first = later,
        }
        match later {
            Some(later) => self.instructions[later].previous = earlier,
            None => self.blocks[block].last = earlier,
        }
    }
}

/// How many operands surely fit in the run of an instruction that has this many.
fn room_for(count: u32) -> usize {
    if count == 0 { 0 } else { count.next_power_of_two() as usize }
}

/// Blocks and edges.
impl Function {
    pub fn new_block(&mut self) -> Block {
        self.blocks.push(BasicBlock::default())
    }

    /// Those that have instructions, in order of creation.
    pub fn blocks(&self) -> Vec<Block> {
        self.blocks.ids().filter(|&block| self.first(block).is_some()).collect()
    }

    pub fn first(&self, block: Block) -> Option<Value> {
        self.blocks[block].first
    }

    pub fn terminator(&self, block: Block) -> Value {
        self.blocks[block].last.expect("a block ends with a terminator")
    }

    pub fn values(&self, block: Block) -> impl Iterator<Item = Value> {
        std::iter::successors(self.first(block), |&value| self.next(value))
    }

    /// The instructions of these blocks, as a list that lets the function change meanwhile.
    pub fn values_in(&self, blocks: &[Block]) -> Vec<Value> {
        blocks.iter().flat_map(|&block| self.values(block)).collect()
    }

    pub fn phis(&self, block: Block) -> Operands {
        self.values(block).take_while(|&value| self.op(value).is_phi()).collect()
    }

    pub fn first_after_phis(&self, block: Block) -> Value {
        self.values(block).find(|&value| !self.op(value).is_phi()).expect("a block ends with a terminator")
    }

    /// The `Result` instructions of a call.
    pub fn results(&self, call: Value) -> Operands {
        let later = std::iter::successors(self.next(call), |&value| self.next(value));
        later.take_while(|&value| matches!(self.op(value), Op::Result(..))).collect()
    }

    pub fn predecessors(&self, block: Block) -> &[Edge] {
        &self.blocks[block].predecessors
    }

    pub fn successors(&self, block: Block) -> &[Edge] {
        &self.blocks[block].successors
    }

    /// What each phi of the edge's target takes along it.
    pub fn arguments(&self, edge: Edge) -> Operands {
        self.phis(edge.block).iter().map(|&phi| self.operand(phi, edge.index as usize)).collect()
    }

    /// Gives `from` a further successor, whose phis take `arguments` along the new edge.
    pub fn add_edge(&mut self, from: Block, to: Block, arguments: &[Value]) {
        let edge = self.enter(Edge { block: from, index: self.successors(from).len() as u32 }, to, arguments);
        self.blocks[from].successors.push(edge);
    }

    /// Ends a block with a jump.
    pub fn jump(&mut self, from: Block, to: Block, arguments: &[Value], location: Location) {
        self.insert(At::End(from), Op::Jump, &[], location);
        self.add_edge(from, to, arguments);
    }

    /// Points the edge that leaves `source` at another block.
    pub fn redirect(&mut self, source: Edge, to: Block, arguments: &[Value]) {
        self.leave(self.successors(source.block)[source.index as usize]);
        self.blocks[source.block].successors[source.index as usize] = self.enter(source, to, arguments);
    }

    /// Turns a block's branch into a jump to the successor with this index.
    pub fn keep_successor(&mut self, block: Block, index: usize) {
        self.leave(self.successors(block)[1 - index]);
        self.blocks[block].successors.remove(1 - index);
        let kept = self.successors(block)[0];
        self.blocks[kept.block].predecessors[kept.index as usize].index = 0;
        self.rewrite(self.terminator(block), Op::Jump, &[]);
    }

    /// Removes the edges that leave a block.
    pub fn disconnect(&mut self, block: Block) {
        while let Some(edge) = self.blocks[block].successors.pop() {
            self.leave(edge);
        }
    }

    /// Removes a block's instructions and the edges that leave it.
    pub fn clear_block(&mut self, block: Block) {
        self.disconnect(block);
        while let Some(value) = self.first(block) {
            self.remove(value);
        }
    }

    /// Moves `first`, all that follows it in its block and that block's successors to the end of `to`.
    pub fn move_tail(&mut self, first: Value, to: Block) {
        let from = self.block_of(first).expect("it is in a block");
        let mut cursor = Some(first);
        while let Some(value) = cursor {
            cursor = self.next(value);
            self.move_to(value, At::End(to));
        }
        let successors = std::mem::take(&mut self.blocks[from].successors);
        for edge in &successors {
            self.blocks[edge.block].predecessors[edge.index as usize].block = to;
        }
        self.blocks[to].successors = successors;
    }

    /// Puts an empty block on the edge that leaves `source`.
    pub fn split_edge(&mut self, source: Edge) -> Block {
        let target = self.successors(source.block)[source.index as usize];
        let middle = self.new_block();
        self.insert(At::End(middle), Op::Jump, &[], self.location(self.terminator(source.block)));
        self.blocks[middle].predecessors.push(source);
        self.blocks[middle].successors.push(target);
        self.blocks[source.block].successors[source.index as usize] = Edge { block: middle, index: 0 };
        self.blocks[target.block].predecessors[target.index as usize] = Edge { block: middle, index: 0 };
        middle
    }

    fn enter(&mut self, source: Edge, block: Block, arguments: &[Value]) -> Edge {
        for (phi, &argument) in self.phis(block).into_iter().zip(arguments) {
            self.push_operand(phi, argument);
        }
        self.blocks[block].predecessors.push(source);
        Edge { block, index: self.predecessors(block).len() as u32 - 1 }
    }

    fn leave(&mut self, target: Edge) {
        let index = target.index as usize;
        for phi in self.phis(target.block) {
            self.swap_remove_operand(phi, index);
        }
        self.blocks[target.block].predecessors.swap_remove(index);
        if let Some(&moved) = self.predecessors(target.block).get(index) {
            self.blocks[moved.block].successors[moved.index as usize].index = target.index;
        }
    }
}
