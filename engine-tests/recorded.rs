//! Replays recorded clients and reported faults, which are kept outside the repository.
//!
//! Run `cargo test --test recorded -- FOLDER`, where the folder has `cutechess/*.txt` (what
//! cutechess sent after `> `, and awaited after `< `), `cases.jsonl` and `syzygy/`.

#[expect(dead_code, reason = "the main suite uses the rest")]
mod support;
mod tablebases;

use std::fs;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use serde_json::Value;
use support::process::program;
use support::uci::{Answer, UciClient};
use support::xboard::{XBoardClient, is_thinking};

fn main() -> ExitCode {
    let folder = PathBuf::from(std::env::args().nth(1).expect("give the folder of test data"));
    let mut outcomes = Vec::new();
    for entry in fs::read_dir(folder.join("cutechess")).unwrap() {
        let path = entry.unwrap().path();
        let recording = fs::read_to_string(&path).unwrap();
        let replay = if recording.starts_with("> xboard") { replay_xboard } else { replay_uci };
        outcomes.push((path.display().to_string(), catch_unwind(|| replay(&recording))));
    }
    for line in fs::read_to_string(folder.join("cases.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        if case["kind"] == "mate" {
            let about = case["about"].as_str().unwrap();
            outcomes.push((about.into(), catch_unwind(|| check_mate_case(about, &case["input"]))));
        } else if case["kind"] == "unwinnable" {
            let about = case["about"].as_str().unwrap();
            outcomes.push((about.into(), catch_unwind(|| check_unwinnable_case(about, &case))));
        } else if case["kind"] == "syzygy" {
            let about = case["about"].as_str().unwrap();
            outcomes.push((about.into(), catch_unwind(|| check_syzygy_case(about, &case["input"], &folder))));
        } else if ["uci", "xboard", "time", "fen"].contains(&case["kind"].as_str().unwrap()) {
            let about = case["about"].as_str().unwrap();
            let lines: Vec<&str> = case["input"]["lines"]
                .as_array()
                .unwrap()
                .iter()
                .map(|line| line.as_str().unwrap())
                .collect();
            outcomes.push((about.into(), catch_unwind(|| check_case(about, &lines))));
        }
    }

    for (name, check) in tablebases::CHECKS {
        outcomes.push((name.into(), catch_unwind(|| check(&folder.join("syzygy")))));
    }

    for (name, outcome) in &outcomes {
        println!("{} {name}", if outcome.is_ok() { "ok    " } else { "FAILED" });
    }
    let failed = outcomes.iter().filter(|(_, outcome)| outcome.is_err()).count();
    println!("{} passed, {failed} failed", outcomes.len() - failed);
    ExitCode::from(u8::from(failed > 0))
}

fn replay_uci(recording: &str) {
    let mut client = UciClient::start();
    for line in recording.lines().skip_while(|&line| line != "< uciok").skip(1) {
        match line.split_at(2) {
            ("> ", command) => client.send(command),
            (_, "readyok") => assert_eq!(client.process.expect("readyok").len(), 1),
            _ => assert!(client.answer().errors.is_empty()),
        }
    }
    assert_eq!(client.process.wait(), [""; 0]);
}

/// The engine's moves differ from the recorded ones, so a recorded reply may need a stand-in.
fn replay_xboard(recording: &str) {
    let mut client = XBoardClient::start();
    for line in recording.lines().skip(2).filter(|&line| line != "< feature done=1") {
        match line.split_at(2) {
            ("> ", command) => match command.strip_prefix("usermove ") {
                Some(mv) if client.referee.legal(mv).is_none() => {
                    client.send(&format!("usermove {}", client.any_move()))
                }
                _ => client.send(command),
            },
            (_, pong) if pong.starts_with("pong") => assert_eq!(client.process.expect("pong"), [pong]),
            _ => drop(client.engine_move()),
        }
    }
    assert!(client.process.finish().iter().all(|line| is_thinking(line) || line.starts_with("move ")));
}

