//! A function's blocks and edges. Changing an edge changes the phis of its target with it.

use super::{At, BasicBlock, Block, Comparison, Edge, Effects, Function, Op, Operands, SourceLocation, Value};

/// Room for this many instructions in each block nearly always saves a list from growing.
const TYPICAL_LONG_BLOCK: usize = 16;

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

    pub fn is_switch(&self, block: Block) -> bool {
        matches!(self.op(self.terminator(block)), Op::Switch(_))
    }

    pub fn values(&self, block: Block) -> impl Iterator<Item = Value> {
        std::iter::successors(self.first(block), |&value| self.next(value))
    }

    /// The instructions of these blocks, as a list that lets the function change meanwhile.
    pub fn values_in(&self, blocks: &[Block]) -> Vec<Value> {
        let mut values = Vec::with_capacity(self.size.min(TYPICAL_LONG_BLOCK * blocks.len()));
        for &block in blocks {
            values.extend(self.values(block));
        }
        values
    }

    /// The instructions of all blocks, likewise.
    pub fn all_values(&self) -> Vec<Value> {
        self.values_in(&self.blocks())
    }

    /// Whether any of these instructions is a call, or the like.
    pub fn has_side_effects(&self, values: &[Value]) -> bool {
        values.iter().any(|&value| self.op(value).has(Effects::SIDE_EFFECTS))
    }

    /// Whether a block has at most this many instructions besides its phis, and no call. It is then cheap to copy.
    pub fn is_small_block(&self, block: Block, most: usize) -> bool {
        let body = self.values(block).filter(|&value| !self.op(value).is_phi());
        let body: Vec<Value> = body.take(most + 1).collect();
        body.len() <= most && !self.has_side_effects(&body)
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

    /// The other end of the edge that leaves `source`.
    pub fn target(&self, source: Edge) -> Edge {
        self.successors(source.block)[source.index as usize]
    }

    /// What a phi of the edge's target takes along it.
    pub fn argument(&self, phi: Value, edge: Edge) -> Value {
        self.operand(phi, edge.index as usize)
    }

    /// What each phi of the edge's target takes along it.
    pub fn arguments(&self, edge: Edge) -> Operands {
        self.phis(edge.block).iter().map(|&phi| self.argument(phi, edge)).collect()
    }

    /// Gives `from` a further successor, whose phis take `arguments` along the new edge.
    pub fn add_edge(&mut self, from: Block, to: Block, arguments: &[Value]) {
        let edge = self.enter(Edge { block: from, index: self.successors(from).len() as u32 }, to, arguments);
        self.blocks[from].successors.push(edge);
    }

    /// Ends a block with a jump.
    pub fn jump(&mut self, from: Block, to: Block, arguments: &[Value], location: SourceLocation) {
        self.insert(At::End(from), Op::Jump, &[], location);
        self.add_edge(from, to, arguments);
    }

    /// Ends a block with a branch to two blocks that have no phis.
    pub fn branch(&mut self, from: Block, test: Comparison, [taken, not_taken]: [Block; 2], location: SourceLocation) {
        self.insert(At::End(from), Op::Branch(test.predicate), &[test.left, test.right], location);
        self.add_edge(from, taken, &[]);
        self.add_edge(from, not_taken, &[]);
    }

    /// Points the edge that leaves `source` at another block.
    pub fn redirect(&mut self, source: Edge, to: Block, arguments: &[Value]) {
        self.leave(self.target(source));
        self.blocks[source.block].successors[source.index as usize] = self.enter(source, to, arguments);
    }

    /// Turns a block's branch into a jump along this one of its edges.
    pub fn keep_only(&mut self, Edge { block, index }: Edge) {
        let other = Edge::branch_from(block, index != Edge::TAKEN);
        self.leave(self.target(other));
        self.blocks[block].successors.remove(other.index as usize);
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
        let from = self.home(first);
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
        let target = self.target(source);
        let middle = self.new_block();
        self.insert(At::End(middle), Op::Jump, &[], self.location(self.terminator(source.block)));
        self.blocks[middle].predecessors.push(source);
        self.blocks[middle].successors.push(target);
        self.blocks[source.block].successors[source.index as usize] = Edge { block: middle, index: 0 };
        self.blocks[target.block].predecessors[target.index as usize] = Edge { block: middle, index: 0 };
        middle
    }

    /// Turns the jump that ends `block` into a branch, which goes to `otherwise` unless the test holds. Gives the new
    /// block that has the jump now. `otherwise` has no phis.
    pub fn divert(&mut self, block: Block, test: Comparison, otherwise: Block) -> Block {
        let onward = self.split_edge(Edge::jump_from(block));
        self.rewrite(self.terminator(block), Op::Branch(test.predicate), &[test.left, test.right]);
        self.add_edge(block, otherwise, &[]);
        onward
    }

    /// Adds a predecessor to `block`, and gives the new edge as `source` sees it.
    fn enter(&mut self, source: Edge, block: Block, arguments: &[Value]) -> Edge {
        for (phi, &argument) in self.phis(block).into_iter().zip(arguments) {
            self.push_operand(phi, argument);
        }
        self.blocks[block].predecessors.push(source);
        Edge { block, index: self.predecessors(block).len() as u32 - 1 }
    }

    /// Takes an edge out of its target's predecessors and phis.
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
