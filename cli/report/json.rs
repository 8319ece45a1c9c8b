//! Writes problems as JSON, one object per line. Every object has the same keys; docs/commands.md lists them.

use super::place::Place;
use super::printable::{clip_message, is_unsafe};
use super::{Problem, Tally};
use serde_json::{Value, json};

pub fn render(problems: &[Problem], summary: Option<Tally>) -> String {
    let severity = |problem: &Problem| if problem.is_error { "error" } else { "warning" };
    let mut objects: Vec<_> = problems.iter().map(|problem| object(problem, severity(problem))).collect();
    if let Some(tally) = summary.filter(Tally::is_cut_short) {
        objects.push(object(&Problem::error("too-many-diagnostics", &tally.describe()), "note"));
    }
    objects.iter().map(|object| escape_unsafe(&object.to_string()) + "\n").collect()
}

fn object(problem: &Problem, severity: &str) -> Value {
    let mut object = located(problem.message, problem.place.as_ref());
    object["severity"] = severity.into();
    object["code"] = problem.code.into();
    object["file"] = problem.file.into();
    object["notes"] = problem.notes.iter().map(|(message, place)| located(message, place.as_ref())).collect();
    object["help"] = problem.help.map(clip_message).into();
    object
}

fn located(message: &str, place: Option<&Place>) -> Value {
    json!({
        "message": clip_message(message),
        "file": place.map(|place| place.file),
        "line": place.map(|place| place.line),
        "column": place.map(Place::column),
        "end_column": place.map(Place::end_column),
    })
}

/// JSON requires escapes only below 0x20, and terminals obey more than those.
fn escape_unsafe(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if is_unsafe(character) {
            escaped += &format!("\\u{:04x}", character as u32);
        } else {
            escaped.push(character);
        }
    }
    escaped
}
