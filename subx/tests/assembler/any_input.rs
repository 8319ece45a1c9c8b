//! Damaged programs: each is refused with places that exist, or assembles to the same bytes as its expansion.

use crate::options;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use subx::{Flavour, Source};

const PROGRAM: &str = r#"== code 0x09000000
Entry:
#@ file "a.mu"
#@ site 1 "f" "b.mu" 3
#@ 12 in 1 | text
  {
    8b/copy *(ebp + ecx<<2 - 8) 0/r32/eax  # comment
    c7 0/subop 1/mod 4/rm32 5/base 1/index 8/disp8 "a\n"/imm32
    (test-a "b" %xmm1 *Cell *[esp] -1)
    0f 84 break/disp32
    68 Cell/imm32
    81 0/subop %eax 0x1234/imm32
    89/<-  0/mod/indirect  5/rm32/absolute  .  .  .  1/r32/ecx  Cell/disp32  # a long line
    eb loop/disp8
  }
#@ copy 4
#@ type point 8
#@ field next 0 (handle point)
#@ output eax int
#@ var p eax 4 (addr array point)
#@ var p ebp-4 4 (addr array point)
  55
#@ var n eax 4 (stream byte 8)
#@ frame 4 0
  5d
#@ drop 2
test-a:
  bytes c3
== data 0x0a000000
Cell:
  Entry/imm32 "c"/imm32 01
== lines 0x0b000000
#@ table
  0/imm32
"#;

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "", " ", "\t", "\r", "\n", "\0", "\x0c", "\"", "\\", "\\x", "/", ":", "#", "#@ ", "(", ")", "*(", "*[", "]", "*", "%", "{", "}", "\n{\n", "\n}\n",
    "==", "\n== code\n", "\n== data\n", "-", "+", "<<", "0x", "f", "0", ".", "/imm32", "/disp8", "/disp32", "loop", "break", "esp", "@", "é", "\u{feff}",
];

fn damaged() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec((any::<Index>(), 0..3usize, select(SCRAPS)), 1..4).prop_map(|edits| {
        let mut text = PROGRAM.as_bytes().to_vec();
        for (position, removed, scrap) in edits {
            let start = position.index(text.len() - removed);
            text.splice(start..start + removed, scrap.bytes());
        }
        text
    })
}

proptest! {
    #![proptest_config(Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_program_is_located_or_consistent(text in damaged()) {
        let sources = [Source::new("a.subx", &text)];
        let outcome = subx::assemble(&sources, &options(Flavour::Default));
        for found in &outcome.diagnostics {
            for span in found.notes.iter().map(|note| note.span).chain([found.span]) {
                prop_assert!(span.file == 0 && span.start <= span.end && span.end as usize <= text.len());
            }
        }
        if outcome.output.is_some() {
            let classic = |text: &[u8]| subx::assemble(&[Source::new("a.subx", text)], &options(Flavour::Classic)).output;
            let expanded = subx::expand(&sources).output.unwrap();
            prop_assert!(classic(&expanded) == classic(&text), "{}", String::from_utf8_lossy(&text));
            prop_assert!(subx::listing(&sources).output.is_some());
        } else {
            prop_assert!(!outcome.diagnostics.is_empty());
        }
    }

    #[test]
    fn lines_that_were_seen_before_change_nothing(text in damaged()) {
        // The last lines of a text are not remembered.
        let result = |text: &[u8]| {
            let outcome = subx::assemble(&[Source::new("a.subx", &[text, &[b'\n'; 200]].concat())], &Default::default());
            (outcome.output, outcome.diagnostics)
        };
        // Each thread has a memory of its own, which takes a line at its second sight.
        let with_no_memory = std::thread::scope(|scope| scope.spawn(|| result(&text)).join().unwrap());
        for _ in 0..2 {
            result(PROGRAM.as_bytes());
        }
        for _ in 0..3 {
            prop_assert!(result(&text) == with_no_memory, "{}", String::from_utf8_lossy(&text));
        }
    }
}
