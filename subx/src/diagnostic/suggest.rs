//! Guesses what the author of a wrong word meant.

use std::ops::Range;

/// The item whose name is closest to `wanted`, if any is close enough to be a slip. The earliest wins a tie.
pub fn nearest<'a, T>(wanted: &[u8], candidates: impl IntoIterator<Item = (&'a [u8], T)>) -> Option<T> {
    const LONGEST: usize = 100;
    if wanted.len() > LONGEST {
        return None;
    }
    let allowed = (wanted.len() / 3).clamp(1, 3).min(wanted.len().saturating_sub(1));
    let folded = |name: &[u8]| String::from_utf8_lossy(name).to_lowercase().replace('_', "-");
    let letters = |name: &[u8]| name.iter().fold(0u32, |set, byte| set | 1 << (byte & 31));
    let (wanted_text, wanted_letters) = (folded(wanted), letters(wanted));
    candidates
        .into_iter()
        // These two tests are cheap, and spare most of a large program's labels the real one.
        .filter(|(name, _)| name.len().abs_diff(wanted.len()) <= allowed)
        .filter(|(name, _)| (letters(name) ^ wanted_letters).count_ones() as usize <= 2 * allowed + 2)
        .map(|(name, item)| (strsim::osa_distance(&folded(name), &wanted_text), item))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, item)| item)
}

/// A character that comes with text pasted from a word processor, a web page or a terminal.
pub struct Lookalike {
    /// Where it is in the text that was searched.
    pub range: Range<usize>,
    /// As in "a curly quote (U+201C)".
    pub name: String,
    pub fix: &'static str,
}

/// The first character of `text` that is invisible or only looks like ASCII.
pub fn lookalike(text: &[u8]) -> Option<Lookalike> {
    let text = text.utf8_chunks().next()?.valid();
    text.char_indices().find_map(|(position, character)| {
        let (name, fix) = match character {
            '\u{201c}'..='\u{201e}' => ("a curly quote", "replace it with a straight `\"`"),
            '\u{2018}' | '\u{2019}' => ("a curly quote", "replace it with a straight `'`"),
            '\u{a0}' | '\u{202f}' => ("a no-break space", "replace it with a plain space"),
            '\u{2000}'..='\u{200a}' | '\u{3000}' => ("a typographic space", "replace it with a plain space"),
            '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => ("an invisible character", "remove it"),
            '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a typographic dash", "replace it with a plain `-`"),
            '\u{2190}' | '\u{2192}' => ("an arrow character", "write an arrow as `<-` or `->`"),
            '\u{1b}' => ("the start of a terminal colour code", "copy the text again, without its colours"),
            _ if character.is_control() && !matches!(character, '\t' | '\r') => ("a control character", "remove it"),
            _ => return None,
        };
        let name = format!("{name} (U+{:04X})", u32::from(character));
        Some(Lookalike { range: position..position + character.len_utf8(), name, fix })
    })
}
