//! Tells the columns that someone lined up from stray spacing. It keeps the first, and evens out the second.

use rustc_hash::FxHashMap;

use super::line::{Cell, Line, Role};

/// The spaces after a cell that is too wide for its column.
const OVERFLOW_GAP: usize = 2;
/// The spaces between code and its comment, at the least.
const COMMENT_GAP: usize = 2;
/// Comments form a column if each is within this many lines of the last.
const COMMENT_REACH: usize = 20;

/// Makes each gap one space, except in the rows of a table.
pub fn even_out_gaps(lines: &mut [Line]) {
    for paragraph in lines.split_mut(|line| line.role == Role::Blank) {
        let mut rows: Vec<&mut Line> = paragraph.iter_mut().filter(|line| line.has_code()).collect();
        // A line that closes up may have been all that another lined up with.
        while close_up_strays(&mut rows) {}
    }
}

/// The gaps that lead up to one column.
#[derive(Clone, Copy)]
struct Gaps {
    count: usize,
    first: usize,
    /// So the padding makes up for cells of different widths.
    do_differ: bool,
}

fn wide_gaps<'l>(line: &'l Line) -> impl Iterator<Item = (usize, (usize, &'l Cell))> {
    line.columns().enumerate().filter(|(_, (_, cell))| cell.gap > 1)
}

/// Returns whether it changed a line.
fn close_up_strays(rows: &mut [&mut Line]) -> bool {
    let columns = padded_columns(rows);
    let mut has_changed = false;
    for row in rows {
        let gaps: Vec<Gaps> = wide_gaps(row).map(|(_, (column, _))| columns[&column]).collect();
        let fits = |gaps: &Gaps| gaps.count > 1 || gaps.first == OVERFLOW_GAP;
        let is_in_table = gaps.iter().all(fits) && gaps.iter().any(|gaps| gaps.do_differ);
        if !gaps.is_empty() && !is_in_table && !is_spaced_on_purpose(row) {
            row.cells.iter_mut().skip(1).for_each(|cell| cell.gap = 1);
            has_changed = true;
        }
    }
    has_changed
}

/// The columns that some row is padded out to. A cell with no padding counts if it is beside its padded counterpart.
fn padded_columns(rows: &[&mut Line]) -> FxHashMap<usize, Gaps> {
    let mut columns = FxHashMap::default();
    let mut add = |column, gap| {
        let gaps = columns.entry(column).or_insert(Gaps { count: 0, first: gap, do_differ: false });
        gaps.count += 1;
        gaps.do_differ |= gap != gaps.first;
    };
    for (position, row) in rows.iter().enumerate().filter(|(_, row)| wide_gaps(row).next().is_some()) {
        let neighbours = [position.wrapping_sub(1), position + 1].map(|position| rows.get(position));
        let neighbours = neighbours.map(|row| row.iter().flat_map(|row| row.columns()).collect::<Vec<_>>());
        for (index, (column, cell)) in wide_gaps(row) {
            add(column, cell.gap);
            let mut counterparts = neighbours.iter().filter_map(|cells| cells.get(index));
            if counterparts.any(|(start, cell)| *start == column && cell.gap == 1) {
                add(column, 1);
            }
        }
    }
    columns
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
