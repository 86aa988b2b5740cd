//! UCI: limits, stopping, pondering and options.

use crate::support::process::Process;
use crate::support::uci::UciClient;

const HOURS: &str = "wtime 360000000 btime 360000000";
const MATE_IN_ONE: &str = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";

#[test]
fn the_first_limit_reached_ends_the_search() {
    let mut client = UciClient::start();
    assert_eq!(client.ask(&format!("go {HOURS} nodes 99999999999 depth 5 movetime 9999999")).last().depth, 5);
    assert_eq!(client.ask(&format!("go depth 300 {HOURS} nodes 7000")).last().nodes, 7000);
    assert!(client.ask(&format!("go {HOURS} movestogo 300 depth 200 movetime 50")).last().depth < 200);
    assert!(client.ask("go movetime 99999999 depth 200 wtime 200 btime 200").last().depth < 200);
}

#[test]
fn a_limit_of_zero_or_less_means_move_at_once() {
    let mut client = UciClient::start();
    for limit in [
        "depth 0",
        "depth -1",
        "nodes 0",
        "nodes 1",
        "movetime 0",
        "mate 0",
        "wtime 0 btime 0 winc 9999999",
        "wtime -5 btime -5 movestogo -5",
    ] {
        assert!(client.ask(&format!("go {limit}")).last().nodes <= 1024, "{limit}");
    }
}

#[test]
fn only_the_movers_clock_counts() {
    let answer =
        UciClient::start().ask("position startpos moves d2d4\ngo wtime -9000 btime 360000000 depth 7");
    assert_eq!(answer.last().depth, 7);
}

#[test]
fn no_time_is_spent_on_a_forced_move_or_a_short_mate() {
    let mut client = UciClient::start();
    assert_eq!(client.ask(&format!("position startpos moves e2e4 f7f5 d1h5\ngo {HOURS}")).best, "g7g6");
    assert_eq!(client.ask(&format!("{MATE_IN_ONE}\ngo {HOURS}")).last().depth, 1);
    let answer = client.ask(&format!("position fen 5r1k/6pp/7N/3Q4/8/8/8/K7 w - - 0 1\ngo {HOURS}"));
    assert!(answer.last().score == "mate 2" && answer.last().depth < 20);
}

#[test]
fn the_clock_is_read_even_within_the_first_iteration() {
    let mut client = UciClient::start();
    client.send(
        "position fen qqqqqqnk/qqqqqqnn/qqqqqqqq/qqqqqqqq/QQQQQQQQ/QQQQQQQQ/NNQQQQQQ/KNQQQQQQ w - - 0 1",
    );
    assert_ne!(client.ask("go movetime 50").best, "(none)");
}

#[test]
fn searchmoves_restricts_the_choice_unless_none_is_legal() {
    let mut client = UciClient::start();
    assert_eq!(client.ask(&format!("{MATE_IN_ONE}\ngo searchmoves e1e2 e1e8 depth 3")).best, "e1e2");
    assert_eq!(client.ask("go depth 3 searchmoves e1e8").best, "a1a8");
}

#[test]
fn a_stop_right_behind_go_is_never_lost() {
    let mut client = UciClient::start();
    for go in ["go infinite", "go", &format!("go ponder {HOURS}"), "go depth 200"].repeat(25) {
        assert_ne!(client.ask(&format!("{go}\nstop")).best, "(none)");
    }
    assert_eq!(client.synchronise(), [""; 0]);
}

#[test]
fn isready_is_answered_during_a_search_which_goes_on() {
    let mut client = UciClient::start();
    client.send("go infinite");
    assert!(client.synchronise().iter().all(|line| line.starts_with("info")));
    client.process.expect("info depth 11");
    assert!(client.ask("stop").last().depth >= 11);
}

