//! The fixed declarations in helpers.mu, of which a bundle gets those that it names.

use std::collections::HashSet;

const HELPERS: &str = include_str!("helpers.mu");

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\n', ',', '(', ')'])
}

pub fn helpers_for(text: &str) -> String {
    let mut named: HashSet<_> = words(text).collect();
    let mut helpers = String::new();
    for declaration in HELPERS.split("\n\n") {
        let header = declaration.lines().find(|line| !line.starts_with('#'));
        if header.and_then(|header| words(header).nth(1)).is_some_and(|name| named.contains(name)) {
            named.extend(words(declaration));
            helpers += &format!("{}\n", declaration.trim_end());
        }
    }
    helpers
}
