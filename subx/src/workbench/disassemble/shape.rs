//! Decides which kind of build gives a file's segments again, and what each of them is called.

use crate::formats::executable::{Executable, Segment};
use crate::formats::{elf, linux};
use crate::link;
use crate::x86::Size;

const PAGE_MASK: u32 = linux::PAGE as u32 - 1;
const FLAT: &str = " --flat";

pub struct Shape {
    /// The positions of the segments with these names.
    pub code: usize,
    /// The file does not say which it was, and any will do: only string literals depend on it.
    pub data: Option<usize>,
    /// What follows `subx build`.
    pub flag: &'static str,
    pub mode: Size,
}

impl Shape {
    /// Leaves the segments in the order of the text. There is then one for the code, and it stores all its bytes.
    pub fn of(executable: &mut Executable, mode: Size) -> Shape {
        executable.segments.sort_by_key(|segment| (segment.file_offset, segment.bytes.len()));
        let flag = match (executable.executable_stack, executable.sections.is_empty()) {
            (None, _) => " --classic",
            (Some(_), true) => " --strip",
            (Some(_), false) => "",
        };
        let shape = Shape::with_flag(executable, flag, mode);
        if shape.fits_our_executables(executable) {
            return shape;
        }
        let segments = &mut executable.segments;
        segments.retain(|segment| segment.size > 0);
        segments.sort_by_key(|segment| segment.address);
        segments.dedup_by(|later, earlier| earlier.contains(later.address));
        if !segments.iter().any(|segment| segment.executable) {
            segments.insert(0, Segment { executable: true, ..Segment::default() });
        }
        let position = Shape::with_flag(executable, FLAT, mode).code;
        let code = &mut executable.segments[position];
        let stored = code.bytes.len() as u32;
        if code.size > stored {
            let zeros = Segment { address: code.address + stored, size: code.size - stored, ..Segment::default() };
            code.size = stored;
            executable.segments.insert(position + 1, zeros);
        }
        Shape { code: position, ..Shape::with_flag(executable, FLAT, mode) }.with_data(executable)
    }

    fn with_flag(executable: &Executable, flag: &'static str, mode: Size) -> Shape {
        let fitness = |segment: &Segment| (segment.executable, !segment.writable, segment.contains(executable.entry));
        let best = executable.segments.iter().enumerate().rev().max_by_key(|(_, segment)| fitness(segment));
        Shape { code: best.map_or(0, |(position, _)| position), data: None, flag, mode }.with_data(executable)
    }

    fn with_data(self, executable: &Executable) -> Shape {
        let mut segments = executable.segments.iter().enumerate();
        Shape { data: segments.position(|(position, segment)| position != self.code && segment.writable), ..self }
    }

    pub fn is_flat(&self) -> bool {
        self.flag == FLAT
    }

    pub fn name(&self, position: usize) -> String {
        match position {
            _ if position == self.code => "code".to_owned(),
            _ if Some(position) == self.data => "data".to_owned(),
            _ => format!("segment-{}", position + 1),
        }
    }

    pub fn header_address(&self, segment: &Segment) -> u32 {
        if self.is_flat() { segment.address } else { segment.address & !PAGE_MASK }
    }

    /// Whether the segments are ones that `subx build` could have written.
    fn fits_our_executables(&self, executable: &Executable) -> bool {
        let segments = &executable.segments;
        let mut offset = elf::headers_size(segments.len());
        if segments.first().is_some_and(|first| u64::from(first.file_offset) > offset) {
            offset += elf::HEADER_PAGE;
        }
        let mut placed = Vec::new();
        for (position, segment) in segments.iter().enumerate() {
            let is_whole_code = segment.executable && segment.size as usize == segment.bytes.len();
            let is_in_place =
                u64::from(segment.file_offset) == offset && (segment.address ^ segment.file_offset) & PAGE_MASK == 0;
            if !is_in_place || !if position == self.code { is_whole_code } else { segment.writable } {
                return false;
            }
            offset += segment.bytes.len() as u64;
            let (name, address, size) = (self.name(position).into(), segment.address.into(), segment.size.into());
            placed.push(link::Segment { name, address, size, ..Default::default() });
        }
        let holds_entry = |it: &Segment| it.executable && executable.entry.wrapping_sub(it.address) <= it.size;
        linux::check_segments(&placed).is_empty() && segments.iter().any(holds_entry)
    }
}
