//! Proving mates over both protocols.

use crate::support::uci::UciClient;
use crate::support::xboard::{XBoardClient, is_thinking};

/// Kg6 and Kf7 both mate in two.
const TWO_KEYS: &str = "7k/8/5K2/8/8/8/8/R7 w - - 0 1";
const MATED_IN_ONE: &str = "7k/8/6K1/8/8/8/8/R7 b - - 0 1";

#[test]
fn go_mate_stops_at_the_first_proof_for_either_side() {
    let mut client = UciClient::start();
    assert_eq!(client.ask(&format!("position fen {TWO_KEYS}\ngo mate 300")).last().score, "mate 2");
    assert_eq!(client.ask(&format!("position fen {MATED_IN_ONE}\ngo mate 5")).last().score, "mate -1");
    assert_eq!(client.ask("position fen 8/5P1k/5K2/8/8/8/8/8 w - - 0 1\ngo mate 2").best, "f7f8r");
}

#[test]
fn a_long_mate_is_proved_selectively_on_any_number_of_threads() {
    for threads in [1, 3] {
        let mut client = UciClient::start();
        client.send(&format!("setoption name Threads value {threads}\nsetoption name Hash value 1"));
        let score =
            client.ask("position fen 8/8/8/4k3/8/8/R7/R3K3 w - - 0 1\ngo mate 10").last().score.clone();
        assert!(score.strip_prefix("mate ").unwrap().parse::<u8>().unwrap() <= 10);
    }
}

/// The shortest mate takes nine moves.
const QUEEN_ENDING: &str = "position fen 8/8/8/4k3/8/8/8/1Q2K3 w - - 0 1";

fn mate_length(score: &str) -> Option<u8> {
    score.strip_prefix("mate ")?.parse().ok()
}

#[test]
fn a_longer_mate_than_was_asked_for_is_told_as_such() {
    let answer = UciClient::start().ask(&format!("{QUEEN_ENDING}\ngo mate 7 nodes 1000000"));
    let length = mate_length(&answer.last().score).unwrap();
    assert!(length > 7 && answer.remarks[0].starts_with("mate in 7 is undetermined"));
    assert!(answer.remarks[0].ends_with(&format!("a longer mate, in {length}, is proved")));
}

#[test]
fn an_ordinary_search_shows_a_proved_mate_shortens_it_and_is_repeatable() {
    let mut client = UciClient::start();
    let mut search = || client.ask(&format!("ucinewgame\n{QUEEN_ENDING}\ngo nodes 600000")).infos;
    let infos = search();
    let mates: Vec<_> =
        infos.iter().filter_map(|info| Some((mate_length(&info.score)?, info.depth))).collect();
    let (first, depth) = mates[0];
    // Alpha-beta cannot see a mate that lies twice as deep as its iteration.
    assert!(u64::from(first) > depth, "{mates:?}");
    assert!(mates.is_sorted_by(|a, b| a.0 >= b.0) && mates.last().unwrap().0 < first, "{mates:?}");
    assert_eq!(search(), infos);
}

#[test]
fn a_disproof_is_told_and_never_comes_with_a_mate_score() {
    let answer = UciClient::start().ask(&format!("position fen {TWO_KEYS}\ngo mate 1"));
    assert!(
        answer.remarks == ["no mate in 1"] && answer.infos.iter().all(|info| info.score.starts_with("cp"))
    );
}

#[test]
fn a_limit_or_stop_leaves_the_question_open() {
    let mut client = UciClient::start();
    for go in [
        "go mate 20 nodes 50000",
        "go mate 20 nodes 1",
        "go mate 20 movetime 30",
        "go mate 20 wtime 100",
        "go mate 20\nstop",
    ] {
        let answer = client.ask(go);
        assert!(
            answer.remarks[0].starts_with("mate in 20 is undetermined")
                && answer.last().score.starts_with("cp"),
            "{go}"
        );
    }
}

#[test]
fn multipv_gives_a_line_for_each_key_and_searchmoves_narrows_them() {
    let mut client = UciClient::start();
    let answer = client.ask(&format!("setoption name MultiPV value 5\nposition fen {TWO_KEYS}\ngo mate 2"));
    let mut keys: Vec<&str> = answer.infos.iter().rev().take(2).map(|info| info.pv[0].as_str()).collect();
    keys.sort_unstable();
    assert_eq!((keys, answer.infos.last().unwrap().rank), (vec!["f6f7", "f6g6"], 2));
    assert_eq!(client.ask("go mate 2 searchmoves f6f7 a1a2").best, "f6f7");
    assert_eq!(client.ask("go mate 2 searchmoves a1a2").remarks, ["no mate in 2"]);
}

#[test]
fn the_fifty_move_count_applies() {
    let answer =
        UciClient::start().ask(&format!("position fen {}\ngo mate 2", TWO_KEYS.replace("0 1", "98 90")));
    assert_eq!(answer.remarks, ["no mate in 2"]);
}

#[test]
fn xboards_mate_command_answers_in_thinking_lines_before_the_pong_and_plays_no_move() {
    let mut client = XBoardClient::start();
    let lines = client.replies(&format!("new\nsetboard {TWO_KEYS}\nmate 2"));
    assert!(lines.len() == 1 && lines[0].starts_with("3 100002 ") && lines[0].ends_with('#'), "{lines:?}");
    assert!(client.replies("mate 1").pop().unwrap().ends_with("{no mate in 1}"));
    assert!(client.replies(&format!("setboard {MATED_IN_ONE}\nmate"))[0].starts_with("2 -100001 "));
}

#[test]
fn xboards_mate_command_can_be_ended() {
    let mut client = XBoardClient::start();
    for commands in ["mate 20\n?", "st 0.05\nmate 20"] {
        assert!(
            client
                .replies(&format!("new\nforce\n{commands}"))
                .pop()
                .unwrap()
                .contains("{mate in 20 is undetermined")
        );
    }
    for command in ["force", "usermove e2e4", "new"] {
        assert!(
            client
                .replies(&format!("new\nforce\nst 9999\nmate 20\n{command}"))
                .iter()
                .all(|line| is_thinking(line))
        );
    }
}

#[test]
fn the_option_proves_first_and_then_searches_as_usual() {
    let mut client = XBoardClient::start();
    client.send(&format!("option MateMoves=2\nsetboard {TWO_KEYS}\nanalyze"));
    assert_eq!(client.process.expect("3 100002 ").len(), 1);
    client.send("new");
    assert!(client.process.expect("5 ")[0].ends_with("{no mate in 2}"));
}
