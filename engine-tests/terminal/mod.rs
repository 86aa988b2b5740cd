//! `proofmate play` and `proofmate show`.

mod clock;
mod games;
mod input;
#[cfg(unix)]
mod screen;
mod show;
mod storage;

use crate::command_line::run_on;

/// Everything that `play` prints for these lines of input, which are separated by `;`.
fn play(arguments: &[&str], input: &str) -> String {
    let input = input.replace(';', "\n") + "\n";
    let (status, out, errors) = run_on(input.as_bytes(), &[&["play"], arguments].concat());
    assert_eq!((status, errors.as_str()), (0, ""), "{out}");
    assert!(!out.contains('\x1b'), "{out}");
    out
}

/// A game between two people.
fn play_both(fen: &str, input: &str) -> String {
    play(&["--color", "both", "--fen", fen], input)
}

/// What the command `fen` printed, each time.
fn fens(out: &str) -> Vec<&str> {
    out.lines()
        .filter(|line| line.split(' ').next().is_some_and(|board| board.matches('/').count() == 7))
        .collect()
}

/// Each text must come after the one before.
#[track_caller]
fn assert_says(out: &str, texts: &[&str]) {
    let mut rest = out;
    for text in texts {
        rest = rest.split_once(text).unwrap_or_else(|| panic!("'{text}' is missing from:\n{out}")).1;
    }
}

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// A game exactly as version 0.1.0 wrote it.
const SAVED_BY_0_1_0: &str = r#"[Event "Casual game"]
[Site "?"]
[Date "2026.12.26"]
[Round "-"]
[White "Player"]
[Black "Proofmate level 2"]
[Result "*"]
[Proofmate "1 engine=black level=2"]

1. e4 e5 2. Nf3 d6 ( 2... Nc6 ) *

"#;
