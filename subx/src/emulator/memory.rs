//! The guest's 4 GB address space, in pages.
//!
//! A page costs host memory only once it is used. An access either happens whole or changes nothing.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

pub const PAGE_SIZE: u32 = 0x1000;
const PAGE_COUNT: usize = 1 << 20;

/// What a page allows. The values are those of `mmap`.
pub mod protection {
    pub const READ: u8 = 1;
    pub const WRITE: u8 = 2;
    pub const EXECUTE: u8 = 4;
}
use protection::{EXECUTE, READ, WRITE};

/// Tells a page that allows nothing from one that is not there.
const MAPPED: u8 = 8;

/// An access that a page does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Violation {
    pub address: u32,
    /// One of the `protection` bits.
    pub needed: u8,
}

type Frame = [u8; PAGE_SIZE as usize];

/// A position in `Memory::frames` plus one. Zero means none, so that fresh tables cost the host nothing.
type FrameNumber = u32;

/// All pages that were never written share this frame.
const ZEROS: FrameNumber = 1;

/// A shorter write of zeros gives a page its own frame too, or a loop of them would never find the shortcut.
const BULK: usize = 32;

pub struct Memory {
    frames: Vec<Frame>,
    spare_frames: Vec<FrameNumber>,
    protections: Box<[u8; PAGE_COUNT]>,
    own_frames: Box<[FrameNumber; PAGE_COUNT]>,
    /// The pages of the executable that have no frame yet. A test touches few of them, however many tests there are.
    file_pages: FxHashMap<usize, &'static Frame>,
    /// Shortcuts, for the pages whose protection has been checked already.
    for_reading: Box<[FrameNumber; PAGE_COUNT]>,
    for_writing: Box<[FrameNumber; PAGE_COUNT]>,
    /// The runs of unmapped pages, from first page to end.
    gaps: BTreeMap<usize, usize>,
    /// Set when code that could not be written may have changed or gone.
    pub code_changed: bool,
    /// When present, gets the address and size of every write, with adjacent ones joined.
    pub journal: Option<Vec<(u32, usize)>>,
}

fn table<T: Clone + Default + std::fmt::Debug>() -> Box<[T; PAGE_COUNT]> {
    vec![T::default(); PAGE_COUNT].try_into().expect("the lengths are equal")
}

fn page_of(address: u32) -> usize {
    (address / PAGE_SIZE) as usize
}

fn offset_of(address: u32) -> usize {
    (address % PAGE_SIZE) as usize
}

/// The pages that some bytes lie in, unless they run past the end of the address space.
pub fn pages_of(address: u32, size: u32) -> Option<Range<usize>> {
    let end = (u64::from(address) + u64::from(size)).div_ceil(PAGE_SIZE.into()) as usize;
    (end <= PAGE_COUNT).then_some(page_of(address)..end)
}

/// Cuts some bytes at the page boundaries: each piece's address, and its place among the bytes.
fn pieces(address: u32, size: usize) -> impl Iterator<Item = (u32, Range<usize>)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let (start, here) = (done, address.wrapping_add(done as u32));
        done = size.min(start + PAGE_SIZE as usize - offset_of(here));
        (start < size).then_some((here, start..done))
    })
}

impl Memory {
    pub fn new() -> Self {
        Memory {
            frames: vec![[0; PAGE_SIZE as usize]],
            spare_frames: Vec::new(),
            protections: table(),
            own_frames: table(),
            file_pages: FxHashMap::default(),
            for_reading: table(),
            for_writing: table(),
            gaps: BTreeMap::from([(0, PAGE_COUNT)]),
            code_changed: false,
            journal: None,
        }
    }

    /// The common case of a read: within one page that has been read before.
    #[inline(always)]
    pub fn quick<const N: usize>(&self, address: u32) -> Option<&[u8; N]> {
        let frame = self.frames.get(self.for_reading[page_of(address)].wrapping_sub(1) as usize)?;
        frame[offset_of(address)..].first_chunk()
    }

    /// The common case of a write: within one page that has been written before.
    #[inline(always)]
    pub fn quick_mut<const N: usize>(&mut self, address: u32) -> Option<&mut [u8; N]> {
        let frame = self.frames.get_mut(self.for_writing[page_of(address)].wrapping_sub(1) as usize)?;
        frame[offset_of(address)..].first_chunk_mut()
    }

