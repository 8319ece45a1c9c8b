//! Where each variable lives, and how an operand is read and written.

use std::collections::BTreeSet;

use super::Builder;
use crate::check::body::{self, Action, Body, Contents, Home, Operand, Place, Position, VariableId};
use crate::optimize::context::{LARGEST_SMALL_OBJECT, piece_sizes};
use crate::optimize::ir::{
    Access, Class, Op, Operands, Regions, Slot, SlotId, Static, StaticSource, Value, Variable, WORD, Width,
};
use crate::program::layout::ARRAY_HEADER;
use crate::program::runtime::{LARGEST_UNTOUCHED_STACK, Routine};

/// Variables beyond this many in use at once stay in memory. That bounds how many values are live at any point, on
/// which the linear cost of SSA construction and of register allocation depends.
const MOST_FOLLOWED_WORDS: u32 = 192;
/// A function with more statements follows fewer in proportion, down to the second number.
const LONG_FUNCTION: usize = 2000;
const FEWEST_FOLLOWED_WORDS: u32 = 32;
/// How much larger variables may add to each frame of a recursive function before their declarations have run.
const MOST_EARLY_BYTES_IN_RECURSION: u32 = 128;

#[derive(Clone, Copy)]
pub enum Storage {
    Variable(Variable),
    Slot(SlotId),
}

/// Whether a variable is handled word by word. The header of an array does not count.
fn is_small(variable: &body::Variable) -> bool {
    let header = if variable.home == Home::Stack(Contents::Array) { ARRAY_HEADER as u32 } else { 0 };
    variable.size <= LARGEST_SMALL_OBJECT + header
}

/// Which variables stay in memory: the large ones, and where too many are in use at once, those that last longest.
/// A sweep in order of declaration keeps the ones that are followed in order of their last need.
fn pinned_variables(body: &Body) -> Vec<bool> {
    let mut is_pinned: Vec<bool> = body.variables.iter().map(|variable| !is_small(variable)).collect();
    let words = |id: usize| body.variables[id].size.div_ceil(WORD);
    let share = MOST_FOLLOWED_WORDS as usize * LONG_FUNCTION / body.statements.len().max(LONG_FUNCTION);
    let most_words = FEWEST_FOLLOWED_WORDS.max(share as u32);
    let (mut followed, mut followed_words) = (BTreeSet::new(), 0);
    for (id, (variable, last)) in body.variables.iter().zip(last_needs(body)).enumerate() {
        while let Some(&(end, ended)) = followed.first()
            && end < variable.declared_at
        {
            followed.pop_first();
            followed_words -= words(ended);
        }
        if !is_pinned[id] {
            followed.insert((last, id));
            followed_words += words(id);
        }
        while followed_words > most_words
            && let Some((_, longest)) = followed.pop_last()
        {
            is_pinned[longest] = true;
            followed_words -= words(longest);
        }
    }
    is_pinned
}

