//! Writes a command's man pages and shell completions into a `share` folder, where man and the shells look for them.

use crate::files::replace::{Kind, replace};
use anyhow::{Context, Result};
use clap::Command;
use clap_complete::{Generator, Shell};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use std::fs;
use std::io;
use std::path::Path;

pub fn write(command: Command, share: &Path) -> Result<()> {
    write_all(command, share).with_context(|| format!("cannot write in `{}`", share.display()))
}

fn write_all(command: Command, share: &Path) -> io::Result<()> {
    let folder = |name: &str| fs::create_dir_all(share.join(name)).map(|()| share.join(name));
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let name = command.get_name().to_owned();
    for subject in command.get_subcommands().chain([&command]) {
        write_man_page(subject, &name, &folder("man/man1")?)?;
    }
    for (shell, place) in [
        (Shell::Bash, "bash-completion/completions"),
        (Shell::Zsh, "zsh/site-functions"),
        (Shell::Fish, "fish/vendor_completions.d"),
    ] {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, &name, &mut script);
        replace(&folder(place)?.join(shell.file_name(&name)), &script, Kind::Plain)?;
    }
    Ok(())
}

/// Section by section, because the whole page that clap_mangen offers would run the examples together as prose.
fn write_man_page(subject: &Command, tool: &str, folder: &Path) -> io::Result<()> {
    let page = Man::new(subject.clone()).source(format!("{tool} {}", env!("CARGO_PKG_VERSION")));
    let file = &mut Vec::new();
    page.render_title(file)?;
    page.render_name_section(file)?;
    page.render_synopsis_section(file)?;
    page.render_options_section(file)?;
    if subject.has_subcommands() {
        page.render_subcommands_section(file)?;
    }
    let mut end = Roff::new();
    if let Some(examples) = subject.get_after_help() {
        end.control("SH", ["EXAMPLES"]).control("nf", []);
        for line in examples.to_string().lines().skip(1) {
            end.text([roman(line.trim())]);
        }
        end.control("fi", []);
    }
    end.control("SH", ["SEE ALSO"]).text([roman("mu(1), subx(1), and the manual in share/doc/mu-toolchain")]);
    end.to_writer(file)?;
    replace(&folder.join(page.get_filename()), file, Kind::Plain)
}
