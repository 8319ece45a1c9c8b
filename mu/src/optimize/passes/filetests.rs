//! Runs each pass alone on the functions in `tests/optimizer/passes/PASS.ir`. The README beside them has the format.

use std::fs;
use std::path::PathBuf;

use super::{ALL, Pass};
use crate::optimize::ir::text::parse::{Names, parse};
use crate::optimize::ir::text::show;
use crate::optimize::ir::verify::verify;

const ARROW: &str = "\n=>";
const UNCHANGED: &str = "unchanged";

/// What follows the arrow of a case, given what stands before it. The arrow's own line may name passes to clear up with.
fn outcome(pass: Pass, input: &str, further_passes: &str) -> String {
    let mut names = Names::default();
    let mut function = parse(input, &mut names);
    let before = show(&function, &|callee| names.label(callee));
    assert_eq!(verify(&function), Ok(()), "{input}");

    let has_changed = (pass.run)(&mut function);
    let after = show(&function, &|callee| names.label(callee));
    assert_eq!(verify(&function), Ok(()), "{input}\n`{}` makes:\n{after}", pass.name);
    assert_eq!(has_changed, after != before, "`{}` is wrong about whether it changes:\n{input}", pass.name);
    if !has_changed {
        return format!("{UNCHANGED}\n");
    }

    for name in further_passes.split_whitespace() {
        let further = ALL.iter().find(|pass| pass.name == name).expect("only passes follow an arrow");
        (further.run)(&mut function);
    }
    let after = show(&function, &|callee| names.label(callee));
    let read_back = parse(&after, &mut names);
    assert_eq!(show(&read_back, &|callee| names.label(callee)), after, "the parser does not read the printer's text");
    let (_header, body) = after.split_once('\n').expect("the text has a header");
    body.into()
}

/// The file as it would be if each case had the outcome that it has now.
fn with_outcomes(pass: Pass, file: &str) -> String {
    let mut cases = Vec::new();
    for case in file.split("\n\n") {
        let (input, rest) = case.split_once(ARROW).unwrap_or_else(|| panic!("a case lacks its arrow:\n{case}"));
        let further_passes = rest.lines().next().unwrap_or("");
        cases.push(format!("{input}{ARROW}{further_passes}\n{}", outcome(pass, input, further_passes)));
    }
    cases.join("\n")
}

#[test]
fn each_pass_fires_and_declines_as_its_file_says() {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../tests/optimizer/passes");
    for &pass in ALL {
        let path = folder.join(format!("{}.ir", pass.name));
        let expected = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let actual = with_outcomes(pass, &expected);
        if std::env::var_os("BLESS").is_some() {
            fs::write(&path, &actual).unwrap();
        } else {
            for (actual, expected) in actual.split("\n\n").zip(expected.split("\n\n")) {
                assert!(actual == expected, "{} has:\n{expected}\n\nbut the pass gives:\n{actual}", path.display());
            }
        }
        let declined = actual.lines().filter(|&line| line == UNCHANGED).count();
        assert!(declined > 0, "no case shows `{}` declining", pass.name);
        assert!(declined < actual.matches(ARROW).count(), "no case shows `{}` firing", pass.name);
    }
}
