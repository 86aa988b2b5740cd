//! The `proofmate` program.

#[cfg(feature = "cli")]
fn main() -> std::process::ExitCode {
    proofmate::run_cli()
}

/// The engine alone. Any arguments are one command, such as `bench 10`, in place of standard input.
#[cfg(not(feature = "cli"))]
fn main() -> std::io::Result<()> {
    use std::io::{Cursor, stdin, stdout};

    let words: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    if words.is_empty() {
        proofmate::serve(stdin(), stdout())
    } else {
        proofmate::serve(Cursor::new(words.join(" ")), stdout())
    }
}