/// The client checks that every line and move is legal and whole; the rest is the case's own.
fn check_case(about: &str, lines: &[&str]) {
    if lines[0] == "xboard" {
        let (mut client, started) = (XBoardClient::start(), Instant::now());
        client.send(&lines[2..].join("\n"));
        assert_eq!(client.engine_move().1, ["pong 7"]);
        return assert!(started.elapsed() < Duration::from_secs(4), "the flag fell");
    }

    let mut client = UciClient::start();
    let answers = search_all(&mut client, lines);
    let scores: Vec<&str> = answers.iter().map(|answer| answer.last().score.as_str()).collect();
    let perfts = |client: &mut UciClient| [1, 2, 3].map(|depth| client.perft(depth));
    match about {
        _ if about.contains("stops short of the mate") || about.contains("already a threefold") => {
            assert_eq!(answers.len(), 1)
        }
        _ if about.contains("Threefold is missed") => {
            let (fen, moves) = lines[0].strip_prefix("position fen ").unwrap().split_once(" moves ").unwrap();
            let commands = format!("force\nsetboard {fen}\n{}\ngo", moves.replace(' ', "\n"));
            assert_eq!(XBoardClient::start().replies(&commands), ["1/2-1/2 {Draw by repetition}"]);
        }
        _ if about.contains("uninitialised move") => assert_eq!(scores, ["cp 0", "mate 0"]),
        _ if about.contains("218 moves") => {
            assert_eq!((scores[0], perfts(&mut client)), ("mate 1", [218, 20, 4072]));
            let all = client.ask("setoption name MultiPV value 218\ngo depth 3").infos;
            assert_eq!(all.iter().rev().take(218).filter(|info| info.score == "mate 1").count(), 12);
        }
        _ if about.contains("together with go ponder") => {
            (0..200).for_each(|_| assert_eq!(search_all(&mut client, lines).len(), 1))
        }
        _ if about.contains("shields the king") => {
            assert_eq!(perfts(&mut client), [11, 136, 2219]);
            client.send("setoption name UCI_Chess960 value false");
            assert_eq!(client.perft(1), 11);
        }
        _ if about.contains("negative clock") => {
            assert!(answers[0].last().depth > 5);
            assert!(client.ask("go wtime -5 btime -5 movestogo -5").last().nodes <= 1024);
        }
        _ if about.contains("Piece-heavy") => assert_eq!(perfts(&mut client), [40, 1600, 69_240]),
        _ if about.contains("without counters") => {
            assert_eq!((client.perft(1), client.perft(3)), (36, 37_930))
        }
        _ => panic!("this case has no check yet"),
    }
    assert_eq!(client.synchronise(), [""; 0]);
}

fn check_mate_case(about: &str, input: &Value) {
    let (fen, mut client) = (input["fen"].as_str().unwrap(), UciClient::start());
    let mut answer = || {
        let lines: Vec<&str> =
            input["lines"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
        search_all(&mut client, &lines).remove(0)
    };
    let solved = |arguments: &[&str]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, input["popeye"].as_str().unwrap_or(fen)).unwrap();
        String::from_utf8(program().arg("solve").arg(file.path()).args(arguments).output().unwrap().stdout)
            .unwrap()
    };
    match about {
        _ if about.contains("quiet mate in 4") => {
            let answer = answer();
            assert_eq!((answer.last().score.as_str(), answer.best.as_str()), ("mate 4", "d6c6"));
            assert!(solved(&["--keys-only"]).ends_with("#4, White to move\n\n1. Kc6!\n"));
        }
        _ if about.contains("never stops") => {
            let answer = answer();
            assert!(answer.last().score.starts_with("cp") && answer.remarks == ["no mate in 2"]);
            assert_eq!(client.ask("go mate").remarks, ["no mate in 3"]);
        }
        _ if about.contains("stalemating try") => {
            let text = solved(&["--tries"]);
            assert!(
                text.contains("1. c8=Q? stalemate") && text.contains("1. c8=R!") && !text.contains("but"),
                "{text}"
            );
        }
        _ if about.contains("variation is missing") => {
            let text = solved(&[]).split_whitespace().collect::<Vec<_>>().join(" ");
            for play in ["threat: 2. Qf5", "1. ... Kxd7 2. Qb7+", "1. ... Kxf7 2. Qh7+", "1. ... Kxe7 2. Qf5"]
            {
                assert!(text.contains(play), "{text}");
            }
        }
        _ if about.contains("100th halfmove") => {
            assert_eq!(answer().best, "g3h3");
            assert_eq!(client.ask("go mate 1").last().score, "mate 1");
            assert_eq!(
                client
                    .ask("position fen 4Q3/8/1p4pk/1PbB1p1p/7P/p3P1PK/P3qP2/8 w - - 99 88\ngo depth 5")
                    .best,
                "e8h8"
            );
        }
        _ => panic!("this case has no check yet"),
    }
}

