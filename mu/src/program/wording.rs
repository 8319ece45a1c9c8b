//! Errors in declarations, and in where a type is stored.

use subx::Span;

use crate::problem::{Refusal, did_you_mean, kinds, show};
use crate::program::types::{Base, Type};
use crate::program::{Input, Program, TEST_PREFIX, is_private};
use crate::syntax::register::Register;
use crate::syntax::types::Constructor::{Addr, Array, Stream};
use crate::syntax::types::{BUILT_IN_NAMES, parse};
use crate::syntax::{File, Word};

/// The name at the heart of a type's text.
fn base_name(text: Word<'_>) -> Word<'_> {
    parse(text).map_or(text, |syntax| syntax.name)
}

/// The words inside a type's outer parentheses.
fn inside(text: Word<'_>) -> Word<'_> {
    text.strip_prefix(b"(").and_then(|text| text.strip_suffix(b")")).unwrap_or(text)
}

impl File<'_> {
    #[cold]
    pub fn defined_twice(self, kind: &str, name: Word, first: Span) -> Refusal {
        self.refuse_with(&kinds::DEFINED_TWICE, name, &[kind.as_bytes()]).note(first, "the first definition is here")
    }

    /// The type is stored by value, but does not tell its size.
    #[cold]
    pub fn has_no_size(self, ty: Type, text: Word) -> Refusal {
        let help = match ty.base {
            _ if ty.is_sequence() => "an array or a stream is passed by its addr, as in `(addr array int)`".to_owned(),
            Base::Parameter(_) => format!("it may stand for any type, so use `(addr {})`", show(base_name(text))),
            _ => return self.refuse(&kinds::UNKNOWN_TYPE, base_name(text)),
        };
        let subject = if ty.is_sequence() { text } else { base_name(text) };
        self.refuse_with(&kinds::UNKNOWN_SIZE, text, &[subject]).help(help)
    }

    #[cold]
    pub fn unknown_type_parameter(self, text: Word) -> Refusal {
        self.refuse(&kinds::UNKNOWN_TYPE_PARAMETER, base_name(text))
    }

    #[cold]
    pub fn invalid_field_type(self, ty: Type, text: Word) -> Refusal {
        let help = match ty.outermost() {
            Some(Array) => {
                format!("write `(array {0} 8)`, or hold it by a `(handle array {0})`", show(base_name(text)))
            }
            Some(Stream) => format!("hold it by a handle, as in `(handle stream {})`", show(base_name(text))),
            Some(Addr) => "the record might outlive what the addr points at; use a `handle`".to_owned(),
            _ if ty.base == Base::Slice => "a slice is made of addrs; use a `(handle array byte)`".to_owned(),
            _ => "fields are whole words; use an `int`".to_owned(),
        };
        self.refuse(&kinds::INVALID_FIELD_TYPE, text).help(help)
    }

    #[cold]
    pub fn missing_capacity(self, text: Word) -> Refusal {
        self.refuse_with(&kinds::MISSING_CAPACITY, text, &[&[b"(", inside(text)].concat()])
    }

    #[cold]
    pub fn too_large_for_register(self, ty: Type, size: Option<u32>, text: Word) -> Refusal {
        if size.is_none() && !ty.is_sequence() {
            return self.has_no_size(ty, text);
        }
        self.refuse(&kinds::TOO_LARGE_FOR_REGISTER, text)
    }

    #[cold]
    pub fn unknown_register(self, name: Word) -> Refusal {
        let usable = Register::GENERAL.iter().chain(&Register::FLOAT).map(|register| register.name().as_bytes());
        let near = did_you_mean(name, usable).filter(|_| Register::named(name).is_none());
        self.refuse(&kinds::UNKNOWN_REGISTER, name).help_if(near)
    }

    #[cold]
    pub fn wrong_register(self, ty: Type, name: Word, text: Word) -> Refusal {
        let usable = match ty {
            Type::FLOAT => "one of xmm0 to xmm7",
            Type::BYTE => "eax, ecx, edx or ebx",
            _ => "eax, ecx, edx, ebx, esi or edi",
        };
        self.refuse_with(&kinds::WRONG_REGISTER, name, &[text, usable.as_bytes()])
    }
}

impl Program<'_> {
    #[cold]
    pub fn missing_main(&self, input: &Input) -> Refusal {
        if let Some(id) = self.own_function(b"main") {
            let sig = self.function(id);
            return self.file(sig.span.file).refuse(&kinds::MISSING_MAIN, sig.name).help("this `sig` has no body");
        }
        let first_in_mu = (0..input.own_files).find(|&index| input.is_mu[index]);
        let file = self.file(first_in_mu.unwrap_or_default() as u32);
        let own = || self.functions.iter().filter(|function| !function.is_in_library);
        let has_tests = own().any(|function| function.name.starts_with(TEST_PREFIX));
        let help = format!(
            "a program starts at `{} {{`; to run its tests alone, use `mu test`",
            input.target.main.examples[0]
        );
        let refusal = file.refuse(&kinds::MISSING_MAIN, &file.text[..0]).help_if(has_tests.then_some(help));
        let near = own().find(|function| did_you_mean(b"main", [function.name]).is_some());
        near.into_iter().fold(refusal, |refusal, function| refusal.note(function.span, "was this meant to be it?"))
    }

    /// Looks among the built-in types and the first `count` records.
    pub fn near_type(&self, word: Word, count: usize) -> Option<String> {
        let ours = match word {
            b"bool" => "boolean",
            b"char" | b"u8" => "byte",
            b"i32" | b"u32" | b"integer" | b"long" | b"number" => "int",
            b"f32" | b"double" => "float",
            b"string" | b"str" => "(addr array byte)",
            b"grapheme" => "code-point-utf8",
            _ => {
                let records =
                    self.records.iter().take(count).filter(|record| !(record.is_in_library && is_private(record.name)));
                let built_in = BUILT_IN_NAMES.map(str::as_bytes);
                return did_you_mean(word, records.map(|record| record.name).chain(built_in));
            }
        };
        Some(format!("did you mean `{ours}`?"))
    }
}
