//! Segments as a program sees them under a 64-bit Linux: one for code and one for data, both covering all of memory.

use super::cpu::{Call, Cpu, ESP, Trap};
use super::step::{Kind, Location, Step};
use crate::x86::Op;

pub const USER_CODE: u16 = 0x23;
pub const USER_DATA: u16 = 0x2b;
/// In the order of their numbers: es, cs, ss, ds, fs and gs.
pub const AT_START: [u16; 6] = [USER_DATA, USER_CODE, USER_DATA, USER_DATA, 0, 0];
const SS: u8 = 2;
const FS: u8 = 4;

/// The low bits of a selector, which ask for a level of privilege.
const PRIVILEGE: u16 = 3;

/// The segment that a selector names, whatever privilege it asks for.
fn named_by(selector: u32) -> u16 {
    selector as u16 | PRIVILEGE
}

pub fn is_null(selector: u16) -> bool {
    selector <= PRIVILEGE
}

pub fn load(cpu: &mut Cpu, register: u8, selector: u32) -> Result<(), Trap> {
    let is_readable = is_null(selector as u16) || named_by(selector) == USER_CODE;
    match named_by(selector) {
        _ if register == SS && selector as u16 != USER_DATA => return Err(Trap::Privileged),
        USER_DATA => {}
        // Every access through these would need a test.
        _ if is_readable && (register < FS || named_by(selector) == USER_CODE) => return Err(Trap::Unsupported),
        _ if is_readable => {}
        _ => return Err(Trap::Privileged),
    }
    cpu.segments[usize::from(register)] = selector as u16;
    Ok(())
}

/// The address and the selector of the step's operand in memory.
fn far_pointer(cpu: &mut Cpu, step: &Step) -> Result<(u32, u32), Trap> {
    let (bits, address) = (step.form.word_bits, step.memory_address(cpu));
    Ok((cpu.load_bits(bits, address)?, cpu.load::<2>(address.wrapping_add(bits / 8))?))
}

pub fn load_far(cpu: &mut Cpu, target: Location, register: u8) -> Result<(), Trap> {
    let (address, selector) = far_pointer(cpu, target.step)?;
    load(cpu, register, selector)?;
    target.set(cpu, address)
}

/// A far jump or call. Gives its target.
pub fn jump_far(cpu: &mut Cpu, step: &Step) -> Result<u32, Trap> {
    let is_direct = step.form.kinds[0] == Kind::Immediate;
    let (target, selector) =
        if is_direct { (step.immediate, step.second_immediate.into()) } else { far_pointer(cpu, step)? };
    if named_by(selector) != USER_CODE {
        return Err(Trap::Privileged);
    }
    if step.form.op == Op::CallFar {
        let (bits, esp) = (step.form.word_bits, cpu.registers[ESP]);
        cpu.push(bits, USER_CODE.into())?;
        cpu.push(bits, step.end()).inspect_err(|_| cpu.registers[ESP] = esp)?;
        cpu.enter_call(Call { site: step.address, return_address: step.end(), slot: cpu.registers[ESP] });
    }
    Ok(target)
}

/// A far return, or one from an interrupt. Gives its target.
pub fn return_far(cpu: &mut Cpu, step: &Step) -> Result<u32, Trap> {
    let (bits, esp) = (step.form.word_bits, cpu.registers[ESP]);
    let word = |position: u32| esp.wrapping_add(position * bits / 8);
    let (target, selector) = (cpu.load_bits(bits, word(0))?, cpu.load_bits(bits, word(1))?);
    let flags = if step.form.op == Op::Iret { Some(cpu.load_bits(bits, word(2))?) } else { None };
    if selector as u16 != USER_CODE {
        return Err(Trap::Privileged);
    }
    cpu.leave_calls(esp);
    cpu.registers[ESP] = word(2).wrapping_add(step.immediate);
    if let Some(flags) = flags {
        cpu.flags.set_low_bits(bits, flags);
        cpu.registers[ESP] = word(3);
    }
    Ok(target)
}

pub fn adjust_privilege(cpu: &mut Cpu, target: Location, source: Location) -> Result<(), Trap> {
    let mask = u32::from(PRIVILEGE);
    let (selector, wanted) = (target.get(cpu)?, source.get(cpu)? & mask);
    let is_raised = selector & mask < wanted;
    if is_raised {
        target.set(cpu, selector & !mask | wanted)?;
    }
    cpu.flags.set_only_zero(is_raised);
    Ok(())
}

/// `lar`, `lsl`, `verr` and `verw`.
pub fn inspect(cpu: &mut Cpu, op: Op, first: Location, second: Location) -> Result<(), Trap> {
    const CODE_RIGHTS: u32 = 0x00cf_fb00;
    const DATA_RIGHTS: u32 = 0x00cf_f300;
    let only_verifies = matches!(op, Op::Verr | Op::Verw);
    let segment = named_by(if only_verifies { first.get(cpu)? } else { second.get(cpu)? });
    let is_allowed = segment == USER_DATA || segment == USER_CODE && op != Op::Verw;
    cpu.flags.set_only_zero(is_allowed);
    if !is_allowed || only_verifies {
        return Ok(());
    }
    let rights = if segment == USER_CODE { CODE_RIGHTS } else { DATA_RIGHTS };
    first.set(cpu, if op == Op::Lar { rights } else { u32::MAX })
}
