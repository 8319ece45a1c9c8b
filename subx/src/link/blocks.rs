//! Pairs up the braces that their own fragments could not.

use super::layout::{Layout, Point};
use crate::assemble::{Edge, Fragment, MOST_ERRORS};
use crate::{Diagnostic, Span};

struct Block {
    brace: Span,
    start: Point,
    end: Option<Point>,
}

pub struct Blocks {
    blocks: Vec<Block>,
    /// For each fragment, the innermost open block before its first loose brace and after each.
    innermost: Vec<Vec<Option<usize>>>,
    /// Whether the braces are known to pair up as their author meant.
    pub trusted: bool,
}

impl Blocks {
    pub fn new(fragments: &[Fragment], layout: &Layout, errors: &mut Vec<Diagnostic>) -> Blocks {
        let (mut blocks, mut open, mut stray) = (Vec::new(), Vec::new(), Vec::new());
        let mut innermost = Vec::with_capacity(fragments.len());
        for (position, fragment) in fragments.iter().enumerate() {
            let mut here = vec![open.last().copied()];
            for brace in &fragment.loose_braces {
                let point = layout.point(fragments, position, brace.offset);
                if brace.edge == Edge::Loop {
                    open.push(blocks.len());
                    blocks.push(Block { brace: fragment.locate(brace.span), start: point, end: None });
                } else if let Some(block) = open.pop() {
                    blocks[block].end = Some(point);
                } else {
                    stray.push(fragment.locate(brace.span));
                }
                here.push(open.last().copied());
            }
            innermost.push(here);
        }
        let doubtful = fragments.iter().any(|fragment| fragment.doubtful_braces);
        if !doubtful {
            let stray_error = |&span| Diagnostic::error("stray-brace", span, "this `}` has no block to close");
            errors.extend(stray.iter().take(MOST_ERRORS).map(stray_error));
            errors.extend(open.iter().take(MOST_ERRORS).map(|&block| {
                Diagnostic::error("unclosed-block", blocks[block].brace, "this block is never closed")
                    .with_help("it, or a block inside it, needs a `}` on a line of its own")
            }));
        }
        Blocks { blocks, innermost, trusted: !doubtful && open.is_empty() && stray.is_empty() }
    }

    /// An edge of the block that is open in a fragment after some of its loose braces.
    pub fn edge(&self, fragment: usize, braces_before: u32, edge: Edge) -> Option<Point> {
        let block = &self.blocks[self.innermost[fragment][braces_before as usize]?];
        if edge == Edge::Loop { Some(block.start) } else { block.end }
    }
}
