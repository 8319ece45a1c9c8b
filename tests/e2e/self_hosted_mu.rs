//! The compiler in bootstrap/mu/ writes the same text as `mu emit`, or refuses the same file and line.

use subx::x86;

use crate::cases::{Case, check_cases};
use crate::self_hosted::{COMPILER_SOURCES, build_tool, check_mutants, edit, expect_same_refusal, mutated, pick};
use crate::support::{Scratch, check_each, read_text, repository, sources_under, stdout};
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use mu::internal::{CONDITIONS, FORMS, Form};
use mu::{Options, Source};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The self-hosted compiler, as the Rust one builds it.
static COMPILER: LazyLock<PathBuf> = LazyLock::new(|| build_tool("self-hosted-mu", &COMPILER_SOURCES));

/// Compiles the files both ways, and returns the line that both refuse, if they do.
pub fn compare(files: &[&[u8]]) -> Result<Option<usize>> {
    compare_with(&COMPILER, files)
}

fn compare_with(compiler: &Path, files: &[&[u8]]) -> Result<Option<usize>> {
    let names: Vec<_> = (1..=files.len()).map(|number| format!("part{number}.mu")).collect();
    let sources: Vec<_> = names.iter().zip(files).map(|(name, text)| Source::new(name, text)).collect();
    let expected = mu::emit(&sources, &Options::default());

    let scratch = Scratch::new();
    sources.iter().for_each(|source| scratch.write(source.name, source.text));
    let actual = scratch.run(compiler.to_str().unwrap()).args(&names).output()?;
    let stderr = String::from_utf8_lossy(&actual.stderr);
    if let Some(text) = expected.output {
        ensure!(actual.status.success(), "only the self-hosted compiler refuses it: {stderr}");
        ensure!(actual.stdout == text, "the texts differ");
        let assembled = subx::assemble(&[Source::new("emitted", &text)], &subx::Options::default());
        ensure!(assembled.output.is_some(), "the text does not assemble: {:?}", assembled.diagnostics);
        return Ok(None);
    }
    let line = expect_same_refusal(&sources, &expected.diagnostics, &actual)?;
    ensure!(actual.stdout.is_empty(), "text was written");
    Ok(Some(line))
}

#[test]
fn agrees_on_every_case() {
    check_cases(Case::is_mu, |case, _| {
        ensure!(compare(&[&case.text])?.is_none() == case.builds(), "both compilers are wrong");
        Ok(())
    });
}

/// How the names of each enumeration's constants start or end.
const ENUMERATIONS: &[&str] = &[
    "Action-", "Defined-", "Fact-", "Flags-", "Home-", "Kind-", "Label-", "Line-", "Name-", "Op-", "Place-", "Side-",
    "Test-", "Verb-", "-type",
];

/// Constants that only look like members.
const LIMITS: &[&str] = &["Deepest-type", "Facts-per-type", "Kind-bits"];

fn enumeration_of(line: &[&str]) -> Option<&'static str> {
    let ["const", name, ..] = line else { return None };
    let affix = ENUMERATIONS.iter().find(|affix| name.starts_with(**affix) || name.ends_with(**affix));
    affix.copied().filter(|_| !LIMITS.contains(name))
}

/// Reverses the values of every enumeration that a file declares.
fn renumbered(text: &str) -> String {
    let mut lines: Vec<Vec<&str>> = text.lines().map(|line| line.split(' ').collect()).collect();
    for &affix in ENUMERATIONS {
        let members: Vec<_> = lines.iter_mut().filter(|line| enumeration_of(line) == Some(affix)).collect();
        let values: Vec<_> = members.iter().rev().map(|line| line[2]).collect();
        for (line, value) in members.into_iter().zip(values) {
            line[2] = value;
        }
    }
    lines.iter().map(|line| line.join(" ") + "\n").collect()
}

/// So a new constant can take the next free number, and a reader need not know any of them.
#[test]
fn does_not_depend_on_the_order_of_constants() {
    let scratch = Scratch::new();
    let mut sources = Vec::new();
    for path in COMPILER_SOURCES.iter() {
        let name = path.strip_prefix(repository("")).unwrap_or(path).to_str().unwrap().replace('/', "-");
        scratch.write(&name, renumbered(&fs::read_to_string(path).unwrap()));
        sources.push(scratch.path(&name));
    }
    let compiler = build_tool("renumbered-mu", &sources);
    assert_ne!(renumbered("const Op-a 0\nconst Op-b 1\n"), "const Op-a 0\nconst Op-b 1\n");
    check_cases(Case::is_mu, |case, _| compare_with(&compiler, &[&case.text]).map(drop));
}

