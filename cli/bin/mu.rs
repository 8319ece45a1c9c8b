//! The `mu` command.

fn main() -> std::process::ExitCode {
    mu_toolchain::mu_main()
}
