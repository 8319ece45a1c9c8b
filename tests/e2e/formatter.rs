//! `mu fmt`: its layout by example, its promises on every source in the repository, and how it treats files.

use crate::support::{Scratch, check_each, errors, repository, sources_under, stdout};
use anyhow::{Context, Result, ensure};
use mu::internal::{Language, format};
use std::fs;
use std::path::{Path, PathBuf};
use subx::{Flavour, Source};

const UNTIDY: &str = "fn main -> _: int {\nreturn   0\n}\n";
const TIDY: &str = "fn main -> _: int {\n  return 0\n}\n";

#[track_caller]
fn assert_formats(input: &str, expected: &str) {
    let piped = |text: &str| stdout(Scratch::new().mu(&["fmt", "-"]).write_stdin(text));
    assert_eq!(piped(input), expected);
    assert_eq!(piped(expected), expected);
}

#[test]
fn lays_out_mu() {
    assert_formats(
        "

  # Points.
type   point {
x:  int   # across


      y: int
}
fn   shift p: ( addr  point ) ,by: int {

 outer:   {
# Before a brace.
\tcompare\tp.x,0
        break-if-=   outer,
write 0 ,  \"a  ,b # c\"\t# two  spaces  stay
   var c: int <- copy   ' '
#?   switched   off
  # At the end.

     }
}",
        "\
# Points.
type point {
  x: int  # across

  y: int
}
fn shift p: (addr point), by: int {
  outer: {
    # Before a brace.
    compare p.x, 0
    break-if-= outer
    write 0, \"a  ,b # c\"  # two  spaces  stay
    var c: int <- copy ' '
#?   switched   off
    # At the end.
  }
}
",
    );
}

