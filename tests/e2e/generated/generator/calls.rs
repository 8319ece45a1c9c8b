//! Calls of the program's own functions, and the arguments and outputs of any call.

use super::scope::Home;
use super::{Flags, Generator, Type};

/// No call is made that may run more lines than this, with the loops around it.
const MOST_COST: usize = 30_000;
/// How deep a recursive function may go.
pub const DEEPEST_RECURSION: usize = 3;

#[derive(Clone, Default)]
pub struct Signature {
    pub name: String,
    /// Those after `one`, and after `depth` if it is recursive.
    pub parameters: Vec<Type>,
    pub results: Vec<Type>,
    pub is_recursive: bool,
    /// At most how many lines a call runs.
    pub cost: usize,
}

impl Generator {
    pub(super) fn some_call(&mut self) {
        let is_affordable = |callee: &&Signature| callee.cost * self.repeats <= MOST_COST;
        let affordable: Vec<_> = self.callees.iter().filter(is_affordable).cloned().collect();
        if let Some(callee) = self.rng.choice(affordable) {
            self.call(&callee);
        }
    }

    pub(super) fn call(&mut self, callee: &Signature) {
        // With a literal, inlining settles whatever depends on it.
        let mut leading = vec![self.pick(&["one", "1"]).to_owned()];
        if callee.is_recursive {
            let depth = self.rng.usize(..=DEEPEST_RECURSION);
            let depth = self.int_of(depth as i32);
            leading.push(self.name(depth));
        }
        self.called.push(callee.name.clone());
        self.function.cost += callee.cost * self.repeats;
        self.write_call(&callee.name, leading, &callee.parameters, &callee.results);
    }

    pub(super) fn recursive_call(&mut self) {
        if self.recursive_calls_left == 0 || self.repeats > 1 {
            return;
        }
        self.recursive_calls_left -= 1;
        let Signature { name, parameters, results, .. } = self.function.clone();
        let is_tail = self.chance(if self.statements_left == 0 { 60 } else { 10 });
        self.block(|it| {
            it.break_if("depth", "<=", "0");
            let less = it.declare(&Type::Int, "copy depth");
            it.update(less, "subtract 1");
            let name = if it.chance(20) { format!("{name}-again") } else { name };
            let outputs = it.write_call(&name, vec!["one".into(), it.name(less)], &parameters, &results);
            if !is_tail || outputs.len() < results.len() {
                return it.observe_block(100);
            }
            if results.first() == Some(&Type::Int) && it.chance(70) {
                let verb = it.pick(&["add", "add", "multiply", "xor", "subtract"]);
                it.line_leaving(Flags::NONE, format!("{} <- {verb} trace", outputs[0]));
            }
            it.line(format!("return {}", outputs.join(", ")));
        });
    }

    /// Returns the names of the outputs.
    pub(super) fn write_call(
        &mut self,
        name: &str,
        mut arguments: Vec<String>,
        parameters: &[Type],
        results: &[Type],
    ) -> Vec<String> {
        let assigned = if self.chance(30) { self.distinct_registers(results) } else { None };
        self.holding(|it| arguments.extend(parameters.iter().map(|ty| it.argument(ty))));
        let (outputs, names) = match assigned {
            _ if results.is_empty() || self.chance(5) => Default::default(),
            Some(names) => (format!("{} <- ", names.join(", ")), names),
            None => self.new_outputs(results),
        };
        self.line_leaving(Flags::NONE, format!("{outputs}{name} {}", arguments.join(", ")));
        names
    }

    /// The start of a statement that declares a call's outputs, and their names.
    pub(super) fn new_outputs(&mut self, results: &[Type]) -> (String, Vec<String>) {
        let (ids, bindings): (Vec<_>, Vec<_>) = results.iter().map(|ty| self.binding(ty)).unzip();
        let start = if results.is_empty() { String::new() } else { format!("var {} <- ", bindings.join(", ")) };
        (start, ids.into_iter().map(|id| self.name(id)).collect())
    }

    fn distinct_registers(&mut self, types: &[Type]) -> Option<Vec<String>> {
        let mut names = Vec::new();
        for ty in types {
            let id = self
                .find(|it| it.ty == *ty && it.home != Home::Memory && !it.is_reserved && !names.contains(&it.name))?;
            names.push(self.name(id));
        }
        Some(names)
    }

    fn argument(&mut self, ty: &Type) -> String {
        match ty {
            Type::Addr(_) if self.takes_risk() && self.chance(50) => "0".into(),
            Type::Addr(target) => self.some_addr(target),
            Type::Int | Type::Byte | Type::Float => self.source_or_literal(ty),
            _ => {
                let place = self.place(ty);
                self.operand(&place)
            }
        }
    }
}
