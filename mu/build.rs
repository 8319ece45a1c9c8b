//! Embeds each target's standard library: the files that its list in `std/` names, in that order.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    ["linux", "pc"].into_iter().try_for_each(embed)
}

fn embed(target: &str) -> io::Result<()> {
    let list = format!("std/{target}.list");
    println!("cargo::rerun-if-changed={list}");
    let mut sources = String::new();
    for line in fs::read_to_string(list)?.lines() {
        // The bootstrap reads a list too, so its paths start at the repository's root.
        let path = line.trim_start_matches("mu/");
        let text = format!(r#"include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/{path}"))"#);
        sources += &format!(r#"Source {{ name: "{path}", text: {text} }},"#);
    }
    fs::write(
        Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join(format!("{target}.rs")),
        format!("&[{sources}]"),
    )
}
