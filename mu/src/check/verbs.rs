//! What the name in a statement stands for: a primitive, a jump or a function.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Checker;
use super::branches::{Branch, Direction, When};
use crate::check::body::FunctionId;
use crate::program::primitives::{CONDITIONS, FORMS, Form, Operation};
use crate::program::runtime::{EPRINT_FUNCTION, PRINT_FUNCTION};
use crate::syntax::Word;

#[derive(Clone, Copy)]
pub enum Verb {
    /// All forms of one name, in the table's order.
    Primitive(&'static [&'static Form]),
    /// The one of them that fits a statement.
    Form(&'static Form),
    /// The one primitive that has a word which is no operand.
    Get(&'static Form),
    Library(LibraryVerb),
    Branch(Branch),
    Return,
    Call(FunctionId),
}

/// A verb that becomes calls of the library. A function of the same name comes first.
#[derive(Clone, Copy)]
pub enum LibraryVerb {
    /// With the name of the function that takes the text.
    Print(&'static str),
    PrintTo,
    Sort,
    SortBy,
}

const LIBRARY_VERBS: [(&str, LibraryVerb); 5] = [
    ("print", LibraryVerb::Print(PRINT_FUNCTION)),
    ("eprint", LibraryVerb::Print(EPRINT_FUNCTION)),
    ("print-to", LibraryVerb::PrintTo),
    ("sort", LibraryVerb::Sort),
    ("sort-by", LibraryVerb::SortBy),
];

static FORMS_BY_NAME: LazyLock<Vec<&Form>> = LazyLock::new(|| {
    let mut forms: Vec<_> = FORMS.iter().collect();
    forms.sort_by_key(|form| form.name);
    forms
});

static BUILT_IN: LazyLock<Vec<(String, Verb)>> = LazyLock::new(|| {
    let mut verbs = Vec::new();
    let mut add = |parts: &[&str], verb| verbs.push((parts.concat(), verb));
    for forms in FORMS_BY_NAME.chunk_by(|left, right| left.name == right.name) {
        let is_get = forms[0].operation == Operation::Get;
        add(&[forms[0].name], if is_get { Verb::Get(forms[0]) } else { Verb::Primitive(forms) });
    }
    for (stem, direction) in [("break", Direction::Break), ("loop", Direction::Loop)] {
        add(&[stem], Verb::Branch(Branch { direction, when: When::Always }));
        add(&[stem, "-if"], Verb::Branch(Branch { direction, when: When::Test(true) }));
        add(&[stem, "-unless"], Verb::Branch(Branch { direction, when: When::Test(false) }));
        for condition in CONDITIONS {
            add(&[stem, "-if-", condition.name], Verb::Branch(Branch { direction, when: When::Flags(condition) }));
        }
    }
    add(&["return"], Verb::Return);
    for (name, verb) in LIBRARY_VERBS {
        add(&[name], Verb::Library(verb));
    }
    verbs
});

static BUILT_IN_BY_NAME: LazyLock<FxHashMap<Word, Verb>> =
    LazyLock::new(|| BUILT_IN.iter().map(|(name, verb)| (name.as_bytes(), *verb)).collect());

pub fn built_in_verbs<'n>() -> impl Iterator<Item = Word<'n>> {
    BUILT_IN.iter().map(|(name, _)| name.as_bytes())
}

/// Whether a name after a verb and this many inouts is that of a block.
pub fn expects_block(verb: Word, inouts: usize) -> bool {
    match BUILT_IN_BY_NAME.get(verb) {
        Some(Verb::Branch(Branch { when: When::Test(_), .. })) => inouts == 1 || inouts == 3,
        Some(Verb::Branch(_)) => inouts == 0,
        _ => false,
    }
}

/// The forms of a primitive, or none if there is no such primitive.
pub fn forms_named(name: Word) -> &'static [&'static Form] {
    match BUILT_IN_BY_NAME.get(name) {
        Some(Verb::Primitive(forms)) => forms,
        _ => &[],
    }
}

impl Checker<'_, '_> {
    #[inline]
    pub(super) fn find_verb(&self, name: Word) -> Option<Verb> {
        let function = || self.program.visible_function(self.side, name).map(Verb::Call);
        match BUILT_IN_BY_NAME.get(name).copied() {
            built_in @ (None | Some(Verb::Library(_))) => function().or(built_in),
            built_in => built_in,
        }
    }
}
