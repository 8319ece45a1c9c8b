//! SSA construction: replaces every `Read` and `Write` of a variable with values and phis.
//!
//! The builder, and each pass that copies code or keeps memory in a register, says what it means with variables and
//! then calls this. The work for a variable is in proportion to the blocks in which it is live.

use super::ir::flow::reverse_postorder;
use super::ir::table::Table;
use super::ir::{At, Block, Class, Function, Op, Value};

/// Also removes unreachable blocks. A variable that is read before any write is zero.
pub fn construct(function: &mut Function) {
    let order = remove_unreachable(function);
    let mut accesses = vec![Vec::new(); function.take_variables()];
    if accesses.is_empty() {
        return;
    }
    for value in function.values_in(&order) {
        if let Op::Read(variable, _) | Op::Write(variable) = function.op(value) {
            accesses[variable.0 as usize].push(value);
        }
    }
    let mut positions = function.per_block(0);
    for (position, &block) in order.iter().enumerate() {
        positions[block] = position;
    }
    let mut renamer = Renamer { positions, ends: function.per_block(Ends::default()), generation: 0, phis: Vec::new() };
    for accesses in &accesses {
        renamer.rename(function, accesses);
    }
    remove_trivial_phis(function, renamer.phis);
}

/// Gives the reachable blocks, each before its successors but for back edges.
pub fn remove_unreachable(function: &mut Function) -> Vec<Block> {
    let order = reverse_postorder(function);
    let mut is_reachable = function.per_block(false);
    for &block in &order {
        is_reachable[block] = true;
    }
    for block in is_reachable.ids().filter(|&block| !is_reachable[block]) {
        function.clear_block(block);
    }
    order
}

/// Removes each of these phis, and of those that use them, that can only ever give one value.
pub fn remove_trivial_phis(function: &mut Function, mut pending: Vec<Value>) {
    pending.reverse();
    while let Some(phi) = pending.pop() {
        // One that has been removed has no operands.
        if let Some(only) = only_operand(function, phi) {
            let users = function.users(phi).map(|(user, _)| user);
            pending.extend(users.filter(|&user| user != phi && function.op(user).is_phi()));
            function.replace(phi, only);
        }
    }
}

/// The one value other than itself that a phi takes.
pub fn only_operand(function: &Function, phi: Value) -> Option<Value> {
    let mut others = function.operands(phi).iter().copied().filter(|&operand| operand != phi);
    let first = others.next()?;
    others.all(|other| other == first).then_some(first)
}

/// What a variable does at the two ends of a block.
#[derive(Clone, Copy, Default)]
struct Ends {
    /// The entry is stale unless this is the renamer's, which saves clearing the table for each variable.
    generation: u32,
    is_live_at_start: bool,
    at_start: Option<Value>,
    last_write: Option<Value>,
}

struct Renamer {
    positions: Table<Block, usize>,
    ends: Table<Block, Ends>,
    /// How many variables have been begun.
    generation: u32,
    phis: Vec<Value>,
}

impl Renamer {
    fn ends(&mut self, block: Block) -> &mut Ends {
        if self.ends[block].generation != self.generation {
            self.ends[block] = Ends { generation: self.generation, ..Ends::default() };
        }
        &mut self.ends[block]
    }

    fn at_end(&mut self, function: &Function, block: Block) -> Option<Value> {
        let ends = self.ends(block);
        ends.last_write.map(|write| function.operand(write, 0)).or(ends.at_start)
    }

    /// `accesses` are in the order of the blocks.
    fn rename(&mut self, function: &mut Function, accesses: &[Value]) {
        self.generation += 1;
        // Those that no write in their own block comes before.
        let mut exposed_reads = Vec::new();
        for &access in accesses {
            let block = function.home(access);
            if let Op::Write(_) = function.op(access) {
                self.ends(block).last_write = Some(access);
            } else if let Some(write) = self.ends(block).last_write {
                function.replace(access, function.operand(write, 0));
            } else {
                exposed_reads.push((access, block));
            }
        }
        if let Some(&(read, _)) = exposed_reads.first() {
            let live = self.live_blocks(function, exposed_reads.iter().map(|&(_, block)| block).collect());
            self.join(function, &live, function.class(read), &exposed_reads);
        }
        for &access in accesses {
            function.remove(access);
        }
    }

    /// The blocks at whose start the variable is live, in order.
    fn live_blocks(&mut self, function: &Function, mut pending: Vec<Block>) -> Vec<Block> {
        let mut live = Vec::new();
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut self.ends(block).is_live_at_start, true) {
                live.push(block);
                let sources = function.predecessors(block).iter().map(|edge| edge.block);
                pending.extend(sources.filter(|&source| self.ends(source).last_write.is_none()));
            }
        }
        live.sort_unstable_by_key(|&block| self.positions[block]);
        live
    }

    /// The one value that the variable has on all edges into a block, if none of them is a back edge.
    fn common_value(&mut self, function: &Function, block: Block) -> Option<Value> {
        let mut common = None;
        for edge in function.predecessors(block) {
            let is_back_edge = self.positions[edge.block] >= self.positions[block];
            let arriving = self.at_end(function, edge.block);
            if is_back_edge || common.is_some() && common != arriving {
                return None;
            }
            common = arriving;
        }
        common
    }

    /// Gives the variable a value at the start of each live block, with a phi where need be, and replaces the reads.
    fn join(&mut self, function: &mut Function, live: &[Block], class: Class, reads: &[(Value, Block)]) {
        let first_phi = self.phis.len();
        let mut reads = reads.iter().peekable();
        for &block in live {
            let value = if block == Function::ENTRY {
                function.constant_of(class, 0)
            } else if let Some(common) = self.common_value(function, block) {
                common
            } else {
                let location = function.location(function.terminator(block));
                let phi = function.insert(At::Start(block), Op::Phi(class), &[], location);
                self.phis.push(phi);
                phi
            };
            self.ends(block).at_start = Some(value);
            while let Some(&(read, _)) = reads.next_if(|&&(_, home)| home == block) {
                function.replace(read, value);
            }
        }
        for index in first_phi..self.phis.len() {
            let phi = self.phis[index];
            let edges = function.predecessors(function.home(phi));
            let operands: Vec<Value> = edges.iter().filter_map(|edge| self.at_end(function, edge.block)).collect();
            function.set_operands(phi, &operands);
        }
    }
}
