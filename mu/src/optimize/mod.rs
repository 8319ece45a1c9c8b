//! The optimizing way through the compiler.

use crate::Options;
use crate::program::Program;
use crate::unit::{Labels, Piece, Reached};

/// Takes every function that the program may reach, in order of id, and gives pieces in that order. A function that is
/// not exposed and that no piece calls needs none. If `options.dump_after` names a pass, the pieces hold the
/// intermediate form after it instead of SubX.
pub fn translate(_program: &Program, _labels: &Labels, _functions: &[Reached], _options: &Options) -> Vec<Piece> {
    Vec::new()
}
