//! `proofmate pawns print`, `tally`, `sort` and `merge`.

use std::fs;
use std::io::Write;

use serde_json::{Value, json};
use tempfile::tempdir;

use super::{assert_refused, contents, pawns, tally, text};
use crate::command_line::run_on;
use crate::support::process::spawn_piped;

pub const START: [u8; 16] = 0xff00_0000_00ff_ffff_0000_0000_00ff_0000_u128.to_be_bytes();
/// The staircases for two white men captured, and for one black man.
const TWO_WHITE: u32 = 0xc000_3fff;
const ONE_BLACK: u32 = 0x0001_fffe;

fn record(white: &[&str], black: &[&str], staircase: u32) -> Vec<u8> {
    let square = |name: &&str| 1u64 << (8 * (b'7' - name.as_bytes()[1]) + name.as_bytes()[0] - b'a');
    let [white, black] = [white, black].map(|names| names.iter().map(square).sum::<u64>());
    let staircase = u64::from(staircase);
    [white | black | staircase << 48, white | staircase >> 16 << 48].map(u64::to_le_bytes).concat()
}

#[test]
fn print_draws_each_record_with_its_curve() {
    let (status, out, _) =
        run_on(&record(&["a5", "b2"], &["a4"], 0xc000_7ffe), &["pawns", "print", "-", "--files", "2"]);
    let rows = "7 . .\n6 . .\n5 P .\n4 p .\n3 . .\n2 . P\n  a b";
    assert_eq!(
        (status, out),
        (
            0,
            format!(
                "record 1: category 7-2, images 4\n{rows}\nmen captured, at least: 2 white and 1 black\n\n"
            )
        )
    );
    let printed: Value = serde_json::from_str(&run_on(&START, &["pawns", "print", "-", "--json"]).1).unwrap();
    assert_eq!((&printed["ranks"][0], &printed["curve"]), (&json!("pppppppp"), &json!([[0, 0]])));
}

#[test]
fn tally_takes_a_folder_or_a_file_and_weighs_each_class() {
    let folder = tempdir().unwrap();
    let path = folder.path();
    pawns(&["bfs", "--dir", text(path), "--files", "2", "--deficit", "1"]);
    let whole = tally(&[text(path)]);
    assert_eq!((&whole["diagrams"], &whole["classes"]), (&json!(9), &json!(3)));
    assert_eq!(whole["categories"], json!({ "10-10": 1, "10-9": 4, "9-10": 4 }));
    assert_eq!(whole["captures"], json!([5, 4]));
    assert!(pawns(&["tally", text(path)]).contains("diagrams: 9\nclasses up to symmetry: 3\n"));

    let (file, elsewhere) = (path.join("10-9.records"), tempdir().unwrap());
    assert_eq!(tally(&[text(&file)])["diagrams"], 8);
    let copy = elsewhere.path().join("twice.records");
    fs::write(&copy, fs::read(&file).unwrap().repeat(2)).unwrap();
    assert_eq!(tally(&[text(&copy), "--files", "2"]), tally(&[text(&file)]));
    assert!(run_on(b"", &["pawns", "tally", text(&copy)]).2.contains("unless --files is given"));
}

#[test]
fn merge_and_sort_fold_images_and_join_their_curves() {
    let folder = tempdir().unwrap();
    let [first, second, both, joined] =
        ["first", "second", "both", "joined"].map(|name| folder.path().join(name));
    let other = record(&["h3"], &[], ONE_BLACK);
    let inputs =
        [[&record(&["a2"], &["b4"], TWO_WHITE)[..], &other].concat(), record(&["g5"], &["h7"], 0x8000_7fff)];
    fs::write(&first, &inputs[0]).unwrap();
    fs::write(&second, &inputs[1]).unwrap();
    assert!(
        pawns(&["merge", text(&first), text(&second), "-o", text(&both)])
            .starts_with("3 records read, 2 written")
    );
    let curves: Vec<Value> = pawns(&["print", "--json", text(&both)])
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["curve"].clone())
        .collect();
    // The second file's loss of a white man is that of a black man in the image that is kept.
    assert_eq!(curves, [json!([[0, 1]]), json!([[0, 1], [2, 0]])]);

    fs::write(&joined, inputs.concat()).unwrap();
    let (status, _, errors) = run_on(b"", &["pawns", "sort", text(&joined)]);
    assert!(status == 0 && errors.contains("joined.bak"), "{errors}");
    assert_eq!(fs::read(folder.path().join("joined.bak")).unwrap(), inputs.concat());
    // Sorting a sorted file changes no byte, and so needs no further copy.
    pawns(&["sort", text(&joined), "--files", "8"]);
    assert_eq!(fs::read(&joined).unwrap(), fs::read(&both).unwrap());
    assert_eq!(contents(folder.path()).len(), 5);
}

#[test]
fn bad_records_are_refused_and_nothing_is_replaced() {
    let folder = tempdir().unwrap();
    let [file, good] = ["file", "good"].map(|name| folder.path().join(name));
    fs::write(&good, START).unwrap();
    let mut floating = START;
    floating[10] = 1;
    let nine = ["a2", "b2", "c2", "d2", "e2", "f2", "g2", "h2", "a3"];
    for (bytes, cause) in [
        (&[&START[..], &START[..5]].concat()[..], "record 2 has only 5 of its 16 bytes"),
        (b"[Event \"Not pawns at all\"]\n", "not a file of pawn records"),
        (&[0; 16], "not a staircase"),
        (&floating, "marked empty"),
        (&record(&nine, &[], ONE_BLACK), "more pawns than the 8"),
        (&record(&[], &[], 0xffff_0000), "allows no number of men"),
    ] {
        fs::write(&file, bytes).unwrap();
        let before = contents(folder.path());
        for command in [&["print"][..], &["tally"], &["sort"], &["merge", "-o", text(&good)]] {
            assert_refused(&[command, &[text(&file)]].concat(), cause);
        }
        assert_eq!(contents(folder.path()), before);
    }
    assert_refused(&["sort", text(&good), "-o", text(&file)], "will not be replaced");
    assert_refused(&["tally", text(&good), "--files", "7"], "outside the board");
    assert_refused(&["tally", text(folder.path())], "no search");
    assert_refused(&["print", "absent.records"], "absent.records");

    pawns(&["bfs", "--dir", text(folder.path()), "--deficit", "1"]);
    let (listed, before) = (folder.path().join("40-39.records"), contents(folder.path()));
    assert_refused(&["merge", text(&good), "-o", text(&listed)], "belongs to a search");
    pawns(&["sort", text(&listed)]);
    assert_eq!(contents(folder.path()), before);
}

#[test]
fn a_killed_sort_leaves_the_old_file_and_nothing_else() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("out.records");
    fs::write(&file, START).unwrap();
    let before = contents(folder.path());
    let mut child = spawn_piped(&["pawns", "sort", "-", "--memory", "1", "-o", text(&file)]);
    // This is more than the memory and the pipe hold, so some runs are on the disk when the write returns.
    child.stdin.as_mut().unwrap().write_all(&START.repeat(200_000)).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(contents(folder.path()), before);
}
