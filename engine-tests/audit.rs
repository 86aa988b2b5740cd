//! `proofmate audit`.

use std::fs;

use serde_json::{Value, json};

use crate::command_line::{run, run_on};
use crate::support::process::spawn_piped;

const GAMES: &str = r#"[Event "fine"]
[Result "0-1"]
[Termination "Time forfeit"]

1. e4 { [%clk 0:00:01] } 1... e5 0-1

[Site "https://example.org/2"]
[White "A \"B\""]
[Black "C"]
[Result "0-1"]
[Termination "Time forfeit"]
[FEN "4k3/8/8/8/8/8/3Q4/4K3 w - - 0 1"]

1. Qd3 {mine} (1. Qd4) Ke7 0-1

[Event "broken"]

1. e5 1-0

[Result "1/2-1/2"]
[Termination "Game drawn by timeout vs insufficient material"]
[FEN "8/8/8/3k4/3p4/3N4/3K4/8 b - - 0 1"]

1/2-1/2

"#;

fn parse(out: &str) -> Vec<Value> {
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn numbers(out: &str) -> Vec<u64> {
    parse(out).iter().map(|object| object["game"].as_u64().unwrap()).collect()
}

#[test]
fn wrong_games_are_listed_and_a_broken_one_is_skipped() {
    let (status, out, errors) = run_on(GAMES.as_bytes(), &["audit", "-"]);
    let lines: Vec<&str> = out.lines().collect();
    let expected = "game 2 (A \"B\" - C, https://example.org/2): 0-1 should be 1/2-1/2: \
                    Black won on time but could not mate (material)";
    assert_eq!((status, lines.len(), lines[0]), (1, 2, expected));
    assert!(
        lines[1].starts_with("game 4: 1/2-1/2 should be 1-0: Black ran out of time")
            && lines[1].ends_with('#')
    );
    assert!(errors.contains("game 3, line 18: move 1. 'e5'"), "{errors}");
    assert!(errors.contains("4 games: 2 wrongly decided, 0 undetermined, 1 broken"), "{errors}");

    let objects = parse(&run_on(GAMES.as_bytes(), &["audit", "--json"]).1);
    let fields = ["game", "result", "right_result", "rule"].map(|name| objects[0][name].clone());
    assert_eq!(json!(fields), json!([2, "0-1", "1/2-1/2", "unwinnable-timeout"]));
    assert_eq!(objects[0]["tags"]["White"], "A \"B\"");
    assert!(objects[1]["helpmate"].as_array().unwrap().len() > 5);
}

#[test]
fn corrected_games_keep_their_notes_and_pass_a_second_audit() {
    let folder = tempfile::tempdir().unwrap();
    let [games, corrected, missing] = ["my games.pgn", "corrigé.pgn", "none.pgn"]
        .map(|name| folder.path().join(name).display().to_string());
    fs::write(&games, GAMES).unwrap();
    run(&["audit", &games, "--pgn-out", &corrected]);
    let text = fs::read_to_string(&corrected).unwrap();
    for part in ["[Result \"1/2-1/2\"]", "[OriginalResult \"0-1\"]", "{mine} ( 1. Qd4 )", "[Result \"1-0\"]"]
    {
        assert!(text.contains(part), "{text}");
    }
    let (status, out, errors) = run(&["audit", &corrected]);
    assert!(status == 0 && out.is_empty() && errors.starts_with("2 games: 0 wrongly"), "{errors}");

    assert_eq!(run(&["audit", &games, "--pgn-out", &games]).0, 2);
    assert_eq!(run(&["audit", &missing, "--pgn-out", &games]).0, 1);
    assert_eq!(fs::read_to_string(&games).unwrap(), GAMES);
    let (status, out, errors) = run(&["audit", &missing, &games]);
    assert!(status == 1 && out.starts_with(&format!("{games}: game 2 ")) && errors.contains("none.pgn: "));
}

#[test]
fn shards_add_up_to_the_whole_on_any_number_of_threads() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, GAMES.repeat(400)).unwrap();
    let audit = |more: &[&str]| run(&[&["audit", "--json", file.path().to_str().unwrap()], more].concat());
    let whole = audit(&["--threads", "1"]).1;
    assert_eq!(numbers(&whole), (1..=800).map(|index| 2 * index).collect::<Vec<_>>());
    assert_eq!(audit(&["--threads", "4"]).1, whole);
    for shards in [["1/3", "2/3", "3/3"], ["0/3", "1/3", "2/3"]] {
        let mut joined = parse(&shards.map(|shard| audit(&["--shard", shard]).1).concat());
        joined.sort_by_key(|object| object["game"].as_u64());
        assert_eq!(joined, parse(&whole));
    }
    assert_eq!(["4/3", "1/0", "1"].map(|shard| audit(&["--shard", shard]).0), [2; 3]);
}

