//! The grammar of types. Takes the text of one, and returns its parts with the names still unresolved.
//!
//! ```text
//! type = name | list
//! list = "(" constructor* (name | list) capacity? ")"
//! ```

use nom::branch::alt;
use nom::combinator::{all_consuming, map_opt, opt, verify};
use nom::multi::fold_many0;
use nom::sequence::delimited;
use nom::{IResult, Parser};

use super::words::{is_blank, word_length};
use super::{Word, is_name};

/// The most constructors and inner lists that one type can have.
pub const DEEPEST_TYPE: u32 = 20;

/// The types that are not made of others, and that no program defines.
pub const BUILT_IN_NAMES: [&str; 7] = ["int", "boolean", "byte", "code-point", "code-point-utf8", "float", "slice"];

pub fn is_built_in(name: Word) -> bool {
    BUILT_IN_NAMES.iter().any(|known| known.as_bytes() == name) || Constructor::named(name).is_some()
}

/// What makes a type of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constructor {
    Addr = 1,
    Handle,
    Array,
    Stream,
    Offset,
    /// Parentheses that the flat form would not have. They make a different type with the same layout.
    Group,
}

impl Constructor {
    /// Those that a word stands for.
    pub const NAMED: [Self; 5] = [Self::Addr, Self::Handle, Self::Array, Self::Stream, Self::Offset];
    const ALL: [Self; 6] = [Self::Addr, Self::Handle, Self::Array, Self::Stream, Self::Offset, Self::Group];

    pub fn name(self) -> &'static str {
        ["addr", "handle", "array", "stream", "offset", "("][self as usize - 1]
    }

    pub fn named(word: Word) -> Option<Self> {
        Self::NAMED.into_iter().find(|constructor| constructor.name().as_bytes() == word)
    }

    pub fn is_sequence(self) -> bool {
        matches!(self, Self::Array | Self::Stream)
    }
}

/// A list of constructors, three bits each with the outermost lowest. So types need no table, and threads share none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Constructors(u64);

impl Constructors {
    pub const NONE: Self = Self(0);

    pub fn first(self) -> Option<Constructor> {
        Constructor::ALL.get((self.0 as usize & 7).wrapping_sub(1)).copied()
    }

    pub fn rest(self) -> Self {
        Self(self.0 >> 3)
    }

    pub const fn within(self, outer: Constructor) -> Self {
        Self(self.0 << 3 | outer as u64)
    }

    pub fn iter(self) -> impl Iterator<Item = Constructor> {
        std::iter::successors(Some(self), |list| Some(list.rest())).map_while(Self::first)
    }

    fn len(self) -> u32 {
        (u64::BITS - self.0.leading_zeros()).div_ceil(3)
    }

    fn followed_by(self, inner: Self) -> Self {
        Self(self.0 | inner.0 << (3 * self.len()))
    }
}

#[derive(Clone, Copy)]
pub struct TypeSyntax<'a> {
    pub constructors: Constructors,
    pub name: Word<'a>,
    /// That of the outermost list.
    pub capacity: Option<Word<'a>>,
    /// That of some inner list, where none belongs.
    pub inner_capacity: Option<Word<'a>>,
}

pub enum TypeError {
    Malformed,
    TooDeep,
}

pub fn parse(text: Word<'_>) -> Result<TypeSyntax<'_>, TypeError> {
    if !text.starts_with(b"(") {
        return if is_type_name(text) { Ok(named(text)) } else { Err(TypeError::Malformed) };
    }
    if depth(text) > DEEPEST_TYPE {
        return Err(TypeError::TooDeep);
    }
    let (_, syntax) = all_consuming(list).parse(text).map_err(|_| TypeError::Malformed)?;
    match syntax.constructors.first() {
        None => Ok(grouped(syntax)),
        Some(Constructor::Group) => Err(TypeError::Malformed),
        Some(_) => Ok(syntax),
    }
}

/// Counted before parsing, which bounds the parser's recursion.
fn depth(list: &[u8]) -> u32 {
    let mut words = nom::combinator::iterator(&list[1..], word);
    words.by_ref().filter(|&word| word == b"(" || Constructor::named(word).is_some()).count() as u32
}

fn list(input: &[u8]) -> IResult<&[u8], TypeSyntax<'_>, ()> {
    let constructors = fold_many0(map_opt(word, Constructor::named), Constructors::default, |outer, constructor| {
        outer.followed_by(Constructors::NONE.within(constructor))
    });
    let element = alt((verify(word, is_type_name).map(named), list.map(grouped)));
    let capacity = opt(verify(word, |word: Word| word != b"(" && word != b")"));
    let inside = map_opt((constructors, element, capacity), |(outer, element, capacity)| {
        let syntax = TypeSyntax { constructors: outer.followed_by(element.constructors), capacity, ..element };
        (capacity.is_none() || outer.iter().any(Constructor::is_sequence)).then_some(syntax)
    });
    delimited(verify(word, |word: Word| word == b"("), inside, verify(word, |word: Word| word == b")")).parse(input)
}

fn word(input: &[u8]) -> IResult<&[u8], Word<'_>, ()> {
    let text = &input[input.iter().position(|&byte| !is_blank(byte)).ok_or(nom::Err::Error(()))?..];
    let (word, rest) = text.split_at(word_length(text));
    Ok((rest, word))
}

fn is_type_name(word: Word) -> bool {
    is_name(word) && Constructor::named(word).is_none()
}

fn named(name: Word<'_>) -> TypeSyntax<'_> {
    TypeSyntax { constructors: Constructors::NONE, name, capacity: None, inner_capacity: None }
}

fn grouped(inner: TypeSyntax<'_>) -> TypeSyntax<'_> {
    TypeSyntax {
        constructors: inner.constructors.within(Constructor::Group),
        name: inner.name,
        capacity: None,
        inner_capacity: inner.capacity.or(inner.inner_capacity),
    }
}
