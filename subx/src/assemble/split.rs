//! Cuts sources into chunks at line ends, and assembles each as a fragment, in parallel when that pays.
//!
//! The cuts depend only on the text, so the result never depends on the number of threads.

use super::{Context, Fragment, Recording, builder};
use crate::syntax::{self, word::Word};
use crate::{Source, parallel};
use std::sync::atomic::{AtomicUsize, Ordering};

const CHUNK_SIZE: usize = 256 * 1024;

struct Chunk<'a> {
    file: u32,
    text: Word<'a>,
    context: Context,
}

/// Each source must be shorter than 4 GiB. The result ends early at a fragment that was abandoned.
pub fn assemble(sources: &[Source], recording: Recording) -> Vec<Fragment> {
    let is_large = sources.iter().map(|source| source.text.len()).sum::<usize>() > 2 * CHUNK_SIZE;
    let chunks = chunks(sources, is_large);
    let first_abandoned = AtomicUsize::new(usize::MAX);
    let mut fragments = parallel::map(is_large, chunks, |position, chunk| {
        if position > first_abandoned.load(Ordering::Relaxed) {
            return Fragment::default();
        }
        let fragment = builder::build(chunk.text.text, chunk.text.start, chunk.context, recording);
        if fragment.abandoned {
            first_abandoned.fetch_min(position, Ordering::Relaxed);
        }
        Fragment { file: chunk.file, ..fragment }
    });
    fragments.truncate(first_abandoned.into_inner().saturating_add(1));
    fragments
}

fn chunks<'a>(sources: &[Source<'a>], is_large: bool) -> Vec<Chunk<'a>> {
    let mut chunks = Vec::new();
    for (file, source) in (0..).zip(sources) {
        let mut rest = Word { text: source.text, start: 0 };
        while !rest.text.is_empty() {
            let line_end = rest.text.get(CHUNK_SIZE..).and_then(|tail| memchr::memchr(b'\n', tail));
            let text = rest.part(0..line_end.map_or(rest.text.len(), |end| CHUNK_SIZE + end + 1));
            chunks.push(Chunk { file, text, context: Context::BeforeAnyHeader });
            rest = rest.after(text.text.len());
        }
    }
    let opened = parallel::map(is_large, chunks.iter().collect(), |_, chunk| last_segment_opened(chunk.text));
    let mut context = Context::BeforeAnyHeader;
    for (chunk, name) in chunks.iter_mut().zip(opened) {
        chunk.context = context;
        context = name.map_or(context, |name| Context::of_segment(name.text));
    }
    chunks
}

/// Looks only at the lines that hold `==`.
fn last_segment_opened(chunk: Word) -> Option<Word> {
    let (mut rest, mut last) = (chunk, None);
    let finder = memchr::memmem::Finder::new(b"==");
    while let Some(position) = finder.find(rest.text) {
        rest = rest.after(memchr::memrchr(b'\n', &rest.text[..position]).map_or(0, |end| end + 1));
        let line = syntax::lines(rest.text, rest.start).next()?;
        last = syntax::segment_opened_by(line).or(last);
        rest = rest.after((line.span().end - rest.start) as usize);
    }
    last
}
