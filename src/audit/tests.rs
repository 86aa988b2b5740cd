use super::{Judgement, judge};
use crate::notation::pgn::{Record, Splitter};

const WALL: &str = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1";
const QUEEN: &str = "4k3/8/8/8/8/8/3Q4/4K3 w - - 0 1";
const KNIGHT_AND_PAWN: &str = "8/8/8/3k4/3p4/3N4/3K4/8 b - - 0 1";

fn record(tags: &str, fen: &str, moves: &str) -> Record {
    let text = format!("{tags}\n[FEN \"{fen}\"]\n\n{moves}");
    Splitter::new(text.as_bytes()).next().unwrap().unwrap().parse().unwrap()
}

/// The right result and the rule. A corrected game must then stand.
fn ruling_with(tags: &str, fen: &str, moves: &str) -> String {
    let mut record = record(tags, fen, moves);
    match judge(&record, 1_000_000) {
        Judgement::Wrong(finding) => {
            finding.correct(&mut record);
            assert_eq!(judge(&record, 1_000_000), Judgement::Stands);
            format!("{} {}", finding.right_result, finding.rule.name())
        }
        judgement => format!("{judgement:?}"),
    }
}

fn ruling(fen: &str, termination: &str, moves: &str) -> String {
    ruling_with(&format!("[Termination \"{termination}\"]"), fen, moves)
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
        ("death", "Stands"),
        ("emergency", "Stands"),
        ("unterminated", "Unclear(CauseOfWin(Black))"),
        ("Unknown", "Unclear(CauseOfWin(Black))"),
        ("White wins on time", "Unclear(CauseOfWin(Black))"),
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
    assert_eq!(ruling(KNIGHT_AND_PAWN, "Time forfeit", "1... Kc4 1/2-1/2"), "Unclear(WhoseFlag(Black))");
    assert_eq!(ruling(KNIGHT_AND_PAWN, "Game drawn by agreement", "1/2-1/2"), "Stands");
    assert_eq!(ruling(QUEEN, drawn, "1/2-1/2"), "Stands");
    let game = record("[Termination \"time forfeit\"]", KNIGHT_AND_PAWN, "1/2-1/2");
    assert_eq!(judge(&game, 5), Judgement::Undetermined);
}

#[test]
fn the_last_comment_tells_the_cause() {
    let players = "[White \"timeout\"] [Black \"on_time\"]";
    for (comment, expected) in [
        ("White forfeits on time", "1/2-1/2 unwinnable-timeout"),
        ("timeout forfeits on time", "1/2-1/2 unwinnable-timeout"),
        ("+9.50/12 0.31s, White loses on time", "1/2-1/2 unwinnable-timeout"),
        ("Black wins on time.} {[%clk 0:00:00]", "1/2-1/2 unwinnable-timeout"),
        ("and here he lost on time", "1/2-1/2 unwinnable-timeout"),
        ("timeout resigns", "1/2-1/2 unwinnable-resignation"),
        ("White forfeits by disconnection", "Stands"),
        ("White lost connection; game adjudicated", "Stands"),
        ("-M5/9 0s, White's connection stalls", "Stands"),
        ("White makes an illegal move: e1e3", "Stands"),
        ("Xboard: Forfeit due to invalid move: e1e3", "Stands"),
        ("False win claim: 'White mates'", "Stands"),
        ("White left the game.", "Stands"),
        ("on_time forfeits on time", "Unclear(CauseOfWin(Black))"),
    ] {
        assert_eq!(ruling_with(players, QUEEN, &format!("1. Qd3 {{{comment}}} 0-1")), expected, "{comment}");
    }
    let earlier = "1. Qd3 {White nearly lost on time} Ke7 0-1";
    assert_eq!(ruling_with("", QUEEN, earlier), "1/2-1/2 unwinnable-resignation");
    assert_eq!(ruling_with("[Result \"-/+\"]", WALL, "-/+"), "Stands");

    for (comment, expected) in [
        ("Black ran out of time and White has no material to mate", "1-0 winnable-timeout"),
        ("White ran out of time and Black has no material to mate", "0-1 winnable-timeout"),
        ("White wins on time but bare king", "1-0 winnable-timeout"),
        ("0.00/30 1.2s, Draw by timeout", "1-0 winnable-timeout"),
        ("Game drawn because both players ran out of time", "Stands"),
        ("Both flags fell", "Stands"),
        ("Black was running out of time and offered a draw", "Stands"),
    ] {
        assert_eq!(
            ruling_with("", KNIGHT_AND_PAWN, &format!("{{{comment}}} 1/2-1/2")),
            expected,
            "{comment}"
        );
    }
}

