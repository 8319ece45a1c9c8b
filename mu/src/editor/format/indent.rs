//! Gives each line its indentation: a step for each open block, and in SubX one more, to stand under a label.

use super::line::{Line, Role};
use crate::syntax::language::Language;

const STEP: usize = 2;
/// Blocks past this depth stay level, so that the output is in proportion to the input.
const DEEPEST: usize = 64;

pub fn indent(lines: &mut [Line], language: Language) {
    let of_statement = |depth: usize| STEP * (depth.min(DEEPEST) + usize::from(language == Language::Subx));
    let (mut depth, mut position, mut is_in_macro) = (0usize, 0, false);
    while let Some(line) = lines.get_mut(position) {
        if line.role == Role::Comment {
            let count = lines[position..].iter().take_while(|line| line.role == Role::Comment).count();
            let follows_statement = lines[..position].last().is_some_and(|above| above.indent > 0 || is_label(above));
            let is_indented = match lines.get(position + count).map(|below| below.role) {
                Some(Role::Margin | Role::Macro) => false,
                None | Some(Role::Blank) => depth > 0 || follows_statement,
                _ => true,
            };
            for line in &mut lines[position..position + count] {
                line.indent = if is_indented && !is_commented_out(line) { of_statement(depth) } else { 0 };
            }
            position += count;
            continue;
        }
        let ends_macro = line.role == Role::Close && depth == 0 && std::mem::take(&mut is_in_macro);
        is_in_macro |= line.role == Role::Macro;
        depth = depth.saturating_sub(usize::from(line.role == Role::Close));
        let is_at_margin = ends_macro || matches!(line.role, Role::Blank | Role::Margin | Role::Macro);
        line.indent = if is_at_margin { 0 } else { of_statement(depth) };
        depth += usize::from(line.role == Role::Open);
        position += 1;
    }
}

/// By custom, `#?` at the margin switches off a line, which keeps its own indentation after that.
fn is_commented_out(line: &Line) -> bool {
    line.comment.is_some_and(|comment| comment.column == Some(0) && comment.text.starts_with(b"#?"))
}

fn is_label(line: &Line) -> bool {
    line.role == Role::Margin && line.cells.len() == 1
}
