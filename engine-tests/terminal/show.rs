//! `proofmate show`.

use serde_json::{Value, json};

use super::assert_says;
use crate::command_line::{run, run_on};

fn objects(out: &str) -> Vec<Value> {
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn show(arguments: &[&str]) -> Value {
    objects(&run(&[&["show", "--json"], arguments].concat()).1).remove(0)
}

#[test]
fn legal_moves_and_keys_are_right() {
    let fen = "rnbq1rk1/p4pbp/3p1np1/2pP4/Pp2P3/1P4P1/1B3PBP/RN1QK1NR w KQ - 3 11";
    assert_eq!(show(&[fen])["legal"].as_array().unwrap().len(), 36);
    assert_eq!(show(&[fen, "--moves", "a1a2"])["hash"], format!("{:016x}", 13393703368026546567_u64));
    // Two of the keys that Polyglot's format lists: en passant counts only in the second.
    assert_eq!(show(&["--moves", "1. e4"])["hash"], "823c9b50fd114196");
    assert_eq!(show(&["--moves", "e4", "d5", "e5", "f5"])["hash"], "22a48b5a8e47ff78");
}

#[test]
fn the_text_tells_the_state() {
    let mate = ["show", "--moves", "f3", "e5", "g4", "Qh4"];
    assert_says(&run(&mate).1, &["♜ ♞ ♝ * ♚", "in check", "Checkmate: Black wins", "0 legal moves"]);
    assert!(run(&[&mate[..], &["--ascii"]].concat()).1.is_ascii());
    let (status, _, errors) = run(&["show", "--moves", "e4", "e4"]);
    assert_eq!((status, errors.as_str()), (1, "proofmate: move 1... 'e4' is illegal here\n"));
}

#[test]
fn a_broken_game_is_reported_in_its_place() {
    let (status, out, errors) = run_on(b"[A \"b\"] 1. e4 1-0\n1. e5 *\n1. d4 d5 *", &["show", "-", "--json"]);
    let [first, second, third] = &objects(&out)[..] else { panic!("{out}") };
    assert_eq!(
        [&first["tags"], &first["plies"], &third["plies"]],
        [&json!({"A": "b"}), &json!(1), &json!(2)]
    );
    assert_eq!((status, &second["line"]), (1, &json!(2)));
    assert_eq!(errors, "proofmate: game 2, line 2: move 1. 'e5' is illegal here\n");
    assert_eq!(run_on(b"no game here", &["show", "-"]).0, 1);
}

#[test]
fn names_stay_text_on_the_screen_and_in_svg() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.svg");
    let (status, out, _) =
        run_on(b"[White \"<b>\x1b[31m\"] 1. e4 *", &["show", "-", "--svg", path.to_str().unwrap()]);
    assert!(status == 0 && !out.contains('\x1b'));
    assert_says(&std::fs::read_to_string(path).unwrap(), &["<title>&lt;b&gt; [31m - ?</title>", "<line "]);
}
