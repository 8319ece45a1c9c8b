//! docs/primitives.md is made from the table in mu/src/program/primitives.rs. This test keeps it current.

use crate::support::assert_page_is_current;
use mu::internal::{CONDITIONS, ConditionTest, FORMS, Flags, Form, Operation, describe_forms};

const INTRODUCTION: &str = "\
# Mu primitives

Every form of every primitive, and the instruction that it becomes. [mu.md](mu.md) has the rest of the language, and the types that each
primitive takes. This page is made from the table in `mu/src/program/primitives.rs` by `INSTA_UPDATE=always cargo test --test e2e primitives_manual`.

| Operand | Is |
|---|---|
| `reg` | a variable in a general register, named or automatic |
| `xmm` | a float variable in a register |
| `mem`, `float-mem` | a stack variable, a parameter, `*p`, or a path such as `p.x` or `a[i]` |
| `number`, `float`, `string` | a literal or a constant |

If an operand is not where the instruction needs it, the compiler borrows a register for it. *Flags* is what a branch sees afterwards.
A form marked + is one that the original Mu lacks, so a program's own function of the same name is called in its place.
";

/// Each title, and the first operation under it.
const SECTIONS: [(Operation, &str); 6] = [
    (Operation::Copy, "Copies"),
    (Operation::Add, "Integer arithmetic"),
    (Operation::Compare, "Comparisons"),
    (Operation::FloatAdd, "Floats"),
    (Operation::Address, "Addresses"),
    (Operation::Allocate, "Objects"),
];

fn meaning(form: &Form) -> &'static str {
    use Operation::*;
    match form.operation {
        Reinterpret => "The same bits, as the other kind of number",
        Copy => "Copies a word",
        CopyByte => "Copies the low byte; a register gets zeros above it",
        Add | FloatAdd => "Adds",
        Subtract | FloatSubtract => "Subtracts",
        AddWithCarry => "Adds the inout and the carry",
        SubtractWithBorrow => "Subtracts the inout and the carry",
        And => "Bitwise and",
        Or => "Bitwise or",
        Xor => "Bitwise exclusive or",
        Increment => "Adds 1, and keeps the carry flag",
        Decrement => "Subtracts 1, and keeps the carry flag",
        Negate => "Changes the sign",
        Not => "Flips every bit",
        Multiply => "Multiplies, signed; only the overflow and carry flags are meaningful",
        MultiplyWide => "The whole unsigned product; overflow and carry tell whether `high` is not 0",
        DivideUnsigned => "The unsigned quotient",
        RemainderUnsigned => "The unsigned remainder",
        RotateLeft => "Rotates left by the count modulo 32, and keeps the zero and sign flags",
        RotateRight => "Rotates right by the count modulo 32, and keeps the zero and sign flags",
        ReverseBytes => "Turns the four bytes round",
        Divide => "The signed quotient, rounded toward zero",
        Remainder => "The remainder, with the dividend's sign",
        ShiftLeft => "Shifts left by the count modulo 32",
        ShiftRight => "Shifts right by the count modulo 32, bringing in zeros",
        ShiftRightSigned => "Shifts right by the count modulo 32, keeping the sign",
        Compare | FloatCompare => "Sets the flags for a branch",
        FloatMultiply => "Multiplies",
        FloatDivide => "Divides",
        FloatMin => "The smaller; the inout if either is NaN",
        FloatMax => "The larger; the inout if either is NaN",
        Reciprocal => "1/x, to about 12 bits",
        SquareRoot => "The square root",
        InverseSquareRoot => "1 over the square root, to about 12 bits",
        IntToFloat => "The nearest float",
        Round => "The nearest int, ties to even; 0x80000000 if out of range",
        Truncate => "Rounds toward zero; 0x80000000 if out of range",
        Address => "The addr of something in memory",
        Get => "The addr of a field",
        Index(_) | IndexByOffset => "The addr of an element, after a bounds check",
        ComputeOffset => "The offset of an element, for `index`",
        Length(_) => "The number of elements; of a stream, all that were written",
        Lookup => "The addr that a handle leads to, or null for an empty one",
        Allocate => "Points a handle at a new, zeroed object",
        Populate => "Points a handle at a new, zeroed array",
        PopulateStream => "Points a handle at a new, empty stream",
        CopyObject => "Copies a whole object",
        ClearObject => "Zeroes a whole object",
        ReadFromStream => "Takes the next element",
        WriteToStream => "Appends an element; given the addr of a stream's handle, it first makes room",
    }
}

fn form_row(form: &Form) -> String {
    let spelling = describe_forms(&[form]).concat().replace('|', "\\|");
    let mark = if form.is_added { " +" } else { "" };
    let instruction = match (&*form.instruction(), form.short_opcode()) {
        ("", _) => "several".to_owned(),
        (instruction, None) => format!("`{instruction}`"),
        (instruction, Some(short)) => format!("`{instruction}`, or `{short}` for a small number"),
    };
    let flags = match form.flags {
        Flags::Kept => "kept",
        Flags::Set => "set",
        Flags::SetByFloats => "set, for `float<` and the like",
        Flags::Undefined => "undefined",
        Flags::UndefinedThroughAddr => "undefined through an addr, else kept",
    };
    format!("| `{spelling}`{mark} | {} | {instruction} | {flags} |\n", meaning(form))
}

fn manual() -> String {
    let mut page = INTRODUCTION.to_owned();
    let mut sections = SECTIONS.iter().peekable();
    for form in FORMS {
        if let Some((_, title)) = sections.next_if(|(first, _)| *first == form.operation) {
            page += &format!("\n## {title}\n\n| Form | Meaning | SubX | Flags |\n|---|---|---|---|\n");
        }
        page += &form_row(form);
    }
    page +=
        "\n## Branches\n\nEach also exists with `loop` for `break`, and may be followed by the name of a block.\n\n";
    page += "| Branch | Tests | SubX |\n|---|---|---|\n";
    for condition in CONDITIONS {
        let test = match condition.test {
            ConditionTest::Equal => "equality; NaN equals anything",
            ConditionTest::Signed => "the order of signed ints",
            ConditionTest::Unsigned => "the order of addrs or unsigned ints",
            ConditionTest::Float => "the order of floats; NaN on either side counts as less",
            ConditionTest::Carry => "unsigned overflow",
            ConditionTest::Overflow => "signed overflow",
        };
        page += &format!("| `break-if-{}` | {test} | `0f 8{:x}` |\n", condition.name, condition.code);
    }
    page
}

#[test]
fn is_current() {
    assert_page_is_current("docs/primitives.md", &manual());
}
