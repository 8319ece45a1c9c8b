//! Reads the text form of one function. It serves tests, so it panics at what it cannot read.
//!
//! Values and blocks may have any names that start with `v` and `b`. The first block is the entry.

use rustc_hash::FxHashMap;

use super::{class_suffix, width_suffix};
use crate::check::body::FunctionId;
use crate::optimize::ir::{
    Access, At, Block, Call, Class, Function, Op, Predicate, Regions, Setter, Slot, SlotId, SourceLocation, Static,
    StaticSource, Value, VectorOp, Width,
};
use crate::program::runtime::Routine;
use crate::writer::unit::Callee;

/// The opcodes that hold nothing but their name.
#[rustfmt::skip]
const PLAIN_OPS: &[Op] = &[
    Op::Add, Op::Offset, Op::Subtract, Op::Multiply, Op::MultiplyHigh, Op::Divide, Op::Remainder,
    Op::MultiplyHighUnsigned, Op::DivideUnsigned, Op::RemainderUnsigned, Op::RotateLeft, Op::RotateRight, Op::ReverseBytes,
    Op::And, Op::Or, Op::Xor, Op::ShiftLeft, Op::ShiftRight, Op::ShiftRightSigned,
    Op::FloatAdd, Op::FloatSubtract, Op::FloatMultiply, Op::FloatDivide, Op::FloatMin, Op::FloatMax,
    Op::Reciprocal, Op::SquareRoot, Op::InverseSquareRoot,
    Op::IntToFloat, Op::Round, Op::Truncate, Op::BitsToFloat, Op::FloatToBits,
    Op::CheckNull, Op::Rarely, Op::Jump, Op::Return, Op::Unreachable,
];

/// The names of the functions that a text mentions, by id.
#[derive(Default)]
pub struct Names(Vec<String>);

impl Names {
    pub fn label(&self, callee: Callee) -> String {
        match callee {
            Callee::Function(id) => self.0[id as usize].clone(),
            Callee::Routine(routine) => String::from_utf8_lossy(routine.name()).into_owned(),
        }
    }

    fn id(&mut self, name: &str) -> FunctionId {
        let known = self.0.iter().position(|other| other == name);
        if known.is_none() {
            self.0.push(name.into());
        }
        known.unwrap_or(self.0.len() - 1) as FunctionId
    }

    fn callee(&mut self, name: &str) -> Callee {
        match routine(name) {
            Some(routine) => Callee::Routine(routine),
            None => Callee::Function(self.id(name)),
        }
    }
}

pub fn parse(text: &str, names: &mut Names) -> Function {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let name = lines.next().and_then(|line| line.strip_prefix("fn ")).expect("a function starts with `fn NAME`");
    let function = Function::new(names.id(name));
    let mut parser = Parser { function, names, blocks: FxHashMap::default(), values: FxHashMap::default() };

    // Operands may name later values, and those of phis need the edges, so they come last.
    let (mut block, mut instructions) = (Function::ENTRY, Vec::new());
    for line in lines {
        if let Some(name) = line.strip_suffix(':') {
            block = parser.block(name);
        } else if line.starts_with("slot") {
            parser.slot(line);
        } else {
            instructions.push(parser.instruction(block, line));
        }
    }
    for (value, operands) in instructions {
        parser.set_operands(value, &operands);
    }
    parser.function
}

struct Parser<'a> {
    function: Function,
    names: &'a mut Names,
    blocks: FxHashMap<&'a str, Block>,
    values: FxHashMap<&'a str, Value>,
}

impl<'a> Parser<'a> {
    fn block(&mut self, name: &'a str) -> Block {
        let is_first = self.blocks.is_empty();
        *self.blocks.entry(name).or_insert_with(|| if is_first { Function::ENTRY } else { self.function.new_block() })
    }

    /// Slots are declared in order.
    fn slot(&mut self, line: &str) {
        let (_, properties) = line.split_once(": ").expect("a slot has properties");
        let mut slot = Slot::of_size(0);
        for property in properties.split(", ") {
            match property.split_once(' ').unwrap_or((property, "")) {
                ("size", size) => slot.size = number(size),
                ("array", size) => slot.array_size = Some(number(size)),
                ("stream", capacity) => slot.stream_capacity = Some(number(capacity)),
                ("late", depth) => slot.late_depth = Some(number(depth)),
                ("parameter", index) => slot.parameter = Some(number(index)),
                ("pinned", "") => slot.is_pinned = true,
                _ => panic!("`{property}` is no property of a slot"),
            }
        }
        self.function.slots.push(slot);
    }

    /// Adds the instruction and its edges, and gives the words that name its operands.
    fn instruction(&mut self, block: Block, line: &'a str) -> (Value, Vec<&'a str>) {
        let (line, regions) = line.split_once(" {").map_or((line, Regions::ALL), |(line, rest)| (line, regions(rest)));
        let mut words: Vec<&str> = line.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let mut result = None;
        if words[0].starts_with('v') && words.get(1) == Some(&"=") {
            result = words.drain(..2).next();
        }
        let name = words.remove(0);
        let mut targets = Vec::new();
        for target in words.extract_if(.., |word| word.starts_with('b') && word[1..].parse::<u32>().is_ok()) {
            targets.push(self.block(target));
        }
        let op = if name == "switch" { self.switch(&mut targets) } else { self.opcode(name, &mut words, regions) };
        let value = self.function.insert(At::End(block), op, &[], SourceLocation::default());
        for target in targets {
            self.function.add_edge(block, target, &[]);
        }
        if let Some(result) = result {
            self.values.insert(result, value);
        }
        (value, words)
    }

