//! SubX text whose size in bytes is known, so that each jump can be as short as it may and small loops can be aligned.

use std::io::Write;

use subx::internal::signed_hex;
use subx::x86::displacement_size;

use crate::syntax::register::Register;

/// Processors fetch and cache decoded instructions in lines of this many bytes.
pub const LINE: u32 = 64;
/// Each round may lengthen jumps. After this many, the rest are made long without asking.
const MOST_ROUNDS: usize = 12;

/// What an instruction's rm32 field names.
#[derive(Clone, PartialEq)]
pub enum Rm {
    Register(Register),
    Memory { base: Register, index: Option<(Register, u8)>, offset: i32 },
    Label(String),
}

pub enum Immediate {
    None,
    Byte(i32),
    Word(i32),
    Label(String),
}

/// What is still to be written at some place in the text.
enum Gap {
    Label(usize),
    Jump {
        condition: Option<u8>,
        label: usize,
        is_long: bool,
    },
    /// Padding that keeps the code from here to a label in as few lines as it can have.
    Align {
        until: usize,
    },
}

struct Entry {
    gap: Gap,
    text_position: usize,
    /// The bytes of code before it, leaving out the gaps.
    code_before: u32,
    address: u32,
    size: u32,
}

#[derive(Default)]
pub struct Assembly {
    pub text: Vec<u8>,
    size: u32,
    entries: Vec<Entry>,
    label_count: usize,
}

pub struct Assembled {
    pub text: Vec<u8>,
    pub size: u32,
    /// Whether it counts on starting at the start of a line.
    pub is_aligned: bool,
}

pub fn fits_byte(number: i32) -> bool {
    i8::try_from(number).is_ok()
}

impl Assembly {
    pub fn comment(&mut self, text: &[u8]) {
        self.text.extend([b"  ", text, b"\n"].concat());
    }

    /// `opcode` is as SubX has it: one to three bytes, the last with a name or a subop after it.
    pub fn instruction(&mut self, opcode: &str, rm: Option<&Rm>, r32: Option<Register>, immediate: Immediate) {
        let _ = write!(self.text, "  {opcode}");
        self.size += opcode.split(' ').filter(|word| word.len() == 2 || word.find('/') == Some(2)).count() as u32;
        if let Some(rm) = rm {
            self.rm(rm);
        }
        if let Some(register) = r32 {
            let kind = if register.is_float() { "x32" } else { "r32" };
            let _ = write!(self.text, " {}/{kind}/{}", register.number(), register.name());
        }
        let (word, size) = match immediate {
            Immediate::None => (String::new(), 0),
            Immediate::Byte(number) => (format!(" {}/imm8", signed_hex(number.into())), 1),
            Immediate::Word(number) => (format!(" {}/imm32", signed_hex(number.into())), 4),
            Immediate::Label(label) => (format!(" {label}/imm32"), 4),
        };
        let _ = writeln!(self.text, "{word}");
        self.size += size;
    }

    fn rm(&mut self, rm: &Rm) {
        let (word, size) = match *rm {
            Rm::Register(register) => (format!("%{}", register.name()), 0),
            Rm::Label(ref label) => (format!("*{label}"), 4),
            Rm::Memory { base, index, offset } => {
                let scaled = match index {
                    None => String::new(),
                    Some((index, 0)) => format!("+{}", index.name()),
                    Some((index, shift)) => format!("+{}<<{shift}", index.name()),
                };
                let sign = if offset > 0 { "+" } else { "" };
                let displacement =
                    if offset == 0 { String::new() } else { format!("{sign}{}", signed_hex(offset.into())) };
                let mode = if offset == 0 && base != Register::EBP { 0 } else { 2 - u8::from(fits_byte(offset)) };
                let size = u8::from(index.is_some() || base == Register::ESP) + displacement_size(mode, base.number());
                (format!("*[{}{scaled}{displacement}]", base.name()), u32::from(size))
            }
        };
        let _ = write!(self.text, " {word}");
        self.size += 1 + size;
    }

    pub fn call(&mut self, label: &[u8]) {
        self.text.extend([b"  e8/call ", label, b"/disp32\n"].concat());
        self.size += 5;
    }

    pub fn new_label(&mut self) -> usize {
        self.label_count += 1;
        self.label_count - 1
    }

    pub fn define(&mut self, label: usize) {
        self.gap(Gap::Label(label));
    }

    pub fn jump(&mut self, condition: Option<u8>, label: usize) {
        self.gap(Gap::Jump { condition, label, is_long: false });
    }

    pub fn align(&mut self, until: usize) {
        self.gap(Gap::Align { until });
    }

    fn gap(&mut self, gap: Gap) {
        self.entries.push(Entry { gap, text_position: self.text.len(), code_before: self.size, address: 0, size: 0 });
    }

