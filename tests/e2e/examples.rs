//! Runs the programs in examples/ as their README says to, directly translated and optimized.

use crate::support::{Scratch, errors, repository, sources_under, stdout};
use assert_cmd::Command;
use predicates::str::starts_with;
use std::fs;

/// The example in a folder of examples/, built as `program` in each way.
pub fn builds(folder: &str) -> [Scratch; 2] {
    let sources = sources_under(&repository("examples").join(folder));
    [&[][..], &["-O"]].map(|flags| {
        let scratch = Scratch::new();
        scratch.mu(&["build", "-o", "program"]).args(flags).args(&sources).assert().success().stderr("");
        scratch
    })
}

fn fed(scratch: &Scratch, input: impl Into<Vec<u8>>) -> Command {
    let mut command = scratch.run("program");
    command.write_stdin(input);
    command
}

fn subx(arguments: &[&str], step: &str) -> Command {
    let mut command = Command::new(crate::support::SUBX);
    command.args(arguments).arg(repository("examples/subx").join(step));
    command
}

/// Runs the program with at most 16 MB of data.
fn limited(scratch: &Scratch, input: impl Into<Vec<u8>>) -> Command {
    let mut command = Command::new("prlimit");
    command.args(["--data=16000000", "./program"]).current_dir(scratch.path("")).write_stdin(input);
    command
}

fn gzip(flag: &str, contents: &[u8]) -> Vec<u8> {
    Command::new("gzip").arg(flag).write_stdin(contents).assert().success().get_output().stdout.clone()
}

fn random_bytes(count: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(14);
    (0..count).map(|_| rng.u8(..)).collect()
}

/// Machine code and text, and more of it than the limit on data.
fn large_file() -> Vec<u8> {
    let mut contents = fs::read(crate::support::SUBX).unwrap();
    contents.truncate(2_000_000);
    contents.extend(fs::read(repository("docs/library.md")).unwrap().repeat(20));
    contents.repeat(17_000_000 / contents.len() + 1)
}

#[test]
fn gunzip_undoes_gzip() {
    let files = [Vec::new(), b"short enough for a fixed code".to_vec(), random_bytes(300_000), large_file()];
    let programs = builds("gunzip");
    for (contents, level) in files.iter().flat_map(|contents| [(contents, "-1"), (contents, "-9")]) {
        let compressed = gzip(level, contents);
        for scratch in &programs {
            let output = limited(scratch, compressed.clone()).assert().success().stderr("");
            assert!(output.get_output().stdout == *contents, "{} bytes, by gzip {level}", contents.len());
        }
    }
}

#[test]
fn gunzip_reads_every_header_field_and_joined_members() {
    const PLAIN_HEADER_SIZE: usize = 10;
    let plain = gzip("-n", b"one ");
    let header = [b"\x1f\x8b\x08\x1f\0\0\0\0\0\x03\x03\0abc", &b"name\0comment\0"[..]].concat();
    // The trailer of a gzip file starts with the CRC of its contents.
    let header_crc = gzip("-n", &header).rchunks(8).next().unwrap()[..2].to_vec();
    let full = [&header, &header_crc, &plain[PLAIN_HEADER_SIZE..]].concat();
    let joined = [full, gzip("-n", b""), gzip("-n", b"two"), vec![0; 5]].concat();
    Command::new("gzip").arg("-d").write_stdin(joined.clone()).assert().success().stdout("one two");
    for scratch in builds("gunzip") {
        fed(&scratch, joined.clone()).assert().success().stdout("one two");
    }
}

#[test]
fn gunzip_refuses_a_cut_off_or_damaged_file() {
    const FIRST_CHECKED_BYTE: usize = 10;
    let compressed = gzip("-n", &fs::read(repository("LICENSE-MIT")).unwrap());
    let [_, scratch] = builds("gunzip");
    for size in (0..compressed.len()).step_by(7).chain([compressed.len() - 1]) {
        fed(&scratch, &compressed[..size]).assert().code(1).stderr("gunzip: unexpected end of file\n");
    }
    for position in (FIRST_CHECKED_BYTE..compressed.len()).step_by(3).chain(0..3) {
        let mut damaged = compressed.clone();
        damaged[position] ^= 1;
        fed(&scratch, damaged).assert().code(1).stderr(starts_with("gunzip: "));
    }
    fed(&scratch, [&compressed[..], b"rubbish"].concat()).assert().code(1).stderr("gunzip: not in gzip format\n");
}

