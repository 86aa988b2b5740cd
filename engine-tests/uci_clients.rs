//! UCI as particular clients speak it.

use std::io::Write;
use std::process::Stdio;

use shakmaty::Position;

use crate::support::process::{Process, program};
use crate::support::uci::UciClient;

#[test]
fn a_probe_without_a_final_newline_gets_the_whole_greeting_and_no_banner() {
    for probe in ["uci\nquit", "uci", "uci\r\nquit\r\n"] {
        let mut process = Process::start();
        process.write(probe.as_bytes());
        let lines = process.finish();
        assert!(lines[0].starts_with("id name Proofmate") && lines[1].starts_with("id author "));
        assert_eq!(lines.last().unwrap(), "uciok");
    }
}

#[test]
fn quit_or_the_end_of_input_ends_any_search() {
    for go in ["go infinite", "go depth 200", "go ponder", "go perft 20"] {
        let mut quitting = Process::start();
        quitting.send(&format!("{go}\nquit"));
        let mut deserted = Process::start();
        deserted.send(go);
        for lines in [deserted.finish(), quitting.wait()] {
            assert_eq!(
                lines.iter().filter(|line| line.starts_with("bestmove")).count(),
                usize::from(!go.contains("perft"))
            );
        }
    }
}

#[test]
fn a_closed_output_ends_the_process_quietly() {
    let mut child =
        program().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"go infinite\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_person_who_types_help_is_shown_the_subcommands() {
    let mut process = Process::start();
    process.send("help");
    assert!(process.finish().concat().contains("proofmate --help"));
}

#[test]
fn debug_mode_shows_what_is_searched() {
    let mut process = Process::start();
    process.send("joho debug on\ngo depth 1");
    assert!(process.expect("bestmove")[0].starts_with("info string searching rnbqkbnr/"));
}

/// It pings before each move, repeats `position` with no `go`, and uses Shredder's letters.
#[test]
fn cutechess_plays_standard_chess_and_chess960() {
    for (setup, start) in [
        ("", "startpos"),
        (
            "setoption name UCI_Chess960 value true",
            "fen rkrbbnnq/pppppppp/8/8/8/8/PPPPPPPP/RKRBBNNQ w CAca - 0 1",
        ),
    ] {
        let mut client = UciClient::start();
        client.send(&format!("{setup}\nucinewgame\nsetoption name Ponder value false\nposition {start}"));
        let mut moves = String::new();
        for to_go in (29..=40).rev() {
            assert_eq!(client.synchronise(), [""; 0]);
            let answer = client.ask(&format!("go wtime 520 btime 500 winc 20 binc 20 movestogo {to_go}"));
            moves += &format!(" {}", answer.best);
            client.send(&format!("position {start} moves{moves}"));
        }
        client.send("quit");
        assert_eq!(client.process.wait(), [""; 0]);
    }
}

#[test]
fn fastchess_gets_a_score_and_a_move_for_either_clock_alone() {
    let mut client = UciClient::start();
    for position in ["startpos", "startpos moves e2e4", "startpos moves e2e4 f7f5 d1h5"] {
        for go in ["go wtime 100", "go btime 100"] {
            assert!(client.ask(&format!("position {position}\n{go}")).errors.is_empty());
        }
    }
}

/// The client checks each line against repetition and the fifty-move rule.
#[test]
fn fastchess_accepts_every_line_of_a_game_that_ends_in_a_draw() {
    let mut client = UciClient::start();
    let mut position = "position fen 4k3/4r3/8/8/8/8/3R4/3K4 w - - 70 1 moves".to_owned();
    client.send(&position);
    while !client.referee.can_claim_draw() && !client.referee.position().is_game_over() {
        position += &format!(" {}", client.ask("go nodes 4321").best);
        client.send(&position);
    }
    assert!(!client.referee.position().is_checkmate());
}

#[test]
fn matetrack_gets_whole_mating_lines_for_both_sides() {
    for (threads, lines) in [(1, 1), (4, 1), (1, 4)] {
        let mut client = UciClient::start();
        client.send(&format!("setoption name Threads value {threads}\nsetoption name MultiPV value {lines}"));
        for (turn, sign) in [("w", "mate "), ("b", "mate -")] {
            let answer =
                client.ask(&format!("position fen 6k1/8/8/5K2/8/8/8/Q7 {turn} - - 0 1\ngo nodes 300000"));
            let is_exact_mate =
                |score: &str| score.strip_prefix(sign).is_some_and(|moves| moves.parse::<u8>().is_ok());
            assert!(answer.infos.iter().any(|info| is_exact_mate(&info.score)));
        }
    }
}

#[test]
fn python_chess_may_send_an_empty_move_list_and_clocks_with_movetime() {
    let mut client = UciClient::start();
    assert!(client.ask("go wtime 360000000 btime 360000000 movetime 20 searchmoves 0000").errors.is_empty());
}

#[test]
fn lichess_bot_finds_its_options_and_may_have_one_millisecond() {
    let mut client = UciClient::start();
    client.send("uci");
    let greeting = client.process.expect("uciok").join("\n");
    for option in [
        "Move Overhead type spin",
        "Threads type spin",
        "Hash type spin",
        "Ponder type check",
        "MultiPV type spin",
        "UCI_Chess960 type check",
        "Clear Hash type button",
    ] {
        assert!(greeting.contains(&format!("option name {option}")), "{option}");
    }
    client.send("setoption name Move Overhead value 100\nsetoption name Ponder value true");
    assert!(client.ask("go wtime 1 btime 60000 winc 0 binc 0").errors.is_empty());
}

#[test]
fn pychess_may_set_an_option_right_behind_stop() {
    let mut client = UciClient::start();
    client.ask("stop\ngo infinite\nstop\nsetoption name MultiPV value 2\nsetoption name Hash value 2");
    assert_eq!(client.ask("go depth 2").infos.last().unwrap().rank, 2);
}