#[test]
fn zstd_is_read_in_frames_and_other_packings_are_named() {
    let frame = zstd::encode_all(GAMES.as_bytes(), 3).unwrap();
    let skippable = [0x50, 0x2a, 0x4d, 0x18, 4, 0, 0, 0, 1, 2, 3, 4];
    let packed = [&skippable[..], &frame, &skippable, &frame].concat();
    assert_eq!(numbers(&run_on(&packed, &["audit", "--json"]).1), [2, 4, 6, 8]);

    let (status, out, errors) = run_on(&packed[..packed.len() - 20], &["audit", "--json"]);
    assert!(status == 1 && numbers(&out).starts_with(&[2]) && errors.contains("-: after game "), "{errors}");
    for (input, cause) in [(&b"\x1f\x8b\x08\0"[..], "packed with gzip"), (b"", "holds no game")] {
        let (status, _, errors) = run_on(input, &["audit"]);
        assert!(status == 1 && errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_missing_or_contradicted_result_does_not_pass_in_silence() {
    let head = "[Result \"1/2-1/2\"]\n\n1. e4 e5 2. Nf3 {Black loses on time}";
    let (status, out, errors) = run_on(head.as_bytes(), &["audit"]);
    assert!(status == 0 && out.contains("should be 1-0") && errors.contains("cut off"), "{errors}");
    let (status, out, errors) = run_on(format!("{head} 0-1").as_bytes(), &["audit"]);
    assert!(status == 1 && out.is_empty() && errors.contains("contradicts the Result tag"), "{errors}");
}

#[test]
fn doubts_are_told_and_nothing_is_rewritten_for_them() {
    let games = "[Result \"1:0 (time)\"] 1. f3 e5 2. g4 Dh4#\n\n\
                 [Termination \"Unknown\"] [FEN \"4k3/8/8/8/8/8/3Q4/4K3 w\"] 1. Dd3 0-1";
    let file = tempfile::NamedTempFile::new().unwrap();
    let (status, out, errors) =
        run_on(games.as_bytes(), &["audit", "--letters", "de", "--pgn-out", file.path().to_str().unwrap()]);
    assert_eq!((status, out, fs::read(&file).unwrap()), (0, String::new(), Vec::new()));
    for part in
        ["Result tag '1:0 (time)'", "game 2, line 3: unclear: Black could not mate", "0 broken, 1 unclear"]
    {
        assert!(errors.contains(part), "{errors}");
    }
}

#[test]
fn the_corrected_games_are_whole_although_the_output_is_closed() {
    let folder = tempfile::tempdir().unwrap();
    let [games, corrected] =
        ["games.pgn", "out.pgn.zst"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&games, "1. f3 e5 2. g4 Qh4# 1-0\n\n".repeat(6000)).unwrap();
    let mut child = spawn_piped(&["audit", &games, "--pgn-out", &corrected]);
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    let text = String::from_utf8(zstd::decode_all(&fs::read(corrected).unwrap()[..]).unwrap()).unwrap();
    assert_eq!(text.matches("[Result \"0-1\"]").count(), 6000);
}
