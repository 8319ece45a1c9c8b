//! Every kind of error and warning that the front end reports: its code, its message and its usual fix.

use subx::Severity::{Error, Warning};

use super::Problem;

macro_rules! problems {
    ($($name:ident: $severity:ident $code:literal, $message:literal, $help:literal;)*) => {
        $(pub static $name: Problem = Problem { code: $code, severity: $severity, message: $message, help: $help };)*
        pub static PROBLEMS: &[&Problem] = &[$(&$name),*];
    };
}

problems! {
    // Files and words
    FILE_TOO_LARGE: Error "file-too-large", "this file is larger than 1 GiB", "split it into several";
    LONE_CARRIAGE_RETURN: Error "lone-carriage-return", "this line ends in CR (a carriage return) alone", "save the file with LF or CRLF";
    ODD_CHARACTER: Error "odd-character", "this is {1}", "{2}";
    FOREIGN_COMMENT: Error "foreign-comment", "`{0}` does not start a comment", "a comment starts with `#`";
    SEMICOLON: Error "semicolon", "a line does not end in a semicolon", "remove it";
    BRACKETS: Error "brackets", "square brackets only pick an element, as in `items[0]`", "an array is declared as in `var items: (array int 8)`, and a table as in `const Primes: (array int) {`";
    UNEXPECTED_WORD: Error "unexpected-word", "`{0}` does not belong here", "a line holds one construct, and a comment starts with `#`";
    INVALID_NAME: Error "invalid-name", "`{0}` cannot be a name", "a name is not punctuation, and does not start with a digit, `-`, `*` or `\"`";
    MISSING_NAME: Error "missing-name", "`{0}` needs a name after it", "";
    MISPLACED_BRACE: Error "misplaced-brace", "this `{0}` shares its line with other words", "put it on a line of its own";
    MISSING_BRACE: Error "missing-brace", "this line needs a `{` at its end", "write ` {` after `{0}`";
    UNCLOSED_BODY: Error "unclosed-body", "the body of `{0}` is never closed", "add the missing `}`";
    MISSING_SPACE: Error "missing-space", "`{1}` must be a word by itself", "put spaces around it";

    // Literals
    MALFORMED_NUMBER: Error "malformed-number", "`{0}` is not a number", "numbers look like `76`, `-1`, `0x4c` or `1.5`";
    LEADING_ZERO: Error "leading-zero", "a decimal number cannot start with 0", "drop the zero, or write `0x` before a hex number";
    NUMBER_TOO_LARGE: Error "number-too-large", "`{0}` does not fit in 32 bits", "numbers go from -2147483648 to 4294967295";
    FLOAT_TOO_LARGE: Error "float-too-large", "`{0}` is too large for a float", "the largest float has 39 digits before its point, and starts with 34";
    MALFORMED_CHARACTER: Error "malformed-character", "{0} is not one character in single quotes", "write a character as `'a'` or `'\\n'`, and a string in double quotes";
    UNCLOSED_STRING: Error "unclosed-string", "this string has no closing quote", "a string ends on the line where it starts; write a line break as `\\n`";
    TEXT_AFTER_STRING: Error "text-after-string", "`{0}` follows the string without a space", "a string carries no metadata; write a quote inside one as `\\\"`";
    UNKNOWN_ESCAPE: Error "unknown-escape", "`{0}` is not an escape", "the escapes are `\\n`, `\\t`, `\\r`, `\\0`, `\\xNN`, `\\\\`, `\\\"` and `\\'`";
    STRINGS_TOO_LARGE: Error "strings-too-large", "each use of `{0}` is a string of its own, and those of long constants take more than 256 MiB here", "use it in one function, and pass its addr to the others";
    BYTE_OUT_OF_RANGE: Error "byte-out-of-range", "`{0}` does not fit in a byte", "a byte goes from 0 to 255";

    // Types
    MISSING_COLON: Error "missing-colon", "`{0}` needs a colon and a type", "write `{0}: int`, with the colon attached to the name";
    MISSING_TYPE: Error "missing-type", "`{0}` needs a type after its colon", "";
    UNCLOSED_TYPE: Error "unclosed-type", "this parenthesis is never closed", "add a `)` at the end of the type";
    MALFORMED_TYPE: Error "malformed-type", "`{0}` is not a type", "types look like `int`, `(addr point)`, `(handle array byte)` or `(array int 8)`";
    TYPE_TOO_DEEP: Error "type-too-deep", "this type nests more than 20 levels deep", "wrap its inner part in a record";
    UNKNOWN_TYPE: Error "unknown-type", "there is no type called `{0}`", "a type that is not defined can only be used behind `addr` or `handle`";
    UNKNOWN_TYPE_PARAMETER: Error "unknown-type-parameter", "`{0}` stands for no type here", "a type parameter must come from the type of one of the function's parameters";
    UNKNOWN_SIZE: Error "unknown-size", "the size of `{1}` is not known here", "";
    INVALID_CAPACITY: Error "invalid-capacity", "`{0}` cannot be a capacity", "a capacity is a number from 0 up, or a constant that is one";
    MISSING_CAPACITY: Error "missing-capacity", "an array or a stream on the stack needs a capacity", "write it last, as in `{1} 16)`";
    NESTED_SEQUENCE: Error "nested-sequence", "the elements of an array or a stream cannot be arrays or streams", "use handles to them, as in `(array handle array int 8)`";
    ADDR_ON_HEAP: Error "addr-on-heap", "a handle cannot lead to an addr, which might outlive what it points at", "store a handle instead of the addr";

    // Declarations
    NOT_A_DECLARATION: Error "not-a-declaration", "a line outside a function cannot start with `{0}`", "it starts with `fn`, `sig`, `type` or `const`";
    DEFINED_TWICE: Error "defined-twice", "the {1} `{0}` is defined twice", "rename or remove one of them";
    RESERVED_FUNCTION_NAME: Error "reserved-function-name", "a function cannot be called `{0}`", "`lookup`, and all names that start with `break` or `loop`, are reserved";
    RESERVED_TYPE_NAME: Error "reserved-type-name", "`{0}` is built into the language", "give the type another name";
    SIG_WITH_BODY: Error "sig-with-body", "a `sig` has no body", "write `fn` to define the function, or drop the braces to declare one written in SubX";
    CONSTANT_NEEDS_LITERAL: Error "constant-needs-literal", "a constant's value must be a literal", "write it as in `const Rows 24`";
    INVALID_TABLE_TYPE: Error "invalid-table-type", "a table is an array of ints, bytes, floats or strings, with no capacity", "write `(array int)`, `(array byte)`, `(array float)` or `(array addr array byte)`";
    INVALID_ELEMENT: Error "invalid-element", "an element of this table must be {1}", "";
    FIELD_IN_REGISTER: Error "field-in-register", "a field cannot name a register", "remove `/{0}`";
    INVALID_FIELD_TYPE: Error "invalid-field-type", "a record cannot hold `{0}`", "";
    RECURSIVE_TYPE: Error "recursive-type", "this field makes `{0}` contain itself", "hold it by a handle: `(handle {0})`";
    RECORD_TOO_LARGE: Error "record-too-large", "this field makes the record larger than 16 MiB", "hold it by a handle: `(handle {0})`";
    PARAMETER_IN_REGISTER: Error "parameter-in-register", "a parameter cannot name a register, since it is passed on the stack", "remove `/{0}`, and copy it in the body if need be: `var {1}/{0}: ... <- copy {1}`";
    INNER_ADDR_IN_PARAMETER: Error "inner-addr-in-parameter", "a parameter's type can have `addr` only as its first word", "the function could store an addr that outlives its target; use a handle for the inner one";
    PARAMETERS_TOO_LARGE: Error "parameters-too-large", "the parameters take more than 16 MiB", "pass `{0}` by its addr";
    NAMED_OUTPUT: Error "named-output", "an output has no name", "write `_` instead of `{0}`, and give the value with `return`";
    ADDR_AS_OUTPUT: Error "addr-as-output", "a function cannot return an addr, which might outlive what it points at", "take an `(addr handle ...)` parameter, and store a handle through it";
    OUTPUT_TOO_LARGE: Error "output-too-large", "`{0}` cannot be returned, since it does not fit a register", "take its addr as a parameter, and store the value through that";
    OUTPUTS_SHARE_REGISTER: Error "outputs-share-register", "two outputs are in the same register", "give each its own";
    TOO_MANY_OUTPUTS: Error "too-many-outputs", "no register is left for this output", "take an addr parameter, and store the value through it";
    MISSING_MAIN: Error "missing-main", "the program has no `main`", "it starts at `fn main -> _: int {`";
    WRONG_MAIN: Error "wrong-main", "`main` has the wrong header", "{1}";
    TEST_NOT_RUN: Warning "test-not-run", "`{0}` is not run as a test, since it has parameters or outputs", "remove them, or start its name with something other than `test-`";

    // Variables
    UNKNOWN_VARIABLE: Error "unknown-variable", "there is no variable called `{0}` here", "";
    MISSING_VAR: Error "missing-var", "a declaration starts with `var`", "write `var {0} ...`";
    MISSING_INITIALIZER: Error "missing-initializer", "`{0}` is in a register, so it needs a first value", "add `<- copy {2}`, or remove `/{1}` to put it on the stack, where it starts as zero";
    SEVERAL_STACK_VARIABLES: Error "several-stack-variables", "only the results of a call can be declared together", "give `{0}` a `var` line of its own";
    UNKNOWN_REGISTER: Error "unknown-register", "a variable cannot live in `{0}`", "the registers are eax, ecx, edx, ebx, esi and edi, and xmm0 to xmm7 for floats; or name none";
    WRONG_REGISTER: Error "wrong-register", "`{0}` cannot hold `{1}`", "use {2}, or name no register";
    TOO_LARGE_FOR_REGISTER: Error "too-large-for-register", "`{0}` does not fit a register", "keep it on the stack, declared without `<-`, and work through its addr";
    BYTE_ON_STACK: Error "byte-on-stack", "a byte cannot be a stack variable", "give it a first value, as in `<- copy 0`, or make it an `int`";
    FRAME_TOO_LARGE: Error "frame-too-large", "the function's stack variables take more than 1.75 GiB", "put large arrays on the heap with `populate`";
    HIDDEN_VARIABLE: Error "hidden-variable", "`{0}` is not available here, because `{2}` has taken {1}", "move one of them to another register, or remove its `/{1}` and let the compiler pick";
    READ_BEFORE_WRITTEN: Error "read-before-written", "`{1}` reads `{0}`, which has no value yet", "declare it with `<- copy ...`, and then write `{0} <- {1} ...`";
    NOT_ONE_ARRAY: Error "not-one-array", "the start and the end of this range may not lie in one array", "pass `&a[i], &a[j]`, where `a` is an array or a variable with its addr that never changes";
    ADDR_OUTLIVES_TARGET: Error "addr-outlives-target", "{1} would keep an addr into `{2}` after that is gone", "declare `{2}` further out, or put it on the heap";

    // Statements
    UNKNOWN_FUNCTION: Error "unknown-function", "there is no function or primitive called `{0}`", "";
    NOT_AN_OPERATION: Error "not-an-operation", "`{0}` is a value, but a primitive or a function is needed here", "a statement names what it does, as in `x <- add 1` or `increment x`";
    FOREIGN_KEYWORD: Error "foreign-keyword", "Mu has no `{0}`", "{1}";
    MISSING_OUTPUT: Error "missing-output", "`<-` needs a variable before it", "name the variable that gets the result, or remove the arrow";
    MISSING_OPERATION: Error "missing-operation", "`<-` needs a primitive or a function after it", "";
    EXTRA_ARROW: Error "extra-arrow", "a statement has at most one `<-`", "write each step on a line of its own";
    OUTPUT_NOT_IN_REGISTER: Error "output-not-in-register", "`{0}` is {1}, but an output must be a variable in a register", "";
    NO_SUCH_FORM: Error "no-such-form", "`{0}` has no form `{1}`", "";
    NOT_IN_MEMORY: Error "not-in-memory", "`{0}` is {1}, so it has no address", "declare a variable without `<-` to put it on the stack";
    ADDR_NOT_IN_VARIABLE: Error "addr-not-in-variable", "this addr must be in a variable to be followed", "copy it to one first";
    MALFORMED_POSITION: Error "malformed-position", "the brackets hold one literal, constant, variable or field, and no blanks", "work the position out first, as in `var next: int <- copy i` and `next <- add 1`, and write `items[next]`";
    ARRAY_FIELD_HAS_NO_ADDR: Error "array-field-has-no-addr", "`{0}` is an array field, which has no addr of its own", "use its elements, as in `{0}[0]`, or pass the addr of the record";
    WRITE_TO_TABLE: Error "write-to-table", "`{0}` is in a table, and cannot change", "copy the elements to an array, and change those";
    CANNOT_PRINT: Error "cannot-print", "`{0}` is {1}, which `{2}` cannot show", "an item is a string, a slice, a stream of bytes, a number, a boolean or a character";
    CANNOT_SORT: Error "cannot-sort", "`{2}` cannot order {1}", "`sort` orders ints, floats, bytes and strings, and `sort-by` orders records by such a field";
    DEREFERENCED_BASE: Error "dereferenced-base", "`{1}` takes the addr of an array, not a deref", "";
    TYPE_MISMATCH: Error "type-mismatch", "`{0}` is {1}, but {2} is needed here", "";
    WRONG_OUTPUT_TYPE: Error "wrong-output-type", "`{0}` is {1}, but `{2}` gives {3}", "declare it as {3}";
    HANDLE_RETYPED: Warning "handle-retyped", "`{0}` is declared with other elements, but is a `(handle array byte)` from here on", "declare it as one";
    NOT_ONE_WORD: Error "not-one-word", "`{0}` is {1}, but `{2}` works on a single word", "";
    NOT_A_NUMBER: Error "not-a-number", "`{0}` is {1}, but `{2}` works on numbers", "";
    CANNOT_COMPARE: Error "cannot-compare", "{1} cannot be compared with {2}", "";
    UNKNOWN_FIELD: Error "unknown-field", "`{1}` has no field called `{0}`", "";
    UNDEFINED_SIG: Error "undefined-sig", "`{1}` is declared, but defined nowhere", "add the .subx file that has the label `{1}:` to the command";
    OUTPUTS_OF_C: Error "outputs-of-c", "`{0}` is a C function, so it has at most one output", "pass an address for it to store the others at";
    WRONG_ARGUMENT_COUNT: Error "wrong-argument-count", "`{1}` takes {2}, but is given {3}", "";
    WRONG_OUTPUT_COUNT: Error "wrong-output-count", "`{0}` gives {1}, but the statement has {2}", "take all of its results, or none";
    DROPPED_FAILURE: Warning "dropped-failure", "`{0}` reports a failure only in its result, which is dropped", "take it, as in `var status: int <- {0} ...`";
    TOO_FEW_ARGUMENTS: Warning "too-few-arguments", "`{0}` takes {1} of arguments, but this call pushes {2}", "";
    WRONG_RETURN_COUNT: Error "wrong-return-count", "`{1}` has {2}, but this returns {3}", "";
    MISSING_RETURN: Error "missing-return", "`{0}` has outputs, so its last statement must be `return`", "";

    // Blocks and branches
    NESTED_TOO_DEEP: Error "nested-too-deep", "blocks nest more than 4096 deep here", "move the inner ones to a function";
    UNKNOWN_LABEL: Error "unknown-label", "no block around this statement is called `{0}`", "name a block by writing `{0}: {`";
    UNKNOWN_CONDITION: Error "unknown-condition", "`{0}` is not a branch", "";
    MALFORMED_COMPARISON: Error "malformed-comparison", "a condition is a boolean, or two operands around one of `=`, `!=`, `<`, `>`, `<=`, `>=`, `u<`, `u>`, `u<=` and `u>=`", "write it as in `break-if a < b`, with spaces";
    JUMP_WITH_OUTPUT: Error "jump-with-output", "`{0}` has no result", "remove the arrow and what is before it";
    BREAK_SKIPS_RETURN: Error "break-skips-return", "this would leave the function without a value for its outputs", "put it in a block, or use `return`";
    SIGNED_BRANCH_ON_FLOATS: Error "signed-branch-on-floats", "`{0}` tests a signed order, but floats were compared", "write `{1}`";
    UNDEFINED_CARRY: Error "undefined-carry", "`{0}` uses a carry that may be undefined", "put the `add` or `subtract` of the lower words directly before it, and copy any element to a variable before that";
    UNDEFINED_FLAGS: Warning "undefined-flags", "`{0}` tests flags that may be undefined", "put a `compare` directly before it, or write it as in `break-if a < b`";
}
