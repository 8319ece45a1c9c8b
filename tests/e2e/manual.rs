//! Tries every example and command in README.md and docs/. `PAGES=TEXT` keeps the pages whose paths contain TEXT.
//!
//! A page has one scratch folder, and its fenced blocks are taken in order. The tag says what happens to a block:
//!
//! | Tag | The block |
//! |---|---|
//! | `mu`, `subx` | is a program that builds; `subx,std` builds with the library, and `mu,pc` for that target |
//! | `mu,refused`, `subx,refused` | is a program that is refused |
//! | `mu,fragment`, `subx,fragment` | is not built |
//! | `ANY,file=NAME` | is also saved under that name |
//! | `console` | has `$ command` lines, each followed by its exact output; a line `...` stands for any lines |
//! | `sh` | has commands that succeed |
//! | any other | is not tried |
//!
//! Commands that build or install the project, such as `make test`, are not run again. They must be among CI's steps.
#![cfg(unix)]

use crate::support::{MU, Scratch, check_each, has_tool, read_text, repository, runs_natively};
use anyhow::{Context, Result, bail, ensure};
use std::fs;
use std::path::Path;

const LEFT_TO_CI: [&str; 6] = ["make", "cargo", "git", "rustup", "apt-get", "sudo"];
const OPTIONAL_TOOLS: [&str; 7] = ["gcc", "gdb", "qemu-i386", "readelf", "objdump", "addr2line", "nvim"];
/// Folders of the repository that a command may read.
const FOLDERS: [&str; 4] = ["bootstrap", "editors", "examples", "tests"];

struct Page {
    /// From the repository's root.
    path: String,
    prose: String,
    blocks: Vec<Block>,
}

struct Block {
    line: usize,
    tags: Vec<String>,
    text: String,
}

/// A command, with the lines that it prints. Without those, it has to succeed instead.
struct Step<'a> {
    command: &'a str,
    output: Option<Vec<&'a str>>,
}

impl Page {
    fn all() -> Vec<Page> {
        let wanted = std::env::var("PAGES").unwrap_or_default();
        let names = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().file_name());
        let mut paths: Vec<_> = names.map(|name| format!("docs/{}", name.display())).collect();
        paths.extend(FOLDERS.map(|folder| format!("{folder}/README.md")));
        paths.push("README.md".to_owned());
        paths.retain(|path| path.ends_with(".md") && path.contains(&wanted) && repository(path).exists());
        let pages: Vec<_> = paths.iter().map(|path| Page::parse(path, &read_text(path))).collect();
        assert!(!pages.is_empty(), "no page matches {wanted:?}");
        pages
    }

    fn parse(path: &str, text: &str) -> Page {
        let mut page = Page { path: path.to_owned(), prose: String::new(), blocks: Vec::new() };
        let mut lines = text.lines().zip(1..);
        while let Some((line, number)) = lines.next() {
            let Some((indent, tags)) = line.split_once("```").filter(|(indent, _)| indent.trim().is_empty()) else {
                page.prose += &format!("{line}\n");
                continue;
            };
            let body = lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "```");
            let text = body.map(|line| format!("{}\n", line.strip_prefix(indent).unwrap_or(line))).collect();
            page.blocks.push(Block { line: number, tags: tags.split(',').map(str::to_owned).collect(), text });
        }
        page
    }

    fn try_blocks(&self) -> Result<()> {
        let scratch = Scratch::new();
        let failure =
            |block: &Block| Some(format!("{}:{}: {:#}", self.path, block.line, block.try_in(&scratch).err()?));
        let failures: Vec<_> = self.blocks.iter().filter_map(failure).collect();
        ensure!(failures.is_empty(), failures.join("\n"));
        Ok(())
    }

    /// The targets of the links that stay inside the repository.
    fn links(&self) -> Vec<String> {
        let outside_code: String = self.prose.lines().flat_map(|line| line.split('`').step_by(2)).collect();
        let targets = outside_code.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        targets.filter(|target| !target.contains("://")).map(str::to_owned).collect()
    }

    fn has_anchor(&self, anchor: &str) -> bool {
        self.prose.lines().filter(|line| line.starts_with('#')).any(|heading| {
            let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "") == anchor
        })
    }
}

impl Block {
    fn has(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    fn try_in(&self, scratch: &Scratch) -> Result<()> {
        for tag in &self.tags[1..] {
            match tag.strip_prefix("file=") {
                Some(name) => scratch.write(name, &self.text),
                None => {
                    ensure!(["std", "pc", "refused", "fragment"].contains(&&**tag), "the tag `{tag}` means nothing")
                }
            }
        }
        match &*self.tags[0] {
            "" => bail!("the block has no tag; `text` is for one that cannot be tried"),
            language @ ("mu" | "subx") if !self.has("fragment") => self.build(&format!("example.{language}")),
            "console" => run_steps(self.transcript()?, scratch),
            "sh" => run_steps(self.text.lines().map(|command| Step { command, output: None }).collect(), scratch),
            _ => Ok(()),
        }
    }

    fn build(&self, name: &str) -> Result<()> {
        let flags = [("std", "--std"), ("pc", "--target=pc")]
            .into_iter()
            .filter_map(|(tag, flag)| self.has(tag).then_some(flag));
        let output = Scratch::with(name, &self.text).tool("build", name).args(flags).output()?;
        let expected = i32::from(self.has("refused"));
        let messages = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.code() == Some(expected), "the build ends with {}\n{messages}", output.status);
        Ok(())
    }

