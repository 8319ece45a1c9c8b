//! How a loop walks through memory, and what must hold for it to take several steps at once.

use crate::optimize::alias::Footprint;
use crate::optimize::ir::counted::CountedLoop;
use crate::optimize::ir::linear::Linear;
use crate::optimize::ir::{Block, Function, Op, Value, Width};

const MOST_TESTS: usize = 16;

/// A load or store in the loop.
#[derive(Clone, Copy)]
pub struct Stream {
    pub value: Value,
    pub footprint: Footprint,
    pub is_store: bool,
    /// Whether it moves on by one element in each iteration. If not, it stays in one place.
    pub moves: bool,
}

impl Stream {
    pub fn element_size(&self) -> i32 {
        self.footprint.access.width.bytes()
    }

    pub fn conflicts_with(&self, other: &Stream) -> bool {
        (self.is_store || other.is_store) && self.footprint.may_share_object(&other.footprint)
    }
}

/// Two streams that may be in one array. A test before the loop must show that they do not meet.
pub enum Hazard {
    /// The later one in the body may run less than a round ahead of the earlier.
    Ahead { earlier: Stream, later: Stream },
    /// The store may pass over a place that the loop keeps loading.
    Overwritten { store: Stream, load: Stream },
}

pub struct Streams {
    /// In the order of the body.
    pub all: Vec<Stream>,
    /// Whether all that move go towards lower addresses.
    pub descend: bool,
}

impl Streams {
    /// None unless the loop does nothing but compute, load and store, in places that every iteration touches.
    pub fn of(function: &Function, counted: &CountedLoop, body: &[Value]) -> Option<Self> {
        let (mut all, mut direction) = (Vec::new(), None);
        for &value in body {
            let op = function.op(value);
            if op.access().is_some_and(|access| access.width == Width::Vector) {
                return None;
            }
            let Some(footprint) = Footprint::of(function, value) else {
                if op.is_essential() && !matches!(op, Op::Jump | Op::Branch(_)) {
                    return None;
                }
                continue;
            };
            let stride = Linear::of(function, counted, footprint.base)?.stride;
            let is_contiguous = stride.checked_abs() == Some(footprint.access.width.bytes());
            let moves = !counted.is_invariant(function, footprint.base);
            if moves && (!is_contiguous || *direction.get_or_insert(stride.signum()) != stride.signum()) {
                return None;
            }
            all.push(Stream { value, footprint, is_store: op.is_essential(), moves });
        }
        let streams = Streams { all, descend: direction? < 0 };
        streams.all.iter().all(|stream| streams.is_always_touched(function, counted, stream)).then_some(streams)
    }

    /// Whether each way through the body touches a stream's place. Only then is that sure to exist.
    fn is_always_touched(&self, function: &Function, counted: &CountedLoop, stream: &Stream) -> bool {
        let mut covered: Vec<Block> = Vec::new();
        for &block in counted.blocks() {
            let touches = |it: &Stream| function.home(it.value) == block && it.footprint.is_same(&stream.footprint);
            let follows = function.predecessors(block).iter().all(|edge| covered.contains(&edge.block));
            if follows || self.all.iter().any(touches) {
                covered.push(block);
            }
        }
        covered.contains(&counted.latch)
    }

    /// None if two streams may meet in a way that no test here rules out.
    pub fn hazards(&self, iterations_per_round: i32) -> Option<Vec<Hazard>> {
        let mut hazards = Vec::new();
        for (position, &later) in self.all.iter().enumerate() {
            for &earlier in self.all[..position].iter().filter(|earlier| earlier.conflicts_with(&later)) {
                match (earlier, later) {
                    (store, load) | (load, store) if store.moves && !load.moves && !load.is_store => {
                        hazards.push(Hazard::Overwritten { store, load });
                    }
                    _ if !earlier.moves && !later.moves && !earlier.footprint.may_overlap(&later.footprint) => {}
                    _ if !earlier.moves || !later.moves || earlier.element_size() != later.element_size() => {
                        return None;
                    }
                    _ if earlier.footprint.base == later.footprint.base => {
                        let distance = later.footprint.access.offset.wrapping_sub(earlier.footprint.access.offset);
                        let lead = if self.descend { distance.wrapping_neg() } else { distance };
                        if (1..iterations_per_round * later.element_size()).contains(&lead) {
                            return None;
                        }
                    }
                    _ => hazards.push(Hazard::Ahead { earlier, later }),
                }
            }
        }
        (hazards.len() <= MOST_TESTS).then_some(hazards)
    }
}
