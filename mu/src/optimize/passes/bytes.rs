//! Finds words that are put together, or taken apart, byte by byte, and does that with one instruction.
//!
//! ```text
//! a[i] | a[i+1] << 8 | a[i+2] << 16 | a[i+3] << 24    =>    load the word at a + i
//! a[i] = x >> 24; a[i+1] = x >> 16; ...               =>    store reverse-bytes x at a + i
//! x << 24 | (x << 8) & 0xff0000 | ...                 =>    reverse-bytes x
//! ```
//!
//! It follows where each byte of a value comes from. The word's load or store stands where the last of the four did,
//! behind all their checks, and nothing between them could see the difference.

use crate::optimize::ir::{Access, Effects, Function, Op, Regions, Value, Width};

const BYTE_BITS: i32 = 8;
/// How many instructions deep a value is followed.
const DEEPEST_SEARCH: u32 = 8;
/// How many instructions may lie between the first and the last access.
const LONGEST_SPAN: usize = 48;

/// One byte of a value, counted from the lowest.
type Byte = (Value, usize);
/// Where each byte of a word comes from, unless it is zero.
type Sources = [Option<Byte>; 4];

pub fn run(function: &mut Function) -> bool {
    let mut has_changed = false;
    for value in function.all_values() {
        has_changed |= match function.op(value) {
            Op::Or | Op::Xor | Op::Add => join(function, value).is_some(),
            Op::Store(Access { width: Width::Byte, .. }) => merge_stores(function, value).is_some(),
            _ => false,
        };
    }
    has_changed
}

fn sources(function: &Function, value: Value, depth: u32) -> Sources {
    let whole = std::array::from_fn(|byte| Some((value, byte)));
    derived_sources(function, value, depth).unwrap_or(whole)
}

fn derived_sources(function: &Function, value: Value, depth: u32) -> Option<Sources> {
    let (op, depth) = (function.op(value), depth.checked_sub(1)?);
    match (op, function.operands(value)) {
        (Op::Load(access), _) if access.width == Width::Byte => Some([Some((value, 0)), None, None, None]),
        (Op::Or | Op::Xor | Op::Add, &[left, right]) if function.as_constant(right).is_none() => {
            let (left, right) = (sources(function, left, depth), sources(function, right, depth));
            let are_apart = left.iter().zip(&right).all(|(a, b)| a.is_none() || b.is_none());
            are_apart.then(|| std::array::from_fn(|byte| left[byte].or(right[byte])))
        }
        (Op::And, &[masked, mask]) => {
            let mask =
                Some(function.as_constant(mask)?.to_le_bytes()).filter(|it| it.iter().all(|&b| b == 0 || b == 0xff))?;
            let masked = sources(function, masked, depth);
            Some(std::array::from_fn(|byte| masked[byte].filter(|_| mask[byte] != 0)))
        }
        (_, &[shifted, count]) if op.is_shift() => {
            let bytes = (function.as_constant(count).filter(|it| (0..32).contains(it) && it % BYTE_BITS == 0)?
                / BYTE_BITS) as usize;
            let shifted = sources(function, shifted, depth);
            Some(std::array::from_fn(|byte| match op {
                Op::ShiftLeft => shifted[byte.checked_sub(bytes)?],
                _ if byte + bytes < shifted.len() => shifted[byte + bytes],
                // What the sign fills is nobody else's byte.
                Op::ShiftRightSigned => Some((value, byte)),
                _ => None,
            }))
        }
        _ => None,
    }
}

/// Whether four numbers rise by one, or fall by one.
fn is_reversed(numbers: [i32; 4]) -> Option<bool> {
    let goes_by = |step: i32| numbers.windows(2).all(|pair| pair[1] == pair[0].wrapping_add(step));
    [false, true].into_iter().find(|&falls| goes_by(if falls { -1 } else { 1 }))
}

/// The one value that four bytes make up, and whether they are in reverse.
fn word_of(bytes: [Byte; 4]) -> Option<(Value, bool)> {
    let is_reversed = is_reversed(bytes.map(|(_, byte)| byte as i32))?;
    bytes.iter().all(|&(value, _)| value == bytes[0].0).then_some((bytes[0].0, is_reversed))
}

