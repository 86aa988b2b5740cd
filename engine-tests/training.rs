//! `proofmate train`, from the first network to the next.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::command_line::run;

fn path(folder: &tempfile::TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().into()
}

fn self_play(file: &str, games: &str, more: &[&str]) -> (i32, String, String) {
    run(&[&["train", "selfplay", "--nodes", "60", "--threads", "1", "--out", file, "--games", games], more]
        .concat())
}

#[test]
fn interrupted_self_play_carries_on_to_the_same_games() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, cut) = (path(&folder, "whole"), path(&folder, "cut"));
    let (_, summary, _) = self_play(&whole, "6", &[]);
    let bytes = fs::read(&whole).unwrap();
    fs::write(&cut, &bytes[..bytes.len() - 9]).unwrap();
    assert_eq!(self_play(&cut, "6", &[]).1, summary.replace("whole", "cut"));
    assert!(fs::read(&cut).unwrap().ends_with(&bytes[bytes.len() - 60..]));
}

#[test]
fn whole_lines_give_fewer_positions_a_game_and_the_same_games_on_any_threads() {
    let folder = tempfile::tempdir().unwrap();
    let [one, three, network] = ["one", "three", "new"].map(|name| path(&folder, name));
    let play = ["train", "selfplay", "--nodes", "200", "--games", "12", "--seed", "1", "--whole-lines"];
    let (_, played, _) = run(&[&play[..], &["--out", &one, "--threads", "1"]].concat());
    run(&[&play[..], &["--out", &three, "--threads", "3"]].concat());
    assert!(fs::read(&one).unwrap() == fs::read(&three).unwrap());

    let (_, fitted, errors) = run(&["train", "fit", &one, "--out", &network, "--epochs", "1"]);
    let number_before = |text: &str, word| -> usize {
        text.split_once(word).unwrap().0.split_whitespace().last().unwrap().parse().unwrap()
    };
    let (plies, positions) = (number_before(&played, " plies"), number_before(&fitted, " positions"));
    assert!((plies / 10..plies * 2 / 5).contains(&positions), "{played}{fitted}{errors}");
}

#[test]
fn self_play_and_matches_start_from_a_book() {
    let folder = tempfile::tempdir().unwrap();
    let [book, games] = ["book", "games"].map(|name| path(&folder, name));
    // The pawns are locked, so every game from here is drawn.
    fs::write(&book, "4k3/8/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/4K3 w - -\n").unwrap();
    assert_eq!(self_play(&games, "10", &["--book", &book]).0, 0);
    let stored = String::from_utf8_lossy(&fs::read(&games).unwrap()).into_owned();
    assert_eq!(stored.matches("/PpPpPpPp/").count(), 6);
    let (_, out, errors) = run(&["train", "match", "--book", &book, "--games", "4", "--nodes", "60"]);
    assert!(out.starts_with("4 games: +0 =4 -0"), "{out}{errors}");
}

#[test]
fn the_squares_the_scale_and_the_pairs_learn_at_their_own_rates() {
    let folder = tempfile::tempdir().unwrap();
    let (squares, pairs) = (768 * 256 * 2, 10_272 * 128);
    let (biases, outputs) = (256 * 2, 8 * 2 * 256 * 2);
    let scales = squares + biases + outputs..squares + biases + 2 * outputs;
    let changed_parts = |option| {
        let [before, after] = seed_and_fit(&folder, &[option, "0"]);
        let first_pair = before.len() - pairs;
        [0..squares, squares..scales.start, scales.clone(), scales.end..first_pair, first_pair..before.len()]
            .map(|part| before[part.clone()] != after[part])
    };
    assert_eq!(changed_parts("--square-rate"), [false, true, true, true, true]);
    assert_eq!(changed_parts("--scale-rate"), [true, true, false, true, true]);
    assert_eq!(changed_parts("--pair-rate"), [true, true, true, true, false]);
}

/// The seed network and a short fit that starts from it, both without their headers.
fn seed_and_fit(folder: &tempfile::TempDir, options: &[&str]) -> [Vec<u8>; 2] {
    let [games, seed, new] = ["games", "seed", "new"].map(|name| path(folder, name));
    run(&["train", "seed", "--out", &seed]);
    self_play(&games, "2", &["--seed", "1"]);
    let fit = ["train", "fit", &games, "--start", &seed, "--out", &new, "--epochs", "2", "--rate", "0.01"];
    run(&[&fit, options].concat());
    [seed, new].map(|file| fs::read(file).unwrap().split_off(12))
}