#[test]
fn a_drawn_time_forfeit_on_lichess_may_be_a_player_who_left() {
    let tags = "[Site \"https://lichess.org/aaaaaaaa\"] [Termination \"Time forfeit\"]";
    assert_eq!(ruling_with(tags, QUEEN, "1. Qd3 1/2-1/2"), "Stands");
    assert_eq!(ruling_with(tags, KNIGHT_AND_PAWN, "1/2-1/2"), "Unclear(FlagOrLeft(White))");
    let explained = "{Draw by time and insufficient material.} 1/2-1/2";
    assert_eq!(ruling_with(tags, KNIGHT_AND_PAWN, explained), "1-0 winnable-timeout");
    assert_eq!(ruling_with(tags, WALL, "1-0"), "1/2-1/2 dead-position");
    assert_eq!(ruling_with(tags, QUEEN, "0-1"), "1/2-1/2 unwinnable-timeout");
}

#[test]
fn no_law_applies_before_its_day() {
    let (rook, round) = ("6k1/8/6K1/8/8/8/8/R7 w - - 0 1", "Rb1 Kh8 Ra1 Kg8 ");
    let consecutive = format!("{} Ra8# 1-0", round.repeat(4));
    let scattered = format!("{} Rc1 Kh8 Rd1 Kg8 Rb1 Kh8 Ra1 Kg8 Ra8# 1-0", round.repeat(3));
    let late = "7k/8/6K1/8/2R5/8/8/8 b - - 149 100";
    for (fen, moves, rule, last_day_without, first_day) in [
        (WALL, "1-0", "dead-position", "1997.06.30", "1997.07.01"),
        (QUEEN, "{White loses on time} 0-1", "unwinnable-timeout", "19??.??.??", "1998"),
        (KNIGHT_AND_PAWN, "{Black loses on time} 1/2-1/2", "winnable-timeout", "May 1935", "19970701"),
        (rook, &consecutive, "fivefold-repetition", "2014.??.??", "2014-07-01"),
        (late, "100... Kg8 101. Rc8# 1-0", "seventy-five-moves", "06/12/2014", "31.07.2014"),
        (late, "1-0", "dead-position", "2014.06.30", "????.??.??"),
        (rook, &scattered, "fivefold-repetition", "2017.06.30", "2017.07.??"),
        (QUEEN, "{White resigns} 0-1", "unwinnable-resignation", "2022.12.31", "2023.??.??"),
    ] {
        let on = |date| ruling_with(&format!("[Date \"{date}\"]"), fen, moves);
        assert_eq!(on(last_day_without), "Stands", "{rule}");
        assert!(on(first_day).ends_with(rule), "{rule}: {}", on(first_day));
    }
    // In that year a timeout would have been a draw, and a resignation a loss.
    assert_eq!(
        ruling_with("[Date \"?\"] [UTCDate \"2010.01.01\"]", QUEEN, "0-1"),
        "Unclear(CauseOfWin(Black))"
    );
}

#[test]
fn the_end_on_the_board_comes_before_the_clock() {
    let fen = "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1";
    assert_eq!(ruling(fen, "Normal", "1. Qf8# 1-0"), "Stands");
    assert_eq!(ruling(fen, "Time forfeit", "1. Qf8# 0-1"), "1-0 checkmate");
    assert_eq!(ruling(fen, "Time forfeit", "1. Qf8# 1/2-1/2"), "1-0 checkmate");
    assert_eq!(ruling(fen, "Time forfeit", "1. Qf7 1-0"), "1/2-1/2 stalemate");
    // `K` may be a stale right, or Chess960's only legal move.
    let stuck = "4r2k/8/8/8/8/6p1/6P1/5KRB w K -";
    assert_eq!(ruling_with("", stuck, "1-0"), "Undetermined");
    assert_eq!(ruling_with("[Variant \"Standard\"]", stuck, "1-0"), "1/2-1/2 stalemate");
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
