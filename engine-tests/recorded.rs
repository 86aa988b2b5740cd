//! Replays recorded clients and reported faults, which are kept outside the repository.
//!
//! Run `cargo test --test recorded -- FOLDER`, where the folder has `cutechess/*.txt` (what
//! cutechess sent after `> `, and awaited after `< `), `cases.jsonl` and `syzygy/`.

mod reported;
#[expect(dead_code, reason = "the main suite uses the rest")]
mod support;
mod tablebases;

use std::fs;
use std::panic::catch_unwind;
use std::path::PathBuf;
use std::process::ExitCode;

use support::uci::UciClient;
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
    let cases = reported::read(&folder);
    for (start, check) in reported::CHECKS {
        let case = || cases.iter().find(|case| case.begins_with(start)).expect("the case is in the file");
        outcomes.push((format!("the case that begins {start}"), catch_unwind(|| check(case()))));
    }
    let is_checked =
        |case: &reported::Case| reported::CHECKS.iter().any(|(start, _)| case.begins_with(start));
    outcomes.push(("Every case has a check.".into(), catch_unwind(|| assert!(cases.iter().all(is_checked)))));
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
