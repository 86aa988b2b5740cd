//! `proofmate pawns bfs`: interruptions, and folders that it must refuse.

use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use serde_json::json;
use tempfile::{TempDir, tempdir};

use super::{assert_refused, contents, pawns, tally, text};
use crate::command_line::{run, run_on};
use crate::support::process::program;

/// With so little memory, the later categories are sorted on disk.
fn deep(folder: &Path) -> [&str; 7] {
    ["bfs", "--dir", text(folder), "--deficit", "5", "--memory", "1"]
}

fn shallow(folder: &Path) -> [&str; 5] {
    ["bfs", "--dir", text(folder), "--deficit", "2"]
}

fn shallow_search() -> TempDir {
    let folder = tempdir().unwrap();
    pawns(&shallow(folder.path()));
    folder
}

#[test]
fn a_search_killed_at_random_points_resumes_to_the_same_files() {
    let (whole, started) = (tempdir().unwrap(), Instant::now());
    pawns(&deep(whole.path()));
    let (duration, expected) = (started.elapsed(), contents(whole.path()));
    let (mut random, mut interruptions) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..2 {
        let folder = tempdir().unwrap();
        for _ in 0..10 {
            let mut child =
                program().arg("pawns").args(deep(folder.path())).stdout(Stdio::null()).spawn().unwrap();
            std::thread::sleep(duration.mul_f64(random.f64().powi(2) / 3.0));
            child.kill().unwrap();
            interruptions += u32::from(!child.wait().unwrap().success());
            for (name, content) in
                contents(folder.path()).into_iter().filter(|(name, _)| name.ends_with(".records"))
            {
                assert!(content == expected[&name], "{name} is damaged");
            }
            if folder.path().join("search.json").exists() {
                tally(&[text(folder.path())]);
            }
        }
        pawns(&["bfs", "--dir", text(folder.path()), "--deficit", "5", "--threads", "3"]);
        assert!(contents(folder.path()) == expected);
    }
    assert!(interruptions > 0);
}

#[cfg(unix)]
#[test]
fn a_failed_write_is_reported_and_damages_nothing() {
    let (whole, folder) = (tempdir().unwrap(), tempdir().unwrap());
    let arguments = |folder| ["bfs", "--deficit", "4", "--dir", text(folder)];
    pawns(&arguments(whole.path()));
    // A limit on the size of files makes a write fail half way, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 64; exec \"$0\" pawns \"$@\"";
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-c", script])
        .arg(program().get_program())
        .args(arguments(folder.path()))
        .output()
        .unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("too large"));
    assert!(tally(&[text(folder.path())])["deficit"].as_u64().unwrap() < 4);
    pawns(&arguments(folder.path()));
    assert!(contents(folder.path()) == contents(whole.path()));
}

#[test]
fn a_search_goes_deeper_and_remakes_what_is_missing() {
    let (folder, expected) = (tempdir().unwrap(), contents(shallow_search().path()));
    pawns(&["bfs", "--dir", text(folder.path()), "--deficit", "1"]);
    fs::remove_file(folder.path().join("40-39.records")).unwrap();
    assert_refused(&["tally", text(folder.path())], "40-39.records: missing");
    // This is what a kill leaves between listing a file and naming it.
    fs::create_dir(folder.path().join("search.scratch")).unwrap();
    assert_eq!(tally(&[text(folder.path())])["diagrams"], 1);
    assert_eq!(
        pawns(&shallow(folder.path())),
        "board of width 8, finished to deficit 2: 258 classes in 4 categories\n"
    );
    assert_eq!(contents(folder.path()), expected);
}

