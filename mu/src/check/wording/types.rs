//! Operands of the wrong type.

use super::super::Checker;
use super::super::calls::Substitution;
use super::super::operands::{Origin, Value};
use super::MOST_CANDIDATES;
use crate::check::body::Place;
use crate::problem::{Problem, Refusal, kinds, show};
use crate::program::types::{Base, Type};
use crate::program::{Function, Slot};
use crate::syntax::Word;
use crate::syntax::types::Constructor::{self, Addr, Array, Handle, Offset, Stream};

/// The handle that the program wrote, where it has been looked up.
fn as_written(value: Value) -> Value {
    match (value.origin, value.place()) {
        (Origin::Handle, Place::Register(id)) => {
            Value::new(value.word, value.ty.inner().within(Handle), Place::Indirect(id, 0), value.operand.size)
        }
        _ => value,
    }
}

/// A declared type with what its type parameter is known to stand for.
fn substitute(declared: Type, substitution: &Substitution) -> Type {
    let Base::Parameter(parameter) = declared.base else { return declared };
    let constructors: Vec<_> = declared.constructors.iter().collect();
    substitution.get(parameter).map_or(declared, |bound| constructors.into_iter().rfold(bound, Type::within))
}

/// For two types that differ and are spelled alike.
const NAMESAKE_HELP: &str = "the library has its own type of that name; rename the program's";