fn snapshot_programs() -> Vec<PathBuf> {
    sources_under(&repository("tests/diagnostics/mu"))
}

/// The self-hosted compiler stops at the first error, so each refused line is blanked to show the next.
#[test]
fn agrees_on_every_error_in_the_snapshots() {
    check_each(&snapshot_programs(), |path| {
        let text = fs::read_to_string(path)?;
        let mut lines: Vec<_> = text.lines().collect();
        let compare = |lines: &[&str]| compare(&[(lines.join("\n") + "\n# end").as_bytes()]);
        while let Some(line) = compare(&lines).with_context(|| path.display().to_string())? {
            if std::mem::take(&mut lines[line - 1]).is_empty() {
                break;
            }
        }
        Ok(())
    });
}

#[test]
fn agrees_however_the_file_was_saved() {
    check_each(&snapshot_programs(), |path| {
        let text = fs::read_to_string(path)?;
        let variants =
            [text.replace('\n', " \r\n"), format!("\u{feff}{text}"), text.trim_end().replace("  ", "\t").to_owned()];
        let line = compare(&[text.as_bytes()])?;
        for variant in variants {
            ensure!(compare(&[b"# first", variant.as_bytes()])?.is_some() == line.is_some(), "{}", path.display());
            ensure!(compare(&[variant.as_bytes()])? == line, "{}", path.display());
        }
        Ok(())
    });
}

/// A Rust row in the notation of tests/self-hosted/print-primitives.mu. `value` looks up a constant by its words.
fn form_row(form: &Form, value: &impl Fn(String) -> String) -> String {
    let field = |field: String| value(if field == "Opcode" || field == "Cl" { format!("In{field}") } else { field });
    let mut columns = vec![form.name.to_owned()];
    if let Some(output) = form.output {
        let access = if output.is_write_only { "Writes" } else { "Updates" };
        columns.extend([value(format!("{access}{:?}", output.class)), field(format!("{:?}", output.field))]);
    }
    for (shape, place) in form.inouts {
        columns.extend([value(format!("Shape{shape:?}")), field(format!("{place:?}"))]);
    }
    columns.extend([form.instruction(), form.short_opcode().unwrap_or_default()]);
    let flags = match form.row().filter(|row| row.flags_written.0 != 0) {
        Some(row) if row.effects.has(x86::Effects::COUNT_GUARDS_FLAGS) => "SetByCount".to_owned(),
        Some(row) if row.flags_written.0 & x86::Flags::named("c").0 == 0 => "SetButCarry".to_owned(),
        _ => format!("{:?}", form.flags),
    };
    columns.extend([value(format!("Flags{flags}")), u8::from(form.is_added).to_string()]);
    columns.join("|") + "|"
}

#[test]
fn has_the_same_primitives() {
    let types = read_text("bootstrap/mu/primitive-types.mu");
    let constants: HashMap<_, _> = (types.lines().map(|line| line.split(' ').collect::<Vec<_>>()))
        .filter(|words| words[0] == "const")
        .map(|words| (words[1].replace('-', "").to_lowercase(), words[2]))
        .collect();
    let value = |name: String| {
        let literal = constants.get(&name.to_lowercase()).unwrap_or_else(|| panic!("Mu has no constant for {name}"));
        literal.strip_prefix("0x").map_or(literal.to_string(), |hex| u32::from_str_radix(hex, 16).unwrap().to_string())
    };
    let conditions =
        CONDITIONS.iter().map(|row| format!("{}|{}|{}|", row.name, value(format!("Test{:?}", row.test)), row.code));
    let in_rust: Vec<_> = FORMS.iter().map(|form| form_row(form, &value)).chain(conditions).collect();

    let sources = COMPILER_SOURCES.iter().filter(|path| !path.ends_with("main.mu"));
    let printer = repository("tests/self-hosted/print-primitives.mu");
    let in_mu = stdout(Scratch::new().mu(&["run"]).arg(printer).args(sources));
    in_rust.iter().zip(in_mu.lines()).for_each(|(in_rust, in_mu)| assert_eq!(in_rust, in_mu));
    assert_eq!(in_rust.len(), in_mu.lines().count());
}