    /// Leaves each target once.
    fn switch(&mut self, targets: &mut Vec<Block>) -> Op {
        let mut table = Vec::new();
        for entry in std::mem::take(targets) {
            targets.extend(Some(entry).filter(|entry| !targets.contains(entry)));
            table.extend(targets.iter().position(|&target| target == entry));
        }
        Op::Switch(self.function.jump_tables.push(table))
    }

    /// Takes from `words` all that is not an operand.
    fn opcode(&mut self, name: &str, words: &mut Vec<&'a str>, regions: Regions) -> Op {
        if let Some(&op) = PLAIN_OPS.iter().find(|op| op.info().name == name) {
            return op;
        }
        if let Some(op) = VectorOp::all().find(|op| op.name() == name) {
            return Op::Vector(op);
        }
        let last = |words: &mut Vec<&'a str>| words.pop().expect("it ends with a number or a slot");
        for width in [Width::Byte, Width::Word, Width::Float, Width::Vector] {
            if let Some(kind @ ("load" | "store")) = name.strip_suffix(width_suffix(width)) {
                let address = words[0].trim_matches(['[', ']']);
                let (base, offset) = address.split_at(address.rfind(['+', '-']).expect("an address has an offset"));
                words[0] = base;
                let access = Access { offset: number(offset), width, regions };
                return if kind == "load" { Op::Load(access) } else { Op::Store(access) };
            }
        }
        for class in [Class::Int, Class::Float, Class::Vector] {
            match name.strip_suffix(class_suffix(class)) {
                Some("phi") => return Op::Phi(class),
                Some("parameter") => return Op::Parameter(number(last(words)), class),
                Some("result") => return Op::Result(number(last(words)), class),
                _ => {}
            }
        }
        match name {
            "compare" => Op::Compare(predicate(words.remove(0))),
            "select" => Op::Select(predicate(words.remove(0))),
            "branch" => Op::Branch(predicate(words.remove(0))),
            "check" => {
                let test = predicate(words.remove(0));
                let failure = words.drain(2..4).next_back().and_then(routine);
                Op::Check(test, failure.expect("a check's operands are followed by `else ROUTINE`"))
            }
            "call" => {
                let callee = self.names.callee(words.remove(0));
                Op::Call(Call { callee, writes: regions, may_allocate: true, named: None })
            }
            "record" => Op::Record(number(last(words))),
            "reserve" => Op::Reserve(SlotId(number(&last(words)["slot".len()..]))),
            "release" => Op::Release(number(last(words))),
            _ => panic!("`{name}` is no opcode"),
        }
    }

    fn set_operands(&mut self, value: Value, words: &[&'a str]) {
        let mut words = words.to_vec();
        if self.function.op(value).is_phi() {
            let ways: FxHashMap<Block, &str> = words
                .iter()
                .filter_map(|word| word.split_once(':'))
                .map(|(from, it)| (self.blocks[from], it))
                .collect();
            let predecessors = self.function.predecessors(self.function.home(value));
            words = predecessors.iter().map(|edge| ways[&edge.block]).collect();
        }
        let operands: Vec<Value> = words.iter().map(|word| self.operand(word)).collect();
        self.function.set_operands(value, &operands);
    }

    fn operand(&mut self, word: &str) -> Value {
        if let Some(&value) = self.values.get(word) {
            return value;
        }
        let op = if let Some(slot) = word.strip_prefix("slot") {
            Op::Slot(SlotId(number(slot)))
        } else if let Some((operand, size)) = word.strip_prefix("text").and_then(|rest| rest.split_once('/')) {
            let source = StaticSource::Literal { function: self.function.id(), operand: number(operand) };
            Op::Static(Static { source, size: number(size) })
        } else if let Ok(int) = word.parse() {
            Op::Constant(int)
        } else {
            Op::FloatConstant(number::<f32>(word).to_bits())
        };
        self.function.floating(op)
    }
}

fn number<T: std::str::FromStr>(word: &str) -> T {
    word.parse().unwrap_or_else(|_| panic!("`{word}` is no number and no value"))
}

fn predicate(word: &str) -> Predicate {
    let found = Setter::ALL.into_iter().flat_map(Predicate::all).find(|test| test.to_string() == word);
    found.unwrap_or_else(|| panic!("`{word}` is no predicate"))
}

fn routine(name: &str) -> Option<Routine> {
    Routine::ALL.iter().find(|(_, other)| *other == name).map(|&(routine, _)| routine)
}

/// `a|b}`
fn regions(text: &str) -> Regions {
    let names = text.trim_end_matches('}').to_uppercase();
    bitflags::parser::from_str(&names).unwrap_or_else(|error| panic!("`{text}`: {error}"))
}
