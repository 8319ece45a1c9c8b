//! Calls every function of the library with null, empty, extreme and aliased arguments. Each call must return, or end
//! in a located run-time error, and must leave the memory around its arguments alone.

use crate::support::{Scratch, check_each, runs_natively};
use anyhow::ensure;

const CALLS_PER_FUNCTION: usize = 12;

/// Raw system calls are trusted, and the keyboard would be that of whoever runs the tests.
const LEFT_OUT: &[&str] = &["__", "syscall_", "enable-keyboard-", "exit", "stop"];

/// With -1 or a large number these would wait for ever.
const WAITING: &[&str] = &["wait-for-files", "accept-connection"];

/// These take as long as a number tells them to.
const SLOW_IF_TOLD: &[&str] = &["sleep", "emit", "emit-hex", "print-int32-decimal-right-justified"];

const MODEST_NUMBERS: &[&str] = &["0", "-1", "0x80000000"];
const NUMBERS: &[&str] = &["0", "1", "3", "-1", "0x80000000", "0x7fffffff", "0x7ffffffc", "0x40000001", "0xf8"];

/// Each type's heap objects: a name, and the statements that fill in `NAME-out`, the addr of its handle.
const OBJECTS: &[(&str, &[(&str, &str)])] = &[
    ("array byte", &[("nothing", "populate OUT, 0"), ("text", r#"copy-array-object "-12 \"€/\\\xf0\x9f", OUT"#)]),
    ("array int", &[("no-numbers", "populate OUT, 0"), ("numbers", "populate OUT, 3")]),
    ("array (handle array byte)", &[("texts", "populate OUT, 1")]),
    (
        "stream byte",
        &[
            ("no-room", "populate-stream OUT, 0"),
            ("room", "populate-stream OUT, 4"),
            ("full", r#"populate-stream OUT, 8; LOOK; write IT, "\"a\n#b \\\xe2""#),
        ],
    ),
    (
        "buffered-file",
        &[
            ("file", r#"populate-buffered-file-containing "a long line\n\xf0", OUT"#),
            ("closed", "new-buffered-file OUT; LOOK; close-file IT"),
            ("folder", r#"open-file ".", OUT"#),
            ("on-disk", r#"update-file "both ways", OUT; LOOK; write-buffered IT, "abc""#),
        ],
    ),
    (
        "screen",
        &[
            ("blank", "allocate OUT"),
            ("small", "allocate OUT; LOOK; initialize-screen IT, 2, 3"),
            (
                "warped",
                "allocate OUT; LOOK; initialize-screen IT, 2, 3; copy-to IT.num-cols, 9; decrement IT.top-index",
            ),
        ],
    ),
    ("string-map", &[("no-names", "allocate OUT"), ("names", r#"allocate OUT; LOOK; string-map-put IT, "", 1"#)]),
    (
        "int-map",
        &[
            ("no-keys", "allocate OUT"),
            ("miscounted", "allocate OUT; LOOK; int-map-put IT, 1, 1; add-to IT.table.count, 9"),
        ],
    ),
    ("float", &[("real", "allocate OUT")]),
    ("long-int", &[("zero", "allocate OUT"), ("least", "allocate OUT; LOOK; copy-to IT.high, 0x80000000")]),
    ("moment", &[("when", "allocate OUT")]),
    ("file-facts", &[("facts", "allocate OUT")]),
    ("command", &[("no-program", "allocate OUT"), ("absent", r#"allocate OUT; LOOK; add-argument IT, "./absent""#)]),
    ("array watch", &[("no-watches", "populate OUT, 0"), ("watches", "populate OUT, 2")]),
];

const OTHER_OBJECTS: &str = "
  var no-word-storage: slice
  var no-word: (addr slice) <- address no-word-storage
  var word-storage: slice
  var word: (addr slice) <- address word-storage
  next-token full, '#', word
  rewind-stream full
  var first: (addr byte) <- index text, 0
  var last: (addr byte) <- index text, 11
";

/// What may be passed for a parameter.
fn arguments(function: &str, ty: &str) -> Vec<String> {
    let ty = ty.replace("handle _T", "handle array byte").replace("_T", "byte").replace(" _)", " byte)");
    let listed: &[&str] = match ty.as_str() {
        "int" if WAITING.contains(&function) => &["0", "1"],
        "int" if SLOW_IF_TOLD.contains(&function) => MODEST_NUMBERS,
        "int" | "code-point" | "code-point-utf8" | "boolean" => NUMBERS,
        "byte" => &["0", "' '", "0xff"],
        "float" => &["0", "1", "-2.5", "0x7f7fffff", "0xffc00000"],
        "(addr byte)" => &["first", "last"],
        "(addr slice)" => &["0", "no-word", "word"],
        "(handle array byte)" => &["text-handle", "unset-text-handle"],
        _ => &["0"],
    };
    let mut arguments: Vec<_> = listed.iter().map(|argument| argument.to_string()).collect();
    for (object_type, objects) in OBJECTS {
        let names = objects.iter().map(|(name, _)| name);
        if ty == format!("(addr {object_type})") {
            arguments.extend(names.map(|name| name.to_string()));
        } else if ty == format!("(addr handle {object_type})") {
            arguments.extend(names.flat_map(|name| [format!("{name}-out"), format!("unset-{name}-out")]));
        }
    }
    arguments
}

fn calls() -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut calls = Vec::new();
    for file in mu::LIBRARY {
        let source = String::from_utf8_lossy(file.text);
        let headers = source.lines().filter_map(|line| line.strip_prefix("fn ").or(line.strip_prefix("sig ")));
        for header in headers.filter(|header| !LEFT_OUT.iter().any(|prefix| header.starts_with(prefix))) {
            let inputs = header.trim_end_matches(" {").split(" -> ").next().unwrap();
            let (name, parameters) = inputs.split_once(' ').unwrap_or((inputs, ""));
            let types = parameters.split(", ").filter_map(|parameter| parameter.split_once(": "));
            let choices: Vec<_> = types.map(|(_, ty)| arguments(name, ty)).collect();
            for _ in 0..CALLS_PER_FUNCTION {
                let chosen: Vec<_> = choices.iter().map(|choices| random.choice(choices).unwrap().as_str()).collect();
                calls.push(format!("{name} {}", chosen.join(", ")));
            }
        }
    }
    calls.sort();
    calls.dedup();
    calls
}

/// Makes the call that its argument numbers. Objects of one size are handed out in order, so a write past the end of one
/// lands on the id of its twin, the guard, and the `lookup` at the end fails.
fn program(calls: &[String]) -> String {
    let (mut before, mut after) = (String::new(), String::new());
    for (ty, objects) in OBJECTS {
        for (name, statements) in *objects {
            let guard = format!("{name}-guard");
            for handle in [name, &*format!("unset-{name}"), &guard] {
                before += &format!("var {handle}-handle: (handle {ty})\n");
                before += &format!("var {handle}-out: (addr handle {ty}) <- address {handle}-handle\n");
            }
            for name in [name, &*guard] {
                let look = format!("var {name}: (addr {ty}) <- lookup {name}-handle");
                let statements =
                    statements.replace("OUT", &format!("{name}-out")).replace("LOOK", &look).replace("IT", name);
                before += &format!("{}\n{look}\n", statements.replace("; ", "\n"));
            }
            after += &format!("lookup {name}-handle\nlookup {name}-guard-handle\n");
        }
    }
    let call = |(number, call)| format!("{{\nbreak-if choice != {number}\n{call}\nbreak $calls\n}}\n");
    let calls: String = calls.iter().enumerate().map(call).collect();
    format!(
        "fn main args: (addr array addr array byte) -> _: int {{
           var argument: (addr addr array byte) <- index args, 1
           var choice: int <- parse-decimal-int *argument
           {before} {OTHER_OBJECTS}
           $calls: {{\n{calls}}}
           {after} return 0
         }}\n"
    )
}

#[test]
fn no_call_corrupts_memory_or_dies_by_a_signal() {
    if !runs_natively() {
        return;
    }
    let calls = calls();
    assert!(calls.len() > 1000, "only {} calls", calls.len());
    check_each(&calls.chunks(200).collect::<Vec<_>>(), |calls| {
        let scratch = Scratch::with("misuse.mu", program(calls));
        scratch.mu(&["build", "misuse.mu", "-o", "direct"]).assert().success();
        scratch.mu(&["build", "misuse.mu", "-o", "optimized", "-O"]).assert().success();
        let run = |program, number: usize| {
            let scratch_for_files = Scratch::new();
            scratch_for_files.command(scratch.path(program), &[&number.to_string()]).output()
        };
        ensure!(run("direct", calls.len())?.status.success(), "the program fails with no call at all");
        for (number, call) in calls.iter().enumerate() {
            let (direct, optimized) = (run("direct", number)?, run("optimized", number)?);
            let report = String::from_utf8_lossy(&direct.stderr);
            let is_damaged = report.contains("invalid address") || report.contains("lookup failed");
            let is_located = direct.status.code() == Some(1) && report.contains("at main (misuse.mu:");
            let is_expected_exit = call.starts_with("error-byte") && direct.status.code() == Some(1);
            ensure!(!is_damaged && (direct.status.success() || is_located || is_expected_exit), "`{call}`: {direct:?}");
            let is_same = (direct.status, &direct.stdout) == (optimized.status, &optimized.stdout);
            ensure!(is_same, "`{call}`: {direct:?}, but with -O {optimized:?}");
        }
        Ok(())
    });
}
