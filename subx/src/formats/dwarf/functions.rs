//! Takes a unit's functions, and returns its `.debug_info` with the lists of locations and ranges that it refers to.

use super::bytes::Bytes;
use super::entries::Entry;
use super::lines::Lines;
use super::types::{KnownTypes, Types};
use super::unwind::WORD;
use super::{ADDRESS_SIZE, Unit, VERSION, register_number};
use crate::formats::locations::variables::{Declarations, Variable};
use crate::formats::locations::{Function, Locations, Row, Site};
use crate::syntax::marks::Storage;
use gimli::constants::*;
use gimli::{SectionId, X86};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;

/// Debuggers read scopes recursively. Variables declared more deeply than this share the innermost one.
const DEEPEST_SCOPE: usize = 500;

pub struct Functions<'a> {
    locations: &'a Locations<'a>,
    addresses: Range<u32>,
    /// Holds the start of the unit and all entries that others refer to. The functions follow those.
    types: Types<'a>,
    inline_functions: FxHashMap<&'a [u8], u32>,
    /// Its `info` holds only the functions.
    out: Unit,
    /// Where each open scope ends.
    scopes: Vec<u32>,
}

/// The code of an inlined call, with that of the calls inside it.
#[derive(Default)]
struct InlinedCall {
    ranges: Vec<Range<u32>>,
    inner: Vec<u32>,
}

/// By site. The key `None` lists the outermost calls.
type InlinedCalls = BTreeMap<Option<u32>, InlinedCall>;

impl InlinedCall {
    /// `rows` are those of one function, which ends at `end`.
    fn by_site(sites: &[Site], rows: &[Row], end: u32) -> InlinedCalls {
        let mut calls = InlinedCalls::new();
        if sites.is_empty() {
            return calls;
        }
        for (row, end) in rows.iter().zip(rows.iter().skip(1).map(|next| next.address).chain([end])) {
            for site in std::iter::successors(row.place.site, |&site| sites[site as usize].parent) {
                let ranges = &mut calls.entry(Some(site)).or_default().ranges;
                let is_new = ranges.is_empty();
                let start = ranges.pop_if(|last| last.end == row.address).map_or(row.address, |last| last.start);
                ranges.push(start..end);
                if is_new {
                    calls.entry(sites[site as usize].parent).or_default().inner.push(site);
                }
            }
        }
        calls
    }
}

impl<'a> Functions<'a> {
    /// `name` is that of the unit's first file.
    pub fn new(locations: &'a Locations<'a>, known: &'a KnownTypes<'a>, addresses: Range<u32>, name: &[u8]) -> Self {
        let (unknown_length, abbreviations, line_program) = (0, 0, 0);
        let mut head = Bytes::default();
        head.u32(unknown_length).u16(VERSION).offset(SectionId::DebugAbbrev, abbreviations).u8(ADDRESS_SIZE);
        // No language has Mu's names, and every debugger can evaluate C's expressions.
        head.start(Entry::Unit).string(name).string(b".").string(b"subx").u16(DW_LANG_C99.0);
        head.address(addresses.start).unsigned(addresses.len() as u32).offset(SectionId::DebugLine, line_program);
        Functions {
            locations,
            out: Unit { info: Bytes::with_capacity(2 * addresses.len()), ..Unit::default() },
            addresses,
            types: Types::new(known, head),
            inline_functions: FxHashMap::default(),
            scopes: Vec::new(),
        }
    }

    pub fn add(&mut self, function: &Function, rows: &[Row], declarations: &Declarations<'a>, lines: &mut Lines) {
        let (file, line) = function.declaration(rows).map_or((0, 0), |(file, line)| (lines.number(file), line));
        let calls = InlinedCall::by_site(&self.locations.sites, rows, function.addresses.end);
        let has_children = !declarations.variables.is_empty() || !calls.is_empty();
        // A debugger looks for a result only where C would leave it.
        let result = declarations.outputs.first().filter(|output| output.register == X86::EAX.0 as u8);
        let result = result.and_then(|output| output.type_name).map(|text| self.types.of_value(text, WORD));
        let info = self.out.info.start(match (result.is_some(), has_children) {
            (true, true) => Entry::Function,
            (true, false) => Entry::ChildlessFunction,
            (false, true) => Entry::Procedure,
            (false, false) => Entry::ChildlessProcedure,
        });
        if let Some(result) = result {
            info.u32(result);
        }
        info.string(&function.name).unsigned(file).unsigned(line);
        info.address(function.addresses.start).unsigned(function.addresses.len() as u32);
        info.expression(|frame_base| frame_base.u8(DW_OP_call_frame_cfa.0));
        if has_children {
            self.add_variables(&declarations.variables);
            self.add_calls_within(None, &calls, lines);
        }
    }

