//! Reads the command line. Wrong usage ends the process, with a message and status 2.

use crate::files::input::is_named_as_source;
use crate::report::printable_lines;
use clap::Parser;
use clap::error::{ContextKind, ContextValue};

pub fn parse<Command: Parser>() -> Command {
    Command::try_parse().unwrap_or_else(|error| {
        // The message quotes an argument, which a wildcard may have taken from any file's name.
        let harmless = std::env::args_os().map(|argument| printable_lines(&argument.to_string_lossy()));
        let mut error = Command::try_parse_from(harmless).err().unwrap_or(error);
        if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
            && is_named_as_source(word.as_ref())
        {
            let tip = format!("to run it, use '{} run {word}'", Command::command().get_name());
            error.remove(ContextKind::SuggestedSubcommand);
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error.exit()
    })
}
