//! What is in `editors/`: its word lists against the tables, and its Vim and Neovim set-up in the real editors.
//! `editors/vscode/test.js` tests the rest of that extension, since it needs packages from npm.

use crate::language_server::client::Client;
use crate::support::{MU, Scratch, has_tool, read_text, repository};
use mu::internal::{CONDITIONS, built_in_verbs};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};
use subx::internal::outline::KINDS;
use subx::x86::{BYTE_REGISTERS, FLOAT_REGISTERS, REGISTERS};

fn read(path: &str) -> String {
    read_text(&format!("editors/{path}"))
}

fn read_json(path: &str) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

fn set<T: ToString>(words: impl IntoIterator<Item = T>) -> BTreeSet<String> {
    words.into_iter().map(|word| word.to_string()).collect()
}

fn vim_keywords(language: &str, group: &str) -> BTreeSet<String> {
    let (text, start) =
        (read(&format!("vim/syntax/{language}.vim")), format!("syntax keyword {language}{group} contained "));
    set(text.lines().filter_map(|line| line.strip_prefix(&start)).flat_map(|words| words.split(' ')))
}

/// The words of the rule's `(?:a|b|c)`.
fn textmate_choices(language: &str, rule: &str) -> BTreeSet<String> {
    let grammar = read_json(&format!("vscode/syntaxes/{language}.json"));
    let pattern = grammar["repository"][rule]["match"].as_str().unwrap();
    set(pattern.split_once("(?:").unwrap().1.split_once(')').unwrap().0.split('|'))
}

const OTHER_JUMPS: [&str; 7] = ["break", "break-if", "break-unless", "loop", "loop-if", "loop-unless", "return"];

#[test]
fn word_lists_are_those_of_the_tables() {
    let mut client = Client::with(&[]);
    let conditions = set(CONDITIONS.iter().map(|condition| condition.name));
    assert_eq!(textmate_choices("mu", "jump"), conditions);
    let branches = conditions.iter().flat_map(|name| [format!("break-if-{name}"), format!("loop-if-{name}")]);
    assert_eq!(vim_keywords("mu", "Jump"), &set(branches) | &set(OTHER_JUMPS));
    let verbs = set(built_in_verbs().map(|verb| str::from_utf8(verb).unwrap()));
    for (language, list, words) in [
        ("mu", "Primitive", &verbs - &vim_keywords("mu", "Jump")),
        ("mu", "Register", set(client.completions("a.mu", "fn f -> _/|"))),
        ("subx", "Kind", set(KINDS)),
        ("subx", "Register", set([REGISTERS, BYTE_REGISTERS, FLOAT_REGISTERS].concat())),
    ] {
        assert_eq!(vim_keywords(language, list), words);
        assert_eq!(textmate_choices(language, &list.to_lowercase()), words);
    }
}

#[test]
fn the_extension_names_files_that_exist() {
    let manifest = read_json("vscode/package.json");
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    let file = |path: &Value| format!("vscode/{}", path.as_str().unwrap());
    assert!(read(&file(&manifest["main"])).contains(r#"args: ["lsp"]"#));
    for position in 0..2 {
        let [language, grammar] = ["languages", "grammars"].map(|key| &manifest["contributes"][key][position]);
        assert_eq!(read_json(&file(&language["configuration"]))["comments"]["lineComment"], "#");
        assert_eq!(read_json(&file(&grammar["path"]))["scopeName"], grammar["scopeName"]);
        assert_eq!(language["id"], grammar["language"]);
    }
}

/// Runs a script from `tests/e2e/editors`, which writes its failures, or `passed`, to the file `result`.
fn run_script(editor: &str, flags: &[&str], script: &str) {
    if !has_tool(editor) {
        return;
    }
    let scratch = Scratch::new();
    let path = env::var_os("PATH").unwrap_or_default();
    let path = Path::new(MU).parent().map(Path::to_owned).into_iter().chain(env::split_paths(&path));
    let mut command = scratch.command(editor, flags);
    command.args(["-u", "NONE", "-i", "NONE", "-n", "--cmd", "let &runtimepath = $EDITORS . '/vim,' . &runtimepath"]);
    command
        .args(["--cmd", "syntax on | filetype plugin indent on", "-S"])
        .arg(repository("tests/e2e/editors").join(script));
    command.env("PATH", env::join_paths(path).unwrap()).env("EDITORS", repository("editors"));
    command.envs(["HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"].map(|name| (name, scratch.path(""))));
    let output = command.args(["-c", "qall!"]).output().unwrap();
    let result = fs::read_to_string(scratch.path("result")).unwrap_or_default();
    assert!(result == "passed\n", "{result}\n{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn vim_highlights_indents_formats_and_checks() {
    run_script("vim", &["-N", "-e", "-s"], "plugin.vim");
}

#[test]
fn neovim_highlights_indents_formats_and_checks() {
    run_script("nvim", &["--headless"], "plugin.vim");
}

#[test]
fn neovim_works_with_the_server() {
    run_script("nvim", &["--headless"], "server.lua");
}
