//! Draws problems as rustc does: the message, the place, the source line with the word underlined, notes and help.

use super::place::Place;
use super::printable::{clip, clip_message, printable, printable_lines};
use super::{Problem, Tally};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::io::IsTerminal;

/// How many characters of a long line are shown on each side of the word.
const CONTEXT: usize = 100;
/// Lines are clipped here, at a cost that does not grow with their length, so the renderer need not clip again.
const UNLIMITED_WIDTH: usize = 4096;

pub fn render(problems: &[Problem], summary: Option<Tally>) -> String {
    let stderr = std::io::stderr();
    let in_colour = stderr.is_terminal() && anstream::AutoStream::choice(&stderr) != anstream::ColorChoice::Never;
    let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() }.term_width(UNLIMITED_WIDTH);
    let mut reports: Vec<_> = problems.iter().map(|problem| renderer.render(&groups(problem))).collect();
    if let Some(tally) = summary {
        reports.push(renderer.render(&[Group::with_title(Level::NOTE.no_name().primary_title(tally.describe()))]));
    }
    reports.join("\n\n") + "\n"
}

fn groups<'a>(problem: &Problem<'a>) -> Vec<Group<'a>> {
    let level = if problem.is_error { Level::ERROR } else { Level::WARNING };
    let mut title = level.primary_title(printable(&clip_message(problem.message)));
    if problem.place.is_some() {
        title = title.id(problem.code);
    }
    let mut groups = vec![with_excerpt(Group::with_title(title), problem.place.as_ref())];
    for (message, place) in &problem.notes {
        let title = Level::NOTE.secondary_title(printable(&clip_message(message)));
        groups.push(with_excerpt(Group::with_title(title), place.as_ref()));
    }
    if let Some(help) = problem.help
        && let Some(last) = groups.pop()
    {
        groups.push(last.element(Level::HELP.message(printable_lines(&clip_message(help)))));
    }
    groups
}

fn with_excerpt<'a>(group: Group<'a>, place: Option<&Place>) -> Group<'a> {
    let Some(place) = place else { return group };
    let before = printable(&clip(place.before, 0, CONTEXT));
    let marked = printable(&clip(place.marked, CONTEXT / 2, CONTEXT / 2));
    let after = printable(&clip(place.after, CONTEXT, 0));
    let underline = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
    let starts_at_column_1 = before.chars().count() + 1 == place.column();
    let snippet = Snippet::source(before + &marked + &after).line_start(place.line).annotation(underline);
    let file = printable(place.file);
    if starts_at_column_1 {
        group.element(snippet.path(file))
    } else {
        // The renderer would count the column from the clipped text.
        group.element(Origin::path(file).line(place.line).char_column(place.column())).element(snippet)
    }
}
