//! One statement for any row of the primitives table.

use super::control::RELATIONS;
use super::scope::Home;
use super::{Flags, Generator, Type};
use mu::internal::{Class, FORMS, Form, Operation, Shape};

fn takes_carry(form: &Form) -> bool {
    matches!(form.operation, Operation::AddWithCarry | Operation::SubtractWithBorrow)
}

fn divides(form: &Form) -> bool {
    use Operation::*;
    matches!(form.operation, Divide | Remainder | DivideUnsigned | RemainderUnsigned)
}

impl Generator {
    pub(super) fn some_primitive(&mut self) {
        let form = self.style.forms[self.rng.usize(..self.style.forms.len())];
        self.primitive(form);
    }

    pub(super) fn primitive_where(&mut self, is_wanted: impl Fn(&Form) -> bool) {
        let forms: Vec<_> = FORMS.iter().filter(|form| is_wanted(form)).collect();
        let form = self.pick(&forms);
        self.holding(|it| it.primitive(form));
    }

    /// Several operations in a row on one int, for the rules that combine them or follow their ranges.
    pub(super) fn chain(&mut self) {
        let id = self.scratch_int();
        let name = self.name(id);
        let is_link = |form: &&Form| {
            form.reads_output() && !takes_carry(form) && form.output.is_some_and(|it| it.class == Class::General)
        };
        let forms: Vec<_> = FORMS.iter().filter(is_link).collect();
        let mut form = self.pick(&forms);
        for _ in 0..self.rng.u32(2..6) {
            let (inouts, literal) = self.inouts(form);
            self.line_leaving(self.flags.after(form, literal), format!("{name} <- {} {inouts}", form.name));
            if self.chance(75) {
                let has_literal = self.chance(60);
                let suits = |form: &&&Form| !has_literal || form.inouts.iter().any(|inout| inout.0 == Shape::Number);
                form = self.rng.choice(forms.iter().filter(suits).collect::<Vec<_>>()).unwrap();
            }
        }
        self.block(|it| {
            for _ in 0..it.rng.u32(..4) {
                let (relation, bound) = (it.pick(&RELATIONS), it.literal(&Type::Int));
                it.break_if(&name, relation, &bound);
            }
            it.observe(&name);
        });
    }

    fn primitive(&mut self, form: &'static Form) {
        use Operation::*;
        self.forms.push(form);
        match form.operation {
            Copy if form.inouts[0].0 == Shape::Text => _ = self.string(),
            Address => {
                let place = self.some_place(|_| true, Self::object_type);
                self.take_address(&place);
            }
            Get => {
                let number = self.rng.usize(..self.records.len());
                let (record, position) =
                    (self.place(&Type::Record(number)), self.rng.usize(..self.records[number].len()));
                self.get(&record, position, &self.records[number][position].clone());
            }
            MultiplyWide => {
                let factors = self.holding(|it| [(); 2].map(|()| it.source_or_literal(&Type::Int)));
                let (low, high) = (self.new_name("low"), self.new_name("high"));
                self.line(format!("var {low}: int, {high}: int <- multiply-wide {}", factors.join(", ")));
                self.add_variable(low, &Type::Int, Home::Automatic);
                self.add_variable(high, &Type::Int, Home::Automatic);
                self.flags = self.flags.after(form, None);
            }
            Index(_) | IndexByOffset | ComputeOffset | Length(_) => {
                let array = self.some_array();
                match form.operation {
                    Index(_) => _ = self.some_element(&array),
                    Length(_) => _ = self.length(&array),
                    _ => self.element_by_offset(&array),
                }
            }
            Lookup => {
                let handle = self.some_place(|ty| matches!(ty, Type::Handle(_)), |it| it.object_type().handle());
                self.follow(&handle);
            }
            Allocate | Populate | PopulateStream => {
                let target = match (form.operation, self.element_type()) {
                    (Populate, element) => element.array(),
                    (PopulateStream, element) => element.stream(),
                    (_, element) => element,
                };
                let handle = self.place(&target.handle());
                self.allocate(&handle);
            }
            CopyObject | ClearObject => {
                let ty = self.element_type();
                let addrs: Vec<_> = form.inouts.iter().map(|_| self.some_addr(&ty)).collect();
                self.line_leaving(Flags::NONE, format!("{} {}", form.name, addrs.join(", ")));
            }
            ReadFromStream | WriteToStream => self.transfer(form.operation == WriteToStream),
            _ => self.scalar_primitive(form),
        }
    }

