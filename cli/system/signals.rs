//! Lets a step finish or clean up before a signal ends the process.

use signal_hook::{consts::signal, flag};
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

/// Holds back the signals that would end the process, until it is dropped.
pub struct DeferredInterrupt(&'static SignalFlags);

#[derive(Default)]
struct SignalFlags {
    received: Arc<AtomicUsize>,
    is_fatal: Arc<AtomicBool>,
}

/// A handler cannot be taken away, so one set serves every file.
static SIGNAL_FLAGS: LazyLock<io::Result<SignalFlags>> = LazyLock::new(|| {
    #[cfg(unix)]
    let signals = [signal::SIGINT, signal::SIGTERM, signal::SIGHUP, signal::SIGQUIT];
    #[cfg(not(unix))]
    let signals = [signal::SIGINT, signal::SIGTERM];
    let flags = SignalFlags::default();
    for signal in signals {
        flag::register_usize(signal, Arc::clone(&flags.received), signal as usize)?;
        flag::register_conditional_default(signal, Arc::clone(&flags.is_fatal))?;
    }
    // Caught, this one makes the write fail with a message.
    #[cfg(unix)]
    flag::register(signal::SIGXFSZ, Arc::default())?;
    Ok(flags)
});

impl DeferredInterrupt {
    pub fn begin() -> io::Result<Self> {
        let flags = SIGNAL_FLAGS.as_ref().map_err(io::Error::kind)?;
        flags.is_fatal.store(false, Ordering::SeqCst);
        Ok(DeferredInterrupt(flags))
    }

    pub fn received(&self) -> Option<i32> {
        Some(self.0.received.load(Ordering::SeqCst) as i32).filter(|&signal| signal != 0)
    }
}

impl Drop for DeferredInterrupt {
    fn drop(&mut self) {
        self.0.is_fatal.store(true, Ordering::SeqCst);
        if let Some(signal) = self.received() {
            // This returns only if it does not know the signal.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }
}
