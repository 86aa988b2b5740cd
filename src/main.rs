//! The `proofmate` program.

fn main() -> std::process::ExitCode {
    proofmate::run_cli()
}
