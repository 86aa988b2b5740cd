//! `proofmate pawns`.

mod check;
mod search;
mod tools;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::command_line::run;

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// The standard output of a command that must succeed without a word.
#[track_caller]
fn pawns(arguments: &[&str]) -> String {
    let (status, out, errors) = run(&[&["pawns"], arguments].concat());
    assert_eq!((status, &errors[..]), (0, ""));
    out
}

#[track_caller]
fn assert_refused(arguments: &[&str], cause: &str) {
    let (status, _, errors) = run(&[&["pawns"], arguments].concat());
    assert!(status == 1 && errors.contains(cause), "{arguments:?} gave {status}: {errors}");
}

#[track_caller]
fn tally(arguments: &[&str]) -> Value {
    serde_json::from_str(&pawns(&[&["tally", "--json"], arguments].concat())).unwrap()
}

/// Each entry of a folder, with the content of the files.
fn contents(folder: &Path) -> BTreeMap<String, Option<Vec<u8>>> {
    let entries = folder.read_dir().unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).ok()))
        .collect()
}

#[test]
fn every_subcommand_has_an_example() {
    for name in ["bfs", "print", "tally", "sort", "merge", "bound", "check"] {
        assert!(pawns(&[name, "--help"]).contains(&format!("Example: proofmate pawns {name} ")));
    }
}
