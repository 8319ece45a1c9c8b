//! The two failures that no caller can be told of: memory that runs out, and a mapped source that shrinks. Each
//! arrives as a signal, and ends the command with a message and status 1.

use std::sync::atomic::{AtomicBool, Ordering};

static WANTS_JSON: AtomicBool = AtomicBool::new(false);

/// Makes the messages the JSON objects that `report` would write. A signal handler cannot call that.
pub fn report_as_json() {
    WANTS_JSON.store(true, Ordering::Relaxed);
}

/// Call this before mapping a file. Only Unix lets a mapped file shrink.
pub fn expect_shrinking_sources() {
    #[cfg(unix)]
    unix::handle(libc::SIGBUS, unix::on_shrunken_source);
}

#[cfg(unix)]
mod unix {
    use super::{Ordering, WANTS_JSON};
    use std::alloc::{GlobalAlloc, Layout, System};
    use std::ffi::c_int;

    const BEFORE_JSON_MESSAGE: &str =
        r#"{"code":"system","column":null,"end_column":null,"file":null,"help":null,"line":null,"message":""#;
    const AFTER_JSON_MESSAGE: &str = "\",\"notes\":[],\"severity\":\"error\"}\n";

    /// The system's allocator. A caller that cannot go on without the memory aborts, so a failure prepares for that.
    struct Allocator;

    #[global_allocator]
    static ALLOCATOR: Allocator = Allocator;

    // SAFETY: each method hands its arguments to `System`, and returns what that does.
    unsafe impl GlobalAlloc for Allocator {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            watched(unsafe { System.alloc(layout) })
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            watched(unsafe { System.alloc_zeroed(layout) })
        }

        unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            watched(unsafe { System.realloc(block, layout, size) })
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            unsafe { System.dealloc(block, layout) }
        }
    }

    #[inline]
    fn watched(block: *mut u8) -> *mut u8 {
        if block.is_null() {
            handle(libc::SIGABRT, on_exhausted_memory);
        }
        block
    }

    #[cold]
    pub fn handle(signal: c_int, handler: extern "C" fn(c_int)) {
        // SAFETY: both handlers call only `write`, `pause` and `_exit`, which are async-signal-safe.
        unsafe { libc::signal(signal, handler as libc::sighandler_t) };
    }

    extern "C" fn on_exhausted_memory(_signal: c_int) {
        end_with("out of memory");
    }

    pub extern "C" fn on_shrunken_source(_signal: c_int) {
        end_with("a source was cut short while it was being read; run the command again");
    }

    fn end_with(message: &str) -> ! {
        static IS_ENDING: super::AtomicBool = super::AtomicBool::new(false);
        // Several threads may fail at once, and the first speaks for all.
        if IS_ENDING.swap(true, Ordering::SeqCst) {
            loop {
                // SAFETY: it takes no arguments.
                unsafe { libc::pause() };
            }
        }
        let is_json = WANTS_JSON.load(Ordering::Relaxed);
        let (before, after) = if is_json { (BEFORE_JSON_MESSAGE, AFTER_JSON_MESSAGE) } else { ("error: ", "\n") };
        for part in [before, message, after] {
            let _ = rustix::io::write(rustix::stdio::stderr(), part.as_bytes());
        }
        signal_hook::low_level::exit(1)
    }
}