#[test]
fn a_finished_search_holds_its_move_until_stop_or_ponderhit() {
    let mut client = UciClient::start();
    for (go, release) in [("go infinite", "stop"), ("go ponder", "stop"), ("go ponder", "ponderhit")] {
        client.send(&format!("{MATE_IN_ONE}\n{go} depth 1"));
        // The iteration's line, then the final one.
        let mut lines =
            [client.process.expect("info depth 1"), client.process.expect("info depth 1")].concat();
        assert_eq!(client.synchronise(), [""; 0]);
        client.send(release);
        lines.extend(client.process.expect("bestmove"));
        assert_eq!(client.check(&lines).best, "a1a8");
    }
}

#[test]
fn pondering_ignores_the_clock_until_ponderhit() {
    let mut client = UciClient::start();
    for limit in ["wtime 1 btime 1", "movetime 1"] {
        client.send(&format!("go ponder {limit}"));
        assert!(client.process.expect("info depth 11").iter().all(|line| line.starts_with("info")));
        assert!(client.ask("ponderhit").last().depth >= 11);
    }
}

#[test]
fn queued_searches_each_get_one_answer_for_their_own_position() {
    let mut process = Process::start();
    process.send(&format!(
        "go infinite\n{MATE_IN_ONE}\ngo depth 3\nposition fen 7k/8/6K1/8/8/8/8/R7 b\ngo depth 1"
    ));
    let moves = [(); 3].map(|()| process.expect("bestmove").pop().unwrap());
    assert!(moves[1] == "bestmove a1a8" && moves[2].starts_with("bestmove h8g8"), "{moves:?}");
    assert_eq!(process.finish(), [""; 0]);
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    let mut client = UciClient::start();
    assert_eq!(client.ask("position fen k7/2Q5/1K6/8/8/8/8/8 b - - 0 1\ngo depth 3").last().score, "cp 0");
    assert_eq!(
        client.ask(&format!("position fen k7/1Q6/1K6/8/8/8/8/8 b - - 0 1\ngo {HOURS}")).last().score,
        "mate 0"
    );
}

#[test]
fn a_draw_that_could_be_claimed_still_gets_a_move() {
    let mut client = UciClient::start();
    for position in [
        &format!("startpos moves{}", " b1c3 b8c6 c3b1 c6b8".repeat(2)),
        "fen 4k3/8/8/8/8/8/8/4K2R w - - 140 99",
        "fen 4k3/8/8/8/8/8/8/4K3 w",
    ] {
        assert_ne!(client.ask(&format!("position {position}\ngo depth 5")).best, "(none)");
    }
}

#[test]
fn a_game_of_any_length_fits() {
    let mut client = UciClient::start();
    client.process.send(&format!("position startpos moves{}", " g1f3 g8f6 f3g1 f6g8".repeat(20_000)));
    assert_eq!((client.perft(2), client.ask("go depth 4").errors.len()), (400, 0));
}

#[test]
fn a_position_may_have_more_moves_than_any_game() {
    let mut client = UciClient::start();
    client.send(
        "setoption name MultiPV value 500\nposition fen QQQQQQBk/Q5RB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1",
    );
    let answer = client.ask("go depth 2");
    assert_eq!((answer.last().score.as_str(), answer.infos.last().unwrap().rank), ("mate 1", 271));
}

#[test]
fn one_thread_repeats_itself_exactly_once_it_has_forgotten() {
    let mut client = UciClient::start();
    for limit in ["depth 8", "nodes 30000"] {
        let first = UciClient::start().ask(&format!("go {limit}")).infos;
        assert_eq!(client.ask(&format!("ucinewgame\ngo {limit}")).infos, first);
        assert_ne!(client.ask(&format!("go {limit}")).infos, first);
        assert_eq!(client.ask(&format!("setoption name Clear Hash\ngo {limit}")).infos, first);
    }
}

#[test]
fn several_threads_give_full_sets_of_lines() {
    let mut client = UciClient::start();
    client
        .send("setoption name Threads value 4\nsetoption name Hash value 1\nsetoption name multipv value 3");
    let answer = client.ask("go nodes 200000");
    assert!(answer.infos.chunks(3).all(|set| set.iter().map(|info| info.rank).eq(1..=3)));
    assert!(answer.last().nodes >= 200_000 && answer.errors.is_empty());
}

