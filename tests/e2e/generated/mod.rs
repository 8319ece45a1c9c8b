//! Random programs do the same with and without `-O`, and the self-hosted compiler writes the same text for them.
//!
//! `SEEDS=1000..2000` picks the programs. docs/testing.md has the rest.

mod compare;
mod generator;
mod reduce;

use crate::support::kept;
use compare::{Behaviour, Difference, Fault, Judge, SELF_HOSTED};
use generator::{Bundle, generate};
use mu::internal::{CONDITIONS, FORMS};
use rayon::prelude::*;
use std::fs;
use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

const QUICK_SEEDS: Range<u64> = 0..200;
const PROGRAMS_PER_BUNDLE: u64 = 8;
/// Later differences are only listed, since they mostly have the same cause.
const MOST_REDUCED: usize = 3;

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("SEEDS") else { return QUICK_SEEDS };
    let parse = || range.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    parse().filter(|seeds| !seeds.is_empty()).expect("SEEDS is a range, such as 0..1000")
}

fn bundles(seeds: Range<u64>) -> Vec<Range<u64>> {
    let firsts = seeds.clone().step_by(PROGRAMS_PER_BUNDLE as usize);
    firsts.map(|first| first..seeds.end.min(first + PROGRAMS_PER_BUNDLE)).collect()
}

fn compare(judge: &Judge, bundle: &Bundle) -> Result<Vec<Behaviour>, Difference> {
    let behaviours = judge.compare_optimized(&bundle.text, bundle.programs)?;
    judge.compare_self_hosted(&bundle.text)?;
    Ok(behaviours)
}

fn reduced(mut judge: Judge, bundle: &Bundle, fault: Fault) -> String {
    // Dropping a line often makes a loop endless.
    judge.patience = Duration::from_millis(500);
    reduce::reduce(&bundle.text, |smaller| {
        let difference = match fault {
            Fault::SelfHostedDiffers => judge.compare_self_hosted(smaller).err(),
            _ => judge.compare_optimized(smaller, bundle.programs).err(),
        };
        difference.is_some_and(|difference| difference.fault == fault)
    })
}

/// Saves the guilty program, or the whole bundle if none is guilty alone. The first few are reduced as well.
fn report(judge: &Judge, seeds: Range<u64>, difference: Difference) {
    static REPORTED: AtomicUsize = AtomicUsize::new(0);
    let alone = |seed| Some((seed..seed + 1, compare(judge, &generate(seed..seed + 1)).err()?));
    let (seeds, difference) = seeds.clone().find_map(alone).unwrap_or((seeds, difference));
    let path = kept(&format!("seed-{}.mu", seeds.start));
    let bundle = generate(seeds);
    fs::write(&path, &bundle.text).unwrap();
    eprintln!("{}: {difference}", path.display());
    if difference.fault != Fault::Invalid && REPORTED.fetch_add(1, Ordering::Relaxed) < MOST_REDUCED {
        fs::write(path.with_extension("reduced.mu"), reduced(Judge::new(), &bundle, difference.fault)).unwrap();
    }
}

#[test]
fn compilers_agree() {
    // The build uses the thread pool, whose threads must not be waiting for it.
    LazyLock::force(&SELF_HOSTED);
    let count_failed_checks = |seeds: Range<u64>| {
        let judge = Judge::new();
        let behaviours = compare(&judge, &generate(seeds.clone())).map_err(|found| report(&judge, seeds, found));
        Some(behaviours.ok()?.iter().filter(|behaviour| !behaviour.stderr.is_empty()).count())
    };
    let outcomes: Vec<_> = bundles(seeds()).into_par_iter().map(count_failed_checks).collect();
    let differences = outcomes.iter().filter(|outcome| outcome.is_none()).count();
    let failed: usize = outcomes.iter().flatten().sum();
    println!("seeds {:?}: {differences} differences; {failed} programs ended in the same run-time error", seeds());
    assert_eq!(differences, 0);
}

#[test]
fn every_form_and_condition_occurs() {
    let bundle = generate(QUICK_SEEDS);
    for form in FORMS {
        assert!(bundle.forms.iter().any(|&used| std::ptr::eq(used, form)), "{form:?}");
    }
    for condition in CONDITIONS {
        let verb = format!("break-if-{}", condition.name);
        assert!(bundle.text.split_whitespace().any(|word| word == verb), "{verb}");
    }
}

#[test]
fn every_kind_of_check_fails() {
    let judge = Judge::new();
    let mut missing = vec!["out of bounds", "null address", "division by zero", "stream", "cannot allocate"];
    for bundle in bundles(0..2000).into_iter().map(generate) {
        for behaviour in judge.run_directly(&bundle.text, bundle.programs).unwrap_or_default() {
            missing.retain(|message| !behaviour.stderr.contains(message));
        }
        if missing.is_empty() {
            return;
        }
    }
    panic!("no program fails with {missing:?}");
}
