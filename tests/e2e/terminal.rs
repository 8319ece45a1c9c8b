//! Plays the game in examples/, and tries the library's keys and modes, through a real pseudo-terminal.
#![cfg(unix)]

use crate::examples::builds;
use crate::support::{PATIENCE, SUBX, Scratch, runs_natively};
use rustix::termios::{LocalModes, tcgetattr};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};
use std::ptr::null_mut;
use std::sync::mpsc::{Receiver, channel};

/// A program that has a terminal to itself.
struct Terminal {
    program: Child,
    keyboard: File,
    device: File,
    first_modes: LocalModes,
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
        let first_modes = tcgetattr(&device).unwrap().local_modes;
        let mut command = Command::new(SUBX);
        command.arg("run").arg(scratch.path("program")).args(["--", argument]);
        // SAFETY: these make only system calls, which is allowed after a fork.
        let log_in = move || unsafe {
            // Tests that run as a background job start with these ignored.
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            libc::signal(libc::SIGTSTP, libc::SIG_DFL);
            if libc::login_tty(theirs) == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
        };
        let program = unsafe { command.pre_exec(log_in) }.spawn().unwrap();
        let (sender, screen) = channel();
        let output = io::BufReader::new(keyboard.try_clone().unwrap());
        std::thread::spawn(move || output.bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte)));
        Terminal { program, keyboard, device, first_modes, screen }
    }

    fn read_through(&self, end: &str) -> String {
        let mut text = String::new();
        while !text.ends_with(end) {
            text.push(self.screen.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no {end:?} in {text:?}")).into());
        }
        text
    }

    fn modes(&self) -> LocalModes {
        tcgetattr(&self.device).unwrap().local_modes
    }

    fn echoes_whole_lines(&self) -> bool {
        self.modes().intersects(LocalModes::ECHO | LocalModes::ICANON)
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

const TAKE_OVER: &str = "enable-keyboard-immediate-mode\nenable-screen-grid-mode\nhide-cursor 0\n";
const GIVEN_BACK: &str = "\x1b[?25h\x1b(B\x1b[m\x1b[?1049l";

fn program(statements: &str) -> Scratch {
    let scratch = Scratch::with("program.mu", format!("fn main -> _: int {{\n{statements}\nreturn 0\n}}\n"));
    scratch.mu(&["build", "program.mu"]).assert().success();
    scratch
}

#[test]
fn a_run_time_error_is_reported_on_a_terminal_that_was_put_back() {
    let scratch = program(&format!("{TAKE_OVER}abort \"lost\""));
    let terminal = Terminal::start(&scratch, "");
    terminal.read_through(&format!("{GIVEN_BACK}error: lost"));
    assert_eq!(terminal.modes(), terminal.first_modes);
}

#[test]
fn a_return_or_a_signal_puts_the_terminal_back() {
    if !runs_natively() {
        return;
    }
    let scratch = program(&format!("{TAKE_OVER}next-key"));
    for (key, signal) in [("a", None), ("\x03", Some(libc::SIGINT))] {
        let mut terminal = Terminal::start(&scratch, "");
        terminal.read_through("\x1b[?25l");
        terminal.press(key);
        terminal.read_through(GIVEN_BACK);
        assert_eq!(terminal.program.wait().unwrap().signal(), signal);
        assert_eq!(terminal.modes(), terminal.first_modes);
    }
}

/// The program leads its own session, so Ctrl-Z does not stop it, and it goes on as it would after `fg`.
#[test]
fn suspending_gives_the_terminal_back_for_a_while() {
    if runs_natively() {
        let scratch = program(&format!("{TAKE_OVER}next-key"));
        let mut terminal = Terminal::start(&scratch, "");
        terminal.read_through("\x1b[?25l");
        terminal.press("\x1a");
        terminal.read_through(&format!("{GIVEN_BACK}\x1b[?1049h\x1b[?25l"));
        assert!(!terminal.echoes_whole_lines());
    }
}

#[test]
fn each_key_is_read_as_one() {
    let scratch = program(
        "enable-keyboard-immediate-mode
         print-string 0, \"ready\\n\"
         {
           var key: code-point-utf8 <- read-key-from-real-keyboard
           var n: int <- copy key
           print-int32-hex 0, n
           print-string 0, \"\\n\"
           loop
         }",
    );
    let mut terminal = Terminal::start(&scratch, "");
    terminal.read_through("\n");
    let keys = [
        ("a", 0x61),
        ("€", 0xac82e2),
        ("\x1b[A", 0x415b1b),
        ("\x1bOP", 0x504f1b),
        ("\x1b[3~", 0x7e335b1b),
        ("\x1b[[A", 0x415b5b1b),
        ("\x1b[15~", 0x0f7e9b),
        ("\x1b[1;5A", 0x0501419b),
        ("\x1bé", 0xa9c31b),
        ("\x1b", 0x1b),
    ];
    terminal.press(&keys.map(|(bytes, _)| bytes).concat());
    for (_, key) in keys {
        assert_eq!(terminal.read_through("\n"), format!("{key:#010x}\r\n"));
    }
}