impl<'a> Checker<'_, 'a> {
    /// "`x` is `int`, but ...", for a problem whose later details are given.
    fn about(&self, problem: &'static Problem, value: Value, second: &[u8], third: &str) -> Refusal {
        self.with_declaration(
            self.refuse_with(problem, value.word, &[&self.describe(as_written(value).ty), &second, &third]),
            value,
        )
    }

    #[cold]
    pub(in crate::check) fn wrong_type(&self, value: Value, wanted: &str) -> Refusal {
        let name = show(value.word);
        let help = match (value.ty.inside(Addr), wanted) {
            (Some(target), _) if target.is(Handle) => Some(format!("the handle is `*{name}`")),
            (Some(Type::INT), "`int`") => Some(format!("write `*{name}`")),
            _ if value.ty.inside(Handle).is_some_and(Type::is_scalar) => Some(format!("it leads to `*{name}`")),
            (_, "`int`") if value.ty.is_scalar() => Some(format!("`var n: int <- copy {name}` makes an int of it")),
            _ => None,
        };
        self.about(&kinds::TYPE_MISMATCH, value, wanted.as_bytes(), "").help_if(help)
    }

    #[cold]
    pub(in crate::check) fn not_a_record(&self, value: Value) -> Refusal {
        let refusal = self.wrong_type(value, "a record or the addr of one");
        let is_opaque = matches!(value.ty.inside(Addr).and_then(Type::as_plain), Some(Base::Opaque(_)));
        refusal.help_if(is_opaque.then(|| self.not_defined(value.ty.base)))
    }

    /// A misspelled name behind `addr` or `handle` is an opaque type, so it shows only where it is used.
    fn not_defined(&self, base: Base) -> String {
        let name = self.program.spell(Type::plain(base), &self.undefined_names.names);
        let near = self.program.near_type(name.as_bytes(), MOST_CANDIDATES).map(|near| format!("; {near}"));
        format!("no type `{name}` is defined{}", near.unwrap_or_default())
    }

    #[cold]
    pub(in crate::check) fn wrong_shape_of_type(&self, value: Value, constructors: &[Constructor]) -> Refusal {
        let value = as_written(value);
        let wanted = constructors.iter().fold("`(".to_owned(), |text, outer| text + outer.name() + " ") + "...)`";
        let lacks_addr = value.is_in_memory() && constructors.get(1).is_none_or(|&inner| value.ty.is(inner));
        let payload =
            value.ty.inside(Addr).and_then(|handle| handle.inside(Handle)).filter(|_| constructors.len() == 3);
        let help = if lacks_addr { Some(pass_its_addr(value)) } else { payload.map(allocator) };
        self.about(&kinds::TYPE_MISMATCH, value, wanted.as_bytes(), "").help_if(help)
    }

    #[cold]
    pub(in crate::check) fn cannot_print(&self, item: Value) -> Refusal {
        let leads_to_scalar = item.ty.inside(Addr).or(item.ty.inside(Handle)).is_some_and(Type::is_scalar);
        let help = leads_to_scalar.then(|| format!("write `*{}`", show(item.word)));
        self.about(&kinds::CANNOT_PRINT, item, self.verb, "").help_if(help)
    }

    #[cold]
    pub(in crate::check) fn cannot_print_to(&self, out: Value) -> Refusal {
        let help = "`print` writes to standard output, and `eprint` to standard error";
        self.about(&kinds::TYPE_MISMATCH, out, b"a stream of bytes or a `buffered-file`", "").help(help)
    }

    /// `ty` is that of the elements, or of the field to sort by.
    #[cold]
    pub(in crate::check) fn cannot_sort(&self, word: Word, ty: Type) -> Refusal {
        if ty == Type::REFUSED {
            return Refusal::FOLLOW_ON;
        }
        self.refuse_with(&kinds::CANNOT_SORT, word, &[&self.describe(ty), &self.verb])
    }

    #[cold]
    pub(in crate::check) fn mismatch(&self, value: Value, wanted: Type) -> Refusal {
        let refusal = self.about(&kinds::TYPE_MISMATCH, value, self.describe(wanted).as_bytes(), "");
        refusal.help_if(self.fix_for_mismatch(value, wanted))
    }

    fn fix_for_mismatch(&self, value: Value, wanted: Type) -> Option<String> {
        let value = as_written(value);
        let (given, name) = (value.ty, show(value.word));
        let points_at = |ty: Type| wanted.inside(Addr).is_some_and(|target| target == ty || target.is_generic());
        let is_undefined = |ty: Type| matches!(ty.base, Base::Opaque(_));
        Some(match value.place() {
            _ if given.flattened() == wanted.flattened() => "the parentheses are part of a type".to_owned(),
            _ if self.describe(given) == self.describe(wanted) => NAMESAKE_HELP.to_owned(),
            _ if given.inside(Addr) == Some(wanted) => format!("write `*{name}`"),
            _ if given.inside_all(&[Addr, Handle]).is_some_and(points_at) => format!("write `*{name}`"),
            _ if value.is_in_memory() && points_at(given) && !given.is(Addr) => pass_its_addr(value),
            Place::Literal(bits) if wanted == Type::FLOAT => {
                format!("a float literal has a point: `{}.0`", bits as i32)
            }
            Place::Literal(_) if wanted.is(Addr) || wanted.is(Offset) => {
                "the only literal that fits is a plain `0`".to_owned()
            }
            Place::Literal(_) if wanted.is(Handle) => {
                "a handle that is declared on the stack starts out empty".to_owned()
            }
            _ if wanted.is(Offset) => {
                "an offset comes from `compute-offset` on an array of the same elements".to_owned()
            }
            _ if given.is_scalar() && wanted.is_scalar() => match (given, wanted) {
                (Type::FLOAT, _) | (_, Type::FLOAT) => "`convert` turns ints and floats into each other".to_owned(),
                (_, Type::BYTE) => format!("`var b: byte <- copy-byte {name}` takes its low byte"),
                _ => format!("`copy` turns it into {}", self.describe(wanted)),
            },
            _ if given.is_scalar() && wanted.is(Addr) => "an addr is taken with `&`, as in `&items[0]`".to_owned(),
            _ if given.constructors == wanted.constructors && (is_undefined(given) || is_undefined(wanted)) => {
                self.not_defined(if is_undefined(given) { given.base } else { wanted.base })
            }
            _ => return None,
        })
    }

    #[cold]
    pub(in crate::check) fn cannot_copy(&self, target: Value, source: Value) -> Refusal {
        self.with_declaration(self.mismatch(source, target.ty), target)
    }

    #[cold]
    pub(in crate::check) fn needs_copy_byte(&self, target: Value, source: Value) -> Refusal {
        let (to, from) = (show(target.word), show(source.word));
        match target.is_in_memory() {
            true => self.wrong_type(source, "a literal").help(format!("write `copy-byte-to {to}, {from}`")),
            false => self.mismatch(source, Type::BYTE).help(format!("write `copy-byte {from}` to take its low byte")),
        }
    }

    #[cold]
    pub(in crate::check) fn wrong_byte_target(&self, target: Value) -> Refusal {
        match target.is_in_memory() {
            true => self.wrong_type(target, "the deref of an `(addr byte)`").help("`copy-to` stores a whole word"),
            false => self.wrong_result(target, Type::BYTE),
        }
    }

    #[cold]
    pub(in crate::check) fn wrong_result(&self, output: Value, result: Type) -> Refusal {
        let gives_addr = result.inside(Addr) == Some(output.ty) && matches!(self.verb, b"get" | b"index");
        let help = match self.describe(result) {
            result if result == self.describe(output.ty) => Some(NAMESAKE_HELP.to_owned()),
            result => gives_addr.then(|| format!("declare it as {result}, and read the value through `*`")),
        };
        self.about(&kinds::WRONG_OUTPUT_TYPE, output, self.verb, &self.describe(result)).help_if(help)
    }

    #[cold]
    pub(in crate::check) fn not_one_word(&self, value: Value) -> Refusal {
        let help = match value.ty.outermost() {
            Some(Handle) => "handles are copied with `copy-handle` and compared with `handle-equal?`",
            Some(Array) => "name one of its elements, as in `items[0]`",
            Some(Stream) => "use `read-from-stream` and `write-to-stream`",
            _ if value.ty.as_record().is_some() => "name one of its fields, or copy it whole with `copy-object`",
            _ => "only the functions that know its type can use it",
        };
        self.about(&kinds::NOT_ONE_WORD, value, self.verb, "").help(help)
    }

    #[cold]
    pub(in crate::check) fn arithmetic_on(&self, value: Value) -> Refusal {
        let help = match value.ty.inside(Addr) {
            Some(target) if target.is_scalar() => Some(format!(
                "`*{}` is the number that it points at; other elements are reached from their array, as in `items[1]`",
                show(value.word)
            )),
            _ if value.ty.is(Offset) => Some("change the position, and use `compute-offset` again".to_owned()),
            _ => None,
        };
        self.about(&kinds::NOT_A_NUMBER, value, self.verb, "").help_if(help)
    }

    /// The statement's two inouts.
    #[cold]
    pub(in crate::check) fn cannot_compare(&self) -> Refusal {
        let (left, right) = (self.inouts[0], self.inouts[1]);
        // A branch may have turned them round.
        let (left, right) = if left.word.as_ptr() < right.word.as_ptr() { (left, right) } else { (right, left) };
        let both = self.file.through(left.word, right.word);
        let refusal =
            self.refuse_with(&kinds::CANNOT_COMPARE, both, &[&self.describe(left.ty), &self.describe(right.ty)]);
        self.with_declaration(self.with_declaration(refusal, left), right).help_if(self.fix_for_comparison())
    }

    pub(super) fn fix_for_comparison(&self) -> Option<String> {
        let [left, right] = self.inouts[..] else { return None };
        if [left, right].iter().any(|value| matches!(value.place(), Place::Text { .. })) {
            Some("strings are compared with `string-equal?`".to_owned())
        } else if left.ty.is_number() {
            Some("a literal goes second".to_owned())
        } else if left.ty.is(Addr) && left.ty.inner().is_scalar() && right.ty.is_scalar() {
            let name = show(left.word);
            Some(format!("`*{name}` is the value that it points at; an addr itself is compared only with `0`"))
        } else {
            self.fix_for_mixed_floats()
        }
    }

    #[cold]
    pub(in crate::check) fn unknown_size(&self, value: Value, part: Type) -> Refusal {
        let help = match part.base {
            _ if part.is_sequence() && self.verb == b"allocate" => allocator(part),
            _ if part.is(Array) => {
                "an array's size is not in its type; work on its elements, or use `copy-array-object`".to_owned()
            }
            _ if part.is(Stream) => {
                "a stream's size is not in its type; use `clear-stream` or `write-stream`".to_owned()
            }
            Base::Parameter(_) => "a generic function is compiled once, for types of any size".to_owned(),
            base => self.not_defined(base),
        };
        let ty = self.program.spell(part, &self.undefined_names.names);
        self.with_declaration(self.refuse_with(&kinds::UNKNOWN_SIZE, value.word, &[&ty]), value).help(help)
    }

    #[cold]
    pub(in crate::check) fn wrong_argument(
        &self,
        argument: Value,
        callee: &Function,
        parameter: &Slot,
        bound: &Substitution,
    ) -> Refusal {
        let wanted = substitute(parameter.ty, bound);
        let why = if wanted == parameter.ty { "" } else { ", and an earlier argument has settled its type" };
        let message = format!("`{}` declares the parameter here{why}", show(callee.name));
        let prints_number = callee.name == b"print-string" && wanted == Type::STRING && argument.ty.is_scalar();
        let refusal =
            self.mismatch(argument, wanted).help_if(prints_number.then_some("`print-int32-decimal` prints a number"));
        self.with_slot(refusal, callee, parameter, message)
    }

    #[cold]
    pub(in crate::check) fn wrong_call_output(
        &self,
        output: Value,
        callee: &Function,
        result: &Slot,
        bound: &Substitution,
    ) -> Refusal {
        let message = format!("`{}` declares the output here", show(callee.name));
        self.with_slot(self.wrong_result(output, substitute(result.ty, bound)), callee, result, message)
    }

    #[cold]
    pub(in crate::check) fn wrong_return_value(&self, value: Value, result: &Slot) -> Refusal {
        self.with_slot(
            self.mismatch(value, result.ty),
            self.function(),
            result,
            "the output is declared here".to_owned(),
        )
    }

    fn with_slot(&self, refusal: Refusal, function: &Function, slot: &Slot, message: String) -> Refusal {
        let file = self.program.file(function.span.file);
        refusal.note(file.span(file.through(slot.name, slot.type_text)), message)
    }
}

fn pass_its_addr(value: Value) -> String {
    format!("write `&{}` for its addr", show(value.word))
}

fn allocator(payload: Type) -> String {
    match payload.outermost() {
        Some(Array) => "an array is made with `populate`, which takes its length",
        Some(Stream) => "a stream is made with `populate-stream`, which takes its capacity",
        _ => "a single object is made with `allocate`",
    }
    .to_owned()
}