/// What mutations put in, besides the program's own words and the primitives: words and lines on either side of some rule.
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "{", "}", "(", ")", "<-", "->", "#", "*", "_", ":", "var", "fn", "sig", "type", "const", "main", "return", "break", "loop",
    "break-if", "loop-if-<", "break-if-float>", "=", "<=", "0", "0x0", "-0", "-a", "00", "256", "-2147483649", "0x7fffffff",
    "1.5", "-0.0", "1.", "'a'", "' '", "'\\x4'", "'é'/e", "\"\"", "\"a\\q\"", "\"a\"b", "\"", "int", "byte", "float", "slice",
    "addr", "handle", "array", "stream", "offset", "_T", "__stream", "screen", "(int)", "(addr byte)", "(handle _T)",
    "(array byte 0)", "(stream (handle int) 2)", "(addr (addr int))", "(offset int)", "x:", "x/eax:", "x/esi:", "x/xmm7:",
    "x/esp:", "x/:", "/eax:", "_:", "_/ebx:", "x", "*x", "x.x", "x.", "Limit", "Entry", "run-tests", "syscall_exit",
];
#[rustfmt::skip]
const LINES: &[&str] = &[
    "{", "}", "x: {", "break", "loop", "break x", "loop x", "return", "return 0", "break-if-<", "loop-if-=", "x: int",
    "var x: int", "var x: float <- copy 1.5", "var x/eax: int <- increment", "var x: (addr int) <- copy 0", "compare 1.5, 2.5",
    "var x: int, y: int <- integer-divide 7, 2", "const Limit 3", "const x \"text\"", "const", "type x {", "sig x", "fn x {",
    "sig main -> _: int", "x", "syscall_write",
];
const CHARACTERS: &[u8] = b" \t\r\n,./:\"'\\#(){}*-<_05aFx\x01\x0c\xff";

fn words_of(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| byte == b' ').filter(|word| !word.is_empty())
}

fn mutate(rng: &mut Rng, lines: &mut Vec<Vec<u8>>) {
    let line = rng.usize(..lines.len());
    let nearby = lines[line.saturating_sub(rng.usize(..6))].clone();
    let new_word = match rng.u8(..7) {
        0 | 1 => {
            let new = pick(rng, LINES).as_bytes().to_vec();
            return edit(rng, lines, new);
        }
        2 => {
            let new = *pick(rng, CHARACTERS);
            return edit(rng, &mut lines[line], new);
        }
        3 => pick(rng, WORDS).as_bytes(),
        4 => pick(rng, FORMS).name.as_bytes(),
        _ => rng.choice(words_of(&nearby).collect::<Vec<_>>()).unwrap_or_default(),
    };
    let mut words: Vec<_> = words_of(&lines[line]).collect();
    // A word of the same kind keeps the line well formed, so that it reaches the rules about types.
    let kind = |word: &[u8]| (word.last().filter(|last| b":,)".contains(last)).copied(), word == b"<-");
    let alike: Vec<_> = (0..words.len()).filter(|&position| kind(words[position]) == kind(new_word)).collect();
    match rng.choice(alike).filter(|_| rng.bool()) {
        Some(position) => words[position] = new_word,
        None => edit(rng, &mut words, new_word),
    }
    lines[line] = words.join(&b' ');
}

#[test]
fn agrees_on_mutated_programs() {
    let originals: Vec<_> = Case::all().into_iter().filter(|case| case.is_mu() && case.text.len() < 3000).collect();
    let mutant = |rng: &mut Rng| {
        let original = &pick(rng, &originals).text;
        [&mutated(rng, original, mutate), &b"\n# end"[..]].concat()
    };
    check_mutants("mu", mutant, |text| compare(&[text]).map(drop));
}

#[test]
fn agrees_on_subx_that_uses_the_library() {
    check_cases(
        |case| !case.is_mu() && case.directive("std").is_some(),
        |case, scratch| {
            let expected = scratch.mu(&["emit", &case.name]).output()?;
            let actual = scratch.run(COMPILER.to_str().unwrap()).arg(&case.name).output()?;
            ensure!(!case.builds() || actual.stdout == expected.stdout, "the texts differ");
            Ok(())
        },
    );
}