    pub fn start_journal(&mut self) {
        self.for_writing = table();
        self.journal = Some(Vec::new());
    }

    pub fn allows(&self, address: u32, needed: u8) -> bool {
        self.protections[page_of(address)] & needed == needed
    }

    pub fn is_mapped(&self, address: u32) -> bool {
        self.allows(address, MAPPED)
    }

    pub fn check(&self, address: u32, size: usize, needed: u8) -> Result<(), Violation> {
        match pieces(address, size).find(|(here, _)| !self.allows(*here, needed)) {
            Some((address, _)) => Err(Violation { address, needed }),
            None => Ok(()),
        }
    }

    pub fn read(&mut self, address: u32, bytes: &mut [u8]) -> Result<(), Violation> {
        self.check(address, bytes.len(), READ)?;
        for (here, _) in pieces(address, bytes.len()) {
            self.page_in(page_of(here));
            self.for_reading[page_of(here)] = self.own_frames[page_of(here)].max(ZEROS);
        }
        self.peek(address, bytes);
        Ok(())
    }

    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Violation> {
        self.check(address, bytes.len(), WRITE)?;
        self.poke(address, bytes);
        if let Some(journal) = &mut self.journal {
            match journal.last_mut() {
                Some((start, size)) if start.wrapping_add(*size as u32) == address => *size += bytes.len(),
                Some((start, size)) if address.wrapping_add(bytes.len() as u32) == *start => {
                    (*start, *size) = (address, *size + bytes.len());
                }
                _ => journal.push((address, bytes.len())),
            }
            return Ok(());
        }
        for (here, _) in pieces(address, bytes.len()) {
            self.for_writing[page_of(here)] = self.own_frames[page_of(here)];
        }
        Ok(())
    }

    pub fn read_words<const N: usize>(&mut self, address: u32) -> Result<[u32; N], Violation> {
        let mut words = [[0; 4]; N];
        self.read(address, words.as_flattened_mut())?;
        Ok(words.map(u32::from_le_bytes))
    }

    pub fn write_words(&mut self, address: u32, words: &[u32]) -> Result<(), Violation> {
        self.write(address, &words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>())
    }

    /// Makes pages read as zeros again, as `MADV_DONTNEED` does.
    pub fn discard(&mut self, pages: Range<usize>) {
        for page in pages {
            self.set_protection(page, self.protections[page]);
            self.release_frame(page);
        }
    }

    /// Makes the bytes show from the start of a page on, in freshly mapped memory.
    pub fn show_file(&mut self, address: u32, bytes: &'static [u8]) {
        let (whole, rest) = bytes.as_chunks();
        self.file_pages.extend((page_of(address)..).zip(whole));
        self.poke(address.wrapping_add((bytes.len() - rest.len()) as u32), rest);
    }

    fn page_in(&mut self, page: usize) {
        if let Some(contents) = self.file_pages.remove(&page) {
            *self.own_frame(page) = *contents;
        }
    }

    fn release_frame(&mut self, page: usize) {
        self.file_pages.remove(&page);
        if self.own_frames[page] != 0 {
            self.own_frame(page).fill(0);
            self.spare_frames.push(std::mem::take(&mut self.own_frames[page]));
        }
    }

    /// Reads without regard to protection.
    pub fn peek(&self, address: u32, bytes: &mut [u8]) {
        for (here, part) in pieces(address, bytes.len()) {
            let own = &self.frames[self.own_frames[page_of(here)].max(ZEROS) as usize - 1];
            let frame = self.file_pages.get(&page_of(here)).copied().unwrap_or(own);
            bytes[part.clone()].copy_from_slice(&frame[offset_of(here)..][..part.len()]);
        }
    }

    /// Writes without regard to protection.
    pub fn poke(&mut self, address: u32, bytes: &[u8]) {
        for (here, part) in pieces(address, bytes.len()) {
            self.page_in(page_of(here));
            let part = &bytes[part];
            let clears_fresh_page =
                part.len() >= BULK && self.own_frames[page_of(here)] == 0 && part.iter().all(|byte| *byte == 0);
            if !clears_fresh_page {
                self.own_frame(page_of(here))[offset_of(here)..][..part.len()].copy_from_slice(part);
            }
        }
    }

