//! The body of the `mu` and `subx` commands, which is not an API: use the `subx` and `mu-compiler` crates.
//!
//! All I/O happens here. Each module uses only those above it:
//!
//! | Module | Job |
//! |---|---|
//! | `status` | The failures that decide the exit status |
//! | `system` | This process: its streams, signals, memory and threads |
//! | `files` | Reading sources, and writing results safely |
//! | `report` | Drawing diagnostics |
//! | `flags` | The arguments that both commands share |
//! | `emulate` | The emulator's files, clock and terminal |
//! | `launch` | Starting a built program |
//! | `job` | Handing sources to a library: `build`, `run`, `check` and `emit` |
//! | `testing` | `mu test` and `subx test` |
//! | `lsp` | The language server |
//! | `commands` | The subcommands and their help |
#![doc(hidden)]

mod commands;
mod emulate;
mod files;
mod flags;
mod job;
mod launch;
mod lsp;
mod pc;
mod report;
mod status;
mod system;
mod testing;

pub use commands::{mu_main, subx_main};
