//! `save`, `load` and `replay`.

use std::fs;
use std::path::Path;

use super::*;

const ANNOTATED: &str =
    "[White \"Müller\"]\n[Result \"1-0\"]\n\n1. e4 {best} e5 (1... c5 $1) 2. Nf3 {natural} Nc6 1-0\n";

/// As [`play`], with `@` for a new folder that holds `content` as `a.pgn`, unless that is empty.
fn play_with(content: &[u8], input: &str, check: impl FnOnce(&str, &Path)) {
    let folder = tempfile::tempdir().unwrap();
    if !content.is_empty() {
        fs::write(folder.path().join("a.pgn"), content).unwrap();
    }
    check(&play(&["--color", "both"], &input.replace('@', folder.path().to_str().unwrap())), folder.path());
}

fn text(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

#[test]
fn a_saved_game_comes_back_with_its_sides_and_level() {
    play_with(b"", "level 2;color black;save @/my game.pgn;Nf6;fen;save \"@/my game.pgn\"", |out, folder| {
        assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
        assert_says(
            &text(folder, "my game.pgn"),
            &["[White \"Proofmate level 2\"]", "[Result \"*\"]", " Nf6 2. "],
        );
        let resumed = play(&["--load", folder.join("my game.pgn").to_str().unwrap()], "fen");
        assert_says(&resumed, &["You play Black against level 2", fens(out)[0]]);
    });
}

#[test]
fn the_first_version_of_our_tag_is_read() {
    let saved = b"[Proofmate \"1 engine=white level=7 later=word\"]\n\n1. e4 *";
    play_with(saved, "load @/a.pgn", |out, _| assert_says(out, &["White: Proofmate, level 7", "Black: you"]));
}

#[test]
fn a_failed_load_or_save_changes_nothing() {
    let input =
        "d4;fen;load @/a.pgn;load @/none.pgn;load @/a.pgn 2;load @;save @;save @/no/folder.pgn;fen;undo;fen";
    play_with(b"1. e4 e5 2. Ke3 *", input, |out, _| {
        assert_says(
            out,
            &[
                "game 1, line 1: move 2. 'Ke3' is illegal",
                "Cannot load",
                "no game 2",
                "Cannot load",
                "Cannot save",
                "Cannot save",
            ],
        );
        assert_eq!(fens(out)[1..], [fens(out)[0], START]);
    });
}

#[test]
fn comments_variations_and_replaced_moves_survive() {
    let latin1: Vec<u8> = ANNOTATED.chars().map(|character| character as u8).collect();
    play_with(&latin1, "load @/a.pgn;save @/b.pgn;undo;undo;undo;e6;save @/a.pgn", |out, folder| {
        assert_says(out, &["Result: 1-0"]);
        assert_says(
            &text(folder, "b.pgn"),
            &["Müller", "1. e4 {best} 1... e5 ( 1... c5 $1 ) 2. Nf3 {natural} 2... Nc6 1-0"],
        );
        let continued = text(folder, "a.pgn").replace('\n', " ");
        assert_says(&continued, &["1... e6 ( 1... e5 2. Nf3 {natural} 2... Nc6 ) ( 1... c5 $1 ) *"]);
    });
}

#[test]
fn replaced_moves_survive_second_thoughts() {
    play_with(ANNOTATED.as_bytes(), "load @/a.pgn;undo;undo;Bc4;undo;d4;save @/a.pgn", |_, folder| {
        assert_says(
            &text(folder, "a.pgn").replace('\n', " "),
            &["2. d4 ( 2. Bc4 ) ( 2. Nf3 {natural} 2... Nc6 )"],
        );
    });
    play_with(ANNOTATED.as_bytes(), "load @/a.pgn;save @/a.pgn;undo;undo;save @/a.pgn", |_, folder| {
        assert!(text(folder, "a.pgn.bak").contains("{natural}"));
    });
}

#[test]
fn saving_over_a_pipe_loses_nothing() {
    let two = ANNOTATED.repeat(2);
    play_with(two.as_bytes(), "d4;save @/a.pgn;d5;save @/a.pgn;new;load @/a.pgn 3;history", |out, folder| {
        let saved = text(folder, "a.pgn");
        assert!(
            saved.starts_with(&two) && saved.matches("1. d4").count() == 1 && out.ends_with("1. d4 d5\n"),
            "{saved}"
        );
    });
    let utf16: Vec<u8> = format!("\u{feff}{two}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    play_with(&utf16, "d4;save @/a.pgn;new;load @/a.pgn 3;history", |out, _| {
        assert!(out.ends_with("1. d4\n"), "{out}")
    });
    for input in
        ["d4;save @/a.pgn", "load @/a.pgn;undo;undo;save @/a.pgn", "load @/a.pgn;undo;undo;r;save @/a.pgn"]
    {
        play_with(ANNOTATED.as_bytes(), input, |_, folder| {
            assert!(
                text(folder, "a.pgn.bak") == ANNOTATED && !text(folder, "a.pgn").contains("Nf3"),
                "{input}"
            );
        });
    }
}

