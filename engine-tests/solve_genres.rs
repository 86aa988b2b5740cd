//! `proofmate solve`: the stipulations beyond direct mates, and the options that change the search.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::command_line::run_on;
use crate::solve_input::solve;

const SERIES: &str = "k7/8/K1P5/8/8/8/8/8 ser-#2";
const HELPSELFMATE: &str = "8/8/8/8/8/kp6/p1R5/K7 hs#1";
const PROOF_GAME: &str = "rnbqkb1r/pppppppp/5n2/8/4P3/8/PPPP1PPP/RNBQKBNR dia1";

fn answer(problem: &str) -> Value {
    solve(problem, &["--keys-only"]).1.remove(0)
}

fn written(problem: &str, flags: &[&str]) -> String {
    run_on(problem.as_bytes(), &[&["solve", "-"], flags].concat()).1
}

#[test]
fn each_genre_gives_its_keys_or_solutions() {
    for (problem, field, expected) in [
        (SERIES, "solutions", json!(["c6c7 c7c8r", "c6c7 c7c8q"])),
        ("k7/2K5/8/1P6/8/8/8/8 ser-=1", "solutions", json!(["b5b6"])),
        ("8/7k/8/6K1/8/8/8/R7 ser-h#2", "solutions", json!([])),
        ("7k/8/6K1/8/8/8/8/R7 ser-h#2", "solutions", json!(["h8g8 a1a8", "h8g8 g8h8 a1a8"])),
        ("k7/8/K7/8/8/8/8/2Q5 ser-h=1", "solutions", json!(["a8b8 c1c6"])),
        ("8/8/8/8/8/kp6/p1R5/K7 ser-s#1", "solutions", json!(["c2c4"])),
        (HELPSELFMATE, "solutions", json!(["c2c4"])),
        (PROOF_GAME, "solutions", json!(["e2e4 g8f6"])),
        ("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR dia0.5", "solutions", json!(["e2e4"])),
        ("8/8/8/8/8/k7/8/K7 ~1", "keys", json!(["a1b1"])),
    ] {
        assert_eq!(answer(problem)[field], expected, "{problem}");
    }
}

#[test]
fn in_a_reflex_mate_the_attacker_too_must_mate() {
    // Black can mate with Rh1, and so could White with Re8 if it were obliged to.
    let keys = |stipulation| answer(&format!("k7/pp5r/8/8/4R3/8/PP6/K7 {stipulation}"))["keys"].clone();
    assert!(keys("semi-r#1").as_array().unwrap().contains(&json!("e4a4")));
    assert_eq!((keys("r#1"), keys("s#1")), (json!([]), json!([])));
}

#[test]
fn series_forced_mates_and_proof_games_are_written_in_every_format() {
    for (problem, format, expected) in [
        (SERIES, "grouped", "1. c7 2. c8=R#\n"),
        (SERIES, "popeye", "  1.c6-c7   2.c7-c8=R #\n"),
        (SERIES, "pgn", "1. c7 -- 2. c8=R#"),
        (HELPSELFMATE, "grouped", "1. Rc4 b2#\n"),
        (HELPSELFMATE, "popeye", "  1.Rc2-c4 b3-b2 #\n"),
        (HELPSELFMATE, "pgn", "1. Rc4 b2#"),
        (PROOF_GAME, "grouped", "dia1, from the initial array\n\n1. e4 Nf6\n"),
        (PROOF_GAME, "popeye", "  1.e2-e4 Sg8-f6 dia\n"),
        (PROOF_GAME, "pgn", "1. e4 Nf6"),
    ] {
        let text = written(problem, &["--format", format]);
        assert!(text.contains(expected), "{text}");
    }
    assert!(written(SERIES, &["--why", "c7 c8=R"]).contains("start with 1. c7 2. c8=R#: 1\n"));
}

#[test]
fn a_twin_may_change_the_genre() {
    let objects = solve(
        format!("begin forsyth {} twin stip ser-#1 twin continued move c6 c7", SERIES.replace(' ', " stip ")),
        &[],
    )
    .1;
    let counts: Vec<_> = objects.iter().map(|object| object["solutions"].as_array().unwrap().len()).collect();
    assert_eq!(counts, [2, 0, 2]);
}

#[test]
fn an_answer_under_a_restriction_says_so() {
    let problem = "begin forsyth 8/5P1k/5K2/8/8/8/8/8 stip #2 option";
    for (option, keys, verdict) in [
        ("maxflightsquares 2", json!(["f7f8r"]), "solved"),
        ("nontrivial 0 1", json!(["f7f8r"]), "solved"),
        // The key threatens nothing.
        ("threat 1", json!([]), "undetermined"),
    ] {
        let object = answer(&format!("{problem} {option}"));
        assert_eq!(
            (&object["keys"], &object["verdict"], &object["cut"]),
            (&keys, &json!(verdict), &json!(true))
        );
        for format in ["grouped", "popeye", "pgn", "json"] {
            assert!(
                written(&format!("{problem} {option}"), &["--format", format]).contains("restricted"),
                "{format}"
            );
        }
    }
}

#[test]
fn options_stop_at_short_solutions_and_limit_set_play() {
    let object = answer("begin forsyth 7k/8/5K2/8/8/8/8/R7 stip #4 option stoponshortsolutions");
    assert_eq!((&object["keys"], &object["cut"]), (&json!(["f6g6", "f6f7"]), &json!(true)));
    let helpmate = "begin forsyth 7k/8/6K1/8/8/8/8/R7 stip h#2 option";
    assert_eq!(answer(&format!("{helpmate} stoponshort"))["solutions"], json!(["h8g8 a1a8"]));
    let object = answer(&format!("{helpmate} setplay maxsolutions 2"));
    assert_eq!(["solutions", "set_play"].map(|field| object[field].as_array().unwrap().len()), [2, 2]);
}

#[test]
fn quodlibet_lets_the_attacker_mate() {
    let keys = |option| {
        answer(&format!("begin forsyth 7k/8/6K1/8/8/8/8/R7 stip s#1 option {option}"))["keys"].clone()
    };
    assert_eq!((keys("noboard"), keys("quodlibet")), (json!([]), json!(["a1a8"])));
}

#[test]
fn one_castling_may_exclude_the_other() {
    let castle_both = |option| {
        let text = format!("begin forsyth r3k3/8/8/8/8/8/8/4K2R stip #2 option {option}");
        written(&text, &["--why", "O-O"]).contains("O-O-O")
    };
    assert!(castle_both("noboard") && !castle_both("castlingmutuallyexclusive h1a8"));
}

#[test]
fn a_long_helpmate_keeps_to_its_time() {
    let started = Instant::now();
    let (_, objects) = solve("rnbqkbnr/8/8/8/8/8/8/4K1N1 h#20", &["--time", "0.1"]);
    // Without the limit this takes for ever, so the margin suits any machine.
    assert!(started.elapsed() < Duration::from_secs(60));
    assert!(
        objects[0]["verdict"] == "undetermined" || objects[0]["cut"] == true,
        "{}",
        objects[0]["remarks"]
    );
}

#[test]
fn popeyes_format_leaves_out_a_mate_that_comes_before_the_last_move() {
    let out = written("8/8/8/2p3p1/2R3P1/kp6/p7/K7 s#2", &["--format", "popeye"]);
    assert!(out.contains("1.Rc4-e4 !") && !out.contains("1...b3-b2"), "{out}");
    assert!(written("8/8/8/8/8/kp6/p1R5/K7 s#1", &["--format", "popeye"]).contains("1...b3-b2 #"));
}
