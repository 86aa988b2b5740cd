//! XBoard: playing games.

use crate::support::xboard::{XBoardClient, is_thinking};

const HOURS: &str = "level 0 6000 0";
const MATE_IN_ONE: &str = "setboard 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";

fn field(thinking: &str, index: usize) -> i64 {
    thinking.split(' ').nth(index).unwrap().parse().unwrap()
}

fn no_moves(lines: &[String]) -> bool {
    lines.iter().all(|line| is_thinking(line))
}

#[test]
fn the_engine_answers_as_black_and_watches_in_force_mode() {
    let mut client = XBoardClient::start();
    client.ask("new\nsd 2\nusermove e2e4");
    client.send("force\nusermove Nf3");
    assert_eq!(client.synchronise(), [""; 0]);
    client.ask("go");
}

#[test]
fn playother_takes_the_side_that_is_not_to_move() {
    let mut client = XBoardClient::start();
    client.send("new\nsd 2\nforce\nusermove e2e4\nplayother");
    assert_eq!(client.synchronise(), [""; 0]);
    client.ask("e7e5");
}

#[test]
fn each_kind_of_time_control_ends_the_search() {
    let mut client = XBoardClient::start();
    for control in [
        "level 40 0:01 0",
        "level 0 0:01 0.01",
        "st 0.05",
        &format!("{HOURS}\ntime 20\notim -7"),
        &format!("{HOURS}\ntime -20"),
        "st 0.05\nnps 0",
    ] {
        client.send(&format!("new\npost\n{control}\ngo"));
        assert!(!client.engine_move().1.is_empty(), "{control}");
    }
}

#[test]
fn sd_caps_the_depth_until_new_whatever_level_follows() {
    let mut client = XBoardClient::start();
    client.send(&format!("new\npost\nsd 3\n{HOURS}\ngo"));
    assert_eq!(field(client.engine_move().1.last().unwrap(), 0), 3);
    client.send("new\ngo");
    client.process.expect("4 ");
}

#[test]
fn question_mark_moves_at_once_and_a_ping_waits_for_the_move() {
    let mut client = XBoardClient::start();
    client.send(&format!("?\nnew\n{HOURS}\ngo\nping 41\npost\nhard\neasy"));
    assert!(no_moves(&client.process.expect("9 ")));
    client.send("?");
    assert!(no_moves(&client.engine_move().1));
    assert_eq!(client.process.expect("pong"), ["pong 41"]);
}

#[test]
fn force_result_and_new_end_thinking_without_a_move() {
    let mut client = XBoardClient::start();
    for command in ["force", "result 1-0 {Black resigns}", "result *", "new"] {
        assert_eq!(client.replies(&format!("new\n{HOURS}\ngo\n{command}")), [""; 0], "{command}");
    }
}

#[test]
fn undo_and_remove_restore_the_position_and_its_history() {
    let mut client = XBoardClient::start();
    let shuffle = "g1f3\ng8f6\nf3g1\nf6g8\n".repeat(2);
    assert_eq!(client.replies(&format!("new\nsd 1\nforce\n{shuffle}go")), ["1/2-1/2 {Draw by repetition}"]);
    assert_eq!(client.replies("force\nremove\nundo\ng8h6\nf3g1\nh6g8\ngo"), ["1/2-1/2 {Draw by repetition}"]);
    assert!(client.replies("force\nremove\nremove\ngo")[0].starts_with("move "));
}

#[test]
fn a_null_move_passes_the_turn() {
    let mut client = XBoardClient::start();
    let lines = client.replies("force\nsd 2\nsetboard 6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 1\nusermove @@@@\ngo");
    assert_eq!(lines, ["move a1a8", "1-0 {White mates}"]);
}

#[test]
fn edit_keeps_the_turn_and_infers_castling() {
    let mut client = XBoardClient::start();
    let board = "edit\n#\nKe1\nRh1\nQd4\nxd4\nc\nKe8\nPa7\n.";
    assert_eq!(client.replies(&format!("new\nforce\n{board}\ne1g1\na7a5\nf1f8")), [""; 0]);
    assert_eq!(client.replies(&format!("new\nforce\na2a3\n{board}\ne1g1\na7a5")), ["Illegal move: e1g1"]);
    assert_eq!(client.replies(&format!("new\nforce\nblack\n{board}\na7a5")), [""; 0]);
}

#[test]
fn every_ending_is_announced_and_go_is_answered_there() {
    let mut client = XBoardClient::start();
    for (fen, result) in [
        ("k7/1Q6/1K6/8/8/8/8/8 b - - 0 1", "1-0 {White mates}"),
        ("K7/1q6/1k6/8/8/8/8/8 w - - 100 1", "0-1 {Black mates}"),
        ("k7/2Q5/1K6/8/8/8/8/8 b - - 0 1", "1/2-1/2 {Stalemate}"),
        ("k1b5/8/1K6/8/8/8/8/5B2 b - - 0 1", "1/2-1/2 {Insufficient material}"),
        ("k7/8/1K6/8/8/8/8/7R b - - 100 1", "1/2-1/2 {Draw by fifty-move rule}"),
    ] {
        assert_eq!(client.replies(&format!("force\nsetboard {fen}\ngo")), [result]);
    }
    assert_eq!(client.replies(&format!("new\n{MATE_IN_ONE}\nusermove a1a8")), ["1-0 {White mates}"]);
}

/// xboard scores a false claim as a loss.
#[test]
fn no_draw_is_claimed_where_a_mate_is_possible() {
    let mut client = XBoardClient::start();
    for fen in ["k7/8/1K6/8/8/8/8/5NN1 w", "k1n5/8/8/1K6/8/8/8/5B2 w", "kb6/8/8/1K6/8/8/8/5B2 w"] {
        assert_eq!(client.replies(&format!("force\nsd 1\nsetboard {fen}\ngo")).len(), 1, "{fen}");
    }
}

