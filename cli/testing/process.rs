//! Runs one process for a limited time, and collects what it writes.

use super::driver::{LONGEST_RECORD, Record};
use crate::system::child;
use crate::system::signals::DeferredInterrupt;
use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// The most of one test's output that is kept.
const OUTPUT_LIMIT: usize = 1 << 20;
const CHUNK_SIZE: usize = 16 << 10;
/// How long a process that is out of time has to say where it is.
const GRACE: Duration = Duration::from_secs(5);
/// How often a wait looks up, for an interrupt or the end of its time.
const GLANCE: Duration = Duration::from_millis(50);
/// A longer gap between glances means that the command was suspended, which costs a test none of its time.
const LONGEST_GAP: Duration = Duration::from_secs(1);

pub struct Ended {
    pub status: ExitStatus,
    pub ran_out_of_time: bool,
    pub record: Option<Record>,
    /// Its stdout and stderr, as they were interleaved, without the record.
    pub output: Vec<u8>,
}

pub struct Process {
    child: Child,
    chunks: Receiver<Vec<u8>>,
    head: Vec<u8>,
    /// The last bytes, among which is the record.
    tail: Vec<u8>,
    length: usize,
}

impl Process {
    pub fn start(mut command: Command, stdin: &[u8]) -> io::Result<Process> {
        let (input, mut feeder) = io::pipe()?;
        feeder.write_all(stdin)?;
        drop(feeder);
        let (mut collector, output) = io::pipe()?;
        command.stdin(input).stdout(output.try_clone()?).stderr(output);
        let child = child::spawn(command)?;
        let (sender, chunks) = mpsc::sync_channel(1);
        thread::Builder::new().spawn(move || {
            let mut buffer = [0; CHUNK_SIZE];
            while let Ok(length @ 1..) = collector.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        })?;
        Ok(Process { child, chunks, head: Vec::new(), tail: Vec::new(), length: 0 })
    }

    /// A process that outlasts `limit` is sent `signal`, and killed if that does not end it.
    pub fn finish(mut self, limit: Duration, signal: i32) -> io::Result<Ended> {
        let interrupt = DeferredInterrupt::begin()?;
        self.collect_for(limit, &interrupt)?;
        let ran_out_of_time = self.child.try_wait()?.is_none();
        if ran_out_of_time && interrupt.received().is_none() {
            child::send(&self.child, signal);
            self.collect_for(GRACE, &interrupt)?;
        }
        self.child.kill()?;
        let status = self.child.wait()?;
        let record = Record::at_end_of(&self.tail);
        self.head.truncate(self.length - record.as_ref().map_or(0, |(_, length)| *length));
        Ok(Ended { status, ran_out_of_time, record: record.map(|(record, _)| record), output: self.head })
    }

    /// Returns once the output and the process have ended, the time is up, or this command is interrupted.
    fn collect_for(&mut self, mut time_left: Duration, interrupt: &DeferredInterrupt) -> io::Result<()> {
        // The output ends a moment before the process does, unless the test has closed it.
        let mut pause = Duration::from_micros(20);
        while !time_left.is_zero() && interrupt.received().is_none() {
            let start = Instant::now();
            match self.chunks.recv_timeout(GLANCE) {
                Ok(chunk) => self.keep(&chunk),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) if self.child.try_wait()?.is_some() => break,
                Err(RecvTimeoutError::Disconnected) => {
                    thread::sleep(pause);
                    pause = GLANCE.min(pause * 2);
                }
            }
            time_left = time_left.saturating_sub(start.elapsed().min(LONGEST_GAP));
        }
        Ok(())
    }

    fn keep(&mut self, chunk: &[u8]) {
        self.length += chunk.len();
        self.head.extend_from_slice(&chunk[..chunk.len().min(OUTPUT_LIMIT - self.head.len())]);
        self.tail.extend_from_slice(chunk);
        self.tail.drain(..self.tail.len().saturating_sub(LONGEST_RECORD));
    }
}
