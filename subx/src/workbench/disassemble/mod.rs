//! Takes an executable, and returns SubX that assembles to the same segments.
//!
//! `survey` cuts the segments into instructions and finds what refers to what, `labels` names the places referred to,
//! and this file and `data` write the text. A wrong guess about what is a pointer or a string changes only how the text
//! reads, never its bytes.

mod data;
mod labels;
mod survey;

use std::fmt::Write;

use labels::Labels;
use survey::{Piece, Survey};

use crate::formats::executable::{ElfError, Executable, Segment};
use crate::formats::{elf, linux};
use crate::x86::notation::{hex_bytes, instruction_text_with, trailer_datum};
use crate::{Span, link};

const PAGE_MASK: u32 = linux::PAGE as u32 - 1;

/// The column of the comments that give addresses.
const COMMENT_COLUMN: usize = 56;

/// Turns an executable that was built from SubX or Mu back into SubX.
///
/// Assembling the text with the same [`Flavour`](crate::Flavour) gives the same file for `Classic` and `Strip`, and the
/// same code and data for `Default`.
///
/// ```
/// let text = "== code 0x09000000\nEntry:\n  eb/jump Entry/disp8\n== data 0x0a000000\n";
/// let executable = subx::assemble(&[subx::Source::new("spin.subx", text)], &Default::default()).output.unwrap();
/// assert!(subx::disassemble(&executable)?.contains("eb/jump Entry/disp8"));
/// # Ok::<(), subx::ElfError>(())
/// ```
///
/// # Errors
///
/// The file is damaged, is not for i386, or has segments that SubX cannot describe.
pub fn disassemble(file: &[u8]) -> Result<String, ElfError> {
    let mut executable = Executable::read(file)?;
    executable.segments.sort_by_key(|segment| (segment.file_offset, segment.size));
    check_layout(&executable)?;
    let survey = Survey::new(&executable);
    let labels = Labels::new(&executable, &survey);

    let flag = match (executable.executable_stack, executable.sections.is_empty()) {
        (None, _) => " --classic",
        (Some(_), true) => " --strip",
        (Some(_), false) => "",
    };
    let mut text = format!("# To assemble this again: subx build{flag}\n");
    for (position, segment) in executable.segments.iter().enumerate() {
        let name = segment_name(&executable.segments, position);
        let _ = writeln!(text, "\n== {name} {:#010x}", segment.address & !PAGE_MASK);
        let end = if position == survey.data { survey.literals_start } else { segment.address + segment.size };
        if position == survey.code {
            write_code(&mut text, segment, &survey, &labels);
        } else {
            data::write_data(&mut text, segment, end, &survey, &labels);
        }
        labels.write_definitions(&mut text, position, end);
    }
    Ok(text)
}

/// The file does not say which segment was `data`, and any will do: only string literals depend on it.
fn code_and_data(segments: &[Segment]) -> (usize, usize) {
    let code = segments.iter().position(|segment| segment.executable).unwrap_or(0);
    (code, usize::from(code == 0))
}

fn segment_name(segments: &[Segment], position: usize) -> String {
    match code_and_data(segments) {
        (code, _) if position == code => "code".to_owned(),
        (_, data) if position == data => "data".to_owned(),
        _ => format!("segment-{}", position + 1),
    }
}

/// Checks that the segments are ones that an assembler of SubX could have written.
fn check_layout(executable: &Executable) -> Result<(), ElfError> {
    let segments = &executable.segments;
    let foreign = |why: &str| Err(ElfError(format!("this executable was not built from SubX: {why}")));
    let code_count = segments.iter().filter(|segment| segment.executable).count();
    if code_count != 1 || segments.len() < 2 || segments.iter().any(|segment| segment.executable == segment.writable) {
        return foreign("it does not have one segment of code and some of writable data");
    }
    let mut offset = elf::headers_size(segments.len()) as usize;
    if segments[0].file_offset as usize > offset {
        offset += elf::HEADER_PAGE as usize;
    }
    for segment in segments {
        if segment.file_offset as usize != offset || segment.size as usize != segment.bytes.len() {
            return foreign("its segments do not follow one another in the file");
        }
        if (segment.address ^ segment.file_offset) & PAGE_MASK != 0 {
            return foreign("a segment is not aligned with its place in the file");
        }
        offset += segment.bytes.len();
    }
    let placed = segments.iter().enumerate().map(|(position, segment)| link::Segment {
        name: segment_name(segments, position).into(),
        span: Span::default(),
        file_offset: segment.file_offset.into(),
        address: segment.address.into(),
        size: segment.size.into(),
    });
    if let Some(error) = linux::check_segments(&placed.collect::<Vec<_>>()).first() {
        return foreign(&error.message);
    }
    if !segments
        .iter()
        .any(|segment| segment.executable && executable.entry.wrapping_sub(segment.address) <= segment.size)
    {
        return foreign("it does not start in its code");
    }
    Ok(())
}

fn write_code(text: &mut String, segment: &Segment, survey: &Survey, labels: &Labels) {
    for (address, piece) in &survey.pieces {
        labels.write_definitions(text, survey.code, *address);
        let (line, remark) = match piece {
            Piece::Bytes(size) => {
                let bytes = &segment.bytes[(address - segment.address) as usize..][..*size];
                (format!("bytes {}", hex_bytes(bytes)), None)
            }
            Piece::Instruction(instruction) => {
                let names = |address| labels.name(address).map(str::to_owned);
                let trailer = match (survey.literal_used_at(*address), instruction.target(*address)) {
                    (Some(literal), _) => data::quoted(literal),
                    (None, Some(target)) if !survey.is_in_code(target) => {
                        trailer_datum(instruction, *address, &|_| None)
                    }
                    (None, _) => trailer_datum(instruction, *address, &names),
                };
                let is_named = survey.literal_used_at(*address).is_none();
                let string = survey.string_at(instruction.trailer).filter(|string| is_named && !string.is_empty());
                (instruction_text_with(instruction, &names, trailer), string.map(data::preview))
            }
        };
        write_line(text, &line, *address, remark);
    }
}

fn write_line(text: &mut String, line: &str, address: u32, remark: Option<String>) {
    let _ = write!(text, "  {line:<COMMENT_COLUMN$}  # {address:08x}");
    text.extend(remark.map(|remark| format!("  {remark}")));
    text.push('\n');
}
