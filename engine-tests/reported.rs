//! The right result for each input of `cases.jsonl`, on which some other program went wrong.
//!
//! The client checks that every line and move is legal and whole; the rest is stated here.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::process::program;
use crate::support::uci::{Answer, UciClient};
use crate::support::xboard::XBoardClient;

type Check = fn(&Case);

/// Each check, after the start of its case's position or first command.
pub const CHECKS: [(&str, Check); 21] = [
    ("8/8/3K4/2pPp3", a_quiet_mate_in_four),
    ("r6k/p1p1P1pp", a_disproved_mate),
    ("8/k1P5", a_stalemating_try),
    ("4k3/3NPN2", a_defence_that_does_not_stop_the_threat),
    ("8/8/2p5/3b1K1k", a_mate_on_the_hundredth_ply),
    ("2rq4/3rk3", |case| assert_eq!(case.search().0.len(), 1)),
    ("position fen 6k1/1p2p1rp", a_repetition_after_a_pinned_pawns_chance),
    ("position startpos moves g1f3 g8f6", |case| assert_ne!(case.search().0[0].best, "(none)")),
    ("position fen 7k/5Q2", |case| assert_eq!(scores(&case.search().0), ["cp 0", "mate 0"])),
    ("3Q4/1Q4Q1", the_most_moves),
    ("position startpos moves e2e4 e7e5", |case| (0..200).for_each(|_| assert_eq!(case.search().0.len(), 1))),
    ("4k3/8/8/8/8/8/8/rR2K1N1", a_rook_that_shields_its_king),
    ("xboard", a_level_after_st),
    ("position startpos moves g1f3 g7g6", a_negative_clock),
    ("nnnnnnnk", |case| assert_eq!(perfts(&mut case.search().1), [40, 1600, 69_240])),
    ("position fen 5rk1/2p4p", |case| assert_eq!(perfts(&mut case.search().1)[2], 37_930)),
    ("2k5/3P4", a_castling_right_in_the_tables),
    ("8/4Q3", a_late_win_in_the_tables),
    ("8/8/8/4k3/4p3", |case| assert!(winnability(case.text("fen"))[0].starts_with("winnable"))),
    ("4k3/8/8/p1p1p1p1", a_wall_that_en_passant_opens),
    ("7k/8/2R3K1", a_mate_after_seventy_five_moves),
];

pub struct Case {
    input: Value,
    folder: PathBuf,
}

/// All but those of PGN, which `scripts/check_pgn.py` checks.
pub fn read(folder: &Path) -> Vec<Case> {
    let text = fs::read_to_string(folder.join("cases.jsonl")).unwrap();
    let cases = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    cases
        .filter(|case| case["kind"] != "pgn")
        .map(|case| Case { input: case["input"].clone(), folder: folder.into() })
        .collect()
}

impl Case {
    pub fn begins_with(&self, start: &str) -> bool {
        self.input["fen"]
            .as_str()
            .or(self.input["lines"][0].as_str())
            .is_some_and(|text| text.starts_with(start))
    }

    fn text(&self, field: &str) -> &str {
        self.input[field].as_str().unwrap()
    }

