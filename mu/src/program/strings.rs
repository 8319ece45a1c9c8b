//! Bounds what string constants add to a program. Each use of one is an array of its own, so a small source could ask
//! for gigabytes.

use subx::Diagnostic;

use super::{Constant, ConstantValue, Input, Program, Side};
use crate::problem::kinds;
use crate::syntax::literals::Literal;
use crate::syntax::words::Lines;

/// A literal of up to this many bytes makes a program grow only in proportion to its source.
const LONGEST_UNCOUNTED: usize = 256;
/// The room between the start of the data and the next segment.
const MOST_COPIED_BYTES: usize = 256 << 20;

/// The size of the constant's literal as written, if it is a long string, and otherwise zero.
fn counted_size(constant: &Constant) -> usize {
    match constant.value {
        ConstantValue::Literal(Literal::Text(quoted)) if quoted.len() > LONGEST_UNCOUNTED => quoted.len(),
        _ => 0,
    }
}

impl Program<'_> {
    /// Counts every word that is such a constant's name. Past the limit the constants are refused, so none is copied.
    pub(super) fn limit_string_constants(&mut self, input: &Input, diagnostics: &mut Vec<Diagnostic>) {
        let files = || (0..input.own_files).filter(|&index| input.is_mu[index]);
        let constants = &mut self.namespaces[Side::Program as usize].constants;
        let longest = constants.values().map(counted_size).max().unwrap_or(0);
        let source_size: usize = files().map(|index| input.files[index].text.len()).sum();
        if longest.saturating_mul(source_size) <= MOST_COPIED_BYTES {
            return;
        }
        let (mut total, mut words) = (0, Vec::new());
        for index in files() {
            let mut lines = Lines::new(input.files[index].text);
            while lines.read(&mut words) {
                for &word in &words {
                    total += constants.get(word).map_or(0, counted_size);
                    if total > MOST_COPIED_BYTES {
                        for constant in constants.values_mut().filter(|constant| counted_size(constant) > 0) {
                            constant.value = ConstantValue::Refused;
                        }
                        return self.file(index as u32).refuse(&kinds::STRINGS_TOO_LARGE, word).report(diagnostics);
                    }
                }
            }
        }
    }
}
