//! Writes the table from which a running program names the line of an address. `docs/marks.md` gives its format.

use super::locations::{Function, Locations, Origin};
use crate::syntax::marks::Frame;
use rustc_hash::FxHashMap;

const ROW_SIZE: usize = 12;
const NONE: u32 = u32::MAX;

/// Appends the table to `output`. `address` is where it will be in memory.
pub fn write(locations: &Locations, address: u32, output: &mut Vec<u8>) {
    let (mut rows, mut row_count) = (Vec::new(), 1);
    for function in &locations.functions {
        locations.read_rows(function, &mut rows);
        row_count += rows.len();
    }
    let rows_size = 4 + row_count * ROW_SIZE;
    let mut pool = Pool {
        locations,
        address: address.wrapping_add(rows_size as u32),
        bytes: Vec::new(),
        files: vec![None; locations.files.len()],
        callees: FxHashMap::default(),
        places: FxHashMap::default(),
        function_name: 0,
    };
    output.reserve(rows_size);
    push_words(output, [row_count as u32]);
    for function in &locations.functions {
        locations.read_rows(function, &mut rows);
        pool.start_function(function);
        for run in rows.chunk_by(|a, b| std::ptr::eq(a.place, b.place)) {
            let place = pool.place(*run[0].place);
            run.iter().for_each(|row| push_words(output, [row.address, row.line, place]));
        }
    }
    push_words(output, [locations.code.end, 0, 0]);
    output.extend_from_slice(&pool.bytes);
}

#[inline]
fn push_words<const N: usize>(output: &mut Vec<u8>, words: [u32; N]) {
    output.extend_from_slice(words.map(u32::to_le_bytes).as_flattened());
}

/// The places, sites and strings after the rows. Each is added once, and is known by its address.
struct Pool<'a> {
    locations: &'a Locations<'a>,
    address: u32,
    bytes: Vec<u8>,
    files: Vec<Option<u32>>,
    callees: FxHashMap<&'a [u8], u32>,
    /// Those of the current function.
    places: FxHashMap<Origin, u32>,
    function_name: u32,
}

impl Pool<'_> {
    fn start_function(&mut self, function: &Function) {
        self.places.clear();
        self.function_name = self.string(&function.name);
    }

    fn add<const N: usize>(&mut self, words: [u32; N]) -> u32 {
        let address = self.address.wrapping_add(self.bytes.len() as u32);
        push_words(&mut self.bytes, words);
        address
    }

    fn string(&mut self, text: &[u8]) -> u32 {
        let address = self.add([text.len() as u32]);
        self.bytes.extend_from_slice(text);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        address
    }

    fn file(&mut self, file: u32) -> u32 {
        let address = self.files[file as usize].unwrap_or_else(|| self.string(&self.locations.files[file as usize]));
        *self.files[file as usize].insert(address)
    }

    fn place(&mut self, place: Origin) -> u32 {
        if let Some(&address) = self.places.get(&place) {
            return address;
        }
        let (function, site) = place.site.map_or((self.function_name, 0), |site| self.inlined(site, place.frame));
        let (return_address, saved_ebp) = match place.frame {
            Frame::Ebp => (NONE, NONE),
            Frame::Esp { return_address, saved_ebp } => (return_address, saved_ebp.unwrap_or(NONE)),
        };
        let file = self.file(place.file);
        let address = self.add([file, function, site, return_address, saved_ebp]);
        self.places.insert(place, address);
        address
    }

    /// Adds the callee's name and the site. The caller shares the frame of the code that was inlined into it.
    fn inlined(&mut self, site: u32, frame: Frame) -> (u32, u32) {
        let site = &self.locations.sites[site as usize];
        let callee = self.callees.get(&*site.callee).copied().unwrap_or_else(|| self.string(&site.callee));
        self.callees.insert(&site.callee, callee);
        let caller = self.place(Origin { file: site.file, site: site.parent, frame });
        (callee, self.add([site.line, caller]))
    }
}
