//! Random programs do the same with and without `-O`, and the self-hosted compiler writes the same text for them.
//!
//! `SEEDS=1000..2000` picks the programs. docs/testing.md has the rest.

mod compare;
mod generator;
mod reduce;

use compare::{Behaviour, Difference, Fault, Judge, SELF_HOSTED};
use generator::generate;
use mu::internal::{CONDITIONS, FORMS};
use rayon::prelude::*;
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

const QUICK_SEEDS: Range<u64> = 0..200;
/// Later differences are only listed, since they mostly have the same cause.
const MOST_REDUCED: usize = 3;

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("SEEDS") else { return QUICK_SEEDS };
    let parse = || range.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    parse().filter(|seeds| !seeds.is_empty()).expect("SEEDS is a range, such as 0..1000")
}

fn compare(judge: &Judge, text: &str) -> Result<Behaviour, Difference> {
    let behaviour = judge.compare_optimized(text)?;
    judge.compare_self_hosted(text)?;
    Ok(behaviour)
}

fn reduced(mut judge: Judge, text: &str, fault: Fault) -> String {
    // Dropping a line often makes a loop endless.
    judge.patience = Duration::from_millis(500);
    reduce::reduce(text, |smaller| {
        let difference = match fault {
            Fault::SelfHostedDiffers => judge.compare_self_hosted(smaller).err(),
            _ => judge.compare_optimized(smaller).err(),
        };
        difference.is_some_and(|difference| difference.fault == fault)
    })
}

/// Saves the program, and for the first few a reduced one beside it.
fn report(seed: u64, text: &str, difference: &Difference) {
    static REPORTED: AtomicUsize = AtomicUsize::new(0);
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("seed-{seed}.mu"));
    fs::write(&path, text).unwrap();
    eprintln!("{}: {difference}", path.display());
    if difference.fault != Fault::Invalid && REPORTED.fetch_add(1, Ordering::Relaxed) < MOST_REDUCED {
        fs::write(path.with_extension("reduced.mu"), reduced(Judge::new(), text, difference.fault)).unwrap();
    }
}

#[test]
fn compilers_agree() {
    // The build uses the thread pool, whose threads must not be waiting for it.
    LazyLock::force(&SELF_HOSTED);
    let check = |judge: &mut Judge, seed| {
        let text = generate(seed).text;
        let outcome = compare(judge, &text).inspect_err(|difference| report(seed, &text, difference));
        outcome.ok().map(|behaviour| !behaviour.stderr.is_empty())
    };
    let outcomes: Vec<Option<bool>> = seeds().into_par_iter().map_init(Judge::new, check).collect();
    let [ended, failed, differ] =
        [Some(false), Some(true), None].map(|kind| outcomes.iter().filter(|&&outcome| outcome == kind).count());
    println!("seeds {:?}: {ended} ran to the end, {failed} failed a check alike, {differ} differ", seeds());
    assert_eq!(differ, 0);
}

#[test]
fn a_broken_pass_is_caught_and_reduced() {
    let mut judge = Judge::new();
    judge.broken_pass = Some("constants".into());
    judge.patience = Duration::from_secs(5);
    let is_caught = |text: &String| judge.compare_optimized(text).is_err_and(|it| it.fault == Fault::OptimizedDiffers);
    let mut programs: Vec<_> = QUICK_SEEDS.map(|seed| generate(seed).text).collect();
    programs.sort_by_key(String::len);
    let text = programs.into_iter().find(is_caught).expect("no program shows the fault");
    let small = reduced(judge, &text, Fault::OptimizedDiffers);
    assert!(small.len() < text.len(), "{small}");
}

#[test]
fn every_form_and_condition_occurs() {
    let programs: Vec<_> = QUICK_SEEDS.map(generate).collect();
    for form in FORMS {
        assert!(programs.iter().flat_map(|it| &it.forms).any(|&used| std::ptr::eq(used, form)), "{form:?}");
    }
    for condition in CONDITIONS {
        let verb = format!("break-if-{}", condition.name);
        assert!(programs.iter().any(|it| it.text.split_whitespace().any(|word| word == verb)), "{verb}");
    }
}

#[test]
fn every_kind_of_check_fails() {
    let judge = Judge::new();
    let mut missing = vec!["out of bounds", "null address", "division by zero", "stream", "cannot allocate"];
    for seed in 0..2000 {
        let Ok(behaviour) = judge.run_directly(&generate(seed).text) else { continue };
        missing.retain(|message| !behaviour.stderr.contains(message));
        if missing.is_empty() {
            return;
        }
    }
    panic!("no program fails with {missing:?}");
}
