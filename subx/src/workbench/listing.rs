//! Shows each line of a valid program beside its address and the bytes that it became.

use crate::link::{GENERATED, Program};
use crate::preprocess::Expansion;
use crate::syntax::{self, NO_CONSTANTS, Parser, Statement, word::Word};
use std::fmt::Write;

const BYTES_A_ROW: usize = 11;
const ADDRESS_WIDTH: usize = 10;

/// The program's fragments must have recorded their lines.
pub fn listing(program: &Program, expansion: &Expansion) -> String {
    let mut out = String::new();
    let mut lines = expansion.texts().flat_map(|text| syntax::lines(text, 0));
    for (position, fragment) in program.fragments.iter().enumerate() {
        let mut show = |lines: &mut dyn Iterator<Item = Word>| {
            for (bytes, line) in fragment.lines().zip(lines) {
                let has_address = !bytes.is_empty() || marks_a_place(line);
                let point = has_address.then(|| program.layout.point(&program.fragments, position, bytes.start as u32));
                rows(&mut out, point.map(|point| point.address), &fragment.bytes[bytes], line.text);
            }
        };
        if fragment.file == GENERATED {
            let text = crate::link::run_tests(&program.fragments[..position], &program.layout).unwrap_or_default();
            show(&mut syntax::lines(&text, 0));
        } else {
            show(&mut lines);
        }
    }
    literals(&mut out, program);
    out
}

/// A label, a brace, or padding, whose bytes are not listed.
fn marks_a_place(line: Word) -> bool {
    let is_padding =
        syntax::word::Words(line).next().is_some_and(|it| matches!(it.text, b"reserve" | b"align" | b"pad-to"));
    let statement = Parser::new(&NO_CONSTANTS).statement(line, true);
    is_padding || matches!(statement, Ok(Statement::Label(_) | Statement::Open(_) | Statement::Close(_)))
}

/// Lists the string literals, which have no lines of their own.
fn literals(out: &mut String, program: &Program) {
    let mut pools = Vec::new();
    for (fragment, section, placement) in program.layout.sections(&program.fragments) {
        let pool = &fragment.literals[section.literals.start as usize..section.literals.end as usize];
        pools.push((placement.literals_address, pool));
    }
    pools.sort_by_key(|(address, _)| *address);
    for (mut address, mut pool) in pools {
        while let Some(size) = pool.first_chunk() {
            let (literal, rest) = pool.split_at(4 + u32::from_le_bytes(*size) as usize);
            let comment = format!("# \"{}\"", String::from_utf8_lossy(&literal[4..]).escape_debug());
            rows(out, Some(address), literal, comment.as_bytes());
            (address, pool) = (address.wrapping_add(literal.len() as u32), rest);
        }
    }
}

/// One row for the text, and more if its bytes need them.
fn rows(out: &mut String, address: Option<u32>, bytes: &[u8], text: &[u8]) {
    let mut runs = bytes.chunks(BYTES_A_ROW);
    row(out, address, runs.next().unwrap_or_default(), &String::from_utf8_lossy(text));
    for (run, count) in runs.zip(1..) {
        row(out, address.map(|first| first + count * BYTES_A_ROW as u32), run, "");
    }
}

fn row(out: &mut String, address: Option<u32>, bytes: &[u8], text: &str) {
    let start = out.len();
    let mut write = || {
        address.iter().try_for_each(|address| write!(out, "{address:08x} "))?;
        bytes.iter().try_for_each(|byte| write!(out, " {byte:02x}"))?;
        write!(out, "{:padding$}{text}", "", padding = start + ADDRESS_WIDTH + 3 * BYTES_A_ROW + 1 - out.len())
    };
    write().expect("writing to a string cannot fail");
    out.truncate(start + out[start..].trim_end().len());
    out.push('\n');
}
