//! Lays out a process as Linux does: loads the executable, builds the first stack, and serves `brk` and the `mmap` family.

use std::ops::Range;

use super::cpu::{Cpu, ESP};
use super::host::Errno;
use super::memory::protection::{EXECUTE, READ, WRITE};
use super::memory::{Memory, PAGE_SIZE, pages_of};
use crate::formats::executable::{ElfError, Executable};

/// Nothing is ever mapped below here, so a null pointer faults even with an offset.
const LOWEST_ADDRESS: u32 = 0x1_0000;

/// Mappings are handed out downward from here, which leaves a wide unmapped guard below the stack.
const MAPPING_TOP: u32 = 0xf7f0_0000;

/// A page of code that the kernel provides: what signal handlers return to.
pub const KERNEL_CODE: u32 = MAPPING_TOP;

const STACK_TOP: u32 = 0xffff_e000;
const STACK_SIZE: u32 = 8 << 20;

const AT_PAGESZ: u32 = 6;
const AT_ENTRY: u32 = 9;

const MAP_SHARED_OR_PRIVATE: u32 = 3;
const MAP_FIXED: u32 = 0x10;
const MAP_ANONYMOUS: u32 = 0x20;
const MAP_FIXED_NOREPLACE: u32 = 0x10_0000;
const MREMAP_MAYMOVE: u32 = 1;
const MADV_DONTNEED: u32 = 4;

pub struct AddressSpace {
    /// From the first program break to the current one.
    heap: Range<u32>,
    /// What else a readable page allows.
    implied_by_read: u8,
}

/// The pages of some bytes that a program may map.
fn user_pages(address: u32, size: u32) -> Option<Range<usize>> {
    pages_of(address, size).filter(|pages| address >= LOWEST_ADDRESS && pages.end <= (STACK_TOP / PAGE_SIZE) as usize)
}

fn aligned_pages(address: u32, size: u32) -> Result<Range<usize>, Errno> {
    pages_of(address, size).filter(|_| address.is_multiple_of(PAGE_SIZE)).ok_or(Errno::INVALID)
}

fn free_pages(memory: &Memory, size: u32) -> Result<Range<usize>, Errno> {
    let bounds = (LOWEST_ADDRESS / PAGE_SIZE) as usize..(MAPPING_TOP / PAGE_SIZE) as usize;
    memory.find_free(size.div_ceil(PAGE_SIZE) as usize, bounds).ok_or(Errno::NO_MEMORY)
}

fn address_of(pages: &Range<usize>) -> u32 {
    pages.start as u32 * PAGE_SIZE
}

impl AddressSpace {
    pub fn load(cpu: &mut Cpu, file: &'static [u8], executable: &Executable) -> Result<Self, ElfError> {
        let implied_by_read = if executable.executable_stack.is_none() { EXECUTE } else { 0 };
        let mut end = LOWEST_ADDRESS;
        for segment in executable.segments.iter().filter(|segment| segment.size > 0) {
            let cannot_load = |why| ElfError(format!("the segment at {:#010x} {why}", segment.address));
            let pages = user_pages(segment.address, segment.size)
                .filter(|_| segment.address + segment.size <= MAPPING_TOP)
                .ok_or_else(|| cannot_load("is at an address that Linux keeps for itself"))?;
            let lead = segment.address % PAGE_SIZE;
            if segment.file_offset % PAGE_SIZE != lead {
                return Err(cannot_load("is not aligned with its place in the file"));
            }
            let protection = if segment.writable { WRITE } else { 0 } | if segment.executable { EXECUTE } else { 0 };
            cpu.memory.map(pages.clone(), READ | implied_by_read | protection);

            // Linux maps whole pages of the file, so a segment's neighbours show at both of its ends.
            let shown = &file[(segment.file_offset - lead) as usize..];
            let has_zeros = segment.size as usize > segment.bytes.len();
            let size = if has_zeros { lead as usize + segment.bytes.len() } else { pages.len() * PAGE_SIZE as usize };
            cpu.memory.show_file(address_of(&pages), &shown[..size.min(shown.len())]);
            end = end.max(pages.end as u32 * PAGE_SIZE);
        }
        let stack = pages_of(STACK_TOP - STACK_SIZE, STACK_SIZE).expect("the stack is inside the address space");
        cpu.memory.map(stack, WRITE | if executable.executable_stack == Some(false) { 0 } else { EXECUTE });
        cpu.eip = executable.entry;
        Ok(AddressSpace { heap: end..end, implied_by_read })
    }

    pub fn set_break(&mut self, memory: &mut Memory, wanted: u32) -> u32 {
        let [old, new] = [self.heap.end, wanted].map(|address| address.div_ceil(PAGE_SIZE) as usize);
        if (self.heap.start..=MAPPING_TOP).contains(&wanted) && memory.all_free(old..new) {
            memory.map(old..new, WRITE | self.implied_by_read);
            memory.unmap(new..old);
            self.heap.end = wanted;
        }
        self.heap.end
    }

