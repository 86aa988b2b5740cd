//! `proofmate review` and `proofmate suite`.

use std::fs;

use serde_json::{Value, json};

use crate::command_line::{run, run_on};

const SLOW_MATE: &str = "1. e4 d6 2. Qh5 Nc6 3. Bc4 b6 4. Qxf7+ Kd7 5. Qe6+ Ke8 *\n\n";
const ANNOTATED: &str = r#"[White "Ann"]
[Black "Bob"]
[Result "1-0"]

1. e4 { [%eval 9.99] [%clk 0:05:00] } e5 2. Qh5 $5 {bold} (2. Nf3 Nc6) Nc6 3. Bc4 Nf6 {oops} 4. Qxf7# 1-0

"#;

/// What `review` prints for these games, at a limit that keeps the tests quick.
fn review(games: &str, flags: &[&str]) -> String {
    let (status, out, errors) =
        run_on(games.as_bytes(), &[&["review", "-", "--nodes", "2000"], flags].concat());
    assert_eq!(status, 0, "{errors}");
    out
}

fn objects(out: &str) -> Vec<Value> {
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn moves_from(fen: &str, moves: &str) -> Value {
    objects(&review(&format!("[FEN \"{fen}\"]\n\n{moves} *"), &["--json"]))[0]["moves"].take()
}

#[test]
fn json_gives_each_moves_score_verdict_and_reason() {
    let game = &objects(&review(ANNOTATED, &["--json"]))[0];
    assert_eq!((&game["game"], &game["tags"]["White"]), (&json!(1), &json!("Ann")));
    assert!(game["accuracy"]["white"].as_f64().unwrap() > game["accuracy"]["black"].as_f64().unwrap());
    let [first, .., blunder, mate] = &game["moves"].as_array().unwrap()[..] else { panic!("{game}") };
    assert!(first["cp"].as_i64().unwrap().abs() < 100 && first["judgement"].is_null(), "{first}");
    assert_eq!(
        json!(["move", "san", "mate", "judgement", "reason", "missed_mate"].map(|field| &blunder[field])),
        json!(["g8f6", "Nf6", 1, "blunder", "It allows mate in 1: 4. Qxf7#.", null])
    );
    assert!(blunder["line"][0] == blunder["best"] && blunder["best"] != blunder["move"]);
    assert_eq!(json!([mate["mate"], mate["judgement"], mate["can_no_longer_mate"]]), json!([0, null, []]));
}

#[test]
fn a_mate_is_missed_only_if_the_move_gives_none_as_short() {
    let slow = &objects(&review(SLOW_MATE, &["--json"]))[0]["moves"][8];
    assert_eq!(
        json!([slow["missed_mate"], slow["best"], slow["judgement"]]),
        json!([1, "c4e6", "inaccuracy"])
    );
    // Either rook mates at once, and either begins a mate in two.
    for mv in ["Ra8#", "Rb8#"] {
        assert_eq!(moves_from("6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1", mv)[0]["missed_mate"], Value::Null);
    }
    for (mv, missed) in [("Ra7", json!(null)), ("Rb7", json!(null)), ("Kf2", json!(2))] {
        assert_eq!(moves_from("7k/8/8/8/8/8/R7/1R2K3 w - - 0 1", mv)[0]["missed_mate"], missed, "{mv}");
    }
    let stalemate = &moves_from("8/k1P5/2K5/8/8/8/8/8 w - - 0 1", "c8=Q")[0];
    assert_eq!(
        json!([stalemate["missed_mate"], stalemate["cp"], stalemate["judgement"]]),
        json!([2, 0, "blunder"])
    );
    assert!(stalemate["reason"].as_str().unwrap().contains("stalemate"));
}

#[test]
fn a_lost_piece_and_the_last_chance_to_mate_are_named() {
    let moves = moves_from("4k3/7p/8/8/8/8/8/3QK3 w - - 0 1", "1. Qd7+ Kxd7 2. Kf2");
    assert_eq!(moves[0]["reason"], "The queen on d7 hangs to Kxd7.");
    assert_eq!(json!([0, 1, 2].map(|ply| &moves[ply]["can_no_longer_mate"])), json!([[], ["white"], []]));
}

#[test]
fn the_users_notes_stay_and_a_second_review_adds_nothing() {
    let once = review(&format!("{ANNOTATED}{SLOW_MATE}"), &[]);
    let flat = once.replace('\n', " ");
    for text in [
        "[WhiteAccuracy \"",
        "[BlackAverageLoss \"",
        "{[%clk 0:05:00]}",
        "Qh5 $5 {[%eval ",
        "{bold}",
        "( 2. Nf3 Nc6 )",
        "Nf6 $4 {[%eval #1]} {oops} {Proofmate: a blunder. It allows mate in 1: 4. Qxf7#.",
        "( 5. Be6# {Proofmate} )",
    ] {
        assert!(flat.contains(text), "'{text}' is missing from:\n{once}");
    }
    assert!(!once.contains("9.99"));
    assert_eq!(review(&once, &[]), once);
    // A review at another limit replaces the earlier one.
    let (_, shallow, _) = run_on(once.as_bytes(), &["review", "-", "--nodes", "1"]);
    assert_eq!(review(&shallow, &[]), once);
    // What the user has added to our notes makes them the user's.
    let edited = flat
        .replace("Be6# {Proofmate}", "Be6# {Proofmate} {pretty}")
        .replace("Be6# was best.", "Be6# was best. Ouch!");
    let again = review(&edited, &[]).replace('\n', " ");
    assert_eq!(
        ["{pretty}", "Ouch!", "( 5. Be6#", "misses mate in 1"].map(|text| again.matches(text).count()),
        [1; 4]
    );
}

#[test]
fn a_review_is_replaced_even_after_another_program_has_joined_its_comments() {
    let game = "[FEN \"4k3/7p/8/8/8/8/8/3QK3 w - - 0 1\"]\n\n1. Qd7+ {Proofmate says Qd5 was best.} Kxd7 {sad} 2. Kf2 *";
    let once = review(game, &[]);
    assert!(once.contains("$4") && once.replace('\n', " ").contains("White can no longer mate"), "{once}");
    assert_eq!(review(&once.replace("} {", " ").replace("}\n{", "\n"), &[]), once);
}

#[test]
fn the_page_has_every_game_and_keeps_the_users_text_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    let games =
        ANNOTATED.replace("Ann", "</script><b>").replace("oops", "[%clk 0:01:00] <!-- oops") + SLOW_MATE;
    review(&games, &["--html", path.to_str().unwrap(), "--player", "</script><b>"]);
    let page = fs::read_to_string(path).unwrap();
    assert!(!page.contains("<b>") && !page.contains("<!-- oops") && page.ends_with("</html>\n"));
    let data = page.split("class=\"game\">").skip(1).map(|rest| rest.split_once("</script>").unwrap().0);
    let games = objects(&data.collect::<String>());
    assert_eq!((games.len(), &games[0]["sides"][0]["name"]), (2, &json!("</script><b>")));
    let blunder = &games[0]["moves"][5];
    assert_eq!(
        json!([blunder["judgement"], blunder["comment"], blunder["scene"]["lastMove"]]),
        json!(["blunder", "<!-- oops", ["g8", "f6"]])
    );
    assert_eq!(games[1]["moves"][8]["better"][0]["scene"]["check"], "d7");
}

