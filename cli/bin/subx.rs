//! The `subx` command.

fn main() -> std::process::ExitCode {
    mu_toolchain::subx_main()
}
