//! The kinds of entry in `.debug_info`. Whoever starts one then writes its attributes, in the order and forms given here.

use super::bytes::Bytes;
use gimli::constants::*;

#[derive(Clone, Copy)]
pub enum Entry {
    Unit = 1,
    Function,
    ChildlessFunction,
    /// A function with no result.
    Procedure,
    ChildlessProcedure,
    /// What the inlined calls of one function refer to.
    InlineFunction,
    InlinedCall,
    ChildlessInlinedCall,
    Scope,
    Parameter,
    Variable,
    /// A variable that its register holds in only part of its scope.
    PartlyHeldVariable,
    Scalar,
    Alias,
    Pointer,
    Record,
    UndefinedRecord,
    Field,
    /// An array that works out where its elements are.
    Array,
    /// An array's only child, which works out how many they are.
    ArrayLength,
}

type Attribute = (DwAt, DwForm);

const NAME: Attribute = (DW_AT_name, DW_FORM_string);
const TYPE: Attribute = (DW_AT_type, DW_FORM_ref4);
const SIZE: Attribute = (DW_AT_byte_size, DW_FORM_udata);
const START: Attribute = (DW_AT_low_pc, DW_FORM_addr);
const LENGTH: Attribute = (DW_AT_high_pc, DW_FORM_udata);
const LOCATION: Attribute = (DW_AT_location, DW_FORM_exprloc);
#[rustfmt::skip]
const FUNCTION: &[Attribute] = &[
    TYPE, NAME, (DW_AT_decl_file, DW_FORM_udata), (DW_AT_decl_line, DW_FORM_udata), START, LENGTH,
    (DW_AT_frame_base, DW_FORM_exprloc), (DW_AT_external, DW_FORM_flag_present),
];
const PROCEDURE: &[Attribute] = FUNCTION.split_at(1).1;
#[rustfmt::skip]
const INLINED_CALL: &[Attribute] = &[
    (DW_AT_abstract_origin, DW_FORM_ref4), (DW_AT_call_file, DW_FORM_udata), (DW_AT_call_line, DW_FORM_udata),
    (DW_AT_ranges, DW_FORM_sec_offset),
];

#[rustfmt::skip]
const FORMATS: &[(Entry, DwTag, DwChildren, &[Attribute])] = &[
    (Entry::Unit, DW_TAG_compile_unit, DW_CHILDREN_yes, &[
        NAME, (DW_AT_comp_dir, DW_FORM_string), (DW_AT_producer, DW_FORM_string), (DW_AT_language, DW_FORM_data2),
        START, LENGTH, (DW_AT_stmt_list, DW_FORM_sec_offset),
    ]),
    (Entry::Function, DW_TAG_subprogram, DW_CHILDREN_yes, FUNCTION),
    (Entry::ChildlessFunction, DW_TAG_subprogram, DW_CHILDREN_no, FUNCTION),
    (Entry::Procedure, DW_TAG_subprogram, DW_CHILDREN_yes, PROCEDURE),
    (Entry::ChildlessProcedure, DW_TAG_subprogram, DW_CHILDREN_no, PROCEDURE),
    (Entry::InlineFunction, DW_TAG_subprogram, DW_CHILDREN_no, &[NAME, (DW_AT_inline, DW_FORM_data1)]),
    (Entry::InlinedCall, DW_TAG_inlined_subroutine, DW_CHILDREN_yes, INLINED_CALL),
    (Entry::ChildlessInlinedCall, DW_TAG_inlined_subroutine, DW_CHILDREN_no, INLINED_CALL),
    (Entry::Scope, DW_TAG_lexical_block, DW_CHILDREN_yes, &[START, LENGTH]),
    (Entry::Parameter, DW_TAG_formal_parameter, DW_CHILDREN_no, &[NAME, TYPE, LOCATION]),
    (Entry::Variable, DW_TAG_variable, DW_CHILDREN_no, &[NAME, TYPE, LOCATION]),
    (Entry::PartlyHeldVariable, DW_TAG_variable, DW_CHILDREN_no, &[NAME, TYPE, (DW_AT_location, DW_FORM_sec_offset)]),
    (Entry::Scalar, DW_TAG_base_type, DW_CHILDREN_no, &[NAME, SIZE, (DW_AT_encoding, DW_FORM_data1)]),
    (Entry::Alias, DW_TAG_typedef, DW_CHILDREN_no, &[NAME, TYPE]),
    (Entry::Pointer, DW_TAG_pointer_type, DW_CHILDREN_no, &[TYPE]),
    (Entry::Record, DW_TAG_structure_type, DW_CHILDREN_yes, &[NAME, SIZE]),
    (Entry::UndefinedRecord, DW_TAG_structure_type, DW_CHILDREN_no, &[NAME, (DW_AT_declaration, DW_FORM_flag_present)]),
    (Entry::Field, DW_TAG_member, DW_CHILDREN_no, &[NAME, (DW_AT_data_member_location, DW_FORM_udata), TYPE]),
    (Entry::Array, DW_TAG_array_type, DW_CHILDREN_yes, &[TYPE, (DW_AT_data_location, DW_FORM_exprloc)]),
    (Entry::ArrayLength, DW_TAG_subrange_type, DW_CHILDREN_no, &[(DW_AT_count, DW_FORM_exprloc)]),
];

/// The contents of `.debug_abbrev`, which all units share.
pub fn abbreviations() -> Bytes {
    let mut out = Bytes::default();
    for &(entry, tag, children, attributes) in FORMATS {
        out.start(entry).unsigned(tag.0.into()).u8(children.0);
        for (name, form) in attributes {
            out.unsigned(name.0.into()).unsigned(form.0.into());
        }
        out.u16(0);
    }
    out.u8(0);
    out
}

impl Bytes {
    #[inline]
    pub fn start(&mut self, entry: Entry) -> &mut Self {
        self.u8(entry as u8)
    }

    /// Ends the children of the latest entry that has some.
    #[inline]
    pub fn end_children(&mut self) -> &mut Self {
        self.u8(0)
    }
}
