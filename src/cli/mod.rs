//! The command line.

mod audit;
mod bench;
#[cfg(feature = "board")]
mod board;
mod closed_output;
mod failure;
mod input;
mod manual;
mod output;
mod pawns;
mod perft;
mod play;
mod review;
mod shard;
mod show;
mod solve;
mod suite;
mod threads;
#[cfg(feature = "train")]
mod train;
mod unwinnable;

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
pub(crate) use failure::{Failure, warn, warn_beside_output};
pub(crate) use threads::Threads;

use crate::limits::searching_thread;

/// A chess engine and problem solver. With no subcommand it speaks UCI or XBoard on standard input and output.
#[derive(Parser)]
#[command(name = "proofmate", version, after_help = "Example: xboard -fcp proofmate")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a game in the terminal
    #[command(after_help = "Example: proofmate play --color black --level 3")]
    Play(play::Arguments),
    /// Play, analyse and solve on a board in the browser
    #[cfg(feature = "board")]
    #[command(after_help = "Example: proofmate board games.pgn")]
    Board(board::Arguments),
    /// Judge every move of the games in PGN files, and annotate them
    #[command(after_help = "Example: proofmate review games.pgn --out annotated.pgn --player Capablanca")]
    Review(review::Arguments),
    /// Run EPD tests with bm, am and dm, and count those solved
    #[command(after_help = "Example: proofmate suite tests.epd --time 1")]
    Suite(suite::Arguments),
    /// Show a position, or the end of each game in a PGN file
    #[command(after_help = "Example: proofmate show --moves e4 c5 Nf3")]
    Show(show::Arguments),
    /// Solve chess problems: every key, and the answer to every defence
    #[command(after_help = "Example: proofmate solve 8/k1P5/2K5/8/8/8/8/8 --stip '#2' --tries")]
    Solve(solve::Arguments),
    /// Decide whether a side can still mate by any series of legal moves (FIDE 6.9)
    #[command(after_help = "Example: proofmate unwinnable '2k5/8/3b4/8/3NK3/8/8/8 w - -' black --show-info")]
    Unwinnable(unwinnable::Arguments),
    /// List the wrongly decided games in PGN files
    #[command(after_help = "Example: proofmate audit games.pgn.zst --pgn-out corrected.pgn")]
    Audit(audit::Arguments),
    /// Search pawn diagrams, and bound the number of chess positions
    #[command(subcommand, after_help = "Example: proofmate pawns bound")]
    Pawns(pawns::Command),
    /// Run a fixed, repeatable search and print its node count and speed
    #[command(after_help = "Example: proofmate bench 10")]
    Bench(bench::Arguments),
    /// Count the lines of play of a given length, for each first move
    #[command(after_help = "Example: proofmate perft 4 '8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -'")]
    Perft(perft::Arguments),
    /// Print a script that completes commands and flags in a shell
    #[command(
        after_help = "Example: proofmate completions bash > ~/.local/share/bash-completion/completions/proofmate"
    )]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example: proofmate man | man -l -")]
    Man,
    /// Make networks from self-play
    #[cfg(feature = "train")]
    #[command(subcommand, after_help = "Example: proofmate train selfplay --out games.pmg --games 10000")]
    Train(train::Command),
}

/// xboard reads standard error as protocol, so nothing but a comment may go there.
fn talk_to_gui(input: impl Read + Send + 'static) -> ExitCode {
    closed_output::exit_when_closed();
    std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
    match crate::serve(input, io::stdout()) {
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
    let call: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    if call.is_empty() {
        return talk_to_gui(io::stdin());
    }
    // OpenBench passes this command of the engine's as an argument.
    if call.first().is_some_and(|first| first.split_whitespace().next() == Some("genfens")) {
        return talk_to_gui(io::Cursor::new(call.join(" ")));
    }
    let is_subcommand = |word: &OsStr| Arguments::command().find_subcommand(word).is_some();
    let words = solve::translate_arguments(
        unwinnable::translate_arguments(std::env::args_os().collect()),
        is_subcommand,
    );
    let arguments = match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
        }
    };
    let Some(command) = arguments.command else { return talk_to_gui(io::stdin()) };
    // Searches recurse further than a main thread's stack allows on some systems.
    let thread = searching_thread("command").spawn(|| run_command(command));
    let outcome = thread
        .map_err(Failure::from)
        .and_then(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::System(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::FAILURE,
        Err(failure) => {
            warn(&failure);
            ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
        }
    }
}

fn run_command(command: Command) -> Result<(), Failure> {
    let out = &mut io::stdout();
    match command {
        Command::Play(arguments) => play::run(&arguments, out),
        #[cfg(feature = "board")]
        Command::Board(arguments) => board::run(&arguments, out),
        Command::Review(arguments) => review::run(&arguments, out),
        Command::Suite(arguments) => suite::run(&arguments, out),
        Command::Show(arguments) => show::run(&arguments, out),
        Command::Pawns(command) => pawns::run(command, out),
        Command::Solve(arguments) => solve::run(&arguments, out),
        Command::Unwinnable(arguments) => unwinnable::run(&arguments, out),
        Command::Audit(arguments) => audit::run(&arguments, out),
        Command::Bench(arguments) => bench::run(&arguments, out),
        Command::Perft(arguments) => perft::run(&arguments, out),
        Command::Completions { shell } => Ok(manual::completions(Arguments::command(), shell, out)?),
        Command::Man => Ok(manual::page(Arguments::command(), out)?),
        #[cfg(feature = "train")]
        Command::Train(command) => train::run(command, out),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example_that_parses() {
        let mut commands = vec![Arguments::command()];
        while let Some(command) = commands.pop() {
            commands.extend(command.get_subcommands().cloned());
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let example = help.strip_prefix("Example: ").unwrap_or_else(|| panic!("{command} has none"));
            let call = example.split(['|', '>']).next().unwrap();
            let words = call.split('\'').enumerate().flat_map(|(index, part)| match index % 2 {
                0 => part.split_whitespace().collect(),
                _ => vec![part],
            });
            assert!(call.starts_with("xboard") || Arguments::try_parse_from(words).is_ok(), "{example}");
        }
    }
}
