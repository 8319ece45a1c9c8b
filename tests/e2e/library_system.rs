//! The library's folders, environment, commands, sockets and parsing.
#![cfg(target_os = "linux")]

use crate::support::{Scratch, runs_natively, stdout};
use fastrand::Rng;

#[test]
fn its_tests_pass_in_an_empty_folder() {
    if runs_natively() {
        for flags in [&[][..], &["-O"]] {
            let scratch = Scratch::with("a.mu", include_str!("library_system.mu"));
            std::os::unix::fs::symlink("a.mu", scratch.path("link")).unwrap();
            scratch.mu(&["test", "a.mu"]).args(flags).env("GREETING", "hello").assert().success();
        }
    }
}

/// For each line, prints what it is as an int and as the bits of a float.
const PARSER: &str = r#"
fn main -> _: int {
  var in-storage: (handle buffered-file)
  var in-handle: (addr handle buffered-file) <- address in-storage
  standard-input in-handle
  var in: (addr buffered-file) <- lookup in-storage
  var line-storage: (handle stream byte)
  var line-handle: (addr handle stream byte) <- address line-storage
  {
    var found?: boolean <- next-line in, line-handle
    break-if found? = 0/false
    var line: (addr stream byte) <- lookup line-storage
    var n: int, int?: boolean <- parse-int-from-stream line
    show n, int?
    var x: float, float?: boolean <- parse-float-from-stream line
    var stored: float
    copy-to stored, x
    var bits: int <- reinterpret stored
    show bits, float?
    loop
  }
  return 0
}

fn show n: int, valid?: boolean {
  {
    break-if valid? = 0/false
    print-int32-decimal 0/screen, n
  }
  print-string 0/screen, "\n"
}
"#;

fn random_number(random: &mut Rng) -> String {
    let digits = |random: &mut Rng, most| (0..random.usize(..=most)).map(|_| random.digit(10)).collect::<String>();
    let float = f32::from_bits(random.u32(..0x7f7f_ffff));
    let halfway = (f64::from(float) + f64::from(float.next_up())) / 2.0;
    let sign = random.choice(["", "", "-", "+"]).unwrap();
    let rest = match random.u8(..7) {
        0 => digits(random, 11),
        1 => (i64::from(i32::MAX) + random.i64(-2..=2)).to_string(),
        2 => format!("{}.{}", digits(random, 12), digits(random, 30)),
        3 => format!("{}.{}e{}", digits(random, 3), digits(random, 9), random.i32(-50..45)),
        4 => format!("{float:e}"),
        5 => format!("{halfway:.160}{}", random.choice(["", "1"]).unwrap()),
        _ => (0..random.usize(..5)).map(|_| random.choice("01.e-+x ".chars().collect::<Vec<_>>()).unwrap()).collect(),
    };
    format!("{sign}{rest}")
}

#[test]
fn numbers_are_parsed_as_rust_parses_them() {
    let mut random = Rng::with_seed(1);
    let numbers: Vec<_> = (0..2000).map(|_| random_number(&mut random)).collect();
    let printed = stdout(Scratch::with("a.mu", PARSER).mu(&["run", "a.mu"]).write_stdin(numbers.join("\n") + "\n"));
    let mut lines = printed.lines().map(|line| line.parse::<i32>().ok());
    for number in &numbers {
        let bits = number.parse::<f32>().ok().filter(|it| it.is_finite()).map(|it| it.to_bits().cast_signed());
        assert_eq!([lines.next(), lines.next()], [Some(number.parse().ok()), Some(bits)], "{number:?}");
    }
}

#[test]
fn floats_are_printed_as_rust_prints_them() {
    let mut rng = Rng::with_seed(14);
    let powers_of_two = (1..0xff).flat_map(|exponent: u32| [(exponent << 23) - 1, exponent << 23]);
    let short = (1..500u16).map(|thousandths| (f32::from(thousandths) / 1000.0).to_bits());
    let random: Vec<u32> = (0..5000).map(|_| rng.u32(..)).filter(|&bits| f32::from_bits(bits).is_finite()).collect();
    let all: Vec<u32> = powers_of_two.chain(short).chain(random).collect();
    let table: String = all.iter().map(|bits| format!("{bits:#x}\n")).collect();
    let scratch = Scratch::new();
    scratch.write(
        "floats.mu",
        format!(
            "const Bits: (array int) {{\n{table}}}
            fn main -> _: int {{
              var position: int <- copy 0
              {{
                var x: float <- reinterpret Bits[position]
                print x, '\\n'
                position <- increment
                loop-if position < {}
              }}
              return 0
            }}",
            all.len()
        ),
    );
    let printed = stdout(&mut scratch.mu(&["run", "floats.mu"]));
    assert_eq!(printed.lines().count(), all.len());
    for (line, bits) in printed.lines().zip(all) {
        assert_eq!(line, f32::from_bits(bits).to_string());
    }
}
