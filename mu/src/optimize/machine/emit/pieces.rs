//! Puts the emitted functions in a row, each with its label, its padding and its data.

use std::io::Write;

use rustc_hash::FxHashSet;

use super::Emitted;
use super::jumps::CACHE_LINE;
use crate::check::body::{FunctionId, Place};
use crate::optimize::context::Context;
use crate::optimize::ir::{Static, StaticSource};
use crate::writer::code::Code;
use crate::writer::marks::mark_file;
use crate::writer::tables::table_label;
use crate::writer::unit::{Callee, Piece};

/// The code follows the ELF header and the headers of three segments. With more, loops are aligned less well.
const FIRST_ADDRESS: u32 = 0x34 + 3 * 0x20;
const BYTES_PER_LINE: usize = 24;

/// The program's own functions stand together at the start of the code, in this order.
pub fn into_pieces(context: &Context, functions: Vec<(FunctionId, Emitted)>) -> Vec<Piece> {
    let mut address = FIRST_ADDRESS;
    let mut defined_texts = FxHashSet::default();
    let mut pieces = Vec::new();
    for (id, emitted) in functions {
        let gap = if emitted.is_aligned { address.next_multiple_of(CACHE_LINE) - address } else { 0 };
        let mut code = Code { label_prefix: emitted.code.label_prefix, ..Code::default() };
        if address == FIRST_ADDRESS && gap > 0 {
            // Later padding belongs to the function before it. This would be located at its own line of SubX.
            let function = context.program.function(id);
            mark_file(context.program.files[function.span.file as usize].name, &mut code.text);
            let _ = writeln!(code.text, "#@ {}", context.body(id).statements[0].line);
        }
        address += gap + emitted.code.size;
        code.padding(gap);
        code.put([b"\n", context.labels.of(Callee::Function(id)), b":\n", &emitted.code.text].concat());

        // The linker writes the tables.
        let mut texts = emitted.statics;
        texts.retain(|&array| {
            matches!(array.source, StaticSource::Literal { .. })
                && defined_texts.insert(static_label(context, id, array))
        });
        if !texts.is_empty() || !emitted.floats.is_empty() {
            code.put("== data\n");
            for text in texts {
                write_string(context, id, text, &mut code);
            }
            code.float_constants(&emitted.floats);
            code.put("== code\n");
        }
        pieces.push(Piece { function: id, text: code.text, callees: emitted.callees });
    }
    pieces
}

fn write_string(context: &Context, user: FunctionId, text: Static, code: &mut Code) {
    let StaticSource::Literal { function, operand } = text.source else { return };
    let body = context.body(function);
    let Place::Text { start, end } = body.operands[operand as usize].place else { return };
    code.put(static_label(context, user, text));
    code.put(":\n  ");
    code.hex(text.size);
    code.put("/imm32/size\n");
    for line in body.strings[start as usize..end as usize].chunks(BYTES_PER_LINE) {
        let bytes: Vec<String> = line.iter().map(|byte| format!("{byte:02x}")).collect();
        let _ = writeln!(code.text, "  {}  # {}", bytes.join(" "), line.escape_ascii());
    }
}

/// One of the program's literals is one object, wherever it is inlined. The library never writes to its own, and the
/// linker may leave out any of its functions, so each function that uses one has a copy.
///
/// The label has no function's name in it, since not every name can stand within the brackets of an address.
pub fn static_label(context: &Context, user: FunctionId, array: Static) -> Vec<u8> {
    let label = match array.source {
        StaticSource::Table(id) => table_label(id),
        StaticSource::Literal { function, operand } if context.program.function(function).is_in_library => {
            format!("$$text.{function}.{operand}.{user}")
        }
        StaticSource::Literal { function, operand } => format!("$$text.{function}.{operand}"),
    };
    label.into_bytes()
}