#[test]
fn a_share_of_the_start_is_mixed_into_the_fit() {
    let folder = tempfile::tempdir().unwrap();
    let [start, whole] = seed_and_fit(&folder, &[]);
    let [_, mixed] = seed_and_fit(&folder, &["--start-share", "0.25"]);
    let weight = |file: &[u8], index: usize| i32::from(i16::from_le_bytes(file.as_chunks().0[index]));
    let moved = |file: &[u8], index| weight(file, index) - weight(&start, index);
    assert!((0..768 * 256).all(|index| (4 * moved(&mixed, index) - 3 * moved(&whole, index)).abs() <= 4));
    assert!((0..768 * 256).any(|index| moved(&whole, index).abs() > 8));
}

#[test]
fn joined_files_train_a_network_that_plays() {
    let folder = tempfile::tempdir().unwrap();
    let [seed, first, second, joined, network] =
        ["seed", "a", "b", "a and b", "new"].map(|name| path(&folder, name));
    assert_eq!(run(&["train", "seed", "--out", &seed]).0, 0);
    self_play(&first, "8", &["--network", &seed, "--seed", "1"]);
    self_play(&second, "4", &["--network", &seed, "--seed", "2"]);
    fs::write(&joined, [&first, &second, &first].map(|file| fs::read(file).unwrap()).concat()).unwrap();

    let (status, out, errors) =
        run(&["train", "fit", &joined, "--out", &network, "--epochs", "10", "--rate", "0.02"]);
    assert!(status == 0 && out.starts_with("12 games (8 repeats dropped)"), "{out}{errors}");
    let error = |line: &str| line.split([' ', ',']).nth(3).unwrap().parse::<f64>().unwrap();
    assert!(error(out.lines().last().unwrap()) < error(out.lines().nth(1).unwrap()) / 2.0, "{out}");
    assert_eq!(self_play(&path(&folder, "next"), "1", &["--network", &network]).0, 0);
}

#[test]
fn a_fit_that_is_killed_carries_on_to_the_same_network() {
    let folder = tempfile::tempdir().unwrap();
    let [games, whole, resumed, checkpoint] =
        ["games", "whole", "resumed", "state"].map(|name| path(&folder, name));
    self_play(&games, "3", &["--seed", "1"]);
    let fit = ["train", "fit", &games, "--epochs", "12", "--threads", "1"];
    run(&[&fit[..], &["--out", &whole]].concat());

    let saving = [&fit[..], &["--out", &resumed, "--checkpoint", &checkpoint]].concat();
    let mut child =
        Command::new(env!("CARGO_BIN_EXE_proofmate")).args(&saving).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("epoch 2:")));
    child.kill().unwrap();
    child.wait().unwrap();
    let (status, out, errors) = run(&saving);
    assert!(status == 0 && errors.is_empty() && !out.contains("epoch 2:"), "{out}{errors}");
    assert!(fs::read(&whole).unwrap() == fs::read(&resumed).unwrap());

    let (status, _, errors) = run(&[&saving[..], &["--lookahead", "0.5"]].concat());
    assert!(status == 1 && errors.contains("other games or settings"), "{errors}");
    let next = path(&folder, "next");
    run(&["train", "fit", &games, "--start", &checkpoint, "--out", &next, "--epochs", "1", "--rate", "0"]);
    assert!(fs::read(&whole).unwrap() == fs::read(&next).unwrap());

    let mut bytes = fs::read(&checkpoint).unwrap();
    bytes[999] ^= 1;
    fs::write(&checkpoint, bytes).unwrap();
    assert!(run(&["train", "fit", &games, "--start", &checkpoint, "--out", &next]).2.contains("is damaged"));
}

#[test]
fn a_match_in_pgn_becomes_games_to_train_on() {
    let folder = tempfile::tempdir().unwrap();
    let [pgn, games, network] = ["match.pgn", "games", "new"].map(|name| path(&folder, name));
    let scored = "[FEN \"4k3/8/8/8/8/8/4P3/1R2K3 w B - 0 1\"]\n[Result \"1-0\"]\n\n1. O-O-O {+9.10} Ke7 {-9.20} 1-0\n\n";
    fs::write(&pgn, format!("{scored}[Result \"0-1\"]\n\n1. e4 e5 0-1\n\n{scored}")).unwrap();
    let import = || run(&["train", "import", &pgn, "--out", &games]);
    let (status, out, errors) = import();
    assert!(status == 0 && out.ends_with("2 games, 4 plies; 1 games skipped\n"), "{out}{errors}");
    assert!(errors.contains("game 2, line 6: no move has a score"), "{errors}");
    assert!(import().2.contains("will not be replaced"));
    let (_, out, errors) = run(&["train", "fit", &games, "--out", &network, "--epochs", "1"]);
    assert!(out.starts_with("1 games (1 repeats dropped), 2 positions"), "{out}{errors}");
}

