//! UCI: what is refused, and what only looks wrong.

use crate::support::process::Process;
use crate::support::uci::UciClient;

#[test]
fn a_refused_position_is_explained_and_never_searched() {
    let mut client = UciClient::start();
    let too_long = format!("position startpos moves{}", " g1f3 g8f6 f3g1 f6g8".repeat(220_000));
    for (command, cause) in [
        ("position", "'startpos' or 'fen"),
        ("position startpos e2e4", "'startpos' or 'fen"),
        ("position fen", "empty"),
        ("position fen 4k3/8/8 w - - 0 1", "eight ranks"),
        ("position fen 8/8/8/8/8/8/8/4K3 w - - 0 1", "one king"),
        ("position fen 4k3/4R3/8/8/8/8/8/4K3 w - - 0 1", "not to move is in check"),
        ("position fen 4k3/8/8/8/8/8/8/4K3 w - - 0 1 e1e2", "'e1e2' follows"),
        ("position startpos moves e2e4 e2e4", "move 2 of the list is illegal"),
        ("position startpos moves e2e4 pizza", "not a move: 'pizza'"),
        ("positon startpos moves e2e4", "unknown command 'positon'"),
        (&too_long, "at most 4194304 bytes"),
    ] {
        client.process.send(&format!("{command}\ngo depth 1"));
        let lines = client.process.expect("bestmove");
        assert!(lines[0].starts_with("info string error") && lines[0].contains(cause), "{lines:?}");
        assert_eq!(lines[2..], ["bestmove (none)"]);
        assert_ne!(client.ask("position startpos\ngo depth 1").best, "(none)");
    }
}

#[test]
fn what_guis_really_send_is_accepted() {
    let mut client = UciClient::start();
    for command in [
        "position fen 4k3/8/8/8/8/8/8/4K2R b K - moves",
        "position fen 4k3/8/8/8/8/8/8/4K2R b K",
        "position fen 4k3/8/8/8/8/8/8/4K2R b KQkq e3 0 0",
        "position\tfen\t4k3/8/8/8/8/8/8/4K2R  b\tK - 0 123456789012 \r",
        "\u{feff}POSITION FEN 4k3/8/8/8/8/8/8/4K2R b H - bm Ke7;",
        "position fen 3k4/8/8/8/8/8/8/4K2R b K - 0 1 moves  D8E8 0000",
    ] {
        client.process.send(command);
        assert_eq!((client.synchronise(), client.perft(2)), (vec![], 75), "{command}");
    }
}

#[test]
fn bad_options_are_explained_and_change_nothing() {
    let mut client = UciClient::start();
    client.send("setoption name MultiPV value 2");
    for (command, cause) in [
        ("name MultiPV value 0", "from 1 to 500, not '0'"),
        ("name MultiPV value lots", "not 'lots'"),
        ("name MultiPV", "not ''"),
        ("name Pawn Value value 100", "unknown option 'Pawn'"),
        ("", "unknown option"),
        ("name Ponder value perhaps", "true or false"),
        ("name Log File value /no/such/folder/log", "cannot write to '/no/such/folder/log'"),
    ] {
        client.send(&format!("setoption {command}"));
        let lines = client.synchronise();
        assert!(
            lines.len() == 1 && lines[0].starts_with("info string error") && lines[0].contains(cause),
            "{lines:?}"
        );
    }
    assert_eq!(client.ask("go depth 1").infos.last().unwrap().rank, 2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_too_large_for_the_machine_keeps_the_old_one() {
    let answer =
        UciClient::start().ask("setoption name Hash value 8\nsetoption name Hash value 1048576\ngo depth 3");
    assert!(answer.errors[0].ends_with("keeping 8 MB"));
}

#[test]
fn a_garbled_go_is_explained_and_still_answered() {
    let mut client = UciClient::start();
    for go in
        ["go depth", "go depth many", "go foo depth 2", "go movetime NaN", "go searchmoves a1a1 depth 1"]
    {
        assert_eq!(client.ask(go).errors.len(), 1, "{go}");
    }
    client.send("go perft 65");
    assert!(client.synchronise()[0].contains("depth 64 at most"));
}

#[test]
fn quoted_text_stays_on_its_line() {
    let mut process = Process::start();
    process.write(b"setoption name a\rbestmove\x0be2e4 pv \xff\x00\xe2\x80\xa8\n");
    process.send(&"x".repeat(100_000));
    let lines = process.finish();
    assert_eq!(lines.len(), 2);
    for line in lines {
        assert!(
            line.starts_with("info string error") && line.len() < 500 && !line.contains(" pv "),
            "{line}"
        );
        assert!(!line.contains(|character: char| character.is_control() || character == '\u{2028}'));
    }
}

#[test]
fn commands_that_make_no_sense_now_are_ignored() {
    let mut client = UciClient::start();
    client.send("stop\nponderhit\n\n \t\nregister later\nucinewgame\ndebug off");
    assert_eq!(client.synchronise(), [""; 0]);
}
