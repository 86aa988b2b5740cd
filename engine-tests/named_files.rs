//! The options that name files: a network, a book and tablebases.

use std::fs;
use std::path::Path;

use crate::support::uci::UciClient;
use crate::support::xboard::XBoardClient;

const START_KEY: u64 = 0x463b_9618_1691_fc9c;
const H2H3: u16 = 0o1727;

fn set(client: &mut UciClient, name: &str, path: &Path) -> Vec<String> {
    client.send(&format!("setoption name {name} value {}", path.display()));
    client.synchronise()
}

/// One hidden unit and no weights, so that every position is worth the same to its mover.
fn flat_network() -> Vec<u8> {
    let body = vec![0; 771 * 2 + 4];
    [b"PMNN", &[1, 0, 1, 0][..], &crc32fast::hash(&body).to_le_bytes(), &body].concat()
}

#[test]
fn eval_file_replaces_the_network_and_a_wrong_file_changes_nothing() {
    let (folder, mut client) = (tempfile::tempdir().unwrap(), UciClient::start());
    let path = folder.path().join("my réseau.nnue");
    let score = |client: &mut UciClient| {
        client
            .ask("position fen rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -\ngo depth 1")
            .last()
            .score
            .clone()
    };
    let own_score = score(&mut client);
    fs::write(&path, flat_network()).unwrap();
    assert_eq!(set(&mut client, "EvalFile", &path), [""; 0]);
    assert!(score(&mut client) == "cp 0" && own_score != "cp 0");

    for (bytes, cause) in
        [(&flat_network()[..99], "damaged"), (b"1. e4 e5 2. Nf3 *", "not a Proofmate network")]
    {
        fs::write(&path, bytes).unwrap();
        assert!(set(&mut client, "EvalFile", &path)[0].contains(cause));
        assert_eq!(score(&mut client), "cp 0");
    }
    set(&mut client, "EvalFile", Path::new("<empty>"));
    assert_eq!(score(&mut client), own_score);
}

fn book() -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, [&START_KEY.to_be_bytes()[..], &H2H3.to_be_bytes(), &[0, 1, 0, 0, 0, 0]].concat())
        .unwrap();
    file
}

#[test]
fn the_book_is_played_at_once_but_never_in_analysis() {
    let (book, mut client) = (book(), UciClient::start());
    assert_eq!(set(&mut client, "BookFile", book.path()), [""; 0]);
    assert_ne!(client.ask("go depth 6").best, "h2h3");
    assert_eq!(client.ask("setoption name OwnBook value true\ngo movetime 36000000").best, "h2h3");
    assert_eq!(client.ask("go depth 2 searchmoves a2a3").best, "a2a3");
    client.send("go infinite");
    assert!(!client.process.expect("info depth 8 ").pop().unwrap().contains(" pv h2h3"));
    client.send("stop");
    client.process.expect("bestmove");

    assert!(set(&mut client, "BookFile", Path::new("no such book"))[0].contains("BookFile cannot use"));
    assert_eq!(client.ask("go depth 6").best, "h2h3");
    // The search takes over where the book ends, or if it is cut short.
    assert_eq!(client.ask("position startpos moves h2h3\ngo depth 6").last().depth, 6);
    fs::write(&book, "").unwrap();
    assert_eq!(client.ask("position startpos\ngo depth 6").last().depth, 6);
}

#[test]
fn xboard_lists_and_plays_the_book() {
    let (book, mut client) = (book(), XBoardClient::start());
    let setup = format!("option BookFile={}\noption OwnBook=1\nnew\nst 36000", book.path().display());
    assert_eq!(client.replies(&format!("{setup}\nbk")), [" h3 100%", ""]);
    assert_eq!(client.replies("go"), ["move h2h3"]);
    assert_eq!(client.replies("bk"), [" no book move", ""]);
}

#[test]
fn missing_and_damaged_tablebases_are_reported_and_do_no_harm() {
    let (folder, mut client) = (tempfile::tempdir().unwrap(), UciClient::start());
    assert!(set(&mut client, "SyzygyPath", folder.path())[0].ends_with("there is no .rtbw file"));
    assert!(
        set(&mut client, "SyzygyPath", &folder.path().join("gone"))[0]
            .contains("error: SyzygyPath cannot use")
    );
    let (results, distances) = ([0x71, 0xe8, 0x23, 0x5d], [0xd7, 0x66, 0x0c, 0xa5]);
    let files = [
        ("KRvK.rtbw", results, 76),
        ("KRvK.rtbz", distances, 76),
        ("KQvK.rtbw", results, 3),
        ("KPvK.rtbw", [0; 4], 76),
    ];
    for (name, signature, bytes) in files {
        fs::write(folder.path().join(name), [&signature, &vec![7; bytes][..]].concat()).unwrap();
    }
    let found = set(&mut client, "SyzygyPath", folder.path()).remove(0);
    assert!(
        found.starts_with("info string found 1 WDL and 1 DTZ tables of up to 3 men; passed over 2, "),
        "{found}"
    );
    // Each table that fails is named once.
    for (fen, is_named) in [("7k/8/5K2/8/8/8/8/R7 w", true), ("7k/8/5K2/8/8/8/r7/R7 w", false)] {
        let answer = client.ask(&format!("position fen {fen}\ngo depth 8"));
        assert!(answer.last().score.starts_with("mate"), "{fen}");
        assert_eq!(answer.errors.iter().any(|error| error.contains("KRvK")), is_named, "{fen}");
    }
}

#[cfg(feature = "tune")]
#[test]
fn a_tunable_is_an_option_that_changes_the_search() {
    let mut client = UciClient::start();
    let nodes = client.ask("go depth 8").last().nodes;
    assert!(
        client.ask("setoption name futility_base value -1\ngo depth 1").errors[0].contains("from 20 to 300")
    );
    assert_ne!(
        client.ask("setoption name futility_base value 300\nucinewgame\ngo depth 8").last().nodes,
        nodes
    );
}
