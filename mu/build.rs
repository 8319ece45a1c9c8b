//! Embeds the standard library: the files that `std/linux.list` names, in its order.

use std::path::Path;
use std::{env, fs, io};

const LIST: &str = "std/linux.list";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={LIST}");
    let mut sources = String::new();
    for line in fs::read_to_string(LIST)?.lines() {
        // The bootstrap reads the list too, so its paths start at the repository's root.
        let path = line.trim_start_matches("mu/");
        let text = format!(r#"include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/{path}"))"#);
        sources += &format!(r#"Source {{ name: "{path}", text: {text} }},"#);
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("library.rs"), format!("&[{sources}]"))
}