fn check_unwinnable_case(about: &str, case: &Value) {
    let output =
        |arguments: &[&str]| String::from_utf8(program().args(arguments).output().unwrap().stdout).unwrap();
    let both = |fen| ["white", "black"].map(|winner| output(&["unwinnable", fen, winner, "--show-info"]));
    let all_begin = |fen, start| both(fen).iter().all(|answer| answer.starts_with(start));
    let fen = case["input"]["fen"].as_str().unwrap();
    match about {
        _ if about.contains("lone knight") => assert!(both(fen)[0].starts_with("winnable")),
        _ if about.contains("en passant") => {
            let expected = case["expect"].as_str().unwrap();
            let pinned = expected.split_once("it is dead. ").unwrap().1.split_once(" is dead").unwrap().0;
            let closed = fen.replace("a3", "-");
            assert!(
                all_begin(fen, "winnable b4a3")
                    && all_begin(&closed, "unwinnable")
                    && all_begin(pinned, "unwinnable")
            );
        }
        _ if about.contains("75-move") => {
            assert!(both(fen)[0].starts_with("winnable"));
            let file = tempfile::NamedTempFile::new().unwrap();
            fs::write(&file, format!("[FEN \"{fen}\"]\n[Termination \"Time forfeit\"]\n1-0")).unwrap();
            assert!(output(&["audit", file.path().to_str().unwrap()]).contains("1-0 should be 1/2-1/2"));
        }
        _ => panic!("this case has no check yet"),
    }
}

fn check_syzygy_case(about: &str, input: &Value, folder: &Path) {
    let lines: Vec<&str> =
        input["lines"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    let mut client = UciClient::start();
    client.send(&format!("setoption name SyzygyPath value {}", folder.join("syzygy").display()));
    assert!(client.synchronise()[0].ends_with("tables of up to 4 men"));
    let answer = search_all(&mut client, &lines).remove(0);
    match about {
        _ if about.contains("castling right") => {
            assert_eq!(answer.best, "c8d8");
            // The tables do settle a search that only captures its way into them.
            let answer = client.ask("position fen 7n/3k4/8/8/8/8/8/K1Q4r w - -\ngo depth 4 searchmoves c1h1");
            assert!(answer.last().score.starts_with("cp 94"), "{}", answer.last().score);
        }
        _ if about.contains("halfmove clock") => {
            assert_eq!(answer.last().score, "cp 0");
            let fresh = client.ask(&format!("{}\ngo depth 2", lines[0].replace(" 95 ", " 0 ")));
            assert_eq!(fresh.last().score, "cp 9499");
        }
        _ => panic!("this case has no check yet"),
    }
}

/// Each `go` is sent in one write with the lines round it, up to the next `position`.
fn search_all(client: &mut UciClient, lines: &[&str]) -> Vec<Answer> {
    let mut answers = Vec::new();
    for batch in lines.chunk_by(|_, next| !next.starts_with("position")) {
        client.send(&batch.join("\n"));
        match batch.iter().find(|line| line.starts_with("go")) {
            Some(go) if go.starts_with("go perft") => drop(client.process.expect("Nodes searched")),
            Some(_) => answers.push(client.answer()),
            None => {}
        }
    }
    assert!(answers.iter().all(|answer| answer.errors.is_empty()));
    answers
}