    fn transcript(&self) -> Result<Vec<Step<'_>>> {
        let mut steps = Vec::new();
        for line in self.text.lines() {
            match line.strip_prefix("$ ") {
                Some(command) => steps.push(Step { command, output: Some(Vec::new()) }),
                None => {
                    steps.last_mut().and_then(|step| step.output.as_mut()).context("output before any `$ `")?.push(line)
                }
            }
        }
        Ok(steps)
    }
}

impl Step<'_> {
    /// The program and its arguments, without the variables that are set for it.
    fn words(&self) -> impl Iterator<Item = &str> {
        self.command.split_whitespace().skip_while(|word| word.contains('='))
    }

    fn can_run_here(&self) -> bool {
        let has_tools = self.words().filter(|word| OPTIONAL_TOOLS.contains(word)).all(has_tool);
        has_tools && (!self.words().any(|word| word.starts_with("./") || word == "gdb") || runs_natively())
    }

    fn find_in_ci(&self) -> Result<()> {
        let start = self.words().take(2).collect::<Vec<_>>().join(" ") + " ";
        let scripts =
            [".ci/run", ".ci/try-installing.sh", "Makefile"].map(read_text).concat().replace("$(CARGO)", "cargo");
        let is_step = |line: &str| (line.split('#').next().unwrap().to_owned() + " ").contains(&start);
        ensure!(scripts.lines().any(is_step), "CI does not run `{}`", start.trim());
        Ok(())
    }
}

/// Runs the commands in one shell, so that `$?` and variables carry over.
fn run_steps(steps: Vec<Step>, scratch: &Scratch) -> Result<()> {
    let is_left_to_ci = |step: &Step| step.words().next().is_some_and(|program| LEFT_TO_CI.contains(&program));
    let (left_to_ci, steps): (Vec<_>, Vec<_>) = steps.into_iter().partition(is_left_to_ci);
    left_to_ci.iter().try_for_each(Step::find_in_ci)?;
    if !steps.iter().all(Step::can_run_here) {
        return Ok(());
    }
    let mut script = "exec 2>&1\nconclude() { printf '\\0%s\\0' $1; return $1; }\n".to_owned();
    script.extend(steps.iter().map(|step| format!("{}\nconclude $?\n", step.command)));
    for folder in FOLDERS {
        if script.contains(&format!("{folder}/")) && !scratch.path(folder).exists() {
            scratch.command("cp", &["-R"]).arg(repository(folder)).arg(".").assert().success();
        }
    }
    let path = format!("{}:{}", Path::new(MU).parent().unwrap().display(), std::env::var("PATH")?);
    let output = scratch.shell(&script).env("PATH", path).env("HOME", scratch.path("")).env("LC_ALL", "C").output()?;
    let output = String::from_utf8_lossy(&output.stdout);
    let mut pieces = output.split('\0');
    for step in steps {
        let (printed, status) = (pieces.next().unwrap_or_default(), pieces.next().unwrap_or("none"));
        let is_right = match step.output {
            Some(expected) => matches(&expected, &printed.lines().collect::<Vec<_>>()),
            None => status == "0",
        };
        ensure!(is_right, "`{}` has the status {status}, and prints:\n{printed}", step.command);
    }
    Ok(())
}

fn matches(expected: &[&str], printed: &[&str]) -> bool {
    match (expected, printed) {
        ([first, rest @ ..], _) if first.trim() == "..." => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        ([first, rest @ ..], [line, lines @ ..]) => first.trim_end() == line.trim_end() && matches(rest, lines),
        _ => expected.iter().chain(printed).all(|line| line.is_empty()),
    }
}

#[test]
fn examples_and_commands_work() {
    check_each(&Page::all(), Page::try_blocks);
}

#[test]
fn links_lead_somewhere() {
    check_each(&Page::all(), |page| {
        let is_broken = |link: &String| {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let own = repository(&page.path);
            let target = if file.is_empty() { own } else { own.with_file_name(file) };
            let has_anchor = |text: String| Page::parse(file, &text).has_anchor(anchor);
            !target.exists() || !anchor.is_empty() && !fs::read_to_string(target).is_ok_and(has_anchor)
        };
        let broken: Vec<_> = page.links().into_iter().filter(is_broken).collect();
        ensure!(broken.is_empty(), "{}: broken links to {broken:?}", page.path);
        Ok(())
    });
}

#[test]
fn a_wrong_example_is_noticed() {
    for (tag, text, complaint) in [
        ("mu", "fn main {", "the build ends with"),
        ("subx,refused", "== code 0x09000000\nEntry:\nc3\n== data 0x0a000000\n0", "the build ends with"),
        ("mu,fragmant", "fn main {", "means nothing"),
        ("", "anything", "no tag"),
        ("console", "$ echo one\ntwo", "prints:\none"),
        ("console", "$ echo one; echo two\none", "prints:\none\ntwo"),
        ("console", "$ false\n$ echo $?\n0", "prints:\n1"),
        ("console", "$ seq 3\n...\n2", "prints:\n1"),
        ("sh", "mu build missing.mu", "has the status 1"),
        ("sh", "make tes", "CI does not run `make tes`"),
    ] {
        let failure = Page::parse("page.md", &format!("```{tag}\n{text}\n```\n")).try_blocks().unwrap_err();
        assert!(failure.to_string().contains(complaint), "{text}: {failure}");
    }
}
