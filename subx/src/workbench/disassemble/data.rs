//! Writes a data segment as pointers, strings, words and bytes, whichever each part looks like.

use super::labels::Labels;
use super::survey::{Survey, string_in, word_at};
use super::write_line;
use crate::formats::executable::Segment;
use crate::syntax::field::looks_like_directive;
use crate::syntax::string::quoted;
use crate::x86::notation::{hex_bytes, number};

const BYTES_PER_LINE: usize = 16;
const LONGEST_PREVIEW: usize = 60;

/// The start of a string, for a comment.
pub fn preview(bytes: &[u8]) -> String {
    bytes.get(..LONGEST_PREVIEW).map_or_else(|| quoted(bytes), |start| quoted(start) + "...")
}

fn looks_like_text(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
}

/// Writes a segment up to `end`.
pub fn write_data(text: &mut String, position: usize, segment: &Segment, end: u32, survey: &Survey, labels: &Labels) {
    let (mut address, stored_end) = (segment.address, end.min(segment.address + segment.bytes.len() as u32));
    while address < end {
        labels.write_definitions(text, position, address);
        if address >= stored_end {
            let stop = labels.next_after(address).map_or(end, |next| next.min(end));
            write_line(text, &format!("reserve {:#x}", stop - address), address, None);
            address = stop;
            continue;
        }
        if let Some(literal) = survey.literal_used_at(address) {
            write_line(text, &format!("{}/imm32", quoted(literal)), address, None);
            address += 4;
            continue;
        }
        let stop = [labels.next_after(address), survey.next_literal_use(address)]
            .into_iter()
            .flatten()
            .fold(stored_end, u32::min);
        let bytes = &segment.bytes[(address - segment.address) as usize..(stop - segment.address) as usize];
        Run { text, start: address, bytes, labels }.write();
        address = stop;
    }
}

/// Bytes with no label or use of a literal inside them.
struct Run<'a> {
    text: &'a mut String,
    start: u32,
    bytes: &'a [u8],
    labels: &'a Labels,
}

impl Run<'_> {
    fn write(mut self) {
        let (mut plain_start, mut offset) = (0, 0);
        while let Some(word) = word_at(&self.bytes[offset..]) {
            let pointer = self.labels.pointer(word).map(str::to_owned);
            let string = string_in(&self.bytes[offset..]).filter(|it| it.len() > if offset == 0 { 0 } else { 3 });
            if pointer.is_none() && string.is_none() {
                offset += 1;
                continue;
            }
            self.write_plain(plain_start, offset);
            let size = if pointer.is_some() { 0 } else { word as usize };
            self.line(offset, &format!("{}/imm32", pointer.unwrap_or_else(|| number(word))), None);
            self.write_bytes(offset + 4, offset + 4 + size, true);
            offset += 4 + size;
            plain_start = offset;
        }
        self.write_plain(plain_start, self.bytes.len());
    }

    fn write_plain(&mut self, start: usize, end: usize) {
        let bytes = &self.bytes[start..end];
        if looks_like_text(bytes) || !bytes.len().is_multiple_of(4) {
            return self.write_bytes(start, end, false);
        }
        for (offset, line) in (start..).step_by(BYTES_PER_LINE).zip(bytes.chunks(BYTES_PER_LINE)) {
            let words = line.chunks(4).filter_map(word_at).map(|word| format!("{}/imm32", number(word)));
            self.line(offset, &words.collect::<Vec<_>>().join(" "), None);
        }
    }

    fn write_bytes(&mut self, start: usize, end: usize, is_string: bool) {
        for (offset, line) in (start..).step_by(BYTES_PER_LINE).zip(self.bytes[start..end].chunks(BYTES_PER_LINE)) {
            let keyword = if looks_like_directive(line[0]) { "bytes " } else { "" };
            self.line(
                offset,
                &format!("{keyword}{}", hex_bytes(line)),
                (is_string || looks_like_text(line)).then(|| quoted(line)),
            );
        }
    }

    fn line(&mut self, offset: usize, line: &str, remark: Option<String>) {
        write_line(self.text, line, self.start + offset as u32, remark);
    }
}
