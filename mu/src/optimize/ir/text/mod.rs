//! The intermediate form as text. `docs/optimizer.md` describes it, and `parse` reads it back for the passes' tests.
//!
//! Values and blocks are numbered in the order shown. Source locations are left out.

#[cfg(test)]
pub mod parse;

use super::flow::Flow;
use super::table::Table;
use super::{Block, Class, Function, Op, Regions, SlotId, StaticSource, Value, Width};
use crate::writer::unit::Callee;

/// `label` names the function and what it calls.
pub fn show(function: &Function, label: &dyn Fn(Callee) -> String) -> String {
    let flow = Flow::of(function);
    let mut printer = Printer { function, flow: &flow, label, numbers: function.per_value(None) };
    let mut count = 0;
    for value in function.values_in(&flow.order) {
        // A call has no output, but its results name it.
        if function.op(value).info().output.is_some() || function.use_count(value) > 0 {
            printer.numbers[value] = Some(count);
            count += 1;
        }
    }

    let mut lines = vec![format!("fn {}", label(Callee::Function(function.id())))];
    for slot in function.slots.ids() {
        if function.is_used(Op::Slot(slot)) {
            lines.push(printer.slot(slot));
        }
    }
    for &block in &flow.order {
        lines.push(format!("{}:", printer.block(block)));
        lines.extend(function.values(block).map(|value| printer.instruction(block, value)));
    }
    lines.join("\n") + "\n"
}

struct Printer<'a> {
    function: &'a Function,
    flow: &'a Flow,
    label: &'a dyn Fn(Callee) -> String,
    numbers: Table<Value, Option<usize>>,
}

impl Printer<'_> {
    fn slot(&self, id: SlotId) -> String {
        let slot = self.function.slots[id];
        let mut line = format!("slot{}: size {}", id.0, slot.size);
        let sizes = [("array", slot.array_size), ("stream", slot.stream_capacity)];
        for (name, number) in sizes.into_iter().chain([("late", slot.late_depth), ("parameter", slot.parameter)]) {
            if let Some(number) = number {
                line += &format!(", {name} {number}");
            }
        }
        if slot.is_pinned {
            line += ", pinned";
        }
        line
    }

    fn block(&self, block: Block) -> String {
        match self.flow.position(block) {
            Some(position) => format!("b{position}"),
            None => "unreachable".into(),
        }
    }

    fn value(&self, value: Value) -> String {
        match (self.function.op(value), self.numbers[value]) {
            (Op::Constant(number), _) => number.to_string(),
            (Op::FloatConstant(bits), _) => format!("{:?}", f32::from_bits(bits)),
            (Op::Slot(slot), _) => format!("slot{}", slot.0),
            (Op::Static(array), _) => match array.source {
                StaticSource::Literal { operand, .. } => format!("text{operand}/{}", array.size),
                StaticSource::Table(id) => format!("table{id}/{}", array.size),
            },
            (_, Some(number)) => format!("v{number}"),
            (_, None) => "removed".into(),
        }
    }

    /// `RESULT = HEAD ARGUMENT, ... {REGIONS}`
    fn instruction(&self, block: Block, value: Value) -> String {
        let op = self.function.op(value);
        let mut words = Vec::new();
        if self.numbers[value].is_some() {
            words.push(format!("{} =", self.value(value)));
        }
        words.push(self.head(op));
        let arguments = self.arguments(block, value);
        if !arguments.is_empty() {
            words.push(arguments.join(", "));
        }
        match op {
            Op::Load(access) | Op::Store(access) => words.push(regions(access.regions)),
            Op::Call(call) => words.push(regions(call.writes)),
            _ => {}
        }
        format!("  {}", words.join(" "))
    }

    /// The opcode's name, and then its predicate or callee.
    fn head(&self, op: Op) -> String {
        let name = op.info().name;
        if let Some(test) = op.predicate() {
            return format!("{name} {test}");
        }
        match op {
            Op::Load(access) | Op::Store(access) => format!("{name}{}", width_suffix(access.width)),
            Op::Parameter(_, class) | Op::Result(_, class) | Op::Phi(class) | Op::Read(_, class) => {
                format!("{name}{}", class_suffix(class))
            }
            Op::Call(call) => format!("{name} {}", (self.label)(call.callee)),
            Op::Vector(op) => op.name(),
            _ => name.into(),
        }
    }

    /// The operands, then what else the opcode holds, then the successors.
    fn arguments(&self, block: Block, value: Value) -> Vec<String> {
        let function = self.function;
        let mut words: Vec<String> = function.operands(value).iter().map(|&operand| self.value(operand)).collect();
        match function.op(value) {
            Op::Parameter(number, _) | Op::Result(number, _) | Op::Release(number) | Op::Record(number) => {
                words.push(number.to_string());
            }
            Op::Read(variable, _) | Op::Write(variable) => words.push(format!("variable{}", variable.0)),
            Op::Reserve(slot) => words.push(format!("slot{}", slot.0)),
            Op::Check(_, routine) => words.insert(2, format!("else {}", (self.label)(Callee::Routine(routine)))),
            Op::Load(access) | Op::Store(access) => words[0] = format!("[{}{:+}]", words[0], access.offset),
            Op::Phi(_) => {
                let mut ways: Vec<_> = function.predecessors(block).iter().zip(words).collect();
                ways.sort_by_key(|(edge, _)| self.flow.position(edge.block));
                return ways.iter().map(|(edge, word)| format!("{}:{word}", self.block(edge.block))).collect();
            }
            Op::Jump | Op::Branch(_) => {
                words.extend(function.successors(block).iter().map(|edge| self.block(edge.block)));
            }
            Op::Switch(table) => {
                let successors = function.successors(block);
                words.extend(function.jump_tables[table].iter().map(|&way| self.block(successors[way].block)));
            }
            _ => {}
        }
        words
    }
}

fn width_suffix(width: Width) -> &'static str {
    match width {
        Width::Byte => "-byte",
        Width::Word => "",
        Width::Float => "-float",
        Width::Vector => "-vector",
    }
}

fn class_suffix(class: Class) -> &'static str {
    width_suffix(Width::of(class))
}

fn regions(regions: Regions) -> String {
    let names: Vec<String> = regions.iter_names().map(|(name, _)| name.to_lowercase()).collect();
    format!("{{{}}}", names.join("|"))
}
