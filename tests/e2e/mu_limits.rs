//! The limits in docs/mu.md. Both compilers accept a program at each, and refuse one past it.

use crate::self_hosted_mu::compare;
use crate::support::{Scratch, errors, repository, stdout};

fn main_with(body: &str) -> String {
    format!("fn main -> _: int {{\n{body}  return 0\n}}\n")
}

fn assert_builds(program: &str) {
    assert_eq!(compare(&[program.as_bytes()]).unwrap(), None);
    Scratch::with("a.mu", program).mu(&["build", "-O", "a.mu"]).assert().success();
}

/// Returns what `mu check` says.
fn assert_refused(program: &str) -> String {
    assert!(compare(&[program.as_bytes()]).unwrap().is_some());
    errors(&mut Scratch::with("a.mu", program).mu(&["check", "a.mu"]))
}

fn match_snapshot(name: &str, stderr: &str) {
    insta::with_settings!(
        { snapshot_path => repository("tests/diagnostics/mu"), prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!(format!("limit-of-{name}"), stderr) }
    );
}

fn assert_limit(name: &str, limit: usize, program: impl Fn(usize) -> String) {
    assert_builds(&program(limit));
    match_snapshot(name, &assert_refused(&program(limit + 1)));
}

#[test]
fn blocks_nest_4096_deep() {
    let nested = |depth| main_with(&("{\n".repeat(depth) + "break\n" + &"}\n".repeat(depth)));
    assert_limit("nesting", 4096, nested);
    assert_refused(&nested(100_000));
}

#[test]
fn a_type_nests_20_deep() {
    assert_limit("type-depth", 20, |depth| main_with(&format!("  var p: ({}int)\n", "addr ".repeat(depth))));
    assert_refused(&main_with(&format!("  var p: {}int{}\n", "(addr ".repeat(100_000), ")".repeat(100_000))));
}

/// Defines `words-N`, a record of 2 to the N ints, up to 16 MiB.
fn doubling_records() -> String {
    let doubled = (1..=22).map(|n| format!("type words-{n} {{\n  low: words-{0}\n  high: words-{0}\n}}\n", n - 1));
    "type words-0 {\n  only: int\n}\n".to_owned() + &doubled.collect::<String>()
}

#[test]
fn a_record_takes_16_mib() {
    assert_limit("record-size", 0, |extra| {
        let record = format!("type large {{\n  all: words-22\n{}}}\n", "  more: int\n".repeat(extra));
        record + &doubling_records() + &main_with("")
    });
}

#[test]
fn parameters_take_16_mib() {
    assert_limit("parameter-size", 0, |extra| {
        format!("fn large all: words-22{} {{\n}}\n", ", more: int".repeat(extra)) + &doubling_records() + &main_with("")
    });
}

#[test]
fn stack_variables_take_1792_mib() {
    let header_size = 4;
    assert_limit("frame-size", (1792 << 20) - header_size, |size| {
        main_with(&format!("  var bytes: (array byte {size})\n"))
    });
}

#[test]
fn a_function_has_six_outputs_and_eight_floats() {
    let with_outputs = |ints, floats| {
        let outputs = " _: int".repeat(ints) + &" _: float".repeat(floats);
        let values = " 1".repeat(ints) + &" 1.5".repeat(floats);
        format!("fn many ->{outputs} {{\n  return{values}\n}}\n") + &main_with("  many\n")
    };
    assert_builds(&with_outputs(6, 8));
    assert_refused(&with_outputs(7, 0));
    assert_refused(&with_outputs(0, 9));
}

#[test]
fn a_function_is_read_up_to_its_hundredth_error() {
    let program = main_with(&"  unknown\n".repeat(1000));
    assert_eq!(mu::check(&[mu::Source::new("a.mu", program.as_bytes())]).diagnostics.len(), 100);
}

#[test]
fn uses_of_long_string_constants_take_256_mib() {
    let constant = format!("const Text \"{}\"\n", "a".repeat((1 << 20) - 2));
    let functions: String = (0..256).map(|n| format!("fn show-{n} {{\n  print-string 0, Text\n}}\n")).collect();
    match_snapshot("string-constants", &assert_refused(&(constant + &functions + &main_with(""))));
}

#[test]
fn a_carriage_return_ends_no_line() {
    match_snapshot("line-ends", &assert_refused("# hello\rfn main -> _: int {\r  return 0\r}\n"));
    assert_refused(&main_with("  # hides the next\r  exit 1\n"));
    assert_refused(&main_with("  var n: int\r  increment n\n"));
    assert_builds(&main_with("  print-string 0, \"a\rb\" \r\r\n"));
}

#[test]
fn a_file_takes_1_gib() {
    // Memory that is never touched costs nothing.
    let text = vec![0; (1 << 30) + 1];
    let found = mu::check(&[mu::Source::new("a.mu", &text)]).diagnostics;
    let [error] = &found[..] else { panic!("{found:?}") };
    match_snapshot("file-size", &format!("error[{}]: {}", error.code, error.message));
}

#[test]
fn records_nest_without_limit() {
    let depth = 20_000;
    let records: String = (0..depth).map(|n| format!("type level-{n} {{\n  inner: level-{}\n}}\n", n + 1)).collect();
    let main = main_with(&format!("  var outer: level-0\n  increment outer{}\n", ".inner".repeat(depth + 1)));
    assert_builds(&format!("{records}type level-{depth} {{\n  inner: int\n}}\n{main}"));
    assert_refused(&format!("{records}type level-{depth} {{\n  inner: level-0\n}}\n{main}"));
}

#[test]
fn an_object_on_the_heap_takes_64_kib_less_than_2_gib() {
    let is_too_large = |size: u32| {
        let handle = "  var storage: (handle array byte)\n  var bytes: (addr handle array byte) <- address storage\n";
        let scratch = Scratch::with("a.mu", main_with(&format!("{handle}  populate bytes, {size}\n")));
        // At the limit the system may still refuse, which is another error.
        String::from_utf8(scratch.mu(&["run", "a.mu"]).output().unwrap().stderr).unwrap().contains("cannot allocate")
    };
    assert!(!is_too_large(0x7fff_0000) && is_too_large(0x7fff_0001));
}

#[test]
fn a_long_name_is_not_repeated_at_each_jump() {
    let name = "a".repeat(5000);
    let checks = "  item <- index items, i\n  i <- copy *item\n".repeat(100);
    let body = format!("  var i: int <- copy 0\n  var item: (addr int) <- copy 0\n{checks}  return i\n");
    let call =
        format!("  var storage: (array int 1)\n  var items: (addr array int) <- address storage\n  {name} items\n");
    let program = format!("fn {name} items: (addr array int) -> _: int {{\n{body}}}\n{}", main_with(&call));
    assert_builds(&program);
    let scratch = Scratch::with("a.mu", program);
    for arguments in [&["emit", "a.mu"][..], &["emit", "-O", "a.mu"]] {
        assert!(stdout(&mut scratch.mu(arguments)).matches(&name).count() < 10);
    }
}

#[test]
fn a_long_name_is_not_repeated_by_inlining() {
    let name = "a".repeat(5000);
    let functions = format!("fn short {{\n  {name}\n}}\nfn {name} {{\n  print-int32-decimal 0, 1\n}}\n");
    let scratch = Scratch::with("a.mu", functions + &main_with(&"  short\n".repeat(100)));
    assert!(stdout(&mut scratch.mu(&["emit", "-O", "a.mu"])).matches(&name).count() < 10);
}
