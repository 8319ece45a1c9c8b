//! Cuts sources into chunks at line ends, and assembles each as a fragment, in parallel when that pays.
//!
//! The cuts depend only on the text, so the result never depends on the number of threads.

use super::{Chunk, Context, Fragment, Setup, builder};
use crate::parallel;
use crate::preprocess::Expansion;
use crate::syntax::{self, directive, word::Word};
use crate::x86::Size;
use std::sync::atomic::{AtomicUsize, Ordering};

const CHUNK_SIZE: usize = 256 * 1024;

/// The first line is in `context`. Each text must be shorter than 4 GiB. The result ends early at a fragment that was
/// abandoned.
pub fn assemble<'a>(expansion: &'a Expansion, context: Context, setup: Setup<'a>) -> Vec<Fragment> {
    let is_large = expansion.texts().map(<[u8]>::len).sum::<usize>() > 2 * CHUNK_SIZE;
    let mut chunks = chunks(expansion);
    carry_state(&mut chunks, context, setup, is_large);
    let first_abandoned = AtomicUsize::new(usize::MAX);
    let mut fragments = parallel::map(is_large, chunks, |position, (file, chunk)| {
        if position > first_abandoned.load(Ordering::Relaxed) {
            return Fragment::default();
        }
        let fragment = builder::build(&chunk, setup);
        if fragment.abandoned {
            first_abandoned.fetch_min(position, Ordering::Relaxed);
        }
        Fragment { file, ..fragment }
    });
    fragments.truncate(first_abandoned.into_inner().saturating_add(1));
    fragments
}

/// Each with its file.
fn chunks<'a>(expansion: &'a Expansion) -> Vec<(u32, Chunk<'a>)> {
    let mut chunks = Vec::new();
    for (file, text) in expansion.texts().enumerate() {
        let (mut rest, added) = (Word { text, start: 0 }, expansion.added_lines(file));
        while !rest.text.is_empty() {
            let line_end = rest.text.get(CHUNK_SIZE..).and_then(|tail| memchr::memchr(b'\n', tail));
            let text = rest.part(0..line_end.map_or(rest.text.len(), |end| CHUNK_SIZE + end + 1));
            let added_lines = &added[added.partition_point(|run| run.end <= text.start)..];
            chunks.push((
                file as u32,
                Chunk { text, added_lines, context: Context::BeforeAnyHeader, mode: Size::Bits32 },
            ));
            rest = rest.after(text.text.len());
        }
    }
    chunks
}

/// Gives each chunk the segment and the size of code that the one before it ends in.
fn carry_state(chunks: &mut [(u32, Chunk)], mut context: Context, setup: Setup, is_large: bool) {
    let changes = parallel::map(is_large, chunks.iter().collect(), |_, (_, chunk)| {
        let segments = syntax::lines_starting_with(chunk.text, "==").filter_map(|(_, mut rest)| rest.next());
        let modes = setup.constants.into_iter().flat_map(|_| syntax::lines_starting_with(chunk.text, directive::BITS));
        let mode = modes.filter_map(|(keyword, rest)| directive::bits(keyword, rest).ok()).last();
        (segments.last().map(|name| Context::of_segment(name.text)), mode)
    });
    let mut mode = Size::Bits32;
    for ((_, chunk), (new_context, new_mode)) in chunks.iter_mut().zip(changes) {
        (chunk.context, chunk.mode) = (context, mode);
        (context, mode) = (new_context.unwrap_or(context), new_mode.unwrap_or(mode));
    }
}
