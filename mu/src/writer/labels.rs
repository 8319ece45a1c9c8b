//! The labels that are local to a function.

use std::io::Write;

use super::unit::{Callee, Labels};
use crate::check::body::FunctionId;
use crate::program::Program;

/// A longer label would make the text grow as its length times the function's jumps.
pub const LONGEST_REPEATED_LABEL: usize = 256;

/// Appends what a function's local labels start with: `$main:`, or for a long name `$$FILE.LINE:`.
///
/// No function's label starts with `$`, and what follows the prefix has no colon, so no two functions share a label.
pub fn write_local_prefix(program: &Program, labels: &Labels, id: FunctionId, text: &mut Vec<u8>) {
    let label = labels.of(Callee::Function(id));
    text.push(b'$');
    if label.len() <= LONGEST_REPEATED_LABEL {
        text.extend_from_slice(label);
    } else {
        let function = program.function(id);
        let _ = write!(text, "${}.{}", function.span.file, function.body.number);
    }
    text.push(b':');
}
