//! Whether a side can still mate, as the engine's clients meet it.

use crate::released_files::released;
use crate::support::uci::UciClient;
use crate::support::xboard::{XBoardClient, is_thinking};
use crate::unwinnable::WALL;

const MATE_IN_ONE: &str = "7k/8/6K1/8/8/8/8/R7 w - - 0 1";
/// Dead, but only a search of many positions shows it.
const SLOW: &str = "8/2b5/1b5p/k4p1P/5p2/5PpK/6P1/8 w - - 0 1";
/// White's three bishops are worth more than the rook, which alone can mate.
const BISHOPS: &str = "4k2r/8/8/8/8/8/2B1B3/3BK3 w - - 0 1";

#[test]
fn go_unwinnable_answers_in_words_and_with_a_move() {
    let mut client = UciClient::start();
    let answer = client.ask(&format!("position fen {MATE_IN_ONE}\ngo unwinnable white"));
    assert_eq!((answer.remarks, answer.best), (vec!["winnable for white: a1a8".into()], "a1a8".into()));
    assert_eq!(client.ask("go unwinnable").remarks, ["unwinnable for black: material"]);
    let answer = client.ask(&format!("position fen {MATE_IN_ONE} moves a1a8\ngo unwinnable"));
    assert_eq!((answer.remarks, answer.best), (vec!["winnable for white".into()], "(none)".into()));
}

#[test]
fn go_unwinnable_obeys_limits_and_stop() {
    let mut client = UciClient::start();
    client.send(&format!("position fen {SLOW}"));
    for limit in ["nodes 10", "movetime 0", "wtime 0 btime 0"] {
        assert_eq!(client.ask(&format!("go unwinnable {limit}")).remarks, ["undetermined for black"]);
    }
    client.send("go unwinnable infinite");
    client.process.expect("info string unwinnable for black: exhausted-search");
    assert!(client.synchronise().iter().all(|line| line.starts_with("info ")));
    client.send("stop");
    client.process.expect("bestmove h3h4");
    // The first search keeps the thread busy until the stop has reached both.
    client.send("position startpos\ngo depth 99");
    client.send(&format!("position fen {SLOW}\ngo unwinnable\nstop"));
    client.process.expect("bestmove");
    assert_eq!(client.answer().remarks, ["undetermined for black"]);
}

#[test]
fn a_side_that_cannot_mate_shows_no_plus_score() {
    let mut client = UciClient::start();
    // A later network may see for itself that these leads are empty, which would leave the cap untested.
    client.send(&format!("setoption name EvalFile value {}", released("network-2.nnue").display()));
    let mut scores = |fen: &str| {
        let answer = client.ask(&format!("setoption name MultiPV value 3\nposition fen {fen}\ngo depth 6"));
        let scores = answer.infos.iter().map(|info| info.centipawns().unwrap());
        [scores.clone().min().unwrap(), scores.max().unwrap()]
    };
    assert_eq!(scores(&WALL.replace("2B1K3", "B1B1K3")), [0, 0]);
    assert_eq!(scores(SLOW), [0, 0]);
    assert_eq!(scores(BISHOPS)[1], 0);
    assert_eq!(scores(&BISHOPS.replace(" w ", " b "))[0], 0);
}

#[test]
fn xboards_unwinnable_answers_before_the_pong_and_plays_no_move() {
    let mut client = XBoardClient::start();
    let lines = client.replies(&format!("new\nsetboard {MATE_IN_ONE}\nunwinnable white"));
    assert!(lines.len() == 1 && is_thinking(&lines[0]) && lines[0].ends_with(" Ra8# {winnable for white}"));
    assert!(client.replies("unwinnable")[0].ends_with(" {unwinnable for black: material}"));
    assert_eq!(client.replies("unwinnable green"), ["Error (bad argument): unwinnable green"]);
    let lines = client.replies(&format!("setboard {SLOW}\nst 0.00001\nunwinnable"));
    assert!(lines[0].ends_with(" {undetermined for black}"), "{lines:?}");
    assert!(client.replies("st 999\nunwinnable\nnew").iter().all(|line| is_thinking(line)));
}

#[test]
fn under_xboard_a_hopeless_game_is_offered_as_a_draw_and_never_claimed() {
    for (fen, second_reply) in [(WALL, &["offer draw", "move"][..]), (BISHOPS, &["move"])] {
        let mut client = XBoardClient::start();
        let kinds = |lines: Vec<String>| -> Vec<String> {
            lines
                .into_iter()
                .map(|line| if line.starts_with("move ") { "move".into() } else { line })
                .collect()
        };
        assert_eq!(kinds(client.replies(&format!("new\nsd 2\nsetboard {fen}\ngo"))), ["offer draw", "move"]);
        assert_eq!(client.replies("draw"), ["offer draw"]);
        client.process.send("usermove e8d8");
        assert_eq!(kinds(client.synchronise()), second_reply);
    }
}
