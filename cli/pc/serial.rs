//! What a program for a bare PC says on its serial port: text, and signals that start with an escape byte.
//! `mu/std/pc/host.mu` is the other end.

use std::mem;

const ESCAPE: u8 = 0x10;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Output {
    #[default]
    Stdout,
    Stderr,
}

#[derive(PartialEq, Eq)]
pub enum Event {
    Text(Output, Vec<u8>),
    /// For a key, for the mouse, or for the number of a test.
    Waiting,
    /// After these two, the processor has halted.
    Ended,
    Failed,
    TestPassed,
    TestFailed,
}

#[derive(Default)]
pub struct Decoder {
    output: Output,
    is_after_escape: bool,
    text: Vec<u8>,
}

impl Decoder {
    /// Text comes a line at a time, so that no character is cut in two.
    pub fn decode(&mut self, bytes: &[u8]) -> Vec<Event> {
        let mut events = Vec::new();
        for &byte in bytes {
            match (mem::take(&mut self.is_after_escape), byte) {
                (false, ESCAPE) => self.is_after_escape = true,
                (false, _) | (true, ESCAPE) => {
                    self.text.push(byte);
                    if byte == b'\n' {
                        events.extend(self.take_text());
                    }
                }
                (true, signal) => {
                    events.extend(self.take_text());
                    events.extend(self.obey(signal));
                }
            }
        }
        events
    }

    pub fn take_text(&mut self) -> Option<Event> {
        (!self.text.is_empty()).then(|| Event::Text(self.output, mem::take(&mut self.text)))
    }

    fn obey(&mut self, signal: u8) -> Option<Event> {
        match signal {
            1 => self.output = Output::Stdout,
            2 => self.output = Output::Stderr,
            3 => return Some(Event::Waiting),
            4 => return Some(Event::Ended),
            5 => return Some(Event::Failed),
            6 => return Some(Event::TestPassed),
            7 => return Some(Event::TestFailed),
            _ => {}
        }
        None
    }
}
