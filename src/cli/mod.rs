//! The command line.

mod bench;
mod perft;
#[cfg(feature = "train")]
mod train;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A chess engine. With no subcommand it speaks UCI or XBoard on standard input and output.
#[derive(Parser)]
#[command(name = "proofmate", version, after_help = "Example: xboard -fcp proofmate")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a fixed, repeatable search and print its node count and speed
    #[command(after_help = "Example: proofmate bench 10")]
    Bench(bench::Arguments),
    /// Count the lines of play of a given length, for each first move
    #[command(after_help = "Example: proofmate perft 4 '8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -'")]
    Perft(perft::Arguments),
    /// Make networks from self-play
    #[cfg(feature = "train")]
    #[command(subcommand)]
    Train(train::Command),
}

/// Why a command did not do its job.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{0}")]
    Input(String),
    #[error(transparent)]
    System(#[from] io::Error),
}

impl Failure {
    #[cfg(feature = "train")]
    fn in_file(path: &std::path::Path, cause: impl std::fmt::Display) -> Failure {
        Failure::Input(format!("{}: {cause}", path.display()))
    }
}

/// xboard reads standard error as protocol, so nothing but a comment may go there.
fn talk_to_gui() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
    match crate::serve(io::stdin(), io::stdout()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let _ = writeln!(io::stderr(), "# proofmate: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Runs the `proofmate` program on the process's arguments and standard streams.
///
/// The status is 0 when the job was done, 1 for bad input and 2 for bad usage.
pub fn run_cli() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
        }
    };
    let out = &mut io::stdout();
    let outcome = match arguments.command {
        None => return talk_to_gui(),
        Some(Command::Bench(arguments)) => bench::run(&arguments, out),
        Some(Command::Perft(arguments)) => perft::run(&arguments, out),
        #[cfg(feature = "train")]
        Some(Command::Train(command)) => train::run(command, out),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::System(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            let _ = writeln!(io::stderr(), "proofmate: {failure}");
            ExitCode::FAILURE
        }
    }
}