/// The parts of an access's address: an object, perhaps an index, and a number.
fn place(function: &Function, access: Value) -> Option<((Value, Option<Value>), i32)> {
    let (offset, base) = (function.op(access).access()?.offset, function.operand(access, 0));
    let Some((object, index)) = function.made_by(base, Op::Offset) else { return Some(((base, None), offset)) };
    let (index, number) = function.made_with_constant(index, Op::Add).unwrap_or((index, 0));
    Some(((object, Some(index)), offset.wrapping_add(number)))
}

/// For four accesses to bytes side by side: the lowest as one to a word, and whether that comes last.
fn word_at(function: &Function, accesses: [Value; 4]) -> Option<(Value, Access, bool)> {
    let [a, b, c, d] = accesses.map(|access| place(function, access));
    let places = [a?, b?, c?, d?];
    let is_reversed = is_reversed(places.map(|(_, offset)| offset))?;
    let lowest = accesses[if is_reversed { 3 } else { 0 }];
    let access = function.op(lowest).access()?;
    let is_alike = |&it: &Value| {
        function.op(it).access().is_some_and(|it| it.width == Width::Byte && it.regions == access.regions)
    };
    let fits = places.iter().all(|&(base, _)| base == places[0].0) && accesses.iter().all(is_alike);
    fits.then(|| (function.operand(lowest, 0), Access { width: Width::Word, ..access }, is_reversed))
}

/// The instructions of a block from one backwards.
fn up_to(function: &Function, last: Value) -> impl Iterator<Item = Value> {
    std::iter::successors(Some(last), |&value| function.previous(value)).take(LONGEST_SPAN)
}

fn join(function: &mut Function, value: Value) -> Option<()> {
    let [a, b, c, d] = derived_sources(function, value, DEEPEST_SEARCH)?;
    let bytes = [a?, b?, c?, d?];
    let (mut word, is_reversed) = word_of(bytes).or_else(|| merge_loads(function, value, bytes))?;
    if is_reversed {
        word = function.insert_before(value, Op::ReverseBytes, &[word]);
    }
    function.replace(value, word);
    Some(())
}

fn merge_loads(function: &mut Function, user: Value, bytes: [Byte; 4]) -> Option<(Value, bool)> {
    let (loads, are_lowest) = (bytes.map(|(load, _)| load), bytes.iter().all(|&(_, byte)| byte == 0));
    let (address, access, is_reversed) = word_at(function, loads).filter(|_| are_lowest)?;
    let is_harmless = |&it: &Value| !function.op(it).writes().intersects(access.regions);
    let found = up_to(function, user).take_while(is_harmless).filter(|it| loads.contains(it)).count();
    (found == loads.len()).then(|| (function.insert_before(user, Op::Load(access), &[address]), is_reversed))
}

fn merge_stores(function: &mut Function, last: Value) -> Option<()> {
    let is_unseen = !function.op(last).writes().may_show_in_failure() && !function.may_hit_table(last);
    let is_harmless = |&it: &Value| match function.op(it) {
        Op::Store(_) => true,
        Op::Load(access) => !access.regions.intersects(Regions::BYTES),
        op => !op.has(Effects::MAY_LOAD | Effects::SIDE_EFFECTS),
    };
    let earlier = up_to(function, last).take_while(is_harmless).filter(|&it| function.op(it).has(Effects::MAY_STORE));
    let mut stores: [Value; 4] = earlier.take(4).collect::<Vec<_>>().try_into().ok().filter(|_| is_unseen)?;
    stores.sort_by_key(|&store| place(function, store).map(|(_, offset)| offset));
    let (address, access, _) = word_at(function, stores)?;
    let [a, b, c, d] = stores.map(|store| sources(function, function.operand(store, 1), DEEPEST_SEARCH)[0]);
    let (mut word, is_reversed) = word_of([a?, b?, c?, d?])?;
    if is_reversed {
        word = function.insert_before(last, Op::ReverseBytes, &[word]);
    }
    function.insert_before(last, Op::Store(access), &[address, word]);
    for store in stores {
        function.remove(store);
    }
    Some(())
}
