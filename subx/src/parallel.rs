//! All of the assembler's use of threads. Results keep their order, so they never depend on the number of threads.

use rayon::prelude::*;

/// Applies `work` to each item and its position. Starting threads takes longer than a small program does.
pub fn map<T: Send, U: Send>(is_large: bool, items: Vec<T>, work: impl Fn(usize, T) -> U + Sync) -> Vec<U> {
    let work = |(position, item)| work(position, item);
    if is_large {
        items.into_par_iter().enumerate().with_max_len(1).map(work).collect()
    } else {
        items.into_iter().enumerate().map(work).collect()
    }
}

pub fn join<A: Send, B: Send>(is_large: bool, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    if is_large { rayon::join(a, b) } else { (a(), b()) }
}
