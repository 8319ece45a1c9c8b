//! Child processes that do not outlive this one.

use std::io;
use std::process::{Child, Command, ExitStatus};

/// Starts the command. Linux kills the child when this thread ends, however it does.
pub fn spawn(mut command: Command) -> io::Result<Child> {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Signal, getpid, getppid, set_parent_process_death_signal};
        let parent = getpid();
        let tie = move || {
            set_parent_process_death_signal(Some(Signal::KILL))?;
            if getppid() == Some(parent) { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
        };
        // SAFETY: the closure makes two system calls, and neither allocates nor locks.
        unsafe { std::os::unix::process::CommandExt::pre_exec(&mut command, tie) };
    }
    command.spawn()
}

/// Runs the command to its end, and passes it the signals that are sent to this process meanwhile.
pub fn run_in_our_stead(command: Command) -> io::Result<ExitStatus> {
    // The child may be at work before `spawn` returns, and our death would kill it with no time to tidy up.
    #[cfg(target_os = "linux")]
    forwarding::catch_signals();
    let mut child = spawn(command)?;
    #[cfg(target_os = "linux")]
    forwarding::begin(&child);
    child.wait()
}

/// Sends a signal to a child that has not been waited for. Only Unix has them.
pub fn send(child: &Child, signal: i32) {
    #[cfg(unix)]
    if let Some(signal) = rustix::process::Signal::from_named_raw(signal) {
        let _ = rustix::process::kill_process(rustix::process::Pid::from_child(child), signal);
    }
}

/// The signal that ended a process.
pub fn fatal_signal(status: ExitStatus) -> Option<i32> {
    #[cfg(unix)]
    return std::os::unix::process::ExitStatusExt::signal(&status);
    #[cfg(not(unix))]
    None
}

/// Ends this process as the child ended.
pub fn end_like(status: ExitStatus) -> ! {
    #[cfg(unix)]
    if let Some(signal) = fatal_signal(status) {
        use rustix::process::{Resource, Rlimit, setrlimit};
        // A core of this process would only take the place of the child's.
        let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal);
    }
    std::process::exit(status.code().unwrap_or(1))
}

#[cfg(target_os = "linux")]
mod forwarding {
    use libc::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    use std::ffi::{c_int, c_void};
    use std::sync::atomic::{AtomicI32, Ordering};

    /// Zero until there is one.
    static CHILD: AtomicI32 = AtomicI32::new(0);
    /// A signal that came before that, or zero.
    static EARLY_SIGNAL: AtomicI32 = AtomicI32::new(0);

    pub fn begin(child: &std::process::Child) {
        CHILD.store(child.id() as i32, Ordering::SeqCst);
        super::send(child, EARLY_SIGNAL.load(Ordering::SeqCst));
    }

    /// An ignored signal stays so, for the child too.
    pub fn catch_signals() {
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2] {
            // SAFETY: zeros are a valid `sigaction`, and the handler calls only `kill`, which is async-signal-safe.
            unsafe {
                let mut action: libc::sigaction = std::mem::zeroed();
                libc::sigaction(signal, std::ptr::null(), &mut action);
                if action.sa_sigaction == libc::SIG_IGN {
                    continue;
                }
                action.sa_sigaction = forward as *const () as libc::sighandler_t;
                action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
                libc::sigaction(signal, &action, std::ptr::null_mut());
            }
        }
    }

    extern "C" fn forward(signal: c_int, origin: &libc::siginfo_t, _context: *mut c_void) {
        // The terminal has signalled the child too.
        let is_from_keyboard = matches!(signal, SIGINT | SIGQUIT) && origin.si_code == libc::SI_KERNEL;
        let child = CHILD.load(Ordering::SeqCst);
        if child == 0 {
            EARLY_SIGNAL.store(signal, Ordering::SeqCst);
        } else if !is_from_keyboard {
            // SAFETY: it takes only numbers.
            unsafe { libc::kill(child, signal) };
        }
    }
}