    /// Fills the gaps. A label is written as `prefix` and a number, if anything jumps to it.
    pub fn finish(mut self, prefix: &str) -> Assembled {
        let mut entry_of = vec![0; self.label_count];
        let mut is_target = vec![false; self.label_count];
        for (index, entry) in self.entries.iter().enumerate() {
            match entry.gap {
                Gap::Label(label) => entry_of[label] = index,
                Gap::Jump { label, .. } => is_target[label] = true,
                Gap::Align { .. } => {}
            }
        }
        let mut round = 0;
        while self.place(&entry_of, round >= MOST_ROUNDS) || round == 0 {
            round += 1;
        }
        let mut targets: Vec<usize> =
            (0..self.label_count).filter(|&label| is_target[label]).map(|label| entry_of[label]).collect();
        targets.sort_unstable();
        let name = |label: usize| format!("{prefix}{}", targets.partition_point(|&entry| entry < entry_of[label]) + 1);

        let (mut text, mut copied) = (Vec::with_capacity(2 * self.text.len()), 0);
        for entry in &self.entries {
            text.extend(&self.text[std::mem::replace(&mut copied, entry.text_position)..entry.text_position]);
            let line = match entry.gap {
                Gap::Label(label) if is_target[label] => format!("{}:\n", name(label)),
                Gap::Label(_) => continue,
                Gap::Jump { condition, label, is_long } => {
                    format!(
                        "  {} {}/disp{}\n",
                        jump_opcode(condition, is_long),
                        name(label),
                        if is_long { 32 } else { 8 }
                    )
                }
                Gap::Align { .. } => padding(entry.size),
            };
            text.extend(line.as_bytes());
        }
        text.extend(&self.text[copied..]);
        let is_aligned = self.entries.iter().any(|entry| matches!(entry.gap, Gap::Align { .. }));
        Assembled { text, size: self.size + self.entries.iter().map(|entry| entry.size).sum::<u32>(), is_aligned }
    }

    /// Gives each gap its size and address, then lengthens the jumps that do not reach. Tells whether there were any.
    fn place(&mut self, entry_of: &[usize], lengthens_all: bool) -> bool {
        let mut added = 0;
        for index in 0..self.entries.len() {
            let address = self.entries[index].code_before + added;
            let size = match self.entries[index].gap {
                Gap::Label(_) => 0,
                Gap::Jump { is_long: false, .. } => 2,
                Gap::Jump { condition, .. } => 5 + u32::from(condition.is_some()),
                Gap::Align { until } => {
                    let (start, end) = (&self.entries[index], &self.entries[entry_of[until]]);
                    padding_for(address, end.address.saturating_sub(start.address + start.size))
                }
            };
            (self.entries[index].address, self.entries[index].size) = (address, size);
            added += size;
        }
        let mut has_lengthened = false;
        for index in 0..self.entries.len() {
            if let Gap::Jump { condition, label, is_long: false } = self.entries[index].gap {
                let distance = self.entries[entry_of[label]].address.wrapping_sub(self.entries[index].address + 2);
                if lengthens_all || !fits_byte(distance as i32) {
                    self.entries[index].gap = Gap::Jump { condition, label, is_long: true };
                    has_lengthened = true;
                }
            }
        }
        has_lengthened
    }
}

fn padding_for(address: u32, loop_size: u32) -> u32 {
    let start = address % LINE;
    let saves_a_line = (start + loop_size).div_ceil(LINE) > loop_size.div_ceil(LINE);

    if saves_a_line && loop_size > 0 && loop_size <= 2 * LINE { LINE - start } else { 0 }
}

fn jump_opcode(condition: Option<u8>, is_long: bool) -> String {
    let name = |code| subx::x86::Condition(code).name();
    match (condition, is_long) {
        (None, false) => "eb/jump".into(),
        (None, true) => "e9/jump".into(),
        (Some(code), false) => format!("{:x}/jump-if-{}", 0x70 + code, name(code)),
        (Some(code), true) => format!("0f {:x}/jump-if-{}", 0x80 + code, name(code)),
    }
}

/// Instructions that do nothing, and take this many bytes.
pub fn padding(mut size: u32) -> String {
    let mut text = String::new();
    while size > 0 {
        let (taken, operand) = match size {
            8.. => (8, "*[esp+0x80]"),
            7 => (7, "*[eax+0x80]"),
            5 => (5, "*[esp+1]"),
            4 => (4, "*[eax+1]"),
            3 | 6 => (3, "*[eax]"),
            _ => (1, ""),
        };
        text += &if taken == 1 { "  90/no-op\n".into() } else { format!("  0f 1f 0/subop/no-op {operand}\n") };
        size -= taken;
    }
    text
}
