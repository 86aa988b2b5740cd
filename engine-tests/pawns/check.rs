//! `proofmate pawns check`.

use serde_json::{Value, json};

use super::{assert_refused, pawns};
use crate::command_line::run_on;

const DOUBLED: &str = "rnbqkbnr/pppppppp/8/8/8/P7/P1PPPPPP/RNBQKBNR w";

fn check(input: &[u8]) -> (i32, Vec<Value>) {
    let (status, out, _) = run_on(input, &["pawns", "check", "--json"]);
    (status, out.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

#[test]
fn each_rule_excludes_its_position_and_none_is_an_error() {
    for (fen, rule) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", None),
        ("r1bqkbnr/pppppppp/8/8/8/P7/P1PPPPPP/RNBQKBNR b", None),
        ("4k3/8/8/8/4P3/8/8/4K3 b KQkq e3 0 1", None),
        ("4k3/8/8/8/8/8/8/4RK2 b", None),
        ("8/8/8/8/8/8/8/4K3 w", Some("material")),
        ("4k3/8/8/8/8/8/8/P3K3 w", Some("material")),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w", Some("material")),
        ("4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w", Some("material")),
        ("QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/kQQQQQQK b", Some("material")),
        ("rnbqkbnr/1ppppppp/8/P7/p7/8/1PPPPPPP/RNBQKBNR w", Some("opposed-files")),
        ("r1bqkbnr/1ppppppp/8/P7/p7/8/1PPPPPPP/RNBQKBNR w", Some("pawn-files")),
        ("4k3/8/8/8/8/8/PPPPPPPP/B1B1K3 w", Some("bishop-colours")),
        ("rnbqkbnr/pppppppp/8/8/8/4B3/1PPPPPPP/RNBQK1NR w", Some("bishop-colours")),
        ("8/8/8/3kK3/8/8/8/8 w", Some("adjacent-kings")),
        ("4k3/8/5N2/8/8/8/8/4K3 w", Some("contact-check")),
        ("4k3/8/8/8/8/8/3p4/4K3 B;", Some("pawn-check")),
        ("4k3/8/8/8/8/8/8/4RK2", Some("line-check")),
    ] {
        let (status, answers) = check(fen.as_bytes());
        let verdict = if rule.is_some() { "unreachable" } else { "not-excluded" };
        let answer = ["fen", "verdict", "rule"].map(|field| answers[0][field].clone());
        assert_eq!((status, answer), (0, [json!(fen), json!(verdict), json!(rule)]));
    }
}

#[test]
fn the_lacking_captures_are_named() {
    for (fen, white, black) in [
        (DOUBLED, 0, 1),
        ("rnbqkbnr/p1pppppp/p7/8/8/P7/P1PPPPPP/RNBQKBNR w", 1, 1),
        // Fifteen captures take the pawns there, and eight black men are missing.
        ("4k3/Ppppppp1/P6p/P7/P7/P7/P7/4K3 w", 0, 7),
    ] {
        assert_eq!(check(fen.as_bytes()).1[0]["lacking"], json!({ "white": white, "black": black }), "{fen}");
    }
    let words: Vec<&str> = ["check"].into_iter().chain(DOUBLED.split(' ')).collect();
    let out = pawns(&words);
    assert!(
        out.starts_with("cannot be reached, by the rule opposed-files") && out.contains("at least 1"),
        "{out}"
    );
    assert_eq!(pawns(&["check", "4k3/8/8/8/8/8/8/4K3"]), "not excluded\n");
}

#[test]
fn a_bad_line_is_reported_in_its_place() {
    let input =
        format!("\u{feff}# positions\r\n{DOUBLED}\r\n\r\n\"8/8\\\r\n 4k3/8/8/8/8/8/8/4K3 w - - bm Kd1;");
    let (status, answers) = check(input.as_bytes());
    let column = |field: &str| answers.iter().map(|answer| answer[field].clone()).collect::<Value>();
    assert_eq!((status, column("verdict")), (1, json!(["unreachable", "error", "not-excluded"])));
    assert_eq!((column("line"), &answers[1]["fen"]), (json!([2, 4, 5]), &json!("\"8/8\\")));

    let (status, out, errors) = run_on(input.as_bytes(), &["pawns", "check", "-"]);
    assert!(status == 1 && out.lines().nth(1).unwrap().starts_with("error: line 4: the board field"));
    assert!(errors.contains("line 4"));

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &input).unwrap();
    assert_eq!(run_on(b"", &["pawns", "check", super::text(file.path())]), (status, out, errors));
    assert_refused(&["check", "absent.fen"], "not a FEN, and not a readable file");
    assert_refused(&["check", "4k3/8/8/8/8/8/8/4K3 x"], "the side to move");
}