    /// A scope opens at each variable, so a debugger shows none before its declaration.
    fn add_variables(&mut self, variables: &[Variable<'a>]) {
        let is_parameter = |variable: &&Variable| matches!(variable.storage, Storage::Frame(1..));
        let (parameters, locals) = variables.split_at(variables.iter().take_while(is_parameter).count());
        parameters.iter().for_each(|parameter| self.add_variable(Entry::Parameter, parameter));
        for variable in locals {
            while self.scopes.pop_if(|end| *end <= variable.scope.start).is_some() {
                self.out.info.end_children();
            }
            let has_scope = self.scopes.len() < DEEPEST_SCOPE;
            if has_scope {
                self.out.info.start(Entry::Scope).address(variable.scope.start).unsigned(variable.scope.len() as u32);
                self.scopes.push(variable.scope.end);
            }
            let is_always_held = has_scope && variable.is_always_held();
            self.add_variable(if is_always_held { Entry::Variable } else { Entry::PartlyHeldVariable }, variable);
        }
        while self.scopes.pop().is_some() {
            self.out.info.end_children();
        }
    }

    fn add_variable(&mut self, entry: Entry, variable: &Variable<'a>) {
        let Unit { info, loc, .. } = &mut self.out;
        info.start(entry).string(variable.name).u32(self.types.of_value(variable.type_name, variable.size));
        if !matches!(entry, Entry::PartlyHeldVariable) {
            info.expression(|out| locate(out, variable.storage));
            return;
        }
        info.offset(SectionId::DebugLoc, loc.len());
        for range in variable.held() {
            add_range(loc, &range, self.addresses.start).expression_in_list(|out| locate(out, variable.storage));
        }
        loc.end_list();
    }

    /// Ends the children of the function, or of the call at the site `outer`, with the calls inlined there.
    fn add_calls_within(&mut self, outer: Option<u32>, calls: &InlinedCalls, lines: &mut Lines) {
        for &number in calls.get(&outer).map_or(&[][..], |outer| &outer.inner) {
            let (site, call) = (&self.locations.sites[number as usize], &calls[&Some(number)]);
            let callee = *self.inline_functions.entry(&site.callee).or_insert_with(|| {
                self.types.add(Entry::InlineFunction, |out| out.string(&site.callee).u8(DW_INL_inlined.0))
            });
            let Unit { info, ranges, .. } = &mut self.out;
            info.start(if call.inner.is_empty() { Entry::ChildlessInlinedCall } else { Entry::InlinedCall });
            info.u32(callee).unsigned(lines.number(site.file)).unsigned(site.line);
            info.offset(SectionId::DebugRanges, ranges.len());
            for range in &call.ranges {
                add_range(ranges, range, self.addresses.start);
            }
            ranges.end_list();
            if !call.inner.is_empty() {
                self.add_calls_within(Some(number), calls, lines);
            }
        }
        self.out.info.end_children();
    }

    pub fn finish(self) -> Unit {
        let mut info = self.types.finish();
        let length = info.append(&self.out.info).end_children().len() - 4;
        info.add_at(0, length);
        Unit { info, ..self.out }
    }
}

fn locate(out: &mut Bytes, storage: Storage) -> &mut Bytes {
    match storage {
        Storage::Register(register) => out.u8(DW_OP_reg0.0 + register_number(register)),
        // The frame base is above the saved ebp and the return address. Unlike ebp, it holds in the prologue too.
        Storage::Frame(offset) => out.u8(DW_OP_fbreg.0).signed(i64::from(offset) - i64::from(2 * WORD)),
    }
}

/// In a list, addresses count from the start of the unit.
fn add_range<'b>(list: &'b mut Bytes, range: &Range<u32>, unit_start: u32) -> &'b mut Bytes {
    list.u32(range.start - unit_start).u32(range.end - unit_start)
}
