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
    for signal in signals.into_iter().filter(|&signal| !is_ignored(signal)) {
        flag::register_usize(signal, Arc::clone(&flags.received), signal as usize)?;
        flag::register_conditional_default(signal, Arc::clone(&flags.is_fatal))?;
    }
    Ok(flags)
});

/// As under `nohup`, or in a script's background job.
pub fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    #[cfg(unix)]
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
    #[cfg(not(unix))]
    false
}

/// Makes a write past `ulimit -f` fail with an error. The signal is caught, not ignored, so that a child still gets it.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    {
        static CAUGHT: std::sync::Once = std::sync::Once::new();
        CAUGHT.call_once(|| _ = flag::register(signal::SIGXFSZ, Arc::default()));
    }
}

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
