//! The clock.

use std::fs;

use super::{assert_says, fens, play};

/// Loads a game between two people in which Black has no time left, and White moves.
fn after_flag_fall(fen: &str, input: &str) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.pgn");
    let settings = "1 engine=none level=3 clock=5+0 left=300000,0";
    fs::write(&path, format!("[FEN \"{fen}\"]\n[Proofmate \"{settings}\"]\n\n*")).unwrap();
    let out = play(&["--load", path.to_str().unwrap()], &format!("{input};save {}", path.display()));
    (out, fs::read_to_string(path).unwrap())
}

#[test]
fn a_fallen_flag_loses_only_if_the_other_side_can_mate() {
    for (fen, result) in [
        ("4k3/8/8/8/8/8/P7/4K3 w - - 0 1", "1-0"),
        ("4k3/7p/8/8/8/8/8/4K3 w - - 0 1", "1/2-1/2"),
        // A knight can mate a king that its own pawn hems in, but not one that has only a queen.
        ("4k3/7p/8/8/8/8/8/N3K3 w - - 0 1", "1-0"),
        ("q3k3/8/8/8/8/8/8/1N2K3 w - - 0 1", "1/2-1/2"),
    ] {
        let (out, saved) = after_flag_fall(fen, "Kf2;Kd7;fen");
        assert_says(&out, &["Black ran out of time", &format!("Result: {result}"), "The game is over"]);
        assert!(fens(&out)[0].contains(" b "), "{out}");
        assert_says(&saved, &[&format!("[Result \"{result}\"]"), "[Termination \"time forfeit\"]"]);
    }
    // White has a rook, but Black's only move takes it.
    let (out, _) = after_flag_fall("7k/7p/8/8/8/8/8/K5R1 w - - 0 1", "Rg8");
    assert_says(&out, &["Black ran out of time, but White cannot mate", "Result: 1/2-1/2"]);
}

#[test]
fn a_mate_ends_the_game_before_the_flag_can_fall() {
    let (out, saved) = after_flag_fall("7k/8/6K1/8/8/8/8/R7 w - - 0 1", "Ra8");
    assert!(
        out.contains("Result: 1-0") && !out.contains("out of time") && !saved.contains("Termination"),
        "{out}"
    );
}

#[test]
fn a_game_lost_on_time_can_go_on_without_the_clock() {
    let (out, saved) = after_flag_fall("4k3/8/8/8/8/8/P7/4K3 w - - 0 1", "a4;undo;clock off;Kd7");
    assert_says(
        &out,
        &["Black ran out of time", "The result is taken back", "There is no clock", "1... Kd7"],
    );
    assert!(
        saved.contains("[Result \"*\"]") && !saved.contains("Termination") && !saved.contains("left="),
        "{saved}"
    );
}

#[test]
fn the_times_are_shown_restored_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.pgn");
    let name = path.to_str().unwrap();
    let input = format!("d4;undo;clock;clock soon;e4;save {name};new;clock");
    let out = play(&["--color", "both", "--clock", "90+30"], &input);
    let full = "Clock 90+30: White has 1:30:00, Black has 1:30:00. It starts with the next move.";
    assert_says(&out, &[full, "White: player  1:30:30", "Took back", full, "such as 5+3", "New game", full]);
    assert_says(
        &fs::read_to_string(&path).unwrap(),
        &["[TimeControl \"5400+30\"]", "1. e4 {[%clk 1:30:30]} *"],
    );
    assert_says(&play(&["--load", name], ""), &["Clock 90+30: White has 1:30:30, Black has 1:"]);
}
