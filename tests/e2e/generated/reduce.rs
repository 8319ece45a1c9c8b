//! Shrinks a program by dropping lines and blocks, for as long as it shows the same fault.

pub fn reduce(text: &str, shows_fault: impl Fn(&str) -> bool) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    loop {
        let count = lines.len();
        // From the end, so that a variable's uses go before its declaration.
        for start in (0..count).rev() {
            if let Some(smaller) = without(&lines, start).into_iter().find(|smaller| shows_fault(&joined(smaller))) {
                lines = smaller;
            }
        }
        if lines.len() == count {
            return joined(&lines);
        }
    }
}

fn joined(lines: &[&str]) -> String {
    lines.join("\n") + "\n"
}

/// The ways to drop a line. One that opens a block goes with the whole block, or with the closing brace alone.
fn without<'a>(lines: &[&'a str], start: usize) -> Vec<Vec<&'a str>> {
    let mut depth = 0;
    let length = lines[start..].iter().position(|line| {
        depth += i32::from(line.ends_with('{')) - i32::from(line.trim() == "}");
        depth <= 0
    });
    let Some(end) = length.filter(|_| depth == 0).map(|length| start + length) else { return Vec::new() };
    let (before, after) = (&lines[..start], &lines[end + 1..]);
    let mut ways = vec![[before, after].concat()];
    ways.extend((end > start).then(|| [before, &lines[start + 1..end], after].concat()));
    ways
}
