//! Turns the program's objects into SubX, and writes a bridge to each of their functions that a `sig` declares.
//!
//! Mu expects every register back, and keeps the stack aligned only to a word. C may overwrite eax, ecx, edx and the
//! xmm registers, wants the stack aligned to 16 bytes, and returns a float on the stack of the x87.

use std::cell::RefCell;
use std::fmt::Write;

use rustc_hash::FxHashSet;
use subx::internal::objects::{Host, Objects, label_behind_bridge, label_of};
use subx::{Diagnostic, Source};

use super::own::OwnSubx;
use crate::problem::kinds;
use crate::program::types::Base;
use crate::program::{Function, FunctionId, Program};
use crate::syntax::register::Register;

const STACK_ALIGNMENT: u32 = 16;
const WORD: u32 = 4;
const XMM_SIZE: u32 = 16;
/// What `60/push-all` and the saved xmm registers take, below ebp.
const GENERAL_SIZE: u32 = 8 * WORD;
const SAVED_SIZE: u32 = GENERAL_SIZE + 8 * XMM_SIZE;

#[derive(Default)]
pub struct Converted {
    pub text: Vec<u8>,
    /// The sigs that stand for functions of the objects.
    pub bridged: Vec<FunctionId>,
}

/// An object sees the program's own functions and labels. The library's `write` or `abort` is not the one that C means.
pub fn convert(sources: &[Source], program: &Program, own: &OwnSubx) -> Result<Converted, Vec<Diagnostic>> {
    let own_function =
        |name: &[u8], has_body| program.own_function(name).filter(|&id| program.function(id).has_body == has_body);
    let bridged = RefCell::new(FxHashSet::default());
    let mut text = Objects::read(sources)?.to_subx(&Host {
        defines: &|name| own_function(name, true).is_some() || own.labels.contains(&*label_of(name)),
        is_bridged: &|name| own_function(name, false).inspect(|&id| _ = bridged.borrow_mut().insert(id)).is_some(),
        has_only_code: false,
    })?;
    let mut bridged: Vec<_> = bridged.take().into_iter().collect();
    bridged.sort_unstable();
    text.extend(b"== code\n#@ file \"std\"\n#@ 1\n");
    let mut errors = Vec::new();
    for sig in bridged.iter().map(|&id| program.function(id)).filter(|sig| !sig.is_broken) {
        if sig.outputs.len() > 1 {
            program.file(sig.span.file).refuse(&kinds::OUTPUTS_OF_C, sig.name).report(&mut errors);
        }
        let [before, after] = bridge(program, sig).map(String::into_bytes);
        text.extend(
            [
                &*label_of(sig.name),
                b":\n",
                &before,
                b"  e8/call ",
                &label_behind_bridge(sig.name),
                b"/disp32\n",
                &after,
            ]
            .concat(),
        );
    }
    if errors.is_empty() { Ok(Converted { text, bridged }) } else { Err(errors) }
}

/// The lines before the call, and those after it.
fn bridge(program: &Program, sig: &Function) -> [String; 2] {
    let sizes = program.parameters(sig).iter().filter_map(|parameter| program.size_of(parameter.ty));
    let arguments_size: u32 = sizes.map(|size| size.next_multiple_of(WORD)).sum();
    let mut before = format!(
        "  55/push-ebp\n  8b/copy %esp 5/r32/ebp\n  60/push-all\n  81 5/subop/subtract %esp {:#x}/imm32\n",
        SAVED_SIZE - GENERAL_SIZE + arguments_size
    );
    let _ = writeln!(before, "  83 4/subop/and %esp -{STACK_ALIGNMENT:#x}/imm8");
    let mut after = result(program, sig);
    for register in Register::FLOAT {
        let _ = writeln!(before, "  0f 11 {} {}/x32", saved(register), register.number());
        let _ = writeln!(after, "  0f 10 {} {}/x32", saved(register), register.number());
    }
    let _ = writeln!(before, "  8d/copy-address *[ebp+8] 6/r32/esi\n  8b/copy %esp 7/r32/edi");
    let _ = writeln!(before, "  b9/copy-to-ecx {:#x}/imm32\n{COPY_WORDS}", arguments_size / WORD);
    let _ = writeln!(
        after,
        "  8d/copy-address *[ebp-{GENERAL_SIZE:#x}] 4/r32/esp\n  61/pop-all\n  5d/pop-to-ebp\n  c3/return"
    );
    [before, after]
}

/// Copies ecx words from esi to edi. A repeated string instruction takes longer to start than this does to finish.
const COPY_WORDS: &str = "  {
    49/decrement-ecx
    78/jump-if-negative break/disp8
    8b/copy *[esi+ecx<<2] 0/r32/eax
    89/copy *[edi+ecx<<2] 0/r32/eax
    eb/jump loop/disp8
  }";

/// Puts the result in place of the value that its register had.
fn result(program: &Program, sig: &Function) -> String {
    let (Some(&register), Some(slot)) = (sig.outputs.first(), program.results(sig).first()) else {
        return String::new();
    };
    let store = format!("  89/copy {} 0/r32/eax\n", saved(register));
    match slot.ty.as_plain() {
        _ if register.is_float() => format!("  d9 3/subop {}\n", saved(register)),
        // C leaves the rest of eax undefined.
        Some(Base::Byte | Base::Boolean) => format!("  0f b6 %al 0/r32/eax\n{store}"),
        _ => store,
    }
}

fn saved(register: Register) -> String {
    let place = u32::from(register.number()) + 1;
    format!("*[ebp-{:#x}]", if register.is_float() { GENERAL_SIZE + place * XMM_SIZE } else { place * WORD })
}