#[test]
fn a_start_file_written_by_hand_is_taken_up() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("40-40.records"), super::tools::START).unwrap();
    pawns(&shallow(folder.path()));
    assert_eq!(contents(folder.path()), contents(shallow_search().path()));
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_kept() {
    let folder = shallow_search();
    let file = folder.path().join("40-39.records");
    let whole = fs::read(&file).unwrap();
    let reordered = [&whole[16..], &whole[..16]].concat();
    for (bytes, cause) in [
        (&whole[..whole.len() - 1], "truncated"),
        (&whole[..whole.len() - 16], "truncated"),
        (&[][..], "truncated"),
        (&whole.repeat(2), "damaged or foreign"),
        (&reordered, "checksum"),
    ] {
        fs::write(&file, bytes).unwrap();
        for command in [&shallow(folder.path())[..], &["tally", text(folder.path())], &["print", text(&file)]]
        {
            assert_refused(command, cause);
        }
        assert_eq!(fs::read(&file).unwrap(), bytes);
    }
    fs::write(&file, &whole).unwrap();
    fs::write(folder.path().join("40-30.records"), &whole).unwrap();
    assert_refused(&shallow(folder.path()), "40-30.records: a foreign file");

    let strangers = tempdir().unwrap();
    fs::write(strangers.path().join("40-40.records"), "sixteen letters.").unwrap();
    assert_refused(&shallow(strangers.path()), "40-40.records: a foreign file");
}

#[test]
fn other_settings_versions_and_searches_are_refused() {
    let folder = shallow_search();
    let (path, before) = (folder.path(), contents(folder.path()));
    assert_refused(&["bfs", "--dir", text(path), "--files", "2"], "begun with --files 8, not 2");
    assert_refused(&["tally", text(path), "--files", "2"], "with --files 8, not 2");
    assert_refused(&shallow(&path.join("40-40.records")), "not a folder");
    let lock = File::create(path.join("search.lock")).unwrap();
    lock.lock().unwrap();
    assert_refused(&shallow(path), "another search is running");
    lock.unlock().unwrap();
    assert_eq!(contents(path), before);

    let manifest = fs::read_to_string(path.join("search.json")).unwrap();
    for (changed, cause) in [
        (manifest.replace("\"version\": 1", "\"version\": 2"), "has version 2"),
        (manifest.replace("40-39", "41-39"), "\"41-39\" is invalid"),
        (manifest[..100].into(), "damaged"),
        ("[]".into(), "not the manifest"),
    ] {
        fs::write(path.join("search.json"), changed).unwrap();
        assert_refused(&shallow(path), cause);
    }
    for (flag, value) in [("--files", "0"), ("--files", "9"), ("--memory", "0"), ("--threads", "0")] {
        assert_eq!(run(&["pawns", "bfs", "--dir", text(path), flag, value]).0, 2);
    }
}

/// The files are those of `bfs --files 2 --deficit 1` in release 0.1.0, with what a kill left there.
#[test]
fn a_folder_and_a_file_of_the_first_release_still_open() {
    let manifest = r#"{"format": "proofmate pawn search", "version": 1, "files": 2, "categories": {
        "10-10": {"records": 1, "crc32": 4141874336}, "10-9": {"records": 2, "crc32": 3467881211}}}"#;
    let start = 0x0300_0000_0003_ffff_0000_0000_0003_0000_u128.to_be_bytes();
    let next = [0x0101_0000_0003_ff7f_0000_0000_0003_0080, 0x0201_0000_0003_ffff_0000_0000_0003_0000]
        .map(u128::to_be_bytes)
        .concat();
    let (folder, fresh) = (tempdir().unwrap(), tempdir().unwrap());
    fs::create_dir(folder.path().join("search.scratch")).unwrap();
    for (name, bytes) in [
        ("search.json", manifest.as_bytes()),
        ("10-10.records", &start),
        ("10-9.records", &next),
        ("search.scratch/4.part", &next[..20]),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let expected = json!({
        "diagrams": 9, "classes": 3, "categories": {"10-10": 1, "10-9": 4, "9-10": 4}, "captures": [5, 4],
        "placements": "705016427148", "files": 2, "deficit": 1,
    });
    assert_eq!(tally(&[text(folder.path())]), expected);
    let printed = run_on(&next[..16], &["pawns", "print", "-", "--files", "2", "--json"]).1;
    let record = r#"{"category":"10-9","images":4,"ranks":["p.","p.","..","..","..","PP"],"curve":[[1,0]]}"#;
    assert_eq!(printed.trim_end(), record);
    for folder in [&folder, &fresh] {
        pawns(&["bfs", "--dir", text(folder.path()), "--files", "2", "--deficit", "3"]);
    }
    assert_eq!(contents(folder.path()), contents(fresh.path()));
}