impl Builder<'_> {
    pub(super) fn assign_storage(&mut self) {
        // The library makes strings of its own streams, and SubX could do anything.
        let capacities_stay =
            self.context.types_are_trusted && !self.context.program.function(self.function.id()).is_in_library;
        for (variable, is_pinned) in self.body.variables.iter().zip(pinned_variables(self.body)) {
            let words = variable.size.div_ceil(WORD);
            let storage = if is_pinned || matches!(variable.home, Home::Parameter(_) | Home::Stack(_)) {
                let room_as = |contents: Contents| {
                    (variable.home == Home::Stack(contents)).then(|| variable.size - contents.header_size())
                };
                let array_size = room_as(Contents::Array);
                let stream_capacity = room_as(Contents::Stream).filter(|_| capacities_stay);
                let is_small_root = variable.home == Home::Stack(Contents::Plain)
                    && is_small(variable)
                    && !self.context.program.is_leaf(variable.ty);
                let plain = Slot::of_size(WORD * words.max(1));
                let slot = Slot { array_size, stream_capacity, is_pinned, is_small_root, ..plain };
                Storage::Slot(self.function.slots.push(slot))
            } else {
                Storage::Variable(self.function.new_variable())
            };
            self.storage.push(storage);
        }
    }

    /// Stores each piece in its parameter's slot. A large record's slot is where the caller put it.
    pub(super) fn receive_parameters(&mut self) {
        let mut values = Operands::new();
        for (index, piece) in (0..).zip(self.context.parameters(self.function.id())) {
            let passed = self.emit(Op::Parameter(index, piece.class), &[]);
            values.push(piece.constant.map_or(passed, |bits| self.function.constant_of(piece.class, bits)));
        }
        let mut index = 0;
        for (id, variable) in (0..).zip(&self.body.variables) {
            let Home::Parameter(_) = variable.home else { continue };
            for (word, size) in (0..).zip(piece_sizes(variable.size)) {
                if size > WORD {
                    let slot = self.slot_of(id);
                    self.function.slots[slot].parameter = Some(index);
                } else {
                    let base = self.address_of(id);
                    self.store_at(base, (word * WORD) as i32, Regions::DATA, values[index as usize]);
                }
                index += 1;
            }
        }
    }

    /// Fills a stack variable with zeros, and then sets the capacity in its header.
    pub(super) fn declare(&mut self, id: VariableId) {
        let variable = self.body.variable(id);
        let (Storage::Slot(slot), Home::Stack(contents)) = (self.storage[id as usize], variable.home) else { return };
        let (base, size) = (self.address_of(id), self.function.slots[slot].size);
        let is_recursive = self.context.is_recursive(self.function.id());
        let budget = if is_recursive { MOST_EARLY_BYTES_IN_RECURSION } else { LARGEST_UNTOUCHED_STACK };
        if is_small(variable) {
            self.clear(base, size, Regions::ALL);
        } else if self.early_bytes.saturating_add(size) <= budget {
            self.early_bytes += size;
            let size = self.function.constant(size as i32);
            self.call_routine(Routine::ZeroOut, &[base, size], Regions::ALL);
        } else {
            self.late_slots.depth = self.late_slots.depth.wrapping_add(size);
            self.late_slots.count += 1;
            self.function.slots[slot].late_depth = Some(self.late_slots.depth);
            self.emit(Op::Reserve(slot), &[]);
        }
        let header = contents.header_size();
        if header > 0 {
            let capacity = self.function.constant((variable.size - header) as i32);
            let regions = if contents == Contents::Array { Regions::ARRAY_SIZES } else { Regions::STREAM_HEADERS };
            self.store_at(base, (header - WORD) as i32, regions, capacity);
        }
    }

    fn slot_of(&self, id: VariableId) -> SlotId {
        match self.storage[id as usize] {
            Storage::Slot(slot) => slot,
            Storage::Variable(_) => unreachable!("parameters and stack variables have slots"),
        }
    }

    fn address_of(&mut self, id: VariableId) -> Value {
        self.function.floating(Op::Slot(self.slot_of(id)))
    }

    fn class_of_variable(&self, id: VariableId) -> Class {
        Class::float_if(self.body.variable(id).is_float())
    }

    pub(super) fn read_variable(&mut self, id: VariableId) -> Value {
        let class = self.class_of_variable(id);
        match self.storage[id as usize] {
            Storage::Variable(variable) => self.emit(Op::Read(variable, class), &[]),
            Storage::Slot(_) => {
                let base = self.address_of(id);
                let access = Access { offset: 0, width: Width::of(class), regions: self.regions(Regions::DATA) };
                self.emit(Op::Load(access), &[base])
            }
        }
    }

    pub(super) fn write_variable(&mut self, id: VariableId, value: Value) {
        let value = self.in_class(value, self.class_of_variable(id));
        match self.storage[id as usize] {
            Storage::Variable(variable) => {
                self.emit(Op::Write(variable), &[value]);
            }
            Storage::Slot(_) => {
                let base = self.address_of(id);
                self.store_at(base, 0, Regions::DATA, value);
            }
        }
    }

    /// The address of an operand in memory, as a base that has been checked and an offset.
    pub(super) fn locate(&mut self, operand: &Operand) -> (Value, i32) {
        let (base, offset) = self.locate_unchecked(operand);
        if let Place::Indirect(..) = operand.place {
            self.emit(Op::CheckNull, &[base]);
        }
        (base, offset)
    }

    pub(super) fn locate_unchecked(&mut self, operand: &Operand) -> (Value, i32) {
        match operand.place {
            Place::Frame(id, offset) => (self.address_of(id), offset as i32),
            Place::Indirect(id, offset) => (self.read_variable(id), offset as i32),
            Place::Literal(_) | Place::Text { .. } | Place::Table(_) | Place::Register(_) => {
                unreachable!("the checker gives memory where a form needs it")
            }
        }
    }

    fn regions_of(&self, operand: &Operand) -> Regions {
        let Place::Indirect(id, _) = operand.place else { return Regions::DATA };
        if self.is_in_library() {
            // The library casts addresses, so its types tell little. Only these two views are sure.
            return match self.body.variable(id).type_text {
                b"(addr __stream)" => Regions::STREAM_HEADERS,
                b"(addr __handle)" => Regions::HANDLES,
                _ if operand.size == 1 => Regions::DATA,
                _ => Regions::ALL,
            };
        }
        match operand.size {
            1 => Regions::BYTES,
            WORD if !operand.is_record => self.pointees[id as usize],
            _ => Regions::DATA,
        }
    }

    pub(super) fn read(&mut self, operand: &Operand, class: Class) -> Value {
        self.read_word(operand, 0, class)
    }

    pub(super) fn read_word(&mut self, operand: &Operand, word: u32, class: Class) -> Value {
        let value = match operand.place {
            Place::Literal(bits) => self.function.constant_of(class, bits as i32),
            Place::Text { start, end } => {
                let source = StaticSource::Literal { function: self.function.id(), operand: self.position_of(operand) };
                self.function.floating(Op::Static(Static { source, size: end - start }))
            }
            Place::Table(id) => {
                let size = self.context.program.tables[id as usize].size();
                self.function.floating(Op::Static(Static { source: StaticSource::Table(id), size }))
            }
            Place::Register(id) => self.read_variable(id),
            Place::Frame(..) | Place::Indirect(..) => {
                let (base, offset) = self.locate(operand);
                let width = if operand.size == 1 { Width::Byte } else { Width::of(class) };
                let regions = self.regions(self.regions_of(operand));
                self.emit(Op::Load(Access { offset, width, regions }.moved_by((word * WORD) as i32)), &[base])
            }
        };
        self.in_class(value, class)
    }

    /// Where the body's list has this operand.
    fn position_of(&self, operand: &Operand) -> u32 {
        let bytes_before = std::ptr::from_ref(operand).addr() - self.body.operands.as_ptr().addr();
        (bytes_before / size_of::<Operand>()) as u32
    }

    pub(super) fn write(&mut self, operand: &Operand, value: Value) {
        if let Place::Register(id) = operand.place {
            return self.write_variable(id, value);
        }
        let width = if operand.size == 1 { Width::Byte } else { Width::of(self.function.class(value)) };
        self.store(operand, width, value);
    }

    pub(super) fn store(&mut self, operand: &Operand, width: Width, value: Value) {
        let (base, offset) = self.locate(operand);
        let regions = self.regions(self.regions_of(operand));
        self.emit(Op::Store(Access { offset, width, regions }), &[base, value]);
    }

    pub(super) fn load_at(&mut self, base: Value, offset: i32, regions: Regions) -> Value {
        self.emit(Op::Load(Access { offset, width: Width::Word, regions: self.regions(regions) }), &[base])
    }

    pub(super) fn store_at(&mut self, base: Value, offset: i32, regions: Regions, value: Value) {
        let width = Width::of(self.function.class(value));
        self.emit(Op::Store(Access { offset, width, regions: self.regions(regions) }), &[base, value]);
    }
}

/// Where each variable is last needed: at its last mention, or at the end of a loop that comes back to that.
fn last_needs(body: &Body) -> Vec<Position> {
    let is_loop = super::loop_blocks(body);
    let mut last_needs: Vec<Position> = body.variables.iter().map(|variable| variable.declared_at).collect();
    let mut open_loops = Vec::new();
    for (position, statement) in (0..).zip(&body.statements) {
        match statement.action {
            Action::Open(id) if is_loop[id as usize] => open_loops.push(body.blocks[id as usize]),
            Action::Close(id) if is_loop[id as usize] => {
                open_loops.pop();
            }
            _ => {}
        }
        let operands = body.outputs(statement).iter().chain(body.inouts(statement));
        for id in operands.filter_map(|operand| operand.place.variable()) {
            let around_declaration = open_loops.partition_point(|block| block.open < body.variable(id).declared_at);
            last_needs[id as usize] = open_loops.get(around_declaration).map_or(position, |block| block.close);
        }
    }
    last_needs
}
