//! Lists the standard library's files for the crate to embed: all of `std/` but the tests, in byte order of their paths.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=std");
    let mut paths = Vec::new();
    for folder in ["std", "std/core"] {
        for entry in fs::read_dir(folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name
                .rsplit_once('.')
                .is_some_and(|(stem, kind)| ["mu", "subx"].contains(&kind) && !stem.ends_with("-test"))
            {
                paths.push(format!("{folder}/{name}"));
            }
        }
    }
    paths.sort();
    let embed = |path| {
        format!(r#"Source {{ name: "{path}", text: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/{path}")) }},"#)
    };
    let sources: String = paths.iter().map(embed).collect();
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("library.rs"), format!("&[{sources}]"))
}