    fn protection(&self, asked: u32) -> u8 {
        let asked = asked as u8 & (READ | WRITE | EXECUTE);
        if asked & READ == 0 { asked } else { asked | self.implied_by_read }
    }

    /// Takes the first four arguments of `mmap`. Files cannot be mapped.
    pub fn map(&self, memory: &mut Memory, [address, size, protection, flags]: [u32; 4]) -> Result<u32, Errno> {
        if size == 0 || flags & MAP_SHARED_OR_PRIVATE == 0 {
            return Err(Errno::INVALID);
        }
        if flags & MAP_ANONYMOUS == 0 {
            return Err(Errno::NO_DEVICE);
        }
        let pages = if flags & (MAP_FIXED | MAP_FIXED_NOREPLACE) != 0 {
            aligned_pages(address, size)?;
            let refusal = if address < LOWEST_ADDRESS { Errno::NOT_PERMITTED } else { Errno::NO_MEMORY };
            user_pages(address, size).ok_or(refusal)?
        } else {
            let hinted = user_pages(address - address % PAGE_SIZE, size).filter(|pages| memory.all_free(pages.clone()));
            hinted.map_or_else(|| free_pages(memory, size), Ok)?
        };
        if flags & MAP_FIXED_NOREPLACE != 0 && !memory.all_free(pages.clone()) {
            return Err(Errno::EXISTS);
        }
        memory.map(pages.clone(), self.protection(protection));
        Ok(address_of(&pages))
    }

    pub fn protect(&self, memory: &mut Memory, address: u32, size: u32, protection: u32) -> Result<(), Errno> {
        let pages = aligned_pages(address, size)?;
        if !memory.all_mapped(pages.clone()) {
            return Err(Errno::NO_MEMORY);
        }
        memory.protect(pages, self.protection(protection));
        Ok(())
    }
}

pub fn unmap(memory: &mut Memory, address: u32, size: u32) -> Result<(), Errno> {
    if size == 0 {
        return Err(Errno::INVALID);
    }
    memory.unmap(aligned_pages(address, size)?);
    Ok(())
}

/// Takes the arguments of `madvise`. Other advice is declined, as by a kernel without the feature.
pub fn advise(memory: &mut Memory, [address, size, advice]: [u32; 3]) -> Result<(), Errno> {
    let pages = aligned_pages(address, size)?;
    if advice != MADV_DONTNEED {
        return Err(Errno::INVALID);
    }
    memory.discard(pages);
    Ok(())
}

/// Takes the arguments of `mincore`. Every page that is mapped counts as resident.
pub fn residence(memory: &mut Memory, [address, size, answer]: [u32; 3]) -> Result<(), Errno> {
    let pages = aligned_pages(address, size)?;
    if !memory.all_mapped(pages.clone()) {
        return Err(Errno::NO_MEMORY);
    }
    Ok(memory.write(answer, &vec![1; pages.len()])?)
}

/// Takes the arguments of `mremap`.
pub fn remap(memory: &mut Memory, [address, old_size, new_size, flags]: [u32; 4]) -> Result<u32, Errno> {
    let old = aligned_pages(address, old_size)?;
    if old_size == 0 || new_size == 0 || flags & !MREMAP_MAYMOVE != 0 {
        return Err(Errno::INVALID);
    }
    if !memory.all_mapped(old.clone()) {
        return Err(Errno::BAD_ADDRESS);
    }
    let protection = memory.protection(old.start);
    if let Some(new) = user_pages(address, new_size).filter(|new| memory.all_free(old.end..new.end)) {
        memory.map(old.end..new.end, protection);
        memory.unmap(new.end..old.end);
        return Ok(address);
    }
    if flags & MREMAP_MAYMOVE == 0 {
        return Err(Errno::NO_MEMORY);
    }
    let new = free_pages(memory, new_size)?;
    memory.map(new.clone(), protection);
    memory.relocate(old, new.start);
    Ok(address_of(&new))
}

/// Puts argc, argv, the environment and the auxiliary vector on the stack.
pub fn push_arguments(cpu: &mut Cpu, arguments: &[Vec<u8>], environment: &[Vec<u8>]) -> Result<(), ElfError> {
    let strings_size: usize = arguments.iter().chain(environment).map(|string| string.len() + 1).sum();
    if strings_size + 4 * (arguments.len() + environment.len()) > STACK_SIZE as usize / 4 {
        return Err(ElfError("the arguments and the environment are too long".into()));
    }
    let strings_start = STACK_TOP - 8 - strings_size as u32;
    let mut next_string = strings_start;
    let mut words = vec![arguments.len() as u32];
    for list in [arguments, environment] {
        for string in list {
            cpu.memory.poke(next_string, string);
            words.push(next_string);
            next_string += string.len() as u32 + 1;
        }
        words.push(0);
    }
    words.extend([AT_PAGESZ, PAGE_SIZE, AT_ENTRY, cpu.eip, 0, 0]);
    cpu.registers[ESP] = (strings_start - 4 * words.len() as u32) & !15;
    cpu.memory.poke(cpu.registers[ESP], &words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    Ok(())
}
