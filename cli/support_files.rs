//! Writes a command's man pages and shell completions into a `share` folder, where man and the shells look for them.

use anyhow::{Context, Result};
use clap::Command;
use clap_complete::Shell;
use std::path::Path;
use std::{fs, io};

pub fn write(command: Command, share: &Path) -> Result<()> {
    write_all(command, share).with_context(|| format!("cannot write in `{}`", share.display()))
}

fn write_all(mut command: Command, share: &Path) -> io::Result<()> {
    let folder = |name: &str| fs::create_dir_all(share.join(name)).map(|()| share.join(name));
    clap_mangen::generate_to(command.clone(), folder("man/man1")?)?;
    let name = command.get_name().to_owned();
    for (shell, place) in [
        (Shell::Bash, "bash-completion/completions"),
        (Shell::Zsh, "zsh/site-functions"),
        (Shell::Fish, "fish/vendor_completions.d"),
    ] {
        clap_complete::generate_to(shell, &mut command, &name, folder(place)?)?;
    }
    Ok(())
}