    /// Fills as much of the buffer as may be executed.
    pub fn fetch<'a>(&self, address: u32, buffer: &'a mut [u8]) -> &'a [u8] {
        let refused = self.check(address, buffer.len(), EXECUTE).err();
        let size = refused.map_or(buffer.len(), |violation| violation.address.wrapping_sub(address) as usize);
        self.peek(address, &mut buffer[..size]);
        &buffer[..size]
    }

    fn own_frame(&mut self, page: usize) -> &mut Frame {
        if self.own_frames[page] == 0 {
            self.own_frames[page] = self.spare_frames.pop().unwrap_or_else(|| {
                self.frames.push([0; PAGE_SIZE as usize]);
                self.frames.len() as FrameNumber
            });
            self.for_reading[page] = 0;
        }
        &mut self.frames[self.own_frames[page] as usize - 1]
    }

    /// Replaces whatever was there with zeros.
    pub fn map(&mut self, pages: Range<usize>, protection: u8) {
        if pages.is_empty() {
            return;
        }
        self.unmap(pages.clone());
        let (&start, &end) = self.gaps.range(..=pages.start).next_back().expect("the pages were just unmapped");
        self.gaps.remove(&start);
        self.gaps.extend([(start, pages.start), (pages.end, end)].into_iter().filter(|(start, end)| start < end));
        self.protections[pages].fill(with_implied(protection));
    }

    pub fn unmap(&mut self, pages: Range<usize>) {
        if pages.is_empty() {
            return;
        }
        for page in pages.clone() {
            self.set_protection(page, 0);
            self.release_frame(page);
        }
        let mut gap = pages;
        while let Some((&start, &end)) = self.gaps.range(..=gap.end).next_back().filter(|(_, end)| **end >= gap.start) {
            self.gaps.remove(&start);
            gap = gap.start.min(start)..gap.end.max(end);
        }
        self.gaps.insert(gap.start, gap.end);
    }

    /// The pages must be mapped.
    pub fn protect(&mut self, pages: Range<usize>, protection: u8) {
        pages.for_each(|page| self.set_protection(page, with_implied(protection)));
    }

    /// Moves the contents of some pages to as many freshly mapped ones, and unmaps them.
    pub fn relocate(&mut self, pages: Range<usize>, first_new_page: usize) {
        for (old, new) in pages.clone().zip(first_new_page..) {
            self.page_in(old);
            if self.own_frames[old] != 0 {
                self.own_frames.swap(old, new);
            }
        }
        self.unmap(pages);
    }

    fn set_protection(&mut self, page: usize, protection: u8) {
        let old = std::mem::replace(&mut self.protections[page], protection);
        self.code_changed |= old & (EXECUTE | WRITE) == EXECUTE;
        // Storing zero over zero would make the host commit that part of the table.
        for shortcut in [&mut self.for_reading[page], &mut self.for_writing[page]] {
            if *shortcut != 0 {
                *shortcut = 0;
            }
        }
    }

    pub fn protection(&self, page: usize) -> u8 {
        self.protections[page] & !MAPPED
    }

    pub fn all_mapped(&self, pages: Range<usize>) -> bool {
        self.protections[pages].iter().all(|protection| protection & MAPPED != 0)
    }

    pub fn all_free(&self, pages: Range<usize>) -> bool {
        pages.is_empty() || self.gaps.range(..=pages.start).next_back().is_some_and(|(_, end)| *end >= pages.end)
    }

    /// The highest run of `count` free pages within some bounds.
    pub fn find_free(&self, count: usize, bounds: Range<usize>) -> Option<Range<usize>> {
        let gaps = self.gaps.range(..bounds.end).rev();
        let mut clipped = gaps.map(|(&start, &end)| start.max(bounds.start)..end.min(bounds.end));
        clipped.find(|gap| gap.len() >= count).map(|gap| gap.end - count..gap.end)
    }
}

/// An x86 page that allows anything allows reading.
fn with_implied(protection: u8) -> u8 {
    MAPPED | protection | if protection == 0 { 0 } else { READ }
}
