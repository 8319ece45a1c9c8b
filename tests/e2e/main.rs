//! Tests that use the commands as a person would. They share one binary, to link once: add a module for each subject.

mod assembler;
mod bootstrap;
mod cases;
mod commands;
mod debugger;
mod diagnostics;
mod examples;
mod emulator;
mod input_files;
mod library_manual;
mod library_misuse;
mod manual;
mod mu_limits;
mod output_files;
mod primitives_manual;
mod processor;
mod runtime;
mod seed;
mod seed_listing;
mod self_hosted_mu;
mod self_hosted_subx;
mod support;
mod terminal;
mod test_command;
mod workbench;