#[test]
fn lays_out_subx() {
    assert_formats(
        "\
  ==   code  0x09000000
   # The start.
  Entry: # no arguments
{# again
(  say   \"a )  b\"  *(eax +  4) )
   $Entry:next:
# Leave.
75/jump-if-!=   loop/disp8
        }
c3/return
      # That was all.

  # Data.

== data 0x0a000000
",
        "\
== code 0x09000000
# The start.
Entry:  # no arguments
  {  # again
    (say \"a )  b\" *(eax +  4))
$Entry:next:
    # Leave.
    75/jump-if-!= loop/disp8
  }
  c3/return
  # That was all.

# Data.

== data 0x0a000000
",
    );
}

#[test]
fn keeps_what_was_lined_up() {
    let constants = "const A      1\nconst Bb     2\nconst Longer 3\n";
    assert_formats(constants, constants);
    let table = "\
== data 0x0a000000
Table:
  \"a\"/imm32    One/imm32    1/imm32     # first
  # Rows may be apart.
  \"bcd\"/imm32  Three/imm32  0x10/imm32  # second,
                                        # which goes on
  \"wider\"/imm32  W/imm32    1/imm32

  61 62 00  63 64 00                    # groups
";
    assert_formats(table, table);
    let dots = "== code 0x09000000\n  89/copy     3/mod   5/rm32   .   .   4/r32\n";
    assert_formats(dots, dots);
}

#[test]
fn spacing_that_only_happens_to_agree_is_no_table() {
    assert_formats("const  A  1\nconst  B  2\n", "const A 1\nconst B 2\n");
    assert_formats(
        "fn f {\n  ab  c d  e\n  abc d, e\n  g 1\n  a   b\n}\n",
        "fn f {\n  ab c d e\n  abc d, e\n  g 1\n  a b\n}\n",
    );
}

#[test]
fn a_column_of_comments_moves_as_one() {
    assert_formats(
        "type t {\na: int    # one\nlong: int # two\n}\n",
        "type t {\n  a: int     # one\n  long: int  # two\n}\n",
    );
}

#[test]
fn keeps_crlf_and_a_byte_order_mark() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_formats(&saved(&format!("# é  \n{UNTIDY}")), &saved(&format!("# é\n{TIDY}")));
    assert_formats("const A 1\r\nconst B 2\nconst C 3", "const A 1\r\nconst B 2\r\nconst C 3\r\n");
    assert_formats(" \n\n", "");
}

#[test]
fn a_file_need_not_be_a_whole_or_a_right_program() {
    assert_formats("fn f x: elsewhere {\ny <- unknown Z\n}\n", "fn f x: elsewhere {\n  y <- unknown Z\n}\n");
    assert_formats("Table:\n1/imm32   Other/imm32\n", "Table:\n  1/imm32 Other/imm32\n");
}

#[test]
fn a_file_with_a_syntax_error_is_left_alone_and_the_others_are_formatted() {
    let body = |line: &str| format!("fn f {{\n{line}\n}}\n");
    for (name, text, place) in [
        ("bad.mu", "fn f {\n{\nreturn\n}\n".to_owned(), "1:4"),
        ("bad.mu", body("}"), "3:1"),
        ("bad.mu", body("elsewhere   \"open"), "2:13"),
        ("bad.mu", body("var x: (addr int <- copy 0"), "2:8"),
        ("bad.mu", body("{ return }"), "2:1"),
        ("bad.mu", body("x <-"), "2:3"),
        ("bad.mu", body("elsewhere '  '"), "2:11"),
        ("bad.subx", "== code 0x09000000\n{\nc3\n".to_owned(), "2:1"),
        ("bad.subx", "== code 0x09000000\n(call   1\n".to_owned(), "2:1"),
        ("bad.subx", "== code 0x09000000\n68 \"open/imm32\n".to_owned(), "2:4"),
    ] {
        let scratch = Scratch::with(name, &text);
        scratch.write("good.mu", UNTIDY);
        let message = errors(&mut scratch.mu(&["fmt", "good.mu", name]));
        assert!(message.contains(&format!("{name}:{place}")), "{text}\n{message}");
        assert_eq!(scratch.read(name), text.as_bytes());
        assert_eq!(scratch.read("good.mu"), TIDY.as_bytes());
        scratch.mu(&["fmt", "-"]).write_stdin(text).assert().code(1).stdout("");
    }
}

#[test]
fn binary_files_are_refused() {
    let scratch = Scratch::with("wide.mu", b"\xff\xfef\0n\0");
    assert!(errors(&mut scratch.mu(&["fmt", "wide.mu"])).contains("UTF-16"));
    assert_eq!(scratch.read("wide.mu"), b"\xff\xfef\0n\0");
}

#[test]
fn check_names_the_first_line_that_would_change() {
    let scratch = Scratch::with("untidy.mu", UNTIDY);
    scratch.write("tidy.mu", TIDY);
    scratch.write("open.mu", TIDY.trim_end());
    scratch.mu(&["fmt", "--check", "tidy.mu"]).assert().success().stdout("").stderr("");
    let message = errors(&mut scratch.mu(&["fmt", "--check", "tidy.mu", "untidy.mu", "open.mu"]));
    assert!(message.contains(" untidy.mu:2:1") && message.contains("writes `  return 0`"), "{message}");
    assert!(message.contains("open.mu:3:2") && !message.contains(" tidy.mu"), "{message}");
    assert_eq!(scratch.read("untidy.mu"), UNTIDY.as_bytes());
    scratch.mu(&["fmt", "--check", "-"]).write_stdin(UNTIDY).assert().code(1).stdout("");
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_whole_or_not_at_all() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    let scratch = Scratch::with("real.mu", UNTIDY);
    let set_mode = |mode| fs::set_permissions(scratch.path("real.mu"), fs::Permissions::from_mode(mode)).unwrap();
    let metadata = || fs::metadata(scratch.path("real.mu")).unwrap();
    symlink("real.mu", scratch.path("link.mu")).unwrap();

    set_mode(0o444);
    assert!(errors(&mut scratch.mu(&["fmt", "real.mu"])).contains("read-only"));
    set_mode(0o764);
    scratch.shell("ulimit -f 0; exec \"$MU\" fmt real.mu").assert().failure();
    assert_eq!(scratch.read("real.mu"), UNTIDY.as_bytes());

    scratch.mu(&["fmt", "link.mu"]).assert().success();
    assert_eq!(scratch.read("real.mu"), TIDY.as_bytes());
    assert_eq!(metadata().mode() & 0o777, 0o764);
    assert!(scratch.path("link.mu").is_symlink());
    assert_eq!(scratch.names(), ["link.mu", "real.mu"]);

    let inode = metadata().ino();
    scratch.mu(&["fmt", "real.mu"]).assert().success();
    assert_eq!(metadata().ino(), inode, "a formatted file is not written again");
}

fn formatted(text: &[u8], path: &Path) -> Option<Vec<u8>> {
    format(text, Language::of_file(path.to_str().unwrap())).output
}

/// The `--strip` executable, if the files are a program. SubX gets the library if it needs it.
fn executable(paths: &[PathBuf], texts: &[Vec<u8>]) -> Option<Vec<u8>> {
    let sources: Vec<_> =
        paths.iter().zip(texts).map(|(path, text)| Source::new(path.to_str().unwrap(), text)).collect();
    let (mut bare, mut linked) = (subx::Options::default(), mu::Options::default());
    (bare.flavour, linked.flavour) = (Flavour::Strip, Flavour::Strip);
    subx::assemble(&sources, &bare).output.or_else(|| mu::build(&sources, &linked).output)
}

/// Changes the blanks at the ends of each line, and between its words as far as the first quote or comment.
fn disarrange(text: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut blanks = || *random.choice(&[" ", " ", " ", "  ", "   ", "\t"]).unwrap();
    let mut changed = Vec::new();
    for line in text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).split(|&byte| byte == b'\n') {
        let line = line.trim_ascii();
        let (code, rest) = line.split_at(line.iter().position(|byte| b"\"'#*".contains(byte)).unwrap_or(line.len()));
        code.split(|&byte| byte == b' ').for_each(|word| changed.extend([blanks().as_bytes(), word].concat()));
        changed.extend([rest, blanks().as_bytes(), b"\n"].concat());
    }
    changed
}