#[test]
fn a_replay_can_be_left_or_taken_over() {
    let input = "d4;replay @/a.pgn;;next;back;end;2;fen;stop;history;replay @/a.pgn;2;Bc4;history";
    play_with(ANNOTATED.as_bytes(), input, |out, _| {
        assert_says(
            out,
            &[
                "1. e4  White moves",
                "{best}",
                "1... e5  Black",
                "1. e4  White",
                "Result: 1-0",
                "KQkq - 0 2",
                "Back to your game",
                "\n1. d4\n",
                "You play White",
                "Black (Proofmate)",
                "\n1. e4 e5 2. Bc4 ",
            ],
        );
    });
}

#[test]
fn saving_part_of_a_replay_over_its_file_keeps_the_whole_game() {
    play_with(ANNOTATED.as_bytes(), "d4;replay @/a.pgn;next;save @/a.pgn;stop;history", |out, folder| {
        assert_says(out, &["what it held is in", "\n1. d4\n"]);
        assert_eq!(text(folder, "a.pgn.bak"), ANNOTATED);
    });
}

#[test]
fn a_game_saved_by_version_0_1_0_goes_on_in_its_own_file() {
    play_with(SAVED_BY_0_1_0.as_bytes(), "load @/a.pgn;color both;d4;save @/a.pgn", |out, folder| {
        assert_says(out, &["You play White against level 2"]);
        assert_says(&text(folder, "a.pgn"), &["2026.12.26", "1. e4 e5 2. Nf3 d6 ( 2... Nc6 ) 3. d4 *"]);
        assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
    });
}

fn packed(content: &[u8]) -> Vec<u8> {
    zstd::encode_all(content, 0).unwrap()
}

#[test]
fn a_loaded_game_keeps_its_bytes_in_the_file_or_its_copy() {
    let cyrillic = "[White \"Михаил Таль\"]\n\n1. e4 {Лучший первый ход} *\n";
    let windows_1251 = encoding_rs::WINDOWS_1251.encode(cyrillic).0.into_owned();
    let flawed = b"1. d4 (1. e4 Kf8 {typo}) *\n".to_vec();
    for (content, telling_text) in [
        (packed(&windows_1251), "Михаил Таль"),
        (windows_1251, "Лучший первый ход"),
        (flawed, "Kf8"),
        (b"Notes from the club\n\n[Event \"x\"]\n\n1.e4   *".to_vec(), "[Event \"x\"]"),
    ] {
        play_with(&content, "load @/a.pgn;save @/a.pgn", |_, folder| {
            assert_eq!(fs::read(folder.join("a.pgn")).unwrap(), content);
            assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
        });
        play_with(&content, "load @/a.pgn;e6;save @/a.pgn;a3;save @/a.pgn", |_, folder| {
            assert_eq!(fs::read(folder.join("a.pgn.bak")).unwrap(), content);
            assert_eq!(fs::read_dir(folder).unwrap().count(), 2);
            let saved = fs::read(folder.join("a.pgn")).unwrap();
            let saved = String::from_utf8(zstd::decode_all(&saved[..]).unwrap_or(saved)).unwrap();
            assert_says(&saved, &[telling_text, "e6 2. a3 *"]);
        });
    }
}

#[test]
fn a_game_is_added_to_a_packed_collection() {
    let collection = packed(ANNOTATED.repeat(2).as_bytes());
    let input = "load @/a.pgn 2;save @/a.pgn;new;d4;save @/a.pgn;d5;save @/a.pgn;load @/a.pgn 4;load @/a.pgn 3;history";
    play_with(&collection, input, |out, folder| {
        assert_says(out, &["is unchanged", "after the games that it held", "no game 4", "\n1. d4 d5\n"]);
        assert!(fs::read(folder.join("a.pgn")).unwrap().starts_with(&collection));
    });
}

#[test]
fn a_flawed_side_line_is_named_on_loading() {
    play_with(b"1. d4 (1. e4 Kf8) d5 *", "load @/a.pgn;history", |out, _| {
        assert_says(out, &["Warning: game 1, line 1: ", "Kf8", "\n1. d4 d5\n"])
    });
}

#[test]
fn other_languages_letters_are_typed_and_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.pgn");
    fs::write(&path, "1. e4 e5 2. Cf3 Re7 *").unwrap();
    let path = path.to_str().unwrap();
    let input = format!("Fc4;Cc6;Tg1;save {path};load {path};history");
    let out = play(&["--color", "both", "--letters", "fr", "--load", path], &input);
    assert_says(&out, &["Loaded", "\n1. e4 e5 2. Nf3 Ke7 3. Bc4 Nc6 4. Rg1\n"]);
    let out =
        play(&["--color", "both", "--letters", "de", "--fen", "7k/P7/8/8/8/8/8/4K2N w"], "a8;t;undo;a8=L");
    assert_says(&out, &["promotes to a rook", "promotes to a bishop"]);
}