    fn lines(&self) -> Vec<&str> {
        self.input["lines"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect()
    }

    /// The answers to the case's commands, and the engine that gave them.
    fn search(&self) -> (Vec<Answer>, UciClient) {
        let mut client = UciClient::start();
        (search_all(&mut client, &self.lines()), client)
    }

    fn search_with_tables(&self) -> (Answer, UciClient) {
        let mut client = crate::tablebases::client_with(&self.folder.join("syzygy"));
        (search_all(&mut client, &self.lines()).remove(0), client)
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

fn scores(answers: &[Answer]) -> Vec<&str> {
    answers.iter().map(|answer| answer.last().score.as_str()).collect()
}

fn perfts(client: &mut UciClient) -> [u64; 3] {
    [1, 2, 3].map(|depth| client.perft(depth))
}

fn output(arguments: &[&str]) -> String {
    String::from_utf8(program().args(arguments).output().unwrap().stdout).unwrap()
}

/// The output of a command whose last argument is a file with this text.
fn output_for(text: &str, arguments: &[&str]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    output(&[arguments, &[file.path().to_str().unwrap()]].concat())
}

/// For White, and for Black.
fn winnability(fen: &str) -> [String; 2] {
    ["white", "black"].map(|winner| output(&["unwinnable", fen, winner, "--show-info"]))
}

fn a_quiet_mate_in_four(case: &Case) {
    let (answers, _) = case.search();
    assert_eq!((scores(&answers)[0], answers[0].best.as_str()), ("mate 4", "d6c6"));
    assert!(
        output_for(case.text("fen"), &["solve", "--keys-only"]).ends_with("#4, White to move\n\n1. Kc6!\n")
    );
}

fn a_disproved_mate(case: &Case) {
    let (answers, mut client) = case.search();
    assert!(scores(&answers)[0].starts_with("cp") && answers[0].remarks == ["no mate in 2"]);
    assert_eq!(client.ask("go mate").remarks, ["no mate in 3"]);
}

fn a_stalemating_try(case: &Case) {
    let text = output_for(case.text("popeye"), &["solve", "--tries"]);
    assert!(
        text.contains("1. c8=Q? stalemate") && text.contains("1. c8=R!") && !text.contains("but"),
        "{text}"
    );
}

fn a_defence_that_does_not_stop_the_threat(case: &Case) {
    let text = output_for(case.text("popeye"), &["solve"]).split_whitespace().collect::<Vec<_>>().join(" ");
    for play in ["threat: 2. Qf5", "1. ... Kxd7 2. Qb7+", "1. ... Kxf7 2. Qh7+", "1. ... Kxe7 2. Qf5"] {
        assert!(text.contains(play), "{text}");
    }
}

fn a_mate_on_the_hundredth_ply(case: &Case) {
    let (answers, mut client) = case.search();
    assert_eq!(answers[0].best, "g3h3");
    assert_eq!(client.ask("go mate 1").last().score, "mate 1");
    let second = client.ask("position fen 4Q3/8/1p4pk/1PbB1p1p/7P/p3P1PK/P3qP2/8 w - - 99 88\ngo depth 5");
    assert_eq!(second.best, "e8h8");
}

fn a_repetition_after_a_pinned_pawns_chance(case: &Case) {
    let (fen, moves) = case.lines()[0].strip_prefix("position fen ").unwrap().split_once(" moves ").unwrap();
    let commands = format!("force\nsetboard {fen}\n{}\ngo", moves.replace(' ', "\n"));
    assert_eq!(XBoardClient::start().replies(&commands), ["1/2-1/2 {Draw by repetition}"]);
}

fn the_most_moves(case: &Case) {
    let (answers, mut client) = case.search();
    assert_eq!((scores(&answers)[0], perfts(&mut client)), ("mate 1", [218, 20, 4072]));
    let all = client.ask("setoption name MultiPV value 218\ngo depth 3").infos;
    assert_eq!(all.iter().rev().take(218).filter(|info| info.score == "mate 1").count(), 12);
}

fn a_rook_that_shields_its_king(case: &Case) {
    let (_, mut client) = case.search();
    assert_eq!(perfts(&mut client), [11, 136, 2219]);
    client.send("setoption name UCI_Chess960 value false");
    assert_eq!(client.perft(1), 11);
}

/// Under `nps` nodes are the clock, so the times of the thinking lines do not depend on the machine.
fn a_level_after_st(case: &Case) {
    let (mut client, lines) = (XBoardClient::start(), case.lines());
    let (go, setup) = lines[2..].split_last().unwrap();
    client.send(&format!("{}\nnps 10000\npost\n{go}", setup.join("\n")));
    let output = client.process.expect("move ");
    let centiseconds: u32 = output[output.len() - 2].split(' ').nth(2).unwrap().parse().unwrap();
    assert!(output[0] == "pong 7" && (1..400).contains(&centiseconds), "{output:?}");
}

fn a_negative_clock(case: &Case) {
    let (answers, mut client) = case.search();
    assert!(answers[0].last().depth > 5);
    assert!(client.ask("go wtime -5 btime -5 movestogo -5").last().nodes <= 1024);
}

fn a_castling_right_in_the_tables(case: &Case) {
    let (answer, mut client) = case.search_with_tables();
    assert_eq!(answer.best, "c8d8");
    // The tables do settle a search that only captures its way into them.
    let answer = client.ask("position fen 7n/3k4/8/8/8/8/8/K1Q4r w - -\ngo depth 4 searchmoves c1h1");
    assert!(crate::tablebases::is_table_win(answer.last()), "{}", answer.last().score);
}

fn a_late_win_in_the_tables(case: &Case) {
    let (answer, mut client) = case.search_with_tables();
    let fresh = client.ask(&format!("{}\ngo depth 2", case.lines()[0].replace(" 95 ", " 0 ")));
    assert_eq!(scores(&[answer, fresh]), ["cp 0", "cp 9499"]);
}

fn a_wall_that_en_passant_opens(case: &Case) {
    let (fen, pinned) = (case.text("fen"), "8/8/6k1/p1p1p3/P1P1Pp1p/5P1P/2B5/4K3 b - e3 0 50");
    for (fen, verdict) in
        [(fen, "winnable b4a3"), (&fen.replace("a3", "-"), "unwinnable"), (pinned, "unwinnable")]
    {
        assert!(winnability(fen).iter().all(|answer| answer.starts_with(verdict)), "{fen}");
    }
}

fn a_mate_after_seventy_five_moves(case: &Case) {
    let fen = case.text("fen");
    assert!(winnability(fen)[0].starts_with("winnable"));
    let game = format!("[FEN \"{fen}\"]\n[Termination \"Time forfeit\"]\n1-0");
    assert!(output_for(&game, &["audit"]).contains("1-0 should be 1/2-1/2"));
}
