//! Takes a program, and returns it with a few small changes. It knows no types, so the checker refuses many.

use super::words;
use fastrand::Rng;
use std::ops::Range;

/// Words that can often stand for one another.
const FAMILIES: &[&[&str]] = &[
    &["copy", "add", "subtract", "multiply", "divide", "remainder", "and", "or", "xor"],
    &["copy", "add", "subtract", "multiply", "divide", "min", "max", "square-root"],
    &["shift-left", "shift-right", "shift-right-signed", "add"],
    &["copy-to", "add-to", "subtract-from", "and-with", "or-with", "xor-with", "copy-byte-to"],
    &["increment", "decrement", "negate", "not"],
    &["convert", "truncate", "reinterpret"],
    &["=", "!=", "<", ">", "<=", ">="],
    &["break-if-=", "break-if-!=", "break-if-<", "break-if->", "break-if-<=", "break-if->=", "break-if-addr<"],
    &["loop-if-=", "loop-if-!=", "loop-if-<", "loop-if->", "loop-if-<=", "loop-if->=", "loop-if-addr>="],
    &["break-if-float<", "break-if-float>", "break-if-float<=", "break-if-float>=", "break-if-="],
    &["break", "loop"],
    &["int", "byte", "boolean"],
];

const NUMBERS: &[i32] = &[0, 1, -1, 2, 3, 7, 31, 32, 127, 128, 255, 256, 600, 1025, 5000, 65536, i32::MAX, i32::MIN];

type Lines = Vec<String>;

/// Changes the line at this position, if it can. The range is its function's body.
type Mutation = fn(&mut Rng, &mut Lines, usize, Range<usize>) -> Option<()>;

const MUTATIONS: &[Mutation] = &[
    change_number,
    change_number,
    change_verb,
    change_verb,
    change_operand,
    change_operand,
    free_register,
    drop_line,
    copy_line,
    move_line,
    repeat_line,
];

pub fn mutate(text: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    let mut wanted = rng.usize(1..=3);
    // Most lines suit only a few mutations, and a tiny program may suit none.
    for _ in 0..100 {
        let position = rng.usize(..lines.len());
        let Some(body) = body_around(&lines, position) else { continue };
        wanted -= usize::from(MUTATIONS[rng.usize(..MUTATIONS.len())](rng, &mut lines, position, body).is_some());
        if wanted == 0 {
            break;
        }
    }
    lines.join("\n") + "\n"
}

/// Nothing unless the line is a statement.
fn body_around(lines: &[String], position: usize) -> Option<Range<usize>> {
    let is_outermost = |line: &String| line.starts_with(|first: char| !first.is_whitespace() && first != '#');
    let header = lines[..position].iter().rposition(is_outermost).filter(|&header| lines[header].starts_with("fn "))?;
    let end = position + lines[position..].iter().position(is_outermost)?;
    let is_statement = !matches!(words(&lines[position])[..], [] | [.., "{" | "}"]);
    (is_statement && position < end).then_some(header + 1..end)
}

/// Replaces one of the words for which `replacement` has something else.
fn change_word(rng: &mut Rng, line: &mut String, replacement: impl Fn(&mut Rng, &str) -> Option<String>) -> Option<()> {
    let mut words: Vec<_> = words(line).into_iter().map(String::from).collect();
    let choices = words
        .iter()
        .enumerate()
        .filter_map(|(position, word)| Some((position, replacement(rng, word).filter(|other| other != word)?)));
    let choices: Vec<_> = choices.collect();
    let (position, word) = rng.choice(choices)?;
    words[position] = word;
    *line = format!("  {}", words.join(" "));
    Some(())
}

fn change_number(rng: &mut Rng, lines: &mut Lines, position: usize, _: Range<usize>) -> Option<()> {
    change_word(rng, &mut lines[position], |rng, word| {
        let digits = word.split('/').next()?;
        let number = digits.strip_prefix("0x").map_or(digits.parse(), |hex| i64::from_str_radix(hex, 16)).ok()? as i32;
        let nearby = [number.wrapping_add(1), number.wrapping_sub(1), number.wrapping_mul(2), number / 64];
        let number = if rng.bool() { rng.choice(nearby)? } else { *rng.choice(NUMBERS)? };
        Some(format!("{number:#x}"))
    })
}

fn change_verb(rng: &mut Rng, lines: &mut Lines, position: usize, _: Range<usize>) -> Option<()> {
    change_word(rng, &mut lines[position], |rng, word| {
        let families: Vec<_> = FAMILIES.iter().filter(|family| family.contains(&word)).collect();
        let family = rng.choice(families)?;
        rng.choice(*family).map(|verb| verb.to_string())
    })
}

/// Puts one of the function's variables in the place of another that is declared with the same type.
fn change_operand(rng: &mut Rng, lines: &mut Lines, position: usize, body: Range<usize>) -> Option<()> {
    let declared = |line: &String| {
        let (name, rest) = line.trim_start().strip_prefix("var ")?.split_once(':')?;
        Some((name.split('/').next()?.to_owned(), rest.split("<-").next()?.trim().to_owned()))
    };
    let variables: Vec<_> = lines[body.start..position].iter().filter_map(declared).collect();
    change_word(rng, &mut lines[position], |rng, word| {
        let name = word.trim_start_matches('*');
        let (_, ty) = variables.iter().rfind(|variable| variable.0 == name)?;
        let (other, _) = rng.choice(variables.iter().filter(|variable| variable.1 == *ty).collect::<Vec<_>>())?;
        Some(word.replace(name, other))
    })
}

fn free_register(rng: &mut Rng, lines: &mut Lines, position: usize, _: Range<usize>) -> Option<()> {
    change_word(rng, &mut lines[position], |_, word| Some(format!("{}:", word.strip_suffix(':')?.split_once('/')?.0)))
}

fn drop_line(_: &mut Rng, lines: &mut Lines, position: usize, _: Range<usize>) -> Option<()> {
    (!is_declaration(&lines[position])).then(|| _ = lines.remove(position))
}

fn copy_line(rng: &mut Rng, lines: &mut Lines, position: usize, body: Range<usize>) -> Option<()> {
    lines.insert(rng.usize(position..body.end), lines[position].clone());
    Some(())
}

fn move_line(rng: &mut Rng, lines: &mut Lines, position: usize, body: Range<usize>) -> Option<()> {
    let target = position.saturating_add_signed(rng.isize(-3..=3)).clamp(body.start, body.end - 1);
    let line = lines.remove(position);
    lines.insert(target, line);
    (target != position).then_some(())
}

/// Puts a statement in a loop, which may run no round at all.
fn repeat_line(rng: &mut Rng, lines: &mut Lines, position: usize, _: Range<usize>) -> Option<()> {
    if is_declaration(&lines[position]) {
        return None;
    }
    let (line, rounds) = (&lines[position], rng.choice([0, 2, 3, 9])?);
    let repeated = format!(
        "  var round: int <- copy 0\n  {{\n  break-if round >= {rounds}\n  round <- increment\n{line}\n  loop\n  }}"
    );
    lines.splice(position..=position, repeated.lines().map(String::from));
    Some(())
}

fn is_declaration(line: &str) -> bool {
    line.trim_start().starts_with("var ")
}