#[test]
fn castling_is_spelt_as_the_chess960_option_demands() {
    let mut client = UciClient::start();
    let position = "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1\ngo depth 2 searchmoves";
    assert_eq!(client.ask(&format!("{position} e1h1")).best, "e1g1");
    assert_eq!(client.ask(&format!("setoption name UCI_Chess960 value true\n{position} e1h1")).best, "e1h1");
    assert_eq!(
        client.ask("position fen 4k3/8/8/8/8/8/8/RK6 w A - 0 1\ngo depth 2 searchmoves b1a1").best,
        "b1a1"
    );
}

#[test]
fn the_chess960_option_may_follow_the_position() {
    let mut client = UciClient::start();
    client.send("position fen 4k3/8/8/8/8/8/8/RK6 w Q - 0 1");
    assert_eq!(client.perft(1), 11);
    client.send("setoption name UCI_Chess960 value true");
    assert_eq!(client.perft(1), 12);
}

#[test]
fn the_log_file_gets_the_conversation_while_the_option_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("café log.txt");
    let mut client = UciClient::start();
    client.ask(&format!("setoption name Log File value {}\ngo depth 1", path.display()));
    client.ask("setoption name Log File value <empty>\ngo depth 2");
    let log = std::fs::read_to_string(path).unwrap();
    assert!(log.contains("< go depth 1") && log.contains("> bestmove") && !log.contains("depth 2"), "{log}");
    assert_eq!(client.process.finish(), [""; 0]);
}

#[test]
fn a_level_limits_play_but_not_proofs() {
    let mut client = UciClient::start();
    let mut depth_with = |options: &str| {
        let answer = client.ask(&format!("{options}\nposition startpos\ngo depth 9"));
        assert!(answer.errors.is_empty() && answer.infos.iter().all(|info| info.rank == 1));
        answer.last().depth
    };
    assert_eq!(depth_with("setoption name Skill Level value 1"), 1);
    assert_eq!(depth_with("setoption name UCI_Elo value 3200"), 1);
    assert_eq!(depth_with("setoption name UCI_LimitStrength value true"), 9);
    assert_eq!(depth_with("setoption name UCI_Elo value 400"), 1);
    let proof = client.ask("position fen 8/k1P5/2K5/8/8/8/8/8 w - -\ngo mate 2");
    assert_eq!((proof.best.as_str(), proof.last().score.as_str()), ("c7c8r", "mate 2"));
    assert_eq!(client.ask("position startpos moves f2f3 e7e5 g2g4 d8h4\ngo depth 3").best, "(none)");
}

#[test]
fn chances_follow_the_score_and_a_dead_position_has_none() {
    let mut client = UciClient::start();
    client.send("setoption name UCI_ShowWDL value true");
    let mut chances = |position: &str| {
        client.send(&format!("position {position}\ngo depth 5"));
        let lines = client.process.expect("bestmove");
        let words = lines[lines.len() - 2].split_once(" wdl ").unwrap().1.split(' ');
        words.take(3).map(|word| word.parse().unwrap()).collect::<Vec<u32>>()
    };
    let start = chances("startpos");
    assert!(start.iter().sum::<u32>() == 1000 && start[1] > 300, "{start:?}");
    let knight_odds = chances("fen r1bqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
    assert!(knight_odds[0] > 500 && knight_odds[2] < start[2], "{knight_odds:?}");
    assert_eq!(chances("fen 6k1/8/8/5K2/8/8/8/Q7 b - - 0 1"), [0, 0, 1000]);
    assert_eq!(chances("fen 8/8/4k3/8/8/8/8/KNN5 w - - 0 1"), [0, 1000, 0]);
    assert_eq!(chances("fen 4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 b - - 0 1"), [0, 1000, 0]);
}
