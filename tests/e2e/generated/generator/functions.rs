//! Whole functions, and the program that they make.
//!
//! Each function has a parameter `one`, whose value of 1 a compiler cannot know, and a checksum `trace`.

use super::calls::{DEEPEST_RECURSION, Signature};
use super::scope::{Home, registers_for};
use super::{Flags, Generator, START, Type};

impl Generator {
    pub(super) fn program(&mut self) {
        for (position, value) in self.style.constants.clone().into_iter().enumerate() {
            self.line(format!("const Constant{position} {value:#x}"));
        }
        for _ in 0..self.rng.u32(1..4) {
            self.declare_record();
        }
        for _ in 0..self.rng.u32(..4) {
            self.some_function();
        }
        self.start();
    }

    fn start(&mut self) {
        self.function = Signature { name: START.into(), results: vec![Type::Int], ..Signature::default() };
        self.line(format!("fn {START} one: int -> _/ebx: int {{"));
        self.enter(None, |it| {
            it.reserve("one", Home::Memory);
            it.start_function(16);
            // A function with only one call is inlined whatever its size.
            for callee in it.callees.clone() {
                if !it.called.contains(&callee.name) || it.chance(40) {
                    it.holding(|it| it.call(&callee));
                }
            }
            it.observe_block(90);
            if it.chance(5) {
                it.exit_by_register();
            }
            it.finish_function();
        });
    }

    /// A `sig` may read any declared register, even if the program never does.
    fn exit_by_register(&mut self) {
        let status = self.source(&Type::Int);
        self.line(format!("var status/ebx: int <- copy {status}"));
        self.reserve("status", Home::Named("ebx"));
        self.body();
        self.line("show trace");
        self.line_leaving(Flags::NONE, "syscall_exit");
    }

    fn some_function(&mut self) {
        let (name, is_plain) = (self.new_name("function"), self.chance(20));
        let count = self.pick(&[0, 1, 2, 2, 3, 4, 7]);
        if is_plain {
            let (parameters, is_recursive, style) = (vec![Type::Int; count], self.chance(70), self.style.clone());
            self.style = style.plain();
            self.function(Signature { name, parameters, results: vec![Type::Int], is_recursive, cost: 0 }, 3);
            self.style = style;
            return;
        }
        let (parameters, is_recursive) = ((0..count).map(|_| self.parameter_type()).collect(), self.chance(20));
        let scalars = [Type::Int, Type::Int, Type::Int, Type::Float, Type::Byte];
        let results = (0..self.pick(&[0, 1, 1, 1, 2, 3, 4])).map(|_| self.pick(&scalars)).collect();
        let usual_size = self.pick(&[2, 9, 9]);
        self.function(Signature { name, parameters, results, is_recursive, cost: 0 }, usual_size);
    }

    fn function(&mut self, signature: Signature, usual_size: usize) {
        let is_recursive = signature.is_recursive;
        self.function = signature;
        let inouts = self.inouts_of_function();
        let header = self.function_with(&inouts, |it| {
            it.start_function(usual_size);
            it.observe_block(70);
            it.recursive_call();
            if is_recursive && it.style.printing > 0 && it.chance(30) {
                it.line("show trace");
                it.line("decrement depth");
                it.line("loop-if->");
            }
            it.finish_function();
        });
        if is_recursive {
            self.function.cost *= 3usize.pow(DEEPEST_RECURSION as u32);
            self.forwarder(&header, &inouts);
        }
        self.callees.push(self.function.clone());
    }

    pub(super) fn inouts_of_function(&mut self) -> Vec<(String, Type)> {
        let mut inouts = vec![("one".to_owned(), Type::Int)];
        inouts.extend(self.function.is_recursive.then(|| ("depth".to_owned(), Type::Int)));
        inouts.extend(self.function.parameters.clone().into_iter().map(|ty| (self.new_name("p"), ty)));
        inouts
    }

