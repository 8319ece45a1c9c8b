//! The standard streams. Another process that shares one may have made it non-blocking, so these wait where `std`'s
//! would fail.

use super::signals;
use std::io::{self, Read, Write};

pub fn stdin() -> impl Read {
    Waiting(io::stdin().lock())
}

/// Writes all the bytes, and flushes them.
pub fn write_stdout(bytes: &[u8]) -> io::Result<()> {
    signals::survive_file_size_limit();
    let mut stdout = Waiting(io::stdout().lock());
    stdout.write_all(bytes)?;
    stdout.flush()
}

/// With stderr gone there is nobody left to tell, so this cannot fail.
pub fn write_stderr(text: &str) {
    signals::survive_file_size_limit();
    let _ = Waiting(io::stderr().lock()).write_all(text.as_bytes());
}

#[cfg(unix)]
use {rustix::event::PollFlags, std::os::fd::AsFd};

#[cfg(not(unix))]
use std::convert::identity as Waiting;

#[cfg(unix)]
struct Waiting<S>(S);

#[cfg(unix)]
impl<S: AsFd> Waiting<S> {
    fn retry<T>(&mut self, readiness: PollFlags, mut attempt: impl FnMut(&mut S) -> io::Result<T>) -> io::Result<T> {
        loop {
            match attempt(&mut self.0) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    let stream = &mut [rustix::event::PollFd::new(&self.0, readiness)];
                    rustix::io::retry_on_intr(|| rustix::event::poll(stream, None))?;
                }
                result => return result,
            }
        }
    }
}

#[cfg(unix)]
impl<S: AsFd + Read> Read for Waiting<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.retry(PollFlags::IN, |stream| stream.read(buffer))
    }
}

#[cfg(unix)]
impl<S: AsFd + Write> Write for Waiting<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry(PollFlags::OUT, |stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.retry(PollFlags::OUT, S::flush)
    }
}
