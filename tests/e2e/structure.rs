//! Each crate's modules are stages, and each uses only those before it. So there are no cycles between them.

use crate::support::repository;
use std::collections::HashMap;
use std::fs;
use walkdir::WalkDir;

/// Each crate's modules in order. Those in one entry do not use each other.
#[rustfmt::skip]
const CRATES: [(&str, &[&str]); 3] = [
    ("mu/src", &[
        "problem", "target", "options", "syntax", "program", "check", "writer", "translate optimize", "link", "compile",
        "editor",
    ]),
    ("subx/src", &[
        "source diagnostic parallel", "x86", "options", "syntax", "preprocess", "assemble", "link", "formats",
        "workbench emulator", "pipeline",
    ]),
    ("cli", &["status", "system", "files", "report", "flags", "emulate", "launch", "job", "pc", "testing", "lsp", "commands"]),
];

/// The crates' roots, which may use any module.
const ROOTS: [&str; 3] = ["lib", "bin/mu", "bin/subx"];

/// The first name of each path in the text that starts at the crate's root. The file lies `depth` modules below that.
fn names_from_root(text: &str, depth: usize) -> Vec<String> {
    // Unit tests may use the whole crate, and comments may link to any of it.
    let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
    let code: String =
        code.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|it| [it, " "]).collect();
    let mut names = Vec::new();
    for root in ["crate::".to_owned(), "super::".repeat(depth)] {
        for rest in code.split(&root).skip(1) {
            names.extend(first_names(rest));
        }
    }
    names
}

/// `a` of `a::b`, and `a` and `d` of `{a::{b, c}, d}`.
fn first_names(paths: &str) -> Vec<String> {
    let name_at = |text: &str| text.trim_start().chars().take_while(|&it| it.is_alphanumeric() || it == '_').collect();
    let Some(group) = paths.strip_prefix('{') else { return vec![name_at(paths)] };
    let (mut names, mut depth) = (vec![name_at(group)], 0);
    for (position, character) in group.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => names.push(name_at(&group[position + 1..])),
            _ => {}
        }
    }
    names
}

/// The module that each name which the crate's root exports comes from.
fn exports(root: &str) -> HashMap<String, String> {
    let mut modules = HashMap::new();
    for path in root.split("\npub use ").skip(1).map(|rest| rest.trim_start_matches("self::")) {
        let path = path.split(';').next().unwrap();
        let names = first_names(path.rsplit("::").next().unwrap());
        modules.extend(names.into_iter().map(|name| (name, first_names(path).remove(0))));
    }
    modules
}

fn uses_of_later_stages(folder: &str, stages: &[&str]) -> Vec<String> {
    let stage_of = |module: &str| stages.iter().position(|stage| stage.split(' ').any(|name| name == module));
    let root = repository(folder);
    let exports = exports(&fs::read_to_string(root.join("lib.rs")).unwrap());
    let mut faults = Vec::new();
    for entry in WalkDir::new(&root).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        let Some(name) = path.strip_prefix(&root).unwrap().to_str().unwrap().strip_suffix(".rs") else { continue };
        let modules: Vec<_> = name.split(['/', '\\']).filter(|&part| part != "mod").collect();
        if ROOTS.contains(&name) {
            continue;
        }
        let stage =
            stage_of(modules[0]).unwrap_or_else(|| panic!("{folder}/{name} is in no stage of this test's list"));
        for used in names_from_root(&fs::read_to_string(&path).unwrap(), modules.len()) {
            let used = exports.get(&used).filter(|_| stage_of(&used).is_none()).unwrap_or(&used);
            if used != modules[0] && stage_of(used).is_some_and(|other| other >= stage) {
                faults.push(format!("{folder}/{name}.rs uses {used}"));
            }
        }
    }
    faults
}

#[test]
fn no_stage_uses_a_later_one() {
    let faults: Vec<_> = CRATES.iter().flat_map(|(folder, stages)| uses_of_later_stages(folder, stages)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_use_of_a_later_stage_is_found() {
    let (folder, stages) = CRATES[0];
    let reversed: Vec<_> = stages.iter().rev().copied().collect();
    assert!(uses_of_later_stages(folder, &reversed).contains(&"mu/src/check/mod.rs uses syntax".to_owned()));
    assert_eq!(names_from_root("use crate::{a::{b, c}, d};\nuse super::super::e::F;", 2), ["a", "d", "e"]);
}
