//! Gives the libraries their threads. Left to itself, rayon would panic where it cannot start any.

use rayon::ThreadPoolBuilder;
use std::sync::Once;

/// Below this many bytes of source, starting threads costs more than they save.
const WORTH_THREADS: usize = 32 << 10;

/// For a small program, or under a cap on memory or processes, this thread does all the work.
pub fn start(source_size: usize) {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        if source_size < WORTH_THREADS || ThreadPoolBuilder::new().build_global().is_err() {
            std::mem::forget(ThreadPoolBuilder::new().num_threads(1).use_current_thread().build());
        }
    });
}
