//! Puts the emitted functions in a row, each with its label, its padding and its data.

use std::io::Write;

use rustc_hash::FxHashSet;
use subx::internal::signed_hex;

use super::Emitted;
use super::assembly::{LINE, padding};
use crate::check::body::{FunctionId, Place};
use crate::optimize::context::Context;
use crate::optimize::ir::Text;
use crate::writer::labels::write_local_prefix;
use crate::writer::marks::mark_file;
use crate::writer::unit::{Callee, Piece};

/// The code follows the ELF header and the headers of three segments. With more, loops are aligned less well.
const FIRST_ADDRESS: u32 = 0x34 + 3 * 0x20;

/// The program's own functions stand together at the start of the code, in this order.
pub fn into_pieces(context: &Context, functions: Vec<(FunctionId, Emitted)>) -> Vec<Piece> {
    let mut address = FIRST_ADDRESS;
    let mut defined = FxHashSet::default();
    let piece = |(id, emitted): (FunctionId, Emitted)| {
        let gap = if emitted.code.is_aligned { address.next_multiple_of(LINE) - address } else { 0 };
        let mut text = Vec::new();
        if address == FIRST_ADDRESS && gap > 0 {
            // Later padding belongs to the function before it. This would be located at its own line of SubX.
            let function = context.program.function(id);
            mark_file(context.program.files[function.span.file as usize].name, &mut text);
            let _ = writeln!(text, "#@ {}", context.body(id).statements[0].line);
        }
        address += gap + emitted.code.size;
        let label = context.labels.of(Callee::Function(id));
        text.extend([padding(gap).as_bytes(), b"\n", label, b":\n", &emitted.code.text].concat());
        let mut data = Vec::new();
        for &literal in emitted.texts.iter().filter(|&&literal| defined.insert(text_label(context, id, literal))) {
            let _ = writeln!(data, "{}:", text_label(context, id, literal));
            write_string(context, literal, &mut data);
        }
        for &bits in &emitted.floats {
            let _ =
                writeln!(data, "{}:\n  {bits:#x}/imm32  # {:?}", float_label(context, id, bits), f32::from_bits(bits));
        }
        if !data.is_empty() {
            text.extend([b"== data\n", &data[..], b"== code\n"].concat());
        }
        Piece { function: id, text, callees: emitted.callees }
    };
    functions.into_iter().map(piece).collect()
}

fn write_string(context: &Context, literal: Text, data: &mut Vec<u8>) {
    let body = context.body(literal.function);
    let Place::Text { start, end } = body.operands[literal.operand as usize].place else { return };
    let _ = writeln!(data, "  {}/imm32/size", signed_hex(literal.size.into()));
    for line in body.strings[start as usize..end as usize].chunks(24) {
        let bytes: Vec<String> = line.iter().map(|byte| format!("{byte:02x}")).collect();
        let _ = writeln!(data, "  {}  # {}", bytes.join(" "), line.escape_ascii());
    }
}

pub fn local_label(context: &Context, id: FunctionId, name: &str) -> String {
    let mut prefix = Vec::new();
    write_local_prefix(context.program, context.labels, id, &mut prefix);
    let spell = |&byte: &u8| match byte {
        b'%' | 0x80.. => format!("%{byte:02x}"),
        _ => char::from(byte).to_string(),
    };
    prefix.iter().map(spell).collect::<String>() + name
}

/// One of the program's literals is one object, wherever it is inlined. The library never writes to its own, and the
/// linker may leave out any of its functions, so each function that uses one has a copy.
pub fn text_label(context: &Context, user: FunctionId, text: Text) -> String {
    if context.program.function(text.function).is_in_library {
        local_label(context, user, &format!("text-{}-{}", text.function, text.operand))
    } else {
        local_label(context, text.function, &format!("text-{}", text.operand))
    }
}

pub fn float_label(context: &Context, user: FunctionId, bits: u32) -> String {
    local_label(context, user, &format!("float-{bits:x}"))
}
