//! Plays the game in examples/ through a real pseudo-terminal.
#![cfg(unix)]

use crate::examples::builds;
use crate::support::{PATIENCE, SUBX, Scratch};
use rustix::termios::{LocalModes, tcgetattr};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::null_mut;
use std::sync::mpsc::{Receiver, channel};

/// A program that has a terminal to itself.
struct Terminal {
    program: Child,
    keyboard: File,
    device: File,
    screen: Receiver<u8>,
}

impl Terminal {
    fn start(scratch: &Scratch, argument: &str) -> Self {
        let (mut ours, mut theirs) = (0, 0);
        // SAFETY: on success `openpty` gives two new descriptors, and the other arguments may be null.
        let (keyboard, device) = unsafe {
            assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), null_mut()), 0);
            (File::from_raw_fd(ours), File::from_raw_fd(theirs))
        };
        let mut command = Command::new(SUBX);
        command.arg("run").arg(scratch.path("program")).args(["--", argument]);
        let log_in =
            move || if unsafe { libc::login_tty(theirs) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) };
        // SAFETY: `login_tty` makes only system calls, which is allowed after a fork.
        let program = unsafe { command.pre_exec(log_in) }.spawn().unwrap();
        let (sender, screen) = channel();
        let output = io::BufReader::new(keyboard.try_clone().unwrap());
        std::thread::spawn(move || output.bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte)));
        Terminal { program, keyboard, device, screen }
    }

    fn read_through(&self, end: &str) -> String {
        let mut text = String::new();
        while !text.ends_with(end) {
            text.push(self.screen.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no {end:?} in {text:?}")).into());
        }
        text
    }

    fn echoes_whole_lines(&self) -> bool {
        tcgetattr(&self.device).unwrap().local_modes.intersects(LocalModes::ECHO | LocalModes::ICANON)
    }

    fn press(&mut self, key: &str) {
        self.keyboard.write_all(key.as_bytes()).unwrap();
    }

    /// The next drawing of the game, without its escape sequences.
    fn next_frame(&self) -> Frame {
        let drawing = self.read_through("q: quit");
        let pieces = drawing.split('\x1b').filter_map(|sequence| sequence.split_once(char::is_alphabetic));
        let text = pieces.map(|(_, text)| text).collect::<Vec<_>>().join(" ");
        let numbers: Vec<u32> = text.split(' ').filter_map(|word| word.parse().ok()).collect();
        assert_eq!(numbers[0], 2048, "the title");
        Frame { score: numbers[1], tiles: numbers[2..].to_vec(), is_over: text.contains("No move is left") }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.program.kill().ok();
    }
}

#[derive(Debug, PartialEq)]
struct Frame {
    score: u32,
    tiles: Vec<u32>,
    is_over: bool,
}

/// Presses the keys in turn until no move is left, quits, and returns all that was drawn.
fn play(scratch: &Scratch, keys: [&str; 4]) -> Vec<Frame> {
    let mut terminal = Terminal::start(scratch, "7");
    terminal.read_through("\x1b[?1049h");
    let mut frames = vec![terminal.next_frame()];
    assert!(!terminal.echoes_whole_lines());
    assert_eq!((frames[0].score, frames[0].tiles.len()), (0, 2));
    for key in ["?"].iter().chain(keys.iter().cycle()).take(5000) {
        terminal.press(key);
        frames.push(terminal.next_frame());
        if frames[frames.len() - 1].is_over {
            break;
        }
    }
    assert_eq!(frames[0], frames[1], "an unknown key");
    let last = &frames[frames.len() - 1];
    assert!(last.is_over && last.tiles.len() == 16 && last.score > 0, "{last:?}");

    terminal.press("q");
    assert_eq!(terminal.read_through("\n"), format!("\x1b[?1049lscore: {}\r\n", last.score));
    assert!(terminal.echoes_whole_lines());
    assert!(terminal.program.wait().unwrap().success());
    frames
}

#[test]
fn a_whole_game_is_the_same_with_arrows_and_with_letters() {
    let [direct, optimized] = builds("2048");
    let with_arrows = play(&direct, ["\x1b[D", "\x1b[B", "\x1b[C", "\x1b[A"]);
    assert_eq!(with_arrows, play(&optimized, ["h", "j", "l", "k"]));

    let mut terminal = Terminal::start(&direct, "soon");
    assert!(terminal.read_through("\n").starts_with("usage: "));
    assert_eq!(terminal.program.wait().unwrap().code(), Some(2));
}

#[test]
fn a_run_time_error_gives_the_keyboard_back() {
    let program = "fn main -> _: int {\n  enable-keyboard-immediate-mode\n  abort \"lost\"\n  return 0\n}\n";
    let scratch = Scratch::with("program.mu", program);
    scratch.mu(&["build", "program.mu"]).assert().success();
    let terminal = Terminal::start(&scratch, "");
    terminal.read_through("error: lost");
    assert!(terminal.echoes_whole_lines());
}