#[test]
fn a_double_step_that_only_a_pinned_pawn_could_take_counts_towards_repetition() {
    let moves = "d7d5\nh1h2\na8b8\nh2h1\nb8a8\nh1h2\na8b8\nh2h1\nb8a8";
    let lines = XBoardClient::start()
        .replies(&format!("force\nsetboard k3r3/3p4/8/4P3/8/8/8/4K2R b - - 0 1\n{moves}\ngo"));
    assert_eq!(lines, ["1/2-1/2 {Draw by repetition}"]);
}

#[test]
fn a_draw_that_the_engines_move_creates_is_offered_first() {
    let lines = XBoardClient::start().replies("force\nsd 3\nsetboard k7/8/1K6/8/8/8/8/6R1 b - - 99 1\ngo");
    assert_eq!(lines, ["offer draw", "move a8b8", "1/2-1/2 {Draw by fifty-move rule}"]);
}

#[test]
fn a_draw_is_accepted_when_lost_and_declined_by_silence_when_won() {
    let mut client = XBoardClient::start();
    for (turn, reply) in [("b", &["offer draw"][..]), ("w", &[])] {
        client.ask(&format!("new\nsd 3\nsetboard 8/8/8/4k3/8/8/8/KQ6 {turn} - - 0 1\ngo"));
        assert_eq!(client.replies("draw"), reply);
    }
}

#[test]
fn the_engine_resigns_only_when_allowed() {
    let mut client = XBoardClient::start();
    for (option, expected) in [("0", "move "), ("1", "resign")] {
        client
            .ask(&format!("new\noption Resign={option}\nsd 3\nsetboard 8/8/8/4k3/8/8/P7/KQ6 b - - 0 1\ngo"));
        client.ask("a2a3");
        assert!(client.replies("a1a2")[0].starts_with(expected));
    }
}

#[test]
fn mates_are_shown_in_moves_from_a_hundred_thousand() {
    let mut client = XBoardClient::start();
    for (fen, score, line) in [
        ("5r1k/6pp/7N/3Q4/8/8/8/K7 w", 100_002, " Qg8+ Rxg8 Nf7#"),
        ("7k/8/6K1/8/8/8/8/R7 b", -100_001, " Kg8 Ra8#"),
    ] {
        client.send(&format!("new\npost\nsd 8\nsetboard {fen}\ngo"));
        let last = client.engine_move().1.pop().unwrap();
        assert!(field(&last, 1) == score && last.ends_with(line), "{last}");
    }
}

#[test]
fn chess960_castles_with_the_letter_o_until_new() {
    let mut client = XBoardClient::start();
    let only_castling = "sd 2\nexclude all\ninclude O-O\ngo";
    assert_eq!(
        client.ask(&format!(
            "new\nvariant fischerandom\nsetboard 4k3/8/8/8/8/8/8/5KR1 w G - 0 1\n{only_castling}"
        )),
        "O-O"
    );
    assert_eq!(client.ask(&format!("new\nsetboard 4k3/8/8/8/8/8/8/4K2R w K - 0 1\n{only_castling}")), "e1g1");
}

/// Starts pondering after 1. e4 e5, and gives the guessed move.
fn start_pondering(client: &mut XBoardClient, limits: &str) -> String {
    // The table is cleared off the clock.
    client.send("new");
    client.synchronise();
    // With one move to choose from, the line is always that of a whole iteration.
    client.ask(&format!("hard\npost\n{limits}\nforce\ne2e4\nexclude all\ninclude e7e5\ngo"));
    client.send("hint");
    client.process.expect("Hint: ").pop().unwrap().split_off("Hint: ".len())
}

#[test]
fn a_ponder_hit_carries_the_search_on() {
    let mut client = XBoardClient::start();
    let guess = start_pondering(&mut client, "st 0.1");
    let line = client.process.read_until(|line| field(line, 0) >= 13).pop().unwrap();
    assert_eq!(client.referee.legal(line.split(' ').nth(4).unwrap()), client.referee.legal(&guess));
    assert!(no_moves(&client.synchronise()));
    client.send(&format!("usermove {guess}"));
    assert!(client.engine_move().1.iter().all(|line| field(line, 0) >= 13));
}

#[test]
fn a_ponder_search_that_has_ended_still_waits_for_the_move() {
    let mut client = XBoardClient::start();
    let guess = start_pondering(&mut client, "sd 4");
    assert!(no_moves(&client.synchronise()));
    client.ask(&format!("usermove {guess}"));
}

#[test]
fn pondering_is_dropped_silently() {
    let mut client = XBoardClient::start();
    let guess = start_pondering(&mut client, "st 0.1");
    client.ask(if guess == "a2a3" { "usermove h2h3" } else { "usermove a2a3" });
    for command in ["easy", "force", "undo", "new", "result 1-0"] {
        start_pondering(&mut client, "st 0.1");
        assert!(no_moves(&client.replies(command)));
        // Anything still searching would go on printing.
        std::thread::sleep(std::time::Duration::from_millis(100));
        assert_eq!(client.synchronise(), [""; 0], "{command}");
    }
}

#[test]
fn the_scores_of_the_other_side_do_not_make_it_accept_a_draw() {
    let mut client = XBoardClient::start();
    client.ask("new\nforce\nsetboard r3k3/8/8/8/8/8/1PPP4/1NKQ3R b - - 0 1\nsd 4\ngo");
    client.send("sd 200\nst 1000\nplayother\nforce\ngo\ndraw\nforce");
    assert!(!client.synchronise().contains(&"offer draw".into()));
}
