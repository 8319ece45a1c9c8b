//! Tells the columns that someone lined up from stray spacing. It keeps the first, and evens out the second.

use rustc_hash::FxHashMap;

use super::line::{Cell, Line, Role};

/// The spaces between code and its comment, at the least.
const COMMENT_GAP: usize = 2;
/// Comments form a column if each is within this many lines of the last.
const COMMENT_REACH: usize = 20;

/// Makes each gap one space, except in a table: a run of lines, each lined up with the next, in which some padding
/// makes up for cells of different widths.
pub fn even_out_gaps(lines: &mut [Line]) {
    for paragraph in lines.split_mut(|line| line.role == Role::Blank) {
        let mut rows: Vec<&mut Line> = paragraph.iter_mut().filter(|line| line.has_code()).collect();
        for run in rows.chunk_by_mut(|upper, lower| compare(upper, lower) != Fit::Apart) {
            if !run.windows(2).any(|pair| compare(pair[0], pair[1]) == Fit::Padded) {
                let strays = run.iter_mut().filter(|row| !is_spaced_on_purpose(row));
                strays.flat_map(|row| &mut row.cells[1..]).for_each(|cell| cell.gap = 1);
            }
        }
    }
}

#[derive(PartialEq, Eq)]
enum Fit {
    Apart,
    /// Lined up, but they would be so with single spaces too.
    Alike,
    Padded,
}

/// Lines are lined up if each wide gap leads to a column of the other. One with only wide gaps is plainly a row, so it
/// may have more cells than the other, or a cell that is too wide for its column.
fn compare(upper: &Line, lower: &Line) -> Fit {
    let is_row = |line: &Line| line.cells.iter().all(|cell| cell.gap != 1);
    let (mut is_shared, mut is_padded, mut is_missed) = (false, false, false);
    for (line, other) in [(upper, lower), (lower, upper)] {
        let mut others = other.columns().enumerate().peekable();
        let end = if is_row(line) { other.end() } else { usize::MAX };
        for (index, (column, cell)) in line.columns().enumerate().filter(|(_, (_, cell))| cell.gap > 1) {
            while others.next_if(|(_, (start, _))| *start < column).is_some() {}
            match others.peek() {
                // A word after one space is in the column by chance, unless it is the counterpart.
                Some(&(position, (start, twin))) if start == column && (twin.gap > 1 || position == index) => {
                    is_shared = true;
                    is_padded |= twin.gap != cell.gap;
                }
                _ => is_missed |= column < end,
            }
        }
    }
    let may_overflow = upper.cells.len() == lower.cells.len() && is_row(upper) && is_row(lower);
    match is_shared && upper.indent == lower.indent && (!is_missed || may_overflow) {
        true if is_padded => Fit::Padded,
        true => Fit::Alike,
        false => Fit::Apart,
    }
}

/// In SubX a lone `.` holds an empty column, and bytes may be in groups: `61 00  62 00`.
fn is_spaced_on_purpose(line: &Line) -> bool {
    let is_byte = |cell: &Cell| cell.text.len() == 2 && cell.text.iter().all(u8::is_ascii_hexdigit);
    let has_gap = |gap| line.cells.iter().any(|cell| cell.gap == gap);
    line.cells.iter().any(|cell| &cell.text[..] == b".")
        || has_gap(1) && line.cells.iter().all(|cell| is_byte(cell) && cell.gap <= 2)
}

/// Gives each comment its column. Those that were lined up stay so, and move right together if the code needs room.
pub fn place_comments(lines: &mut [Line]) {
    // Each holds the positions of its lines.
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut latest_at = FxHashMap::<usize, usize>::default();
    for (position, line) in lines.iter_mut().enumerate() {
        let has_code = line.has_code();
        let Some(comment) = &mut line.comment else { continue };
        // A comment alone on its line is in a column only if it goes on with the one above.
        let reach = if has_code { COMMENT_REACH } else { 1 };
        let group = comment.column.and_then(|column| latest_at.get(&column).copied());
        match group.filter(|&group| groups[group].last().is_some_and(|last| position - last <= reach)) {
            Some(group) => groups[group].push(position),
            None if has_code => {
                latest_at.extend(comment.column.map(|column| (column, groups.len())));
                groups.push(vec![position]);
            }
            None => comment.column = None,
        }
    }
    for group in groups {
        let written = lines[group[0]].comment.and_then(|comment| comment.column).filter(|_| group.len() > 1);
        let needed = |line: &Line| line.end() + if line.has_code() { COMMENT_GAP } else { 0 };
        let column = group.iter().map(|&position| needed(&lines[position])).chain(written).max();
        for position in group {
            lines[position].comment.iter_mut().for_each(|comment| comment.column = column);
        }
    }
}
