//! Programs that people wrote, with small random changes, do the same with and without `-O`.
//!
//! They share no blind spot with the generator. A mutant counts only if what it does is defined: it draws no warning,
//! such as the one for undefined flags, cannot observe an address, and ends soon with stack and heap to spare.

mod addresses;
mod corpus;
mod mutate;

use super::compare::{Difference, Fault, Judge};
use super::{report, seeds};
use corpus::Original;
use fastrand::Rng;
use rayon::prelude::*;
use std::ops::Range;
use std::time::Duration;

const QUICK_SEEDS: Range<u64> = 0..40;
/// How many mutants a seed may try, to find one that counts.
const MOST_ATTEMPTS: usize = 6;
/// Many mutants never end. On a busy host this also drops a few that would, which loses nothing but them.
const DIRECT_PATIENCE: Duration = Duration::from_millis(100);

enum Verdict {
    Same,
    Different,
    Undefined,
}

/// The words of a line before any comment. A parenthesis is a word, and so is a string or a character with its quotes.
fn words(line: &str) -> Vec<&str> {
    let is_space = |letter: char| letter.is_whitespace() || letter == ',';
    let (mut words, mut rest) = (Vec::new(), line.trim_start_matches(is_space));
    while !rest.is_empty() && !rest.starts_with('#') {
        let quoted = quoted_length(rest);
        let unquoted = rest[quoted..].find(|letter| is_space(letter) || "()".contains(letter));
        let (word, after) = rest.split_at(unquoted.map_or(rest.len(), |length| quoted + length).max(1));
        words.push(word);
        rest = after.trim_start_matches(is_space);
    }
    words
}

/// Of the string or character that the text starts with, or else 0.
fn quoted_length(text: &str) -> usize {
    let [quote @ (b'"' | b'\''), rest @ ..] = text.as_bytes() else { return 0 };
    let mut is_escaped = false;
    let end = rest.iter().position(|byte| {
        let ends = byte == quote && !is_escaped;
        is_escaped = *byte == b'\\' && !is_escaped;
        ends
    });
    end.map_or(0, |end| end + 2)
}

fn try_seed(original: &Original, seed: u64) -> Verdict {
    let (mut judge, mut rng) = (Judge::new(), Rng::with_seed(seed));
    judge.direct_patience = DIRECT_PATIENCE;
    judge.give_input(&original.input);
    for _ in 0..MOST_ATTEMPTS {
        let text = corpus::confined(&mutate::mutate(&original.text, &mut rng));
        if addresses::may_observe_addresses(&text) {
            continue;
        }
        match judge.compare_optimized(&text, 1) {
            Ok(_) => return Verdict::Same,
            Err(Difference { fault: Fault::Invalid, .. }) => {}
            // Its siblings mostly hang too, and each would cost the whole wait.
            Err(Difference { fault: Fault::Endless, .. }) => break,
            Err(Difference { fault, detail }) => {
                let difference = Difference { fault, detail: format!("from {}, {detail}", original.name) };
                report(judge, &format!("mutant-{seed}.mu"), &text, 1, &difference, is_safe_to_run);
                return Verdict::Different;
            }
        }
    }
    Verdict::Undefined
}

/// Reducing a mutant must not drop a stand-in that it still calls.
fn is_safe_to_run(text: &str) -> bool {
    corpus::confined(text).trim_end() == text.trim_end() && !addresses::may_observe_addresses(text)
}

#[test]
fn optimized_mutants_agree() {
    let (originals, seeds) = (corpus::originals(), seeds(QUICK_SEEDS));
    let verdict = |seed| try_seed(&originals[seed as usize % originals.len()], seed);
    let verdicts: Vec<_> = seeds.clone().into_par_iter().map(verdict).collect();
    let same = verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Same)).count();
    let different = verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Different)).count();
    println!("seeds {seeds:?}, of {} programs: {same} mutants agree, and {different} differ", originals.len());
    assert_eq!(different, 0);
    assert!(same > 0, "no mutant was compared");
}
