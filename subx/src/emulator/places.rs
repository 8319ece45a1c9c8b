//! Takes a code address, and finds its function in the symbols and its source line in the DWARF line table.
//!
//! Damaged or missing debug information only means that less is known.

use gimli::{EndianSlice, LittleEndian};
use rustc_hash::FxHashMap;

use super::host::Host;
use crate::formats::executable::Executable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    file: usize,
    number: u64,
}

pub struct Places<'a> {
    executable: &'a Executable<'a>,
    /// By address.
    functions: Vec<(u32, &'a [u8])>,
    /// By address. Each holds up to the next.
    lines: Vec<(u32, Option<Line>)>,
    files: Vec<String>,
    /// The lines of each file that has been quoted from.
    texts: FxHashMap<usize, Vec<String>>,
}

/// The last entry at or before an address.
fn covering<T>(entries: &[(u32, T)], address: u32) -> Option<&(u32, T)> {
    entries[..entries.partition_point(|(start, _)| *start <= address)].last()
}

impl<'a> Places<'a> {
    pub fn new(executable: &'a Executable<'a>) -> Self {
        let functions = executable.symbols.iter().filter(|symbol| !symbol.name.starts_with(b"$"));
        let functions = functions.map(|symbol| (symbol.address, symbol.name)).collect();
        let mut places =
            Places { executable, functions, lines: Vec::new(), files: Vec::new(), texts: Default::default() };
        if places.read_lines().is_err() {
            places.lines.clear();
        }
        places.lines.sort_by_key(|(address, line)| (*address, line.is_some()));
        places
    }

    fn read_lines(&mut self) -> gimli::Result<()> {
        let section = |id: gimli::SectionId| Ok(EndianSlice::new(self.executable.section(id.name()), LittleEndian));
        let dwarf = gimli::Dwarf::load::<_, gimli::Error>(section)?;
        let mut units = dwarf.units();
        while let Some(header) = units.next()? {
            let unit = dwarf.unit(header)?;
            let Some(program) = unit.line_program.clone() else { continue };
            let mut files = FxHashMap::default();
            let mut rows = program.rows();
            while let Some((header, row)) = rows.next_row()? {
                let (Some(entry), Some(number), false) = (row.file(header), row.line(), row.end_sequence()) else {
                    self.lines.push((row.address() as u32, None));
                    continue;
                };
                let file = *files.entry(row.file_index()).or_insert(self.files.len());
                if file == self.files.len() {
                    let text = |value| dwarf.attr_string(&unit, value).map(|text| text.to_string_lossy());
                    let name = text(entry.path_name())?;
                    self.files.push(match entry.directory(header).filter(|_| entry.directory_index() != 0) {
                        Some(directory) => format!("{}/{name}", text(directory)?),
                        None => name.into_owned(),
                    });
                }
                self.lines.push((row.address() as u32, Some(Line { file, number: number.get() })));
            }
        }
        Ok(())
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.functions.iter().any(|(_, function)| *function == name.as_bytes())
    }

    pub fn function(&self, address: u32) -> Option<&'a [u8]> {
        let (start, name) = covering(&self.functions, address)?;
        self.executable.segments.iter().any(|it| it.contains(*start) && it.contains(address)).then_some(name)
    }

    /// The symbol at exactly this address.
    pub fn label(&self, address: u32) -> Option<String> {
        let symbols = &self.executable.symbols;
        let symbol = symbols.get(symbols.partition_point(|symbol| symbol.address < address))?;
        (symbol.address == address).then(|| String::from_utf8_lossy(symbol.name).into_owned())
    }

    pub fn line(&self, address: u32) -> Option<Line> {
        covering(&self.lines, address)?.1
    }

    /// `FILE:LINE`.
    pub fn name_of(&self, line: Line) -> String {
        format!("{}:{}", self.files[line.file], line.number)
    }

    /// `FUNCTION (FILE:LINE)`, or as much of that as is known.
    pub fn describe(&self, address: u32) -> String {
        let function = self.function(address).map(String::from_utf8_lossy);
        match (function, self.line(address)) {
            (Some(function), Some(line)) => format!("{address:#010x} in {function} ({})", self.name_of(line)),
            (Some(function), None) => format!("{address:#010x} in {function}"),
            (None, Some(line)) => format!("{address:#010x} ({})", self.name_of(line)),
            (None, None) => format!("{address:#010x}"),
        }
    }

    /// The text of a line, if the host still has the file.
    pub fn text_of(&mut self, line: Line, host: &mut dyn Host) -> Option<&str> {
        let lines = self.texts.entry(line.file).or_insert_with(|| {
            let text = host.source(&self.files[line.file]).unwrap_or_default();
            let text = String::from_utf8_lossy(&text);
            text.trim_start_matches('\u{feff}').lines().map(|line| line.trim().to_owned()).collect()
        });
        lines.get(usize::try_from(line.number - 1).ok()?).map(String::as_str)
    }
}