    /// Writes the current function, and returns its header.
    pub(super) fn function_with(&mut self, inouts: &[(String, Type)], body: impl FnOnce(&mut Self)) -> String {
        let (header, reserved) = (self.header(inouts), inouts.len() - self.function.parameters.len());
        self.line(format!("fn {} {header}", self.function.name));
        self.enter(None, |it| {
            for (position, (name, ty)) in inouts.iter().enumerate() {
                let id = it.add_variable(name.clone(), ty, Home::Memory);
                (it.variables[id].depth, it.variables[id].is_reserved) = (0, position < reserved);
            }
            body(it);
        });
        header
    }

    pub(super) fn parameter_type(&mut self) -> Type {
        match self.rng.u32(..20) {
            0 => Type::Byte,
            1..9 => self.object_type().addr(),
            _ => self.value_type(),
        }
    }

    /// What follows the function's name.
    fn header(&mut self, inouts: &[(String, Type)]) -> String {
        let names_registers = self.chance(self.style.named_registers);
        let mut outputs: Vec<(&str, Type)> = Vec::new();
        for ty in self.function.results.clone() {
            let free = registers_for(&ty).iter().filter(|&free| outputs.iter().all(|(taken, _)| taken != free));
            outputs.push((*self.rng.choice(free.collect::<Vec<_>>()).unwrap(), ty));
        }
        let output = |(register, ty): &(&str, Type)| match names_registers {
            true => format!("_/{register}: {ty}"),
            false => format!("_: {ty}"),
        };
        let inouts: Vec<_> = inouts.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        let outputs: Vec<_> = outputs.iter().map(output).collect();
        let arrow = if outputs.is_empty() { "" } else { " -> " };
        format!("{}{arrow}{} {{", inouts.join(", "), outputs.join(", "))
    }

    /// A function that only calls the current one, for mutual recursion.
    fn forwarder(&mut self, header: &str, inouts: &[(String, Type)]) {
        let Signature { name, results, .. } = self.function.clone();
        let arguments: Vec<_> = inouts.iter().map(|(name, _)| name.as_str()).collect();
        self.line(format!("fn {name}-again {header}"));
        self.enter(None, |it| {
            let (outputs, names) = it.new_outputs(&results);
            it.line(format!("{outputs}{name} {}", arguments.join(", ")));
            it.line(format!("return {}", names.join(", ")));
        });
    }

    pub(super) fn reserve(&mut self, name: &str, home: Home) {
        let id = self.add_variable(name.into(), &Type::Int, home);
        self.variables[id].is_reserved = true;
    }

    pub(super) fn declare_trace(&mut self) {
        self.line_leaving(Flags::NONE, "var trace: int <- copy 1");
        self.reserve("trace", Home::Automatic);
        self.held.clear();
    }

    fn start_function(&mut self, usual_size: usize) {
        self.declare_trace();
        self.repeats = 1;
        self.recursive_calls_left = if self.function.is_recursive { 2 } else { 0 };
        // A few functions are long enough to meet the limits that keep an optimizer linear.
        let long = if self.chance(3) { 12 * usual_size } else { 2 * usual_size };
        self.statements_left = self.pick(&[usual_size / 4, usual_size, usual_size, long]);
        for _ in 0..self.rng.u32(..4) {
            self.holding(|it| it.fresh(&Type::Int));
        }
        while self.statements_left > 0 {
            self.statement();
        }
    }

    /// Returns, with the checksum printed or among the results.
    pub(super) fn finish_function(&mut self) {
        let results = self.function.results.clone();
        let mut values: Vec<_> = results.iter().map(|ty| self.source_or_literal(ty)).collect();
        match results.iter().position(|ty| *ty == Type::Int) {
            Some(position) if self.function.name != START && self.chance(100 - self.style.printing) => {
                values[position] = "trace".into();
            }
            _ => self.line_leaving(Flags::NONE, "show trace"),
        }
        self.line(format!("return {}", values.join(", ")));
    }
}
