//! `-O`: what its passes make of the programs in tests/optimizer/, and that no program can tell.

use crate::cases::{Case, check_cases};
use crate::support::{HELLO_MU, Scratch, check_each, has_tool, repository, runs_natively, sources_under, stdout};
use anyhow::{Context, Result, bail, ensure};
use std::fs;
use std::process::Output;

/// Panics if the verifier or the allocation checker finds a fault.
fn build_verified(name: &str, text: &[u8]) -> Result<Vec<u8>> {
    let mut settings = mu::internal::Settings { verify_passes: true, ..Default::default() };
    settings.options.optimize = true;
    mu::internal::build(&[mu::Source { name, text }], &settings).output.context("it is refused")
}

/// Runs the file `name` both ways, and gives the result on which they agree.
fn run_both_ways(scratch: &Scratch, name: &str) -> Result<Output> {
    scratch.write("optimized", build_verified(name, &scratch.read(name))?);
    let (direct, optimized) = (scratch.mu(&["run", name]).output()?, scratch.run("optimized").output()?);
    ensure!(direct == optimized, "directly: {direct:?}\nwith -O: {optimized:?}");
    Ok(direct)
}

fn check_program(name: &str, text: &str) -> Result<()> {
    let scratch = Scratch::with(name, text);
    let status = run_both_ways(&scratch, name)?.status;
    for directive in text.lines().filter_map(|line| line.strip_prefix("#: ")) {
        match directive.splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["status", wanted] => ensure!(status.code() == Some(wanted.parse()?), "{status}"),
            [pass, verb @ ("has" | "lacks"), words] => {
                let form = stdout(&mut scratch.mu(&["emit", "-O", "--after", pass, name]));
                ensure!(form.contains(words) == (verb == "has"), "not so: {directive}\n{form}");
            }
            _ => bail!("unknown directive: {directive}"),
        }
    }
    Ok(())
}

#[test]
fn passes_do_what_they_say() {
    check_each(&sources_under(&repository("tests/optimizer")), |path| {
        let name = path.file_name().unwrap().to_str().unwrap();
        check_program(name, &fs::read_to_string(path)?).context(name.to_owned())
    });
}

#[test]
fn every_case_passes_the_verifier() {
    check_cases(
        |case: &Case| case.is_mu() && case.builds(),
        |case, _| build_verified(&case.name, &case.text).map(drop),
    );
}

#[test]
fn endless_recursion_still_fills_the_stack() {
    let program = "fn main -> _/ebx: int {\n  climb 0\n  return 0\n}\n\n\
                   fn climb n: int {\n  increment n\n  climb n\n}\n";
    if runs_natively() {
        let scratch = Scratch::with("climb.mu", program);
        assert!(stdout(&mut scratch.mu(&["emit", "-O", "--after", "tail", "climb.mu"])).contains("rarely"));
        scratch.mu(&["run", "-O", "climb.mu"]).assert().code(1).stderr(predicates::str::contains("stack overflow"));
    }
}

/// It is large enough to be compacted between passes.
#[test]
fn a_huge_function_keeps_its_results_and_the_line_of_its_error() {
    let sweep = |number: u32| {
        format!(
            "  {{\n    var i: int <- copy 0\n    {{\n      break-if i >= size\n      add-to items[i], {number}\n      \
             sum <- add items[i]\n      i <- increment\n      loop\n    }}\n  }}\n"
        )
    };
    let sweeps: String = (1..=200).map(sweep).collect();
    let program = format!(
        "fn main args: (addr array addr array byte) -> _: int {{\n  var size: int <- length args\n  size <- add 36\n  \
         var items: (handle array int)\n  populate &items, size\n  var sum: int <- copy 0\n{sweeps}  \
         return items[sum]\n}}\n"
    );
    let output = run_both_ways(&Scratch::with("huge.mu", program), "huge.mu").unwrap();
    // Each of the 37 items is 1, then 1 + 2, and so on.
    let sum = 37 * (1..=200).map(|count| count * (count + 1) / 2).sum::<u32>();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("huge.mu:2007") && message.contains(&format!("index {sum} ")), "{message}");
}

#[test]
fn an_unknown_pass_is_wrong_usage() {
    let scratch = Scratch::with("hello.mu", HELLO_MU);
    scratch
        .mu(&["emit", "-O", "--after", "nonsense", "hello.mu"])
        .assert()
        .code(2)
        .stderr(predicates::str::contains("numbering"));
}

#[test]
fn gdb_finds_every_level_of_an_unrolled_recursion() {
    if has_tool("gdb") && runs_natively() {
        let scratch = Scratch::with("recursion.mu", fs::read(repository("tests/optimizer/recursion.mu")).unwrap());
        scratch.mu(&["build", "-O", "recursion.mu"]).assert().success();
        let session = stdout(&mut scratch.command("gdb", &["-nx", "-batch", "-ex", "run", "-ex", "bt", "./recursion"]));
        let frames: Vec<&str> = session.lines().filter(|line| line.starts_with('#')).collect();
        let count = |function: &str, line: u32| {
            let place = format!("recursion.mu:{line}");
            frames.iter().filter(|frame| frame.contains(function) && frame.ends_with(&place)).count()
        };
        assert_eq!([count("descend", 16), count("descend", 21), count("main", 8)], [1, 11, 1], "{session}");
    }
}
