//! Random programs do the same with and without `-O`, and the self-hosted compiler writes the same text for them.
//!
//! `SEEDS=1000..2000` picks the programs. docs/testing.md has the rest.

mod compare;
mod compiler;
mod generator;
mod mutants;
mod reduce;

use crate::collector::STRESS;
use crate::support::kept;
use compare::{Difference, Fault, Judge, SELF_HOSTED, blame_direct};
use generator::{Bundle, generate, generate_vector_loops};
use mu::internal::{CONDITIONS, FORMS};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{env, fs};

const QUICK_SEEDS: Range<u64> = 0..160;
const PROGRAMS_PER_BUNDLE: u64 = 8;
/// Later differences are only listed, since they mostly have the same cause.
const USUALLY_REDUCED: usize = 3;

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(range) = env::var("SEEDS") else { return usual };
    let parse = || range.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    parse().filter(|seeds| !seeds.is_empty()).expect("SEEDS is a range, such as 0..1000")
}

fn bundles(seeds: Range<u64>) -> Vec<Range<u64>> {
    let firsts = seeds.clone().step_by(PROGRAMS_PER_BUNDLE as usize);
    firsts.map(|first| first..seeds.end.min(first + PROGRAMS_PER_BUNDLE)).collect()
}

fn reduced(mut judge: Judge, text: &str, programs: usize, fault: Fault, may_run: fn(&str) -> bool) -> String {
    // Dropping a line often makes a loop endless.
    judge.direct_patience = Duration::from_millis(200);
    judge.optimized_patience = Duration::from_secs(2);
    reduce::reduce(text, |smaller| {
        let difference = match fault {
            _ if !may_run(smaller) => None,
            Fault::SelfHostedDiffers => judge.compare_self_hosted(smaller).err(),
            _ => judge.compare_optimized(smaller, programs).err(),
        };
        difference.is_some_and(|difference| difference.fault == fault)
    })
}

/// Saves a program that shows a difference. The first few are reduced as well, by way of the texts that `may_run` allows.
fn report(judge: Judge, name: &str, text: &str, programs: usize, difference: &Difference, may_run: fn(&str) -> bool) {
    static REPORTED: AtomicUsize = AtomicUsize::new(0);
    let path = kept(name);
    fs::write(&path, text).unwrap();
    eprintln!("{}: {difference}", path.display());
    let most = env::var("REDUCE").map_or(USUALLY_REDUCED, |count| count.parse().expect("REDUCE is a count"));
    if !difference.fault.blames_program() && REPORTED.fetch_add(1, Ordering::Relaxed) < most {
        let small = reduced(judge, text, programs, difference.fault, may_run);
        fs::write(path.with_extension("reduced.mu"), small).unwrap();
    }
}

/// Gives every bundle to `compare`, and fails at the end if any showed a difference.
fn compare_all<T: Send>(
    generate: fn(Range<u64>) -> Bundle,
    new_judge: fn() -> Judge,
    compare: impl Fn(&Judge, &Bundle) -> Result<T, Difference> + Sync,
) -> Vec<T> {
    let compare_or_report = |seeds: Range<u64>| {
        let judge = new_judge();
        let difference = match compare(&judge, &generate(seeds.clone())) {
            Ok(outcome) => return Some(outcome),
            Err(difference) => difference,
        };
        // The whole bundle is kept only if no program is guilty alone.
        let alone = |seed| Some((seed..seed + 1, compare(&judge, &generate(seed..seed + 1)).err()?));
        let (seeds, difference) = seeds.clone().find_map(alone).unwrap_or((seeds, difference));
        let (name, bundle) = (format!("seed-{}.mu", seeds.start), generate(seeds));
        report(judge, &name, &bundle.text, bundle.programs, &difference, |_| true);
        None
    };
    let outcomes: Vec<_> = bundles(seeds(QUICK_SEEDS)).into_par_iter().map(compare_or_report).collect();
    let differences = outcomes.iter().filter(|outcome| outcome.is_none()).count();
    assert!(differences == 0, "{differences} of {} bundles show a difference", outcomes.len());
    outcomes.into_iter().flatten().collect()
}

#[test]
fn optimized_programs_agree() {
    let failed_checks = compare_all(generate, Judge::new, |judge, bundle| {
        let behaviours = judge.compare_optimized(&bundle.text, bundle.programs)?;
        Ok(behaviours.iter().filter(|behaviour| !behaviour.stderr.is_empty()).count())
    });
    let failed: usize = failed_checks.iter().sum();
    println!("seeds {:?}: no difference; {failed} programs ended in the same run-time error", seeds(QUICK_SEEDS));
}

#[test]
fn vector_loops_agree() {
    let counts = compare_all(generate_vector_loops, Judge::new, |judge, bundle| {
        let behaviours = judge.compare_optimized(&bundle.text, bundle.programs)?;
        let text = compiler::emit(&bundle.text, "-O").map_err(blame_direct)?;
        let vectorized = String::from_utf8_lossy(&text).matches("/vector->").count();
        Ok((vectorized, behaviours.iter().filter(|behaviour| !behaviour.stderr.is_empty()).count()))
    });
    let (vectorized, failed) = counts.iter().fold((0, 0), |sums, counts| (sums.0 + counts.0, sums.1 + counts.1));
    assert!(vectorized > 0 && failed > 0);
    println!("seeds {:?}: no difference; {vectorized} loads of vectors; {failed} programs fail", seeds(QUICK_SEEDS));
}

#[test]
fn the_self_hosted_compiler_agrees() {
    // The build uses the thread pool, whose threads must not be waiting for it.
    LazyLock::force(&SELF_HOSTED);
    compare_all(generate, Judge::new, |judge, bundle| judge.compare_self_hosted(&bundle.text));
}

#[test]
fn programs_agree_with_the_collector_under_stress() {
    let new_judge = || {
        let mut judge = Judge::new();
        judge.ways = vec![STRESS.into(), format!("-O {STRESS}")];
        judge
    };
    let allocating = compare_all(generate, new_judge, |judge, bundle| {
        judge.compare_optimized(&bundle.text, bundle.programs)?;
        Ok(bundle.allocating_programs)
    });
    let count: usize = allocating.iter().sum();
    assert!(count > 0);
    println!("seeds {:?}: no difference; {count} programs allocate", seeds(QUICK_SEEDS));
}

#[test]
fn a_wrong_instruction_is_caught_and_reduced() {
    let mut judge = Judge::new();
    judge.optimized_patience = Duration::from_secs(5);
    // A mistake that no verifier sees: in the first function, a sum becomes a difference.
    judge.sabotage = Some(|text| text.replacen(" 03/", " 2b/", 1));
    let is_caught =
        |it: &Bundle| judge.compare_optimized(&it.text, 1).is_err_and(|it| it.fault == Fault::OptimizedDiffers);
    let mut programs: Vec<_> = QUICK_SEEDS.map(|seed| generate(seed..seed + 1)).collect();
    programs.sort_by_key(|program| program.text.len());
    let program = programs.into_iter().find(is_caught).expect("no program shows the fault");
    let small = reduced(judge, &program.text, 1, Fault::OptimizedDiffers, |_| true);
    assert!(small.len() < program.text.len(), "{small}");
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