    fn scalar_primitive(&mut self, form: &'static Form) {
        let output_type = match form.output {
            Some(output) if output.class == Class::Xmm => Type::Float,
            _ if form.operation == Operation::CopyByte || form.reads_output() && self.chance(2) => Type::Byte,
            _ => Type::Int,
        };
        let is_assigned = form.reads_output() || form.output.is_some() && self.chance(50);
        let assigned = is_assigned.then(|| self.register(&output_type));
        let may_hide = self.held.iter().filter(|&&id| Some(id) == assigned).count() == 1;
        let (inouts, literal) = self.inouts(form);
        if takes_carry(form) {
            let (trace, number) = (self.new_name("carried"), self.number());
            self.lines(format!(
                "var {trace}: int <- copy {}\n{trace} <- add {number}",
                inouts.rsplit(", ").next().unwrap()
            ));
        }
        let operation = format!("{} {inouts}", form.name);
        match assigned.map(|id| (self.name(id), self.variables[id].home)) {
            Some((_, Home::Named(register))) if may_hide && self.chance(10) => {
                let name = self.new_name("v");
                self.line(format!("var {name}/{register}: {output_type} <- {operation}"));
                self.add_variable(name, &output_type, Home::Named(register));
            }
            Some((name, _)) => self.line(format!("{name} <- {operation}")),
            None if form.output.is_some() => _ = self.declare(&output_type, operation),
            None => self.line(operation),
        }
        self.flags = self.flags.after(form, literal);
    }

    /// The inouts, and the last one's value if it is a number. They are not held, so the output may hide them.
    fn inouts(&mut self, form: &Form) -> (String, Option<i32>) {
        let literal = form.inouts.last().filter(|inout| inout.0 == Shape::Number).map(|_| self.immediate(form));
        let words: Vec<_> =
            self.holding(|it| form.inouts.iter().map(|inout| it.inout(form, inout.0, literal)).collect());
        (words.join(", "), literal)
    }

    fn immediate(&mut self, form: &Form) -> i32 {
        use Operation::*;
        match (form.operation, self.number()) {
            (ShiftLeft | ShiftRight | ShiftRightSigned | RotateLeft | RotateRight, number) => {
                self.pick(&[1, number & 7, number & 63])
            }
            (CopyByte, number) => number & 0xff,
            (_, 0) if divides(form) && !self.takes_risk() => 10,
            (_, number) => number,
        }
    }

    fn inout(&mut self, form: &Form, shape: Shape, literal: Option<i32>) -> String {
        let takes_bytes = !self.keeps_flags && form.operation != Operation::IntToFloat && form.name != "reinterpret";
        let ty = match shape {
            Shape::Number => return self.spell(literal.unwrap()),
            Shape::Float | Shape::FloatInMemory | Shape::FloatTarget => Type::Float,
            Shape::IntTarget if form.operation == Operation::CopyByte => Type::Byte,
            Shape::IntTarget if form.operation == Operation::Copy => Type::Int,
            _ if form.operation == Operation::CopyByte && takes_bytes && self.chance(60) => Type::Byte,
            _ if takes_bytes && self.chance(4) => Type::Byte,
            _ => Type::Int,
        };
        match shape {
            Shape::Int if divides(form) => self.divisor(),
            Shape::Int => self.source(&ty),
            Shape::Float => self.source_or_literal(&ty),
            _ => {
                let place = self.place(&ty);
                self.operand(&place)
            }
        }
    }

    fn divisor(&mut self) -> String {
        if self.takes_risk() {
            let (divisor, shrink) = (self.scratch_int(), self.pick(&["and 1", "shift-right-signed 31", "and 6"]));
            self.line_leaving(Flags::NONE, format!("{} <- {shrink}", self.name(divisor)));
            return self.name(divisor);
        }
        if self.may_leave_block() && self.chance(40) {
            let divisor = self.source(&Type::Int);
            let relation = self.pick(&["=", "<="]);
            self.break_if(&divisor, relation, "0");
            return divisor;
        }
        let divisor = self.scratch_int();
        if self.chance(50) {
            self.update(divisor, "and 15");
        }
        self.update(divisor, "or 1");
        self.name(divisor)
    }
}
