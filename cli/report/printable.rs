//! Makes text from the input safe to show, and short enough to read.

const ELLIPSIS: &str = "...";

/// Whether a terminal would obey the character, or reorder the text around it.
pub fn is_unsafe(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn stand_in(character: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\t' => character,
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + character as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if is_unsafe(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

/// One line of text, with a visible stand-in for each unsafe character.
pub fn printable(text: &str) -> String {
    text.chars().map(stand_in).collect()
}

/// The same for text that may have several lines.
pub fn printable_lines(text: &str) -> String {
    text.chars().map(|character| if character == '\n' { character } else { stand_in(character) }).collect()
}

/// Keeps at most `head` characters at the start and `tail` at the end. The cost does not depend on the text's size.
pub fn clip(text: &[u8], head: usize, tail: usize) -> String {
    const LONGEST_CHARACTER: usize = 4;
    let limit = head + tail + ELLIPSIS.len();
    if text.len() <= limit * LONGEST_CHARACTER {
        let whole = String::from_utf8_lossy(text);
        if whole.chars().count() <= limit {
            return whole.into_owned();
        }
    }
    let start = String::from_utf8_lossy(&text[..text.len().min(head * LONGEST_CHARACTER)]);
    let end = String::from_utf8_lossy(&text[text.len().saturating_sub(tail * LONGEST_CHARACTER)..]);
    let surplus = end.chars().count().saturating_sub(tail);
    start.chars().take(head).chain(ELLIPSIS.chars()).chain(end.chars().skip(surplus)).collect()
}

/// A message can quote a word of any length.
pub fn clip_message(message: &str) -> String {
    let lines: Vec<_> = message.split('\n').take(60).map(|line| clip(line.as_bytes(), 400, 200)).collect();
    lines.join("\n")
}
