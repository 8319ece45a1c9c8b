//! Copying code: within a function, for rotating, peeling and threading, and into another, for inlining.

use rustc_hash::FxHashMap;

use super::ir::flow::reverse_postorder;
use super::ir::table::Table;
use super::ir::{
    At, Block, Edge, Effects, Function, LARGEST_SCALE, Op, Operands, Site, SiteId, SlotId, SourceLocation, Value,
};

/// Gives the edge that leaves `source` its own copy of `blocks`, the first of which is its target. The copy's edges to
/// that first block, and out of the region, go where the originals do.
///
/// Values that are used outside the region now have two definitions, so they pass through variables. The caller runs
/// SSA construction when it has made all its copies.
pub fn copy_region(function: &mut Function, source: Edge, blocks: &[Block]) -> Block {
    let entry = function.target(source);
    let copies: FxHashMap<Block, Block> = blocks.iter().map(|&block| (block, function.new_block())).collect();
    for value in function.values_in(blocks).into_iter().rev() {
        export(function, value, |block| copies.contains_key(&block));
    }
    // The copy of the first block has one predecessor, and so needs no phis.
    let mut values: FxHashMap<Value, Value> =
        function.phis(entry.block).into_iter().zip(function.arguments(entry)).collect();
    let mapped = |values: &FxHashMap<Value, Value>, operands: &[Value]| -> Operands {
        operands.iter().map(|operand| *values.get(operand).unwrap_or(operand)).collect()
    };
    for &block in blocks {
        for value in function.values_in(&[block]) {
            let op = function.op(value);
            if block != entry.block || !op.is_phi() {
                let operands = mapped(&values, if op.is_phi() { &[] } else { function.operands(value) });
                values.insert(value, function.insert(At::End(copies[&block]), op, &operands, function.location(value)));
            }
        }
    }
    for &block in blocks {
        for edge in function.successors(block).to_vec() {
            let to = match copies.get(&edge.block) {
                Some(&copy) if edge.block != entry.block => copy,
                Some(_) | None => edge.block,
            };
            function.add_edge(copies[&block], to, &mapped(&values, &function.arguments(edge)));
        }
    }
    function.redirect(source, copies[&entry.block], &[]);
    copies[&entry.block]
}

/// Makes the uses of a value outside a region read a variable instead.
fn export(function: &mut Function, value: Value, is_inside: impl Fn(Block) -> bool) {
    let outside: Vec<(Value, usize)> =
        function.users(value).filter(|&(user, index)| !is_inside(function.block_of_use(user, index))).collect();
    if outside.is_empty() {
        return;
    }
    // An address is computed again instead, so that it can still become part of each access.
    let is_scaling = function.made_with_constant(value, Op::ShiftLeft).is_some_and(|(_, count)| count <= LARGEST_SCALE);
    let (op, operands) = if function.op(value) == Op::Offset || is_scaling {
        (function.op(value), Operands::from_slice(function.operands(value)))
    } else {
        let variable = function.new_variable();
        let mut anchor = value;
        while anchor == value || matches!(function.op(anchor), Op::Phi(_) | Op::Result(..)) {
            anchor = function.next(anchor).expect("a block ends with a terminator");
        }
        function.insert_before(anchor, Op::Write(variable), &[value]);
        (Op::Read(variable, function.class(value)), Operands::new())
    };
    for (user, index) in outside {
        let is_phi = function.op(user).is_phi();
        let anchor = if is_phi { function.terminator(function.block_of_use(user, index)) } else { user };
        let stand_in = function.insert_before(anchor, op, &operands);
        function.set_operand(user, index, stand_in);
    }
}

/// Copies all of `source` into `target`, starting at the end of `entry`, and gives the terminators that have no
/// successors. With `call`, the copy is an inlined one and takes that call's arguments.
pub fn copy_function(target: &mut Function, entry: Block, source: &Function, call: Option<Value>) -> Vec<Value> {
    let arguments = call.map(|call| Operands::from_slice(target.operands(call)));
    let mut copier = Copier {
        source,
        values: source.per_value(None),
        slots: Table::filled(source.slots.len(), None),
        sites: Table::filled(source.sites.len(), None),
    };
    copier.sites[SiteId::OWN] = Some(match call {
        Some(call) => target.sites.push(Site { function: source.id(), call: target.location(call) }),
        None => SiteId::OWN,
    });
    let order = reverse_postorder(source);
    let mut blocks = source.per_block(entry);
    for &block in &order[1..] {
        blocks[block] = target.new_block();
    }
    let mut exits = Vec::new();
    for &block in &order {
        for value in source.values(block) {
            let copy = match (source.op(value), &arguments) {
                (Op::Parameter(index, _), Some(arguments)) => arguments[index as usize],
                _ => copier.instruction(target, blocks[block], value),
            };
            copier.values[value] = Some(copy);
            if let Op::Return | Op::Unreachable = source.op(value) {
                exits.push(copy);
            }
        }
    }
    for &block in &order {
        for &edge in source.successors(block) {
            let arguments = copier.operands(target, &source.arguments(edge));
            target.add_edge(blocks[block], blocks[edge.block], &arguments);
        }
    }
    exits
}

/// The same function without the room that removed instructions, blocks and slots take.
pub fn compacted(function: &Function) -> Function {
    let mut copy = Function::new(function.id());
    copy.tables = function.tables.clone();
    copy_function(&mut copy, Function::ENTRY, function, None);
    copy
}

/// What each value, slot and site of the source has become in the target.
struct Copier<'a> {
    source: &'a Function,
    values: Table<Value, Option<Value>>,
    slots: Table<SlotId, Option<SlotId>>,
    sites: Table<SiteId, Option<SiteId>>,
}

impl Copier<'_> {
    fn instruction(&mut self, target: &mut Function, block: Block, value: Value) -> Value {
        let op = self.op(target, value);
        let operands = self.operands(target, if op.is_phi() { &[] } else { self.source.operands(value) });
        let location = self.location(target, self.source.location(value));
        target.insert(At::End(block), op, &operands, location)
    }

    fn op(&mut self, target: &mut Function, value: Value) -> Op {
        let mut slot = |slot| *self.slots[slot].get_or_insert_with(|| target.slots.push(self.source.slots[slot]));
        match self.source.op(value) {
            Op::Slot(original) => Op::Slot(slot(original)),
            Op::Reserve(original) => Op::Reserve(slot(original)),
            other => other,
        }
    }

    fn operands(&mut self, target: &mut Function, operands: &[Value]) -> Operands {
        let copy = |&operand: &Value| match self.op(target, operand) {
            op if op.has(Effects::FLOATING) => target.floating(op),
            _ => self.values[operand].expect("an operand is copied before its user"),
        };
        operands.iter().map(copy).collect()
    }

    /// Copies the sites that lead to a location, outermost first.
    fn location(&mut self, target: &mut Function, location: SourceLocation) -> SourceLocation {
        let mut missing = Vec::new();
        let mut site = location.site;
        while self.sites[site].is_none() {
            missing.push(site);
            site = self.source.sites[site].call.site;
        }
        for site in missing.into_iter().rev() {
            let Site { function, call } = self.source.sites[site];
            self.sites[site] = Some(target.sites.push(Site { function, call: self.moved(call) }));
        }
        self.moved(location)
    }

    fn moved(&self, location: SourceLocation) -> SourceLocation {
        SourceLocation { site: self.sites[location.site].expect("a site is copied before it is used"), ..location }
    }
}
