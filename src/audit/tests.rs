use super::{Judgement, judge};
use crate::notation::pgn::{Record, Splitter};

const WALL: &str = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1";
const QUEEN: &str = "4k3/8/8/8/8/8/3Q4/4K3 w - - 0 1";
const KNIGHT_AND_PAWN: &str = "8/8/8/3k4/3p4/3N4/3K4/8 b - - 0 1";

fn record(fen: &str, termination: &str, moves: &str) -> Record {
    let text = format!("[FEN \"{fen}\"]\n[Termination \"{termination}\"]\n\n{moves}");
    Splitter::new(text.as_bytes()).next().unwrap().unwrap().parse().unwrap()
}

/// The right result and the rule. A corrected game must then stand.
fn ruling(fen: &str, termination: &str, moves: &str) -> String {
    let mut record = record(fen, termination, moves);
    match judge(&record, 1_000_000) {
        Judgement::Wrong(finding) => {
            finding.correct(&mut record);
            assert_eq!(judge(&record, 1_000_000), Judgement::Stands);
            format!("{} {}", finding.right_result, finding.rule.name())
        }
        judgement => format!("{judgement:?}"),
    }
}

#[test]
fn a_win_needs_a_possible_mate_unless_it_was_imposed() {
    for (termination, expected) in [
        ("Time forfeit", "1/2-1/2 unwinnable-timeout"),
        ("time forfeit", "1/2-1/2 unwinnable-timeout"),
        ("abandoned_king won on time", "1/2-1/2 unwinnable-timeout"),
        ("Black wins by time", "1/2-1/2 unwinnable-timeout"),
        ("time", "1/2-1/2 unwinnable-timeout"),
        ("Normal", "1/2-1/2 unwinnable-resignation"),
        ("", "1/2-1/2 unwinnable-resignation"),
        ("timeout won by resignation", "1/2-1/2 unwinnable-resignation"),
        ("Abandoned", "Stands"),
        ("on time won - game abandoned", "Stands"),
        ("Rules infraction", "Stands"),
        ("adjudication", "Stands"),
        ("stalled connection", "Stands"),
    ] {
        assert_eq!(ruling(QUEEN, termination, "0-1"), expected, "{termination}");
        // The result tells who lost, whoever is to move.
        assert_eq!(ruling(QUEEN, termination, "1. Qd3 0-1"), expected, "{termination}");
        assert_eq!(ruling(QUEEN, termination, "1-0"), "Stands");
        assert_eq!(ruling(WALL, termination, "1. Kd2 1-0"), "1/2-1/2 dead-position");
        assert_eq!(ruling(WALL, termination, "1. Kd2 *"), "Stands");
    }
}

#[test]
fn a_drawn_timeout_is_lost_by_the_side_to_move_if_a_helpmate_exists() {
    let drawn = "Game drawn by timeout vs insufficient material";
    assert_eq!(ruling(KNIGHT_AND_PAWN, drawn, "1/2-1/2"), "1-0 winnable-timeout");
    assert_eq!(ruling(KNIGHT_AND_PAWN, "Time forfeit", "1... Kc4 1/2-1/2"), "0-1 winnable-timeout");
    assert_eq!(ruling(KNIGHT_AND_PAWN, "Game drawn by agreement", "1/2-1/2"), "Stands");
    assert_eq!(ruling(QUEEN, drawn, "1/2-1/2"), "Stands");
    assert_eq!(judge(&record(KNIGHT_AND_PAWN, drawn, "1/2-1/2"), 5), Judgement::Undetermined);
}

#[test]
fn the_end_on_the_board_comes_before_the_clock() {
    let fen = "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1";
    assert_eq!(ruling(fen, "Normal", "1. Qf8# 1-0"), "Stands");
    assert_eq!(ruling(fen, "Time forfeit", "1. Qf8# 0-1"), "1-0 checkmate");
    assert_eq!(ruling(fen, "Time forfeit", "1. Qf8# 1/2-1/2"), "1-0 checkmate");
    assert_eq!(ruling(fen, "Time forfeit", "1. Qf7 1-0"), "1/2-1/2 stalemate");
}

#[test]
fn the_seventy_five_move_rule_ends_the_game_and_cuts_helpmates_short() {
    let after = |plies: u32| format!("7k/8/6K1/8/2R5/8/8/8 b - - {plies} 100");
    assert_eq!(ruling(&after(148), "Time forfeit", "1-0"), "Stands");
    assert_eq!(ruling(&after(149), "Time forfeit", "1-0"), "1/2-1/2 dead-position");
    assert_eq!(ruling(&after(149), "Time forfeit", "1/2-1/2"), "Stands");
    assert_eq!(ruling(&after(148), "Normal", "100... Kg8 101. Rc8# 1-0"), "Stands");
    assert_eq!(ruling(&after(149), "Normal", "100... Kg8 101. Rc8# 1-0"), "1/2-1/2 seventy-five-moves");
    // The shortest helpmate here has five plies.
    let after = |plies: u32| format!("7k/8/8/8/6K1/8/8/R7 w - - {plies} 100");
    assert_eq!(ruling(&after(145), "", "1-0"), "Stands");
    assert_eq!(ruling(&after(146), "", "1-0"), "1/2-1/2 dead-position");
    // A pawn's move starts the count afresh.
    assert_eq!(ruling("4k3/8/8/8/8/8/4P3/4K3 w - - 149 100", "", "1-0"), "Stands");
}

#[test]
fn the_fifth_occurrence_ends_the_game_and_bars_a_helpmate() {
    let (fen, round) = ("6k1/8/6K1/8/8/8/8/R7 w - - 0 1", "Rb1 Kh8 Ra1 Kg8 ");
    assert_eq!(ruling(fen, "", &format!("{} Ra8# 1-0", round.repeat(3))), "Stands");
    assert_eq!(ruling(fen, "", &format!("{} Ra8# 1-0", round.repeat(4))), "1/2-1/2 fivefold-repetition");
    assert_eq!(ruling(fen, "Time forfeit", &format!("{} Rb1 1/2-1/2", round.repeat(4))), "Stands");
    // Black's only move would repeat the first position for the fifth time.
    let moves = format!("{} Rb1 Kh8 Ra1 1-0", round.repeat(3));
    assert_eq!(ruling(fen, "Time forfeit", &moves), "1/2-1/2 dead-position");
}