#[test]
fn a_game_is_reviewed_to_its_last_move_whatever_could_have_ended_it() {
    for (fen, moves) in [
        ("8/k1P5/2K5/8/8/8/8/8 w - - 0 1", "c8=Q -- Qb7#"),
        ("4k3/8/8/8/8/8/8/3NK3 w - - 0 1", "Kd2 Kd7 Ke3"),
        ("4k3/8/8/8/8/8/8/3RK3 w - - 99 80", "Kd2 Kd7 Ke3+"),
        ("4k3/8/8/8/8/8/8/3RK3 w - - 0 1", "Kf1 Kf8 Ke1 Ke8 Kf1 Kf8 Ke1 Ke8 Kf1 Kf8"),
    ] {
        assert_eq!(moves_from(fen, moves).as_array().unwrap().len(), moves.split(' ').count(), "{moves}");
    }
}

#[test]
fn verdicts_depend_on_neither_threads_nor_other_games() {
    let games = [SLOW_MATE, ANNOTATED, SLOW_MATE].concat();
    let all = objects(&review(&games, &["--json", "--threads", "1"]));
    assert_eq!(all[0]["moves"], all[2]["moves"]);
    assert_eq!(objects(&review(&games, &["--json", "--threads", "3"])), all);
    assert_eq!(objects(&review(&games, &["--json", "--shard", "2/2"])), all[1..2]);
}

