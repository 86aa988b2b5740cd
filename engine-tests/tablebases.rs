//! Checks that need the tables of three and four men, so the `recorded` suite runs them.

use std::fs;
use std::path::Path;

use crate::support::uci::{Info, UciClient};

type Check = fn(&Path);

pub const CHECKS: [(&str, Check); 6] = [
    ("A rounded distance is no promise of a win.", a_rounded_distance_is_no_win),
    ("The options of probing are obeyed.", the_options_are_obeyed),
    ("A table that fails is reported once.", a_failure_is_reported_once),
    ("The only good move is played with any number of lines.", only_moves_are_played),
    ("It is played without the files of distances too.", only_moves_are_played_without_distances),
    ("A win by the tables that the prover cannot show is still a win.", an_unproved_win_is_no_draw),
];

const ONLY_MOVES: [(&str, &str); 4] = [
    ("5k2/8/8/8/1P6/8/8/3K4 w", "d1c2"),
    ("4n3/8/6R1/k2K4/8/8/8/8 b", "e8c7"),
    ("8/1k6/5R2/8/8/7n/2K5/8 b", "h3g5"),
    ("1k6/3K1R2/8/8/8/8/2n5/8 w", "f7f2"),
];

pub fn client_with(tables: &Path) -> UciClient {
    let mut client = UciClient::start();
    client.send(&format!("setoption name SyzygyPath value {}", tables.display()));
    assert!(client.synchronise()[0].ends_with("tables of up to 4 men"));
    client
}

pub fn is_table_win(info: &Info) -> bool {
    info.centipawns().is_some_and(|centipawns| (9400..9500).contains(&centipawns))
}

fn only_moves_are_played(tables: &Path) {
    let mut client = client_with(tables);
    for (fen, best) in ONLY_MOVES {
        for (lines, depth) in [(1, 1), (2, 1), (2, 10), (50, 4)] {
            let setup = format!("setoption name MultiPV value {lines}\nposition fen {fen}");
            assert_eq!(client.ask(&format!("{setup}\ngo depth {depth}")).best, best, "{setup}");
        }
    }
}

fn only_moves_are_played_without_distances(tables: &Path) {
    let results = tempfile::tempdir().unwrap();
    for path in fs::read_dir(tables).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "rtbw") {
            fs::copy(&path, results.path().join(path.file_name().unwrap())).unwrap();
        }
    }
    only_moves_are_played(results.path());
}

fn an_unproved_win_is_no_draw(tables: &Path) {
    let mut client = client_with(tables);
    client.send("setoption name UCI_ShowWDL value true");
    for fen in ["8/8/8/3k4/8/8/8/KBN5 w", "7k/8/5K2/8/8/8/8/R7 w"] {
        client.send(&format!("position fen {fen}\ngo mate 1"));
        let lines = client.process.expect("bestmove");
        assert!(lines[lines.len() - 2].contains(" wdl 1000 0 0 "), "{lines:?}");
    }
}

fn a_rounded_distance_is_no_win(tables: &Path) {
    let mut client = client_with(tables);
    let mut score = |count| {
        client
            .ask(&format!("position fen 8/2N4K/1k6/5Q2/8/8/8/8 w - - {count} 90\ngo depth 1"))
            .last()
            .score
            .clone()
    };
    assert_eq!([score(97), score(80)], ["cp 0", "cp 9499"]);
}

fn the_options_are_obeyed(tables: &Path) {
    let score = |option: &str, fen: &str| {
        let answer =
            client_with(tables).ask(&format!("setoption name {option}\nposition fen {fen}\ngo depth 3"));
        is_table_win(answer.last())
    };
    let (late, after_capture) = ("8/8/8/3k4/8/8/8/KBN5 w - - 80 90", "7n/3k4/8/8/8/8/8/K1Q4r w");
    assert!(!score("Syzygy50MoveRule value true", late) && score("Syzygy50MoveRule value false", late));
    assert!(
        score("SyzygyProbeLimit value 4", after_capture) && !score("SyzygyProbeLimit value 2", after_capture)
    );
    let hits = |depth| {
        let mut client = client_with(tables);
        client.send(&format!(
            "setoption name SyzygyProbeDepth value {depth}\nposition fen 7n/3k4/8/8/8/8/8/K1Q4r w\ngo depth 2"
        ));
        client.process.expect("bestmove").iter().any(|line| line.contains("tbhits"))
    };
    assert!(hits(1) && !hits(50));
}

fn a_failure_is_reported_once(tables: &Path) {
    let damaged = tempfile::tempdir().unwrap();
    fs::write(damaged.path().join("KQvKR.rtbw"), &fs::read(tables.join("KQvKR.rtbw")).unwrap()[..80])
        .unwrap();
    let mut client = client_with(damaged.path());
    let errors = client.ask("position fen 7r/3k4/8/8/8/8/8/K1Q5 w\ngo depth 4").errors;
    assert!(errors.len() == 1 && errors[0].contains("KQvKR"), "{errors:?}");
    assert_eq!(client.ask("go depth 4").errors, [""; 0]);
}
