//! Chooses the host function that runs a step. This is all about speed: any choice gives the same result.
//!
//! A common form gets its own copy of `execute`, with the operation and the kinds of operand folded in. Each copy ends
//! by calling the next step's, which the compiler turns into a jump that the host predicts separately.

use super::cpu::{Cpu, Trap};
use super::execute::{Flow, Form, execute};
use super::step::Kind::{Absent, Immediate, Memory8, Memory32, Register8, Register32, Xmm32, Xmm128};
use super::step::Step;
use crate::x86::Condition;
use crate::x86::Op::*;

/// Runs a step and those after it until one jumps or traps or none is left, and then sets eip.
pub type Runner = fn(&mut Cpu, &Step, &[Step]) -> Result<(), Trap>;

#[inline(always)]
fn run(cpu: &mut Cpu, step: &Step, rest: &[Step], form: Form) -> Result<(), Trap> {
    match (execute(cpu, step, form), rest) {
        (Ok(Flow::Next), [next, rest @ ..]) => return (next.run)(cpu, next, rest),
        (Ok(Flow::Next), []) => cpu.eip = step.next,
        (Ok(Flow::Jump(target)), _) => cpu.eip = target,
        (Err(trap), _) => {
            cpu.eip = if trap.is_fault() { step.address } else { step.next };
            return Err(trap);
        }
    }
    Ok(())
}

#[inline(never)]
fn run_any(cpu: &mut Cpu, step: &Step, rest: &[Step]) -> Result<(), Trap> {
    run(cpu, step, rest, step.form)
}

/// For a step with a prefix for the size of an address, or for a segment.
pub fn run_with_prefixes(cpu: &mut Cpu, step: &Step, rest: &[Step]) -> Result<(), Trap> {
    cpu.eip = step.address;
    let plain = step.without_prefixes(cpu)?;
    run_any(cpu, &plain, rest)
}

/// Returns a copy of `run` if the form is one of the listed operations on one of the listed pairs of operands.
macro_rules! specialize {
    ($form:ident, [$($op:expr),+] on $pairs:tt) => { $(specialize!($form, $op, $pairs);)+ };
    ($form:ident, $op:expr, [$(($first:ident, $second:ident)),+]) => {$({
        const FORM: Form = Form { op: $op, kinds: [$first, $second], word_bits: 32 };
        if $form == FORM {
            return |cpu, step, rest| run(cpu, step, rest, FORM);
        }
    })+};
}

pub fn runner_for(form: Form) -> Runner {
    specialize!(form, [Mov, Add, Sub, Cmp, And, Or, Xor] on [
        (Register32, Register32), (Register32, Memory32), (Register32, Immediate),
        (Memory32, Register32), (Memory32, Immediate)
    ]);
    specialize!(form, [Mov, Cmp] on [(Register8, Memory8), (Memory8, Register8), (Memory8, Immediate)]);
    specialize!(form, [Movzx] on [(Register32, Memory8), (Register32, Register8)]);
    specialize!(form, [Lea, Imul] on [(Register32, Memory32)]);
    specialize!(form, [Test, Imul] on [(Register32, Register32)]);
    specialize!(form, [Test, Shl, Shr, Sar] on [(Register32, Immediate)]);
    specialize!(form, [Push, Pop, Inc, Dec, Idiv] on [(Register32, Absent), (Memory32, Absent)]);
    specialize!(form, [Neg, Not, Mul, ImulWide] on [(Register32, Absent)]);
    specialize!(form, [Push, Jmp, Call] on [(Immediate, Absent)]);
    specialize!(form, [Ret, Leave, Cdq] on [(Absent, Absent)]);
    specialize!(form, [
        Jcc(Condition(0)), Jcc(Condition(2)), Jcc(Condition(3)), Jcc(Condition(4)), Jcc(Condition(5)),
        Jcc(Condition(6)), Jcc(Condition(7)), Jcc(Condition(8)), Jcc(Condition(9)), Jcc(Condition(10)),
        Jcc(Condition(12)), Jcc(Condition(13)), Jcc(Condition(14)), Jcc(Condition(15))
    ] on [(Immediate, Absent)]);
    specialize!(form, [Movss, Addss, Subss, Mulss, Divss, Comiss] on [(Xmm32, Xmm32), (Xmm32, Memory32)]);
    specialize!(form, [Movss] on [(Memory32, Xmm32)]);
    specialize!(form, [Movaps] on [(Xmm128, Xmm128)]);
    run_any
}