#[test]
fn passes_chess960_other_letters_and_empty_games_are_reviewed() {
    let games = "[Event \"empty\"]\n\n*\n\n1. Sf3 -- 2. e4 *\n\n\
        [Variant \"Chess960\"]\n[FEN \"4k3/p7/8/8/8/8/8/6KR w K - 0 1\"]\n\n1. O-O *";
    let games = objects(&review(games, &["--json", "--letters", "de"]));
    assert_eq!(games[0]["moves"], json!([]));
    assert_eq!(json!([0, 1].map(|ply| &games[1]["moves"][ply]["move"])), json!(["g1f3", "0000"]));
    assert_eq!(games[2]["moves"][0]["move"], "g1h1");
}

#[test]
fn a_players_games_are_summed_up() {
    let games = [ANNOTATED, SLOW_MATE, ANNOTATED].concat();
    let summary = &objects(&review(&games, &["--json", "--player", "bob"]))[3]["summary"];
    assert_eq!(
        json!(["games", "losses", "moves", "blunders"].map(|field| &summary[field])),
        json!([2, 2, 6, 2])
    );
    let games = ANNOTATED.replace("Ann", "Lee, Bob A.").replace("\"Bob\"", "\"LEE, Bob\"");
    assert_eq!(objects(&review(&games, &["--json", "--player", "Bob Lee"]))[1]["summary"]["losses"], 1);
    let (_, _, errors) = run_on(SLOW_MATE.as_bytes(), &["review", "-", "--nodes", "1", "--player", "Eve"]);
    assert!(errors.contains("no game has 'Eve'"), "{errors}");
}

#[test]
fn bad_input_is_reported_in_its_place_and_no_file_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.pgn");
    let (name, games) = (path.to_str().unwrap(), format!("1. e4 Ke7 *\n\n{SLOW_MATE}"));
    fs::write(&path, &games).unwrap();
    let (status, _, errors) = run(&["review", name, "missing.pgn", "--nodes", "1", "--out", name]);
    assert!(status == 1 && errors.contains("missing.pgn") && errors.contains("not written"), "{errors}");
    assert_eq!(
        (fs::read_to_string(&path).unwrap(), fs::read_dir(&folder).unwrap().count()),
        (games.clone(), 1)
    );

    let (status, out, _) = run(&["review", name, "--nodes", "1", "--json", "--out", name]);
    let reports = objects(&out);
    assert!(status == 1 && reports[0]["error"].as_str().unwrap().contains("Ke7") && reports[1]["game"] == 2);
    let written = fs::read_to_string(&path).unwrap();
    assert!(
        written.starts_with("% game 1, line 1: ")
            && written.contains("% 1. e4 Ke7 *\n")
            && written.contains("[%eval "),
        "{written}"
    );
    assert_eq!(fs::read_to_string(path.with_extension("pgn.bak")).unwrap(), games);
}

const SUITE: &str = "\
4k3/8/8/3q4/8/8/8/3RK3 w - - bm Rxd5; id \"takes\";
4k3/8/8/3q4/8/8/8/3RK3 w - - am Rxd5 id \"avoids\"
8/k1P5/2K5/8/8/8/8/8 w - - dm 2;
8/k1P5/2K5/8/8/8/8/8 w - - dm 1;
2R5/k7/2K5/8/8/8/8/8 b - - bm #-1;
2R5/k7/2K5/8/8/8/8/8 b - - dm 1;
";

#[test]
fn a_suite_counts_the_tests_that_are_solved() {
    let (status, out, _) = run_on(SUITE.as_bytes(), &["suite", "-", "--nodes", "5000"]);
    assert!(status == 0 && out.starts_with("takes: solved by Rxd5") && out.ends_with("\n3 of 6\n"), "{out}");
    let (_, out, errors) = run_on(SUITE.as_bytes(), &["suite", "-", "--nodes", "5000", "--json"]);
    let solved: Vec<_> = objects(&out).iter().map(|test| test["solved"] == true).collect();
    assert_eq!((solved, errors.as_str()), (vec![true, false, true, false, true, false], "3 of 6\n"));
}

#[test]
fn a_bad_test_is_named_and_not_counted() {
    let start = "8/k1P5/2K5/8/8/8/8/8 w - -";
    for (line, cause) in [
        ("8/8 w - - bm e4;".into(), "bad FEN"),
        (format!("{start} bm Qh5;"), "'Qh5' is illegal"),
        (format!("{start} dm 0;"), "from 1 to"),
        (format!("{start} id \"x\";"), "nothing to test"),
        ("2Q5/k7/2K5/8/8/8/8/8 b - - bm Ka6;".into(), "illegal"),
    ] {
        let (status, out, _) = run_on(line.as_bytes(), &["suite", "-"]);
        assert!(status == 1 && out.contains(cause) && out.ends_with("\n0 of 0\n"), "{out}");
    }
}
