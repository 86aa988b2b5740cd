//! XBoard: analysis mode.

use crate::support::xboard::{XBoardClient, is_thinking};

/// The first move of the first line that the commands lead to.
fn analysed_move(client: &mut XBoardClient, commands: &str) -> String {
    client.process.send(&format!("ping 0\n{commands}"));
    client.process.expect("pong 0");
    client.process.expect("1 ").pop().unwrap().split(' ').nth(4).unwrap().into()
}

#[test]
fn analysis_never_moves_and_ignores_the_limits_of_play() {
    let mut client = XBoardClient::start();
    client.send("new\nsd 2\nst 0\nanalyze\nusermove e2e4\n?");
    assert!(client.process.expect("9 ").iter().all(|line| is_thinking(line)));
    client.send(".");
    let status = client.process.expect("stat01: ").pop().unwrap();
    assert!(status.ends_with(" 20") && is_thinking(&status["stat01: ".len()..]), "{status}");
    assert!(client.replies("exit").iter().all(|line| is_thinking(line)));
    assert_eq!(client.replies("usermove e7e5\nusermove g1f3"), [""; 0]);
}

#[test]
fn analysis_follows_every_change_of_position() {
    let mut client = XBoardClient::start();
    assert_eq!(analysed_move(&mut client, "setboard 7k/8/6K1/8/8/8/8/R7 b - - 0 1\nanalyze"), "Kg8");
    assert_eq!(analysed_move(&mut client, "usermove h8g8"), "Ra8#");
    assert_eq!(analysed_move(&mut client, "undo"), "Kg8");
    let opening = analysed_move(&mut client, "new");
    assert!(client.referee.legal(&opening).is_some());
}

#[test]
fn exclusions_may_precede_analyze_and_end_with_the_position() {
    let mut client = XBoardClient::start();
    let commands = "force\nsetboard 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\nexclude all\ninclude e1e2\nanalyze";
    assert_eq!(analysed_move(&mut client, commands), "Ke2");
    assert_eq!(analysed_move(&mut client, "include all"), "Ra8#");
    assert_ne!(analysed_move(&mut client, "exclude a1a8"), "Ra8#");
    analysed_move(&mut client, "usermove e1e2");
    assert_eq!(analysed_move(&mut client, "undo"), "Ra8#");
}

#[test]
fn several_lines_come_with_the_best_last() {
    let mut client = XBoardClient::start();
    client.send("option MultiPV=3\nsetboard 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\nanalyze");
    let lines = client.process.expect("2 ");
    assert!(lines.len() == 4 && lines[2].ends_with("Ra8#"), "{lines:?}");
}
