//! Takes an ELF file or raw bytes, and returns SubX that assembles to the same segments.
//!
//! `shape` decides which kind of build can give them, `survey` cuts them into instructions and finds what refers to what,
//! `labels` names the places referred to, and this file and `data` write the text. A wrong guess about what is a pointer
//! or a string changes only how the text reads, never its bytes.

mod data;
mod labels;
mod shape;
mod survey;

use std::fmt::Write;

use labels::Labels;
use shape::Shape;
use survey::{Piece, Survey};

use crate::formats::executable::{ElfError, Executable, Segment};
use crate::syntax::WRITABLE_CODE;
use crate::syntax::string::quoted;
use crate::x86::Size;
use crate::x86::decode::Instruction;
use crate::x86::notation::{hex_bytes, instruction_text_with, trailer_datum};

/// The column of the comments that give addresses.
const COMMENT_COLUMN: usize = 56;

/// The size of operands and addresses that have no prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bits {
    /// As in real mode.
    Sixteen,
    /// As under Linux.
    ThirtyTwo,
}

/// Turns any ELF file for i386 into SubX. The first line says how to assemble that.
///
/// If the file was built from SubX or Mu, the same [`Flavour`](crate::Flavour) gives the same file for `Classic` and
/// `Strip`, and the same code and data for `Default`. For any other, a flat image has the same bytes at each address.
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
/// The file is damaged, or is not for i386.
pub fn disassemble(file: &[u8]) -> Result<String, ElfError> {
    let mut executable = Executable::read_any(file)?;
    let shape = Shape::of(&mut executable, Size::Bits32);
    Ok(write_all(&executable, &shape))
}

/// Turns any bytes into SubX that gives them again as a flat image. Returns `None` if they do not fit above `address`.
///
/// ```
/// let text = subx::disassemble_raw(&[0xf4, 0xeb, 0xfd], 0x7c00, subx::Bits::Sixteen).unwrap();
/// assert!(text.contains("eb/jump Entry/disp8"));
/// ```
pub fn disassemble_raw(bytes: &[u8], address: u32, bits: Bits) -> Option<String> {
    let size = u32::try_from(bytes.len()).ok().filter(|&size| address.checked_add(size).is_some())?;
    let segment = Segment { address, bytes, size, executable: true, ..Segment::default() };
    let mut executable = Executable { entry: address, segments: vec![segment], ..Executable::default() };
    let shape = Shape::of(&mut executable, if bits == Bits::Sixteen { Size::Bits16 } else { Size::Bits32 });
    Some(write_all(&executable, &shape))
}

fn write_all(executable: &Executable, shape: &Shape) -> String {
    let survey = Survey::new(executable, shape);
    let labels = Labels::new(executable, &survey);
    let mut text = format!("# To assemble this again: subx build{}\n", shape.flag);
    if shape.mode == Size::Bits16 {
        text += "\nbits 16\n";
    }
    for (position, segment) in executable.segments.iter().enumerate() {
        let _ = write!(text, "\n== {} {:#010x}", shape.name(position), shape.header_address(segment));
        let is_rwx = if position == shape.code { segment.writable } else { segment.executable };
        text += &if is_rwx { format!(" {WRITABLE_CODE}\n") } else { "\n".into() };
        let end = survey.end_of(position);
        if position == shape.code {
            write_code(&mut text, executable, &survey, &labels);
        } else {
            data::write_data(&mut text, position, segment, end, &survey, &labels);
        }
        labels.write_definitions(&mut text, position, end);
    }
    text
}

fn write_code(text: &mut String, executable: &Executable, survey: &Survey, labels: &Labels) {
    let segment = &executable.segments[survey.code];
    let mut relocations = executable.relocations.iter().skip_while(|it| it.address < segment.address).peekable();
    for (address, piece) in &survey.pieces {
        labels.write_definitions(text, survey.code, *address);
        let bytes = &segment.bytes[(address - segment.address) as usize..][..piece.size()];
        let needed = std::iter::from_fn(|| relocations.next_if(|it| it.address < address + bytes.len() as u32)).last();
        let (line, remark) = match piece {
            Piece::Bytes(_) => (format!("bytes {}", hex_bytes(bytes)), None),
            Piece::Instruction(instruction) => instruction_line(instruction, *address, survey, labels),
        };
        write_line(text, &line, *address, needed.map(|it| format!("needs {}", data::preview(it.name))).or(remark));
    }
}

/// The text, and a remark.
fn instruction_line(
    instruction: &Instruction,
    address: u32,
    survey: &Survey,
    labels: &Labels,
) -> (String, Option<String>) {
    let names = |address| labels.pointer(address).map(str::to_owned);
    let literal = survey.literal_used_at(address);
    let trailer = match (literal, instruction.target(address)) {
        (Some(literal), _) => quoted(literal),
        (None, Some(_)) => {
            let name = survey.jump_target(instruction, address).and_then(|target| labels.name(target));
            trailer_datum(instruction, address, &|_| name.map(str::to_owned))
        }
        (None, None) => trailer_datum(instruction, address, &names),
    };
    let string = survey.string_at(instruction.trailer).filter(|string| literal.is_none() && !string.is_empty());
    (instruction_text_with(instruction, &names, trailer), string.map(data::preview))
}

fn write_line(text: &mut String, line: &str, address: u32, remark: Option<String>) {
    let _ = write!(text, "  {line:<COMMENT_COLUMN$}  # {address:08x}");
    text.extend(remark.map(|remark| format!("  {remark}")));
    text.push('\n');
}
