//! Calls of the hand-written routines in routines.subx, and of the kernel.

use super::scope::Home;
use super::{Generator, Type};

/// The comment makes the bundle get that helper.
pub const SIGS: &str = "\
sig subx-difference a: int, b: int -> _/eax: int
sig subx-add-to target: (addr int), n: int
sig subx-exchange a: int, b: int -> _/ecx: int, _/edi: int
sig subx-double x: float -> _/xmm3: float
sig subx-read-esi -> _/eax: int
sig subx-call-back a: int, b: int -> _/eax: int  # calls called-by-subx
";

impl Generator {
    pub(super) fn subx_call(&mut self) {
        if !self.style.calls_subx {
            return;
        }
        let (int, float) = (Type::Int, Type::Float);
        let (name, parameters, results) = self.pick(&[
            ("subx-difference", vec![int.clone(); 2], vec![int.clone()]),
            ("subx-add-to", vec![int.addr(), int.clone()], vec![]),
            ("subx-exchange", vec![int.clone(); 2], vec![int.clone(); 2]),
            ("subx-double", vec![float.clone()], vec![float]),
            ("subx-call-back", vec![int.clone(); 2], vec![int]),
        ]);
        self.write_call(name, Vec::new(), &parameters, &results);
        if self.chance(30) {
            self.block(|it| {
                it.load_register("esi", "trace");
                it.observe_result("subx-read-esi");
            });
        }
    }

    /// Writes a few bytes to stdout, with the kernel's arguments and its result in named registers.
    pub(super) fn system_call(&mut self) {
        if self.repeats > 1 {
            return;
        }
        let (name, count) = (self.new_name("written"), self.rng.u32(0..5));
        self.lines(format!("var {name}: int\ncopy-to {name}, trace\nvar {name}-addr: (addr int) <- address {name}"));
        self.block(|it| {
            it.load_register("ebx", "1");
            it.load_register("ecx", &format!("{name}-addr"));
            it.load_register("edx", &count.to_string());
            let result = it.load_register("eax", "0");
            it.lines("syscall_write");
            it.observe(&result);
        });
        self.function.cost += 2000;
    }

    fn load_register(&mut self, register: &'static str, value: &str) -> String {
        let name = self.new_name("argument");
        self.line(format!("var {name}/{register}: int <- copy {value}"));
        self.reserve(&name, Home::Named(register));
        name
    }
}