#[test]
fn sha256sum_prints_what_coreutils_prints() {
    for scratch in builds("sha256sum") {
        let mut names = vec!["-".to_owned(), "missing".to_owned(), ".".to_owned()];
        let odd_names = ["back\\slash", "new\nline", "re\rturn"].map(|name| (name.to_owned(), Vec::new()));
        let sizes =
            [1, 55, 56, 63, 64, 119, 120, 65_535, 65_536, 65_537].map(|size| (size.to_string(), random_bytes(size)));
        for (name, contents) in odd_names.into_iter().chain(sizes).chain([("large".to_owned(), large_file())]) {
            scratch.write(&name, contents);
            names.push(name);
        }
        for names in [&names[..], &[]] {
            let mut coreutils = Command::new("sha256sum");
            let expected = coreutils.args(names).current_dir(scratch.path("")).write_stdin("abc").output().unwrap();
            let status = expected.status.code().unwrap();
            let reasons = String::from_utf8(expected.stderr).unwrap().to_lowercase();
            limited(&scratch, "abc").args(names).assert().code(status).stdout(expected.stdout).stderr(reasons);
        }
    }
}

#[test]
fn the_forth() {
    let forth = |program: &str| subx(&["run"], "forth.subx").write_stdin(program).assert();
    forth(": square dup * ;\n: squares 6 1 do i square . loop cr ;\nsquares -12 .")
        .success()
        .stdout("1 4 9 16 25 \n-12 ")
        .stderr("");
    forth("1 nonsense").code(1).stderr("nonsense is not defined\n");
    forth("drop").code(1).stderr("drop: the stack is empty\n");
    subx(&["test"], "forth.subx").arg(repository("examples/subx/forth-test.subx")).assert().success();
}

#[test]
fn the_subx_ladder() {
    subx(&["run"], "1-bytes.subx").assert().code(42).stderr("");
    subx(&["run"], "2-labels.subx").assert().success().stdout("Hello!\n").stderr("");
    subx(&["run"], "3-operands.subx").assert().code(31).stderr("");
    subx(&["run"], "4-sugar.subx").assert().success().stdout("*\n**\n***\n****\n*****\n").stderr("");
    subx(&["run", "--std"], "5-library.subx").args(["--", "1071", "462"]).assert().success().stdout("21\n");
    subx(&["run", "--std"], "5-library.subx").assert().code(2).stderr(starts_with("usage: "));
    subx(&["test", "--std"], "5-library.subx").assert().success();
}

#[test]
fn words_ranks_by_count_and_then_by_arrival() {
    for scratch in builds("words") {
        let text = "Sea, SEA and sky;\r\nsky-sea \u{e9}t\u{e9} 42";
        let expected = "      3 sea\n      2 sky\n      1 and\n      1 \u{e9}t\u{e9}\n      1 42\n";
        assert_eq!(stdout(&mut fed(&scratch, text)), expected);
        assert_eq!(stdout(&mut fed(&scratch, "")), "");

        scratch.write("many", (1..300).map(|n| format!("w{} ", n * 7 % 300).repeat(n)).collect::<String>());
        let expected: String = (1..300).rev().map(|n| format!("{:7} w{}\n", 2 * n, n * 7 % 300)).collect();
        assert_eq!(stdout(fed(&scratch, scratch.read("many")).args(["-n", "1000", "many", "-"])), expected);

        assert_eq!(errors(scratch.run("program").arg("absent")), "words: absent: no such file or directory\n");
        for arguments in [&["-n"][..], &["-n", "few"], &["-n", "-1"]] {
            scratch.run("program").args(arguments).assert().code(2).stderr(starts_with("usage: "));
        }
    }
}

