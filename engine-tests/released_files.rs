//! A file of each format and version that has been released, which must open whole in every later release.
//!
//! The first two networks are those of commits 3f97e1a and 611e8ef, and the policy that of b533ea1. The third network
//! and the first checkpoint are by the commit that shipped generation 13, the fourth network and the second checkpoint
//! by c02e41b, and the second games by the commit that added `--whole-lines`. Release 0.1.0 wrote the rest.

use std::fs;
use std::path::{Path, PathBuf};

use crate::command_line::{run, run_on};
use crate::support::uci::UciClient;

pub fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("engine-tests/released").join(name)
}

#[track_caller]
fn output(arguments: &[&str]) -> String {
    let (status, out, errors) = run(arguments);
    assert_eq!(status, 0, "{errors}");
    out
}

/// The figures are centipawns, so they follow a new calibration of that scale.
#[test]
fn networks_give_their_own_values() {
    for (name, value) in
        [("network-1.nnue", "+0.26"), ("network-2.nnue", "+0.30"), ("network-3.nnue", "+0.26")]
    {
        assert_value(&released(name), value);
    }
    let folder = tempfile::tempdir().unwrap();
    assert_value(&unpacked("network-4.zst", folder.path()), "-4.40");
}

fn unpacked(name: &str, folder: &Path) -> PathBuf {
    let path = folder.join("unpacked");
    fs::write(&path, zstd::decode_all(fs::File::open(released(name)).unwrap()).unwrap()).unwrap();
    path
}

#[track_caller]
fn assert_value(network: &Path, value: &str) {
    let mut client = UciClient::start();
    client.send(&format!("setoption name EvalFile value {}", network.display()));
    client.send("position startpos moves e2e4 d7d5 e4d5\neval");
    assert_eq!(client.synchronise(), [format!("Final evaluation       {value} (white side)")]);
}

#[cfg(feature = "train")]
#[test]
fn checkpoints_give_their_own_networks() {
    for (name, value) in [("checkpoint-1.zst", "+0.52"), ("checkpoint-2.zst", "-4.40")] {
        let folder = tempfile::tempdir().unwrap();
        let paths = [unpacked(name, folder.path()), released("games-1.pmg"), folder.path().join("out")];
        let [checkpoint, games, out] = paths.each_ref().map(|path| path.to_str().unwrap());
        output(&["train", "fit", games, "--start", checkpoint, "--out", out, "--epochs", "1", "--rate", "0"]);
        assert_value(out.as_ref(), value);
    }
}

#[test]
fn a_pawn_search_is_read_and_carried_on() {
    let folder = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(released("pawns-1")).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    let folder = folder.path().to_str().unwrap();
    assert!(output(&["pawns", "tally", folder, "--json"]).contains(r#""placements":"705016427148""#));
    output(&["pawns", "bfs", "--dir", folder, "--files", "2", "--deficit", "2"]);
    assert!(output(&["pawns", "tally", folder, "--json"]).contains(r#""placements":"2732545250820""#));
}

#[test]
fn a_saved_game_keeps_its_moves_sides_and_level() {
    let path = released("game-1.pgn");
    let (_, out, _) = run_on(b"history\n", &["play", "--load", path.to_str().unwrap()]);
    assert!(out.contains("You play White against level 2") && out.contains("2. Nf3"), "{out}");
}

#[cfg(feature = "train")]
#[test]
fn games_give_all_their_positions() {
    let folder = tempfile::tempdir().unwrap();
    for (name, positions) in [("games-1.pmg", 158), ("games-2.pmg", 51)] {
        let out = folder.path().join(name).display().to_string();
        let games = released(name).display().to_string();
        let (status, fitted, damage) = run(&["train", "fit", &games, "--out", &out, "--epochs", "1"]);
        let counts = format!("3 games (0 repeats dropped), {positions} positions");
        assert!(status == 0 && fitted.starts_with(&counts) && damage.is_empty(), "{fitted}{damage}");
    }
}

#[cfg(feature = "train")]
#[test]
fn a_policy_is_trained_from() {
    let folder = tempfile::tempdir().unwrap();
    let [trained, problems] =
        ["trained", "problems"].map(|name| folder.path().join(name).display().to_string());
    let policy = released("policy-1.bin").display().to_string();
    fs::write(&problems, "6k1/8/8/5K2/8/8/8/Q7 w - - bm #4;\n".repeat(2)).unwrap();
    assert!(
        output(&["train", "mates", &problems, "--start", &policy, "--out", &trained])
            .starts_with("2 of 2 proved")
    );
}
