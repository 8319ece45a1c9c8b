//! Writes the table from which a running program names the line of an address. `docs/marks.md` gives its format.

use super::locations::{Frame, Locations, Place};
use rustc_hash::FxHashMap;

const ROW_SIZE: usize = 12;
const NONE: u32 = u32::MAX;

/// Appends the table to `output`. `address` is where it will be in memory.
pub fn write(locations: &Locations, address: u32, output: &mut Vec<u8>) {
    let row_count = locations.rows.len() + 1;
    let mut pool = Pool {
        locations,
        address: address.wrapping_add((4 + row_count * ROW_SIZE) as u32),
        bytes: Vec::new(),
        strings: FxHashMap::default(),
        sites: FxHashMap::default(),
    };
    let places: Vec<_> = locations.places.iter().map(|&place| pool.place(place)).collect();
    output.reserve(4 + row_count * ROW_SIZE + pool.bytes.len());
    push_words(output, [row_count as u32]);
    for row in &locations.rows {
        push_words(output, [row.address, row.line, places[row.place as usize]]);
    }
    push_words(output, [locations.code.end, 0, 0]);
    output.extend_from_slice(&pool.bytes);
}

#[inline]
fn push_words<const N: usize>(output: &mut Vec<u8>, words: [u32; N]) {
    output.extend_from_slice(words.map(u32::to_le_bytes).as_flattened());
}

/// The places, sites and strings after the rows. Each method returns the address of what it adds.
struct Pool<'a> {
    locations: &'a Locations<'a>,
    address: u32,
    bytes: Vec<u8>,
    strings: FxHashMap<&'a [u8], u32>,
    sites: FxHashMap<(u32, Frame), u32>,
}

impl<'a> Pool<'a> {
    fn add<const N: usize>(&mut self, words: [u32; N]) -> u32 {
        let address = self.address.wrapping_add(self.bytes.len() as u32);
        push_words(&mut self.bytes, words);
        address
    }

    fn string(&mut self, text: &'a [u8]) -> u32 {
        if let Some(&address) = self.strings.get(text) {
            return address;
        }
        let address = self.add([text.len() as u32]);
        self.bytes.extend_from_slice(text);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.strings.insert(text, address);
        address
    }

    fn place(&mut self, place: Place) -> u32 {
        let Locations { files, functions, sites, .. } = self.locations;
        let function: &[u8] = match (place.site, place.function) {
            (Some(site), _) => &sites[site as usize].callee,
            (None, Some(function)) => &functions[function as usize].name,
            (None, None) => b"",
        };
        let (return_address, saved_ebp) = match place.frame {
            Frame::Ebp => (NONE, NONE),
            Frame::Esp { return_address, saved_ebp } => (return_address, saved_ebp.unwrap_or(NONE)),
        };
        let site = place.site.map_or(0, |site| self.site(site, place));
        let words = [self.string(&files[place.file as usize]), self.string(function), site, return_address, saved_ebp];
        self.add(words)
    }

    /// The caller shares the frame of the code that was inlined into it.
    fn site(&mut self, number: u32, inlined: Place) -> u32 {
        if let Some(&address) = self.sites.get(&(number, inlined.frame)) {
            return address;
        }
        let site = &self.locations.sites[number as usize];
        let caller = self.place(Place { file: site.file, site: site.parent, ..inlined });
        let address = self.add([site.line, caller]);
        self.sites.insert((number, inlined.frame), address);
        address
    }
}
