//! Statements on elements and paths: of a record with array fields, a table, a growing stream and handles.

use super::control::RELATIONS;
use super::{Flags, Generator, Type};

const UNSIGNED_RELATIONS: [&str; 4] = ["u<", "u<=", "u>", "u>="];
const UPDATES: [&str; 5] = ["copy-to", "add-to", "subtract-from", "xor-with", "rotate-left"];
/// Every array here has at least this many elements.
const LEAST_LENGTH: i32 = 4;

/// The names of the objects that the statements work on.
struct Objects {
    record: String,
    list: String,
    table: String,
    position: String,
}

impl Generator {
    pub(super) fn paths(&mut self) {
        self.block(|it| {
            let objects = it.declare_objects();
            for _ in 0..it.rng.u32(3..12) {
                it.flags = Flags::NONE;
                it.path_statement(&objects);
            }
            for _ in 0..3 {
                let place = it.int_path(&objects);
                it.observe(&place);
            }
            it.flags = Flags::NONE;
        });
    }

    fn declare_objects(&mut self) -> Objects {
        let [ty, table, record, list, position] =
            ["record-of-arrays", "Constant-table", "arrays", "list", "position"].map(|stem| self.new_name(stem));
        let (words, bytes) = (self.rng.i32(LEAST_LENGTH..9), self.rng.i32(LEAST_LENGTH..9));
        let elements: Vec<String> = (0..words).map(|_| self.number().to_string()).collect();
        self.aside(|it| {
            it.lines(format!(
                "type {ty}-row {{
                cells: (array int {bytes})
                }}
                type {ty} {{
                rows: (array {ty}-row {words})
                bytes: (array byte {bytes})
                words: (array int {words})
                spare: (handle array int)
                next: (handle {ty})
                }}
                const {table}: (array int) {{
                {}
                }}",
                elements.join(" ")
            ));
        });
        self.lines(format!(
            "var {record}: {ty}
            allocate &{record}.next
            populate &{record}.next.spare, {words}
            var {list}: (handle stream int)
            var {position}: int <- copy 0
            {{
            write-to-stream &{list}, &{table}[{position}]
            {position} <- increment
            loop-if {position} < {LEAST_LENGTH}
            }}
            {position} <- copy 1"
        ));
        Objects { record, list, table, position }
    }

    fn path_position(&mut self, objects: &Objects) -> String {
        if self.chance(50) { objects.position.clone() } else { self.rng.i32(0..LEAST_LENGTH).to_string() }
    }

    /// The record, or the one that it leads to. The one after that is missing.
    fn holder(&mut self, objects: &Objects) -> String {
        let steps = if self.takes_risk() { ".next.next" } else { self.pick(&["", ".next"]) };
        format!("{}{steps}", objects.record)
    }

    fn ints(&mut self, objects: &Objects) -> String {
        match self.rng.u32(..5) {
            0 => objects.list.clone(),
            2 => format!("{}.rows[{}].cells", self.holder(objects), self.path_position(objects)),
            1 => format!("{}.next.spare", objects.record),
            _ => format!("{}.words", self.holder(objects)),
        }
    }

    fn int_path(&mut self, objects: &Objects) -> String {
        format!("{}[{}]", self.ints(objects), self.path_position(objects))
    }

    fn byte_path(&mut self, objects: &Objects) -> String {
        format!("{}.bytes[{}]", self.holder(objects), self.path_position(objects))
    }

    fn path_source(&mut self, objects: &Objects) -> String {
        match self.rng.u32(..5) {
            0 => self.literal(&Type::Int),
            1 => self.byte_path(objects),
            2 => format!("{}[{}]", objects.table, self.path_position(objects)),
            _ => self.int_path(objects),
        }
    }

    fn path_statement(&mut self, objects: &Objects) {
        let Objects { record, list, position, .. } = objects;
        let (target, source) = (self.int_path(objects), self.path_source(objects));
        let statement = match self.rng.u32(..14) {
            0 => format!("copy-byte-to {}, {target}", self.byte_path(objects)),
            1 if self.takes_risk() => format!("{position} <- length {}", self.ints(objects)),
            1 | 2 => format!("{position} <- copy {source}\n{position} <- and {}", LEAST_LENGTH - 1),
            3 => format!("write-to-stream &{list}, &{target}"),
            4 => format!("copy-object &{}, &{target}", self.int_path(objects)),
            5 => format!("copy-object &{record}.words[0], &{record}.next.words[{position}]"),
            6 => format!("sort {}", self.ints(objects)),
            7 => format!("sort {}.bytes", self.holder(objects)),
            8 => format!("print {source}, ' ', {target}, \"\\n\""),
            9 | 10 => {
                let relation = if self.chance(50) { self.pick(&RELATIONS) } else { self.pick(&UNSIGNED_RELATIONS) };
                let branch = self.pick(&["break-if", "break-unless"]);
                format!("{{\n{branch} {source} {relation} {target}\nnot {target}\n}}")
            }
            _ => format!("{} {target}, {source}", self.pick(&UPDATES)),
        };
        self.lines(statement);
    }
}