#[test]
fn json_indents_what_is_valid_and_locates_what_is_not() {
    let document = serde_json::json!({"a": [1, -2.5e-30, {}, [], {"b": null}], "c\n\"\u{1}\u{20ac}": [true, false]});
    let too_deep = "[".repeat(100_000);
    let mistakes = [
        ("", "line 1, column 1: expected a value"),
        ("[1,\n  2,]", "line 2, column 5: expected a value"),
        ("[01]", "line 1, column 3: expected `,` or `]`"),
        ("{\"a\" 1}", "line 1, column 6: expected `:`"),
        ("{1: 2}", "line 1, column 2: expected a string"),
        ("\"open", "line 1, column 6: expected `\"` to end the string"),
        ("\"\\q\"", "line 1, column 3: unknown escape"),
        ("\"\\u12g4\"", "line 1, column 6: expected a hex digit"),
        ("1.e3", "line 1, column 3: expected a digit"),
        ("tru", "line 1, column 1: expected a value"),
        ("null\0", "line 1, column 5: expected the end of the input"),
        (&too_deep, "line 1, column 501: nested too deeply"),
    ];
    for scratch in builds("json") {
        assert_eq!(stdout(&mut fed(&scratch, format!(" {document}\r\n"))), format!("{document:#}\n"));
        for (input, message) in mistakes {
            fed(&scratch, input).assert().code(1).stdout("").stderr(format!("json: {message}\n"));
        }
    }
}

#[test]
fn lisp_loops_in_little_memory() {
    let count = "(define count (lambda (n) (if (= n 0) 7 (count (- n 1))))) (count 500000)";
    for scratch in builds("lisp") {
        assert_eq!(stdout(&mut limited(&scratch, count)), "7\n");
    }
}

#[test]
fn lisp_evaluates_and_reports_errors() {
    let tour = fs::read(repository("examples/lisp/tour.lisp")).unwrap();
    let values = "3628800\n(11 12 7)\n200010000\n(2 3 5 7 11 13 17 19 23 29 31 37 41 43 47)\n(a (b c) . d)\n";
    let too_deep = "(".repeat(20_000);
    let mistakes = [
        ("\n\n(+ 1 x)", "line 3: undefined: x"),
        ("(+ 1", "line 1: the input ends inside an expression"),
        (")", "line 1: unexpected `)`"),
        ("(1 2)", "line 1: only a function can be called"),
        ("(car 1)", "line 1: expected a pair"),
        ("(+ 1 'a)", "line 1: expected a number"),
        ("(/ 1 0)", "line 1: division by zero"),
        ("(if 1 2)", "line 1: expected (if CONDITION THEN ELSE)"),
        ("(define 1 2)", "line 1: only a symbol can be defined"),
        ("((lambda (x) x))", "line 1: too few arguments"),
        ("((lambda () 1) 2)", "line 1: too many arguments"),
        ("(define f (lambda () (+ 1 (f)))) (f)", "line 1: nested too deeply"),
        (&too_deep, "line 1: nested too deeply"),
    ];
    for scratch in builds("lisp") {
        assert_eq!(stdout(&mut fed(&scratch, tour.clone())), values);
        assert_eq!(stdout(&mut fed(&scratch, "(/ -2147483648 -1) '(- -a 1-)")), "-2147483648\n(- -a 1-)\n");
        for (input, message) in mistakes {
            assert_eq!(errors(&mut fed(&scratch, input)), format!("lisp: {message}\n"));
        }
    }
}

#[test]
fn rays_draws_the_spheres_under_a_blue_sky() {
    let [direct, optimized] = builds("rays").map(|scratch| {
        for arguments in [&["64"][..], &["0", "1"], &["64", "tall"], &["100000", "1"]] {
            scratch.run("program").args(arguments).assert().code(2).stdout("").stderr(starts_with("usage: "));
        }
        scratch.run("program").args(["64", "36"]).assert().success().get_output().stdout.clone()
    });
    assert!(direct == optimized, "-O changes the picture");
    let pixels: Vec<_> = direct.strip_prefix(b"P6\n64 36\n255\n").unwrap().chunks(3).collect();
    assert_eq!(pixels.len(), 64 * 36);
    let strongest = |column: usize, row: usize| (0..3).max_by_key(|&channel| pixels[row * 64 + column][channel]);
    let [red, blue] = [Some(0), Some(2)];
    assert_eq!([strongest(32, 2), strongest(32, 15), strongest(12, 18)], [blue, red, blue]);
    let (shadow, sunlit) = (pixels[26 * 64 + 21], pixels[26 * 64 + 2]);
    assert!(shadow[0] < sunlit[0] - 40, "{shadow:?} is not darker than {sunlit:?}");
}

#[test]
fn the_game_passes_its_own_tests() {
    let sources = sources_under(&repository("examples/2048"));
    for flags in [&[][..], &["-O"]] {
        Scratch::new().mu(&["test"]).args(flags).args(&sources).assert().success();
    }
}