/// This knows nothing of either language: each line keeps all but its blanks and commas, and its comment's text.
fn check_promises(text: &[u8], path: &Path) -> Result<Vec<u8>> {
    let tidy = formatted(text, path).context("it is refused")?;
    ensure!(formatted(&tidy, path).as_ref() == Some(&tidy), "a second run changes it");
    let lines = |text: &[u8]| -> Vec<String> {
        let text = String::from_utf8_lossy(text);
        let squeezed = text.lines().map(|line| {
            let line = line.trim_start_matches('\u{feff}').replace('\t', " ");
            let (code, comment) = line.split_once("# ").filter(|(code, _)| !code.contains('"')).unwrap_or((&line, ""));
            code.replace([' ', '\r', ','], "").trim_end_matches('#').to_owned() + comment.trim_end()
        });
        squeezed.filter(|line| !line.is_empty()).collect()
    };
    ensure!(lines(text) == lines(&tidy), "it loses or changes text");
    Ok(tidy)
}

#[test]
fn promises_hold_for_every_source() {
    let folders = ["bootstrap", "examples", "mu/std", "tests"].map(repository);
    let paths: Vec<_> = folders.iter().flat_map(|folder| sources_under(folder)).collect();
    check_each(&paths, |path| {
        let (text, alone) = (fs::read(path)?, std::slice::from_ref(path));
        let built = executable(alone, std::slice::from_ref(&text));
        let is_test_of_errors = ["tests/cases", "tests/diagnostics"].iter().any(|it| path.starts_with(repository(it)));
        if is_test_of_errors && built.is_none() && formatted(&text, path).is_none() {
            return Ok(());
        }
        let untidy = disarrange(&text, &mut fastrand::Rng::with_seed(text.len() as u64));
        [text, untidy].iter().try_for_each(|text| {
            let tidy = check_promises(text, path).with_context(|| path.display().to_string())?;
            ensure!(built.is_none() || executable(alone, &[tidy]) == built, "{} builds otherwise", path.display());
            Ok(())
        })
    });
}

#[test]
fn programs_of_several_files_build_the_same() {
    for folders in [&["bootstrap/common", "bootstrap/subx"][..], &["bootstrap/seed/compiler"]] {
        let paths: Vec<_> = folders.iter().flat_map(|folder| sources_under(&repository(folder))).collect();
        let texts: Vec<_> = paths.iter().map(|path| fs::read(path).unwrap()).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let tidy =
            paths.iter().zip(&texts).map(|(path, text)| formatted(&disarrange(text, &mut random), path).unwrap());
        assert!(executable(&paths, &tidy.collect::<Vec<_>>()) == Some(executable(&paths, &texts).unwrap()));
    }
}