#[test]
fn the_searchs_policy_is_trained_on_games_and_replaces_only_its_own_kind_of_file() {
    let folder = tempfile::tempdir().unwrap();
    let [games, weights, empty] = ["games", "weights", "empty"].map(|name| path(&folder, name));
    self_play(&games, "4", &["--seed", "1"]);
    let fit = |games: &str, out: &str| run(&["train", "ordering", games, "--out", out, "--epochs", "20"]);
    let (status, out, errors) = fit(&games, &weights);
    let losses: Vec<f32> =
        out.lines().map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect();
    assert!(status == 0 && losses.len() == 20 && losses[19] < 0.8 * losses[0], "{out}{errors}");
    assert_eq!(fit(&games, &weights).1, out);
    assert!(fit(&games, &games).2.contains("will not be replaced"));
    fs::write(&empty, "").unwrap();
    assert!(fit(&empty, &weights).2.contains("no quiet move"));
}

#[test]
fn a_policy_is_trained_on_proofs_and_can_be_carried_on_from() {
    let folder = tempfile::tempdir().unwrap();
    let (problems, policy) = (path(&folder, "problems"), path(&folder, "policy"));
    fs::write(&problems, "6k1/8/8/5K2/8/8/8/Q7 w - - bm #4;\n".repeat(2)).unwrap();
    for start in [&[][..], &["--start", &policy]] {
        let (status, out, errors) = run(&[&["train", "mates", &problems, "--out", &policy], start].concat());
        let costs: Vec<f32> =
            out.split(' ').filter(|word| word.contains('.')).map(|word| word.parse().unwrap()).collect();
        assert!(
            status == 0 && out.starts_with("2 of 2 proved") && (costs[1] < costs[0] || !start.is_empty()),
            "{out}{errors}"
        );
    }
}

#[test]
fn a_wrong_file_is_refused_with_the_cause_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (notes, out) = (path(&folder, "notes"), path(&folder, "out"));
    fs::write(&notes, "my notes").unwrap();
    for ((status, _, errors), cause) in [
        (self_play(&notes, "1", &[]), "not a file of Proofmate games"),
        (self_play(&out, "1", &["--network", &notes]), "not a Proofmate network"),
        (self_play(&out, "1", &["--book", &notes]), "line 1"),
        (run(&["train", "fit", &notes, "--out", &out]), "not a file of Proofmate games"),
        (run(&["train", "seed", "--out", &notes]), "will not be replaced"),
        (run(&["train", "fit", &notes, "--out", &out, "--checkpoint", &notes]), "will not be replaced"),
        (run(&["train", "import", &notes, "--out", &out]), "no game"),
    ] {
        assert!(status == 1 && errors.contains(cause), "{errors}");
    }
    assert_eq!(fs::read_to_string(&notes).unwrap(), "my notes");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(feature = "tune")]
#[test]
fn a_match_gives_each_player_its_own_tunables() {
    let result =
        |settings: &[&str]| run(&[&["train", "match", "--games", "20", "--nodes", "300"], settings].concat());
    assert!(result(&[]).1.contains(" +0 Elo"));
    assert_ne!(result(&["--set", "futility_base=20"]).1, result(&[]).1);
    assert!(result(&["--set", "futility_base=1"]).2.contains("from 20 to 300"));
    assert!(
        run(&["train", "spsa"])
            .1
            .lines()
            .any(|line| line.starts_with("futility_base, int, ") && line.ends_with(", 20, 300, 14, 0.002"))
    );
}

#[cfg(feature = "tune")]
#[test]
fn tuning_reports_the_named_tunables_alike_on_any_number_of_threads() {
    let tune = |name: &str, threads: &str| {
        let options = ["--set", "futility_base=299", "--games", "8", "--nodes", "200", "--threads", threads];
        run(&[&["train", "tune", name], &options[..]].concat())
    };
    let (status, out, _) = tune("futility_base", "1");
    let value = out.trim_end().strip_prefix("8 games: futility_base=").map(str::parse::<i32>);
    assert!(status == 0 && matches!(value, Some(Ok(290..=300))), "{out}");
    assert_eq!(tune("futility_base", "2").1, out);
    assert!(tune("futility", "1").2.contains("futility"));
}

#[test]
fn a_match_favours_the_trained_network_and_its_games_calibrate_the_scores() {
    let folder = tempfile::tempdir().unwrap();
    let (seed, games) = (path(&folder, "seed"), path(&folder, "games"));
    run(&["train", "seed", "--out", &seed]);
    let (status, out, _) = run(&["train", "match", &seed, "--games", "19", "--nodes", "100"]);
    assert!(status == 0 && out.starts_with("20 games: ") && out.contains(", -"), "{out}");
    self_play(&games, "20", &["--seed", "1"]);
    let (status, out, _) = run(&["train", "calibrate", &games]);
    assert!(status == 0 && out.starts_with("even chance "), "{out}");
}
