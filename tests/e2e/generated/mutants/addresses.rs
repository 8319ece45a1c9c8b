//! Takes a valid program, and says whether it may observe where something lies, which `-O` is free to change.
//!
//! An addr becomes a number only by being copied to, or compared with, what is not an addr, or when a number takes over its
//! register with the value in it. Two addrs show their order
//! only in a comparison. So it is enough to know which variables are addrs, and their declarations say that.

use super::words;
use mu::internal::FORMS;

/// A variable's name or its register, as in `/eax`, and how many times `addr` starts its type.
type Variable<'a> = (&'a str, usize);

const COPIES: &[&str] = &["copy", "copy-byte", "reinterpret", "convert"];
const COPIES_TO_MEMORY: &[&str] = &["copy-to", "copy-byte-to"];

pub fn may_observe_addresses(text: &str) -> bool {
    let lines: Vec<_> = text.lines().map(words).collect();
    let constants = lines.iter().filter_map(|line| match line[..] {
        ["const", name, literal] if literal.starts_with('"') => Some((name, 1)),
        _ => None,
    });
    let mut variables: Vec<Variable> = constants.collect();
    let mut block_starts = Vec::new();
    for line in &lines {
        match line[..] {
            [.., "{"] => block_starts.push(variables.len()),
            ["}"] => variables.truncate(block_starts.pop().unwrap_or_default()),
            _ => {}
        }
        let declared = declarations(line);
        if observes(line, &variables, &declared) {
            return true;
        }
        if matches!(line[..], ["var" | "fn", ..]) {
            variables.extend(declared);
        }
    }
    false
}

fn declarations<'a>(line: &[&'a str]) -> Vec<Variable<'a>> {
    let mut declared = Vec::new();
    for (position, word) in line.iter().enumerate() {
        let Some(word) = word.strip_suffix(':') else { continue };
        let (name, register) = word.split_at(word.find('/').unwrap_or(word.len()));
        let addrs =
            line[position + 1..].iter().filter(|&&word| word != "(").take_while(|&&word| word == "addr").count();
        declared.push((name, addrs));
        if !register.is_empty() {
            declared.push((register, addrs));
        }
    }
    declared
}

fn observes(line: &[&str], variables: &[Variable], declared: &[Variable]) -> bool {
    let is_addr = |operand: &str| {
        let (name, stars) = operand.strip_prefix('*').map_or((operand, 0), |name| (name, 1));
        operand.starts_with('"') || variables.iter().rfind(|it| it.0 == name).is_some_and(|it| it.1 > stars)
    };
    let updates = |verb: &&str| FORMS.iter().any(|form| form.name == *verb && form.reads_output());
    let verb = line.iter().skip_while(|&&word| word != "<-").nth(1);
    if verb.is_some_and(updates) && declared.iter().any(|&(name, _)| name.starts_with('/') && is_addr(name)) {
        return true;
    }
    match *line {
        ["var", .., "<-", verb, source] if COPIES.contains(&verb) => {
            is_addr(source) && declared.iter().all(|&(_, addrs)| addrs == 0)
        }
        [target, "<-", verb, source] if COPIES.contains(&verb) => is_addr(source) && !is_addr(target),
        [verb, target, source] if COPIES_TO_MEMORY.contains(&verb) => is_addr(source) && !is_addr(target),
        ["compare", _, right] => is_addr(right),
        ["break-if" | "loop-if", left, relation, right, ..] => {
            is_addr(right) && !(is_addr(left) && matches!(relation, "=" | "!="))
        }
        _ => false,
    }
}

#[test]
fn only_programs_that_see_addresses_are_left_out() {
    let start = "fn f p: (addr int), q: (addr addr int), n: int {\n";
    let observes = |line: &str| may_observe_addresses(&format!("{start}{line}\n}}\n"));
    for line in ["var k: int <- copy p", "copy-to n, *q", "n <- copy \"a b\"", "compare n, p", "break-if p < *q"] {
        assert!(observes(line), "{line}");
    }
    assert!(observes("var r/eax: (addr int) <- copy p\nvar k/eax: int <- add 1"));
    assert!(!observes("var r/eax: (addr int) <- copy p\nvar k/ecx: int <- add 1"));
    for line in ["var k: (addr int) <- copy p", "copy-to n, *p", "copy-to *q, p", "compare p, 0", "break-if p = *q"] {
        assert!(!observes(line), "{line}");
    }
}
