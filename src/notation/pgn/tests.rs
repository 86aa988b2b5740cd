use proptest::prelude::*;
use shakmaty::{CastlingMode, KnownOutcome, Outcome};

use super::error::MAX_NESTING;
use super::*;
use crate::board::samples::{random_line, seeded};
use crate::io::lines::MAX_LINE_BYTES;
use crate::notation::fen;
use crate::notation::moves::san_line;

fn read_all(bytes: &[u8]) -> Vec<Result<Record, PgnError>> {
    Splitter::new(bytes).map(|game| game.unwrap().parse()).collect()
}

fn read_one(text: &str) -> Record {
    let mut games = read_all(text.as_bytes());
    assert_eq!(games.len(), 1, "{text}");
    games.remove(0).unwrap_or_else(|error| panic!("{error} in {text}"))
}

/// Each game as its moves and result, or as its error.
fn summary(text: &str) -> Vec<String> {
    let describe =
        |record: Record| format!("{} {}", san_line(&record.start, &record.line.moves), record.result);
    read_all(text.as_bytes()).into_iter().map(|game| game.map_or_else(|e| e.to_string(), describe)).collect()
}

fn movetext(record: &Record) -> String {
    record.to_string().split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

#[test]
fn every_way_of_writing_the_moves_gives_the_same_game() {
    let clean = "e4 Nf6 e5 d5 exd6 e6 dxc7 Be7 cxb8=Q O-O 1/2-1/2";
    for text in [
        "1.e4 Nf6 2.e5 d5 3.exd6 e.p. e6 4.dxc7 Be7 5.cxb8Q 0-0 ½-½",
        "1 e4 ♞f6 2 e5 d5 3 exd6ep e6 4 dxc7 ♗e7 5 cxb8=♕ 0–0 ½–½",
        "e2e4 g8f6 e4e5 d7d5 e5d6 e7e6 d6c7 f8e7 c7b8q e8g8 1/2",
        "1. e2-e4 Ng8-f6 2. e4-e5 d7-d5 3. e5xd6e.p. e7-e6 4. d6:c7 Bf8-e7 5. c7xb8(Q) o-o 0.5-0.5",
        "1. e4! 1... Ngf6?! 2. e5± 2. ... d5+- 3. ed6 (ep) 3…e6 N 4.\u{a0}dxc7$1 Be7 +/= 5. cxb8/Q O-O (=) 1/2-1/2",
        "[Result \"1/2-1/2\"]1.e4,Nf6 2.e5{a}d5(2...Ng8)3.exd6 e6;b\n%c\n\n\n4.dxc7 Be7 5.cxb8=Q O-O.",
    ] {
        assert_eq!(summary(text), [clean], "{text}");
    }
    assert_eq!(summary("1.f3 e5 2.g4 Qh4#0-1"), ["f3 e5 g4 Qh4# 0-1"]);
    assert_eq!(summary("1.f3 e5 7.g4 Qh4 mate 0 - 1"), ["f3 e5 g4 Qh4# 0-1"]);
    assert_eq!(summary("1.f3N e5+/− 2.g4 (RR 2.e4) Qh4# 0 – 1"), ["f3 e5 g4 Qh4# 0-1"]);
    assert_eq!(summary("[Result \"0-0\"]\n\n0-0"), [" *"]);
}

#[test]
fn every_encoding_gives_the_same_record() {
    let text = "[Event \"Café 1...c5\"]\n\n[Site \"München\"]\n\n1. e4 {Eröffnung} e5 *\n";
    let clean = read_one(text);
    assert_eq!((clean.tag("event"), clean.line.moves.len()), (Some("Café 1...c5"), 2));
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.replace('\n', "\r").chars().map(|character| character as u8).collect(),
    ] {
        assert_eq!(read_all(&bytes), [Ok(clean.clone())]);
    }
}

#[test]
fn notes_are_kept_and_written_in_standard_form() {
    let text =
        "{start} 1. e4 {a; (b} $1 1. ... e5 (1... c5 2. Nf3 (2. c3 $13) Z0) 2. Nf3?! ± ; rest {}\n* {end}";
    assert_eq!(
        movetext(&read_one(text)),
        "{start} 1. e4 {a; (b} $1 1... e5 ( 1... c5 2. Nf3 ( 2. c3 $13 ) 2... -- ) 2. Nf3 $6 $16 {rest ()} {end} *"
    );
}

#[test]
fn tags_are_read_as_people_write_them() {
    for (tag, value) in [
        (r#"[Event "a \"b\" \\ c"]"#, r#"a "b" \ c"#),
        (r#"[Event "the "big" [open]"]"#, r#"the "big" [open]"#),
        (r#"[Event "C:\games\"]"#, r"C:\games\"),
        (r#"[Event "x\"] {"]"#, r#"x"] {"#),
        ("[Event \"Open [“A”] 1861\"]", "Open [“A”] 1861"),
        ("[Event \"half curly”]", "half curly"),
        ("  [ Event\t“curly” ] ; remark", "curly"),
    ] {
        let record = read_one(&format!("{tag}\n1. e4 *"));
        assert_eq!(record.tag("Event"), Some(value));
        assert_eq!(read_one(&record.to_string()).tag("Event"), Some(value));
    }
}

#[test]
fn a_doubtful_close_does_not_swallow_the_next_tag_on_its_line() {
    let record = read_one(r#"[Event "half curly”] [Site "C:\"] [White “D:\”] [Black "x\"] [y \"z"] 1. e4 *"#);
    let values = ["Event", "Site", "White", "Black"].map(|name| record.tag(name).unwrap());
    assert_eq!(values, ["half curly", r"C:\", r"D:\", r#"x"] [y "z"#]);
}

#[test]
fn games_are_told_apart_without_tags_results_or_blank_lines() {
    for text in [
        "1. e4 e5 * 1. d4 *",
        "1. e4 e5\n1. d4",
        "[A \"1\"] 1. e4 e5 *[A \"2\"] 1. d4",
        "[A \"1\"]\n1. e4 e5\n[A \"2\"]\n1. d4",
        "My games with 1. e4 (1-0) {\n[from the club]\n\n[A \"1\"]\n1. e4 e5 * agreed\n--\n1. Round\n\n1. d4 *\nThe end",
        "1. e4 openings\n[taken from \"a book\"]\nGame 1: [A \"1\"]\n1. e4 e5 *\n[A \"2\"] 1. d4",
        "{never closed\n[A \"1\"]\n1. e4 {as in\n[A \"0\"]\n\n1. c4 *\n} e5 *\n\n{a\n1. c4 c5}\n1. d4 *",
    ] {
        assert_eq!(summary(text), ["e4 e5 *", "d4 *"], "{text}");
    }
    assert_eq!(summary("[Event \"1\"]\n\n[Event \"2\"]\n[Site \"2\"]\n[Event \"3\"]\n1. e4").len(), 3);
}

#[test]
fn a_game_behind_a_label_is_reported_and_not_skipped_as_prose() {
    for text in ["A - B, 1. f3 e5 2. g4 Qh4# 1-0", "1) d4 d5 2) c4 0-1", "Moves: Nf3 Nf6\ng3 g6 *"] {
        let games = read_all(format!("{text}\n\n1. e4 *").as_bytes());
        assert_eq!(games.iter().map(Result::is_ok).collect::<Vec<_>>(), [false, true], "{text}");
    }
}

#[test]
fn a_broken_game_is_named_and_the_next_is_read() {
    let nested = format!("1. e4 {}", "(1. d4 ".repeat(MAX_NESTING + 1));
    let endless = "Nf3 Nf6 Ng1 Ng8 ".repeat(MAX_PLIES / 4 + 1);
    let (wide, large) = ("x".repeat(MAX_LINE_BYTES + 1), format!("{{{}}}\n", "x".repeat(1 << 19)).repeat(17));
    for (text, error) in [
        ("1. e4 e5\n2. Lb5 *", "line 3: move 2. 'Lb5' is not a move"),
        ("1. e4 e4 *", "line 2: move 1... 'e4' is illegal here"),
        ("1. e4 (1. e5 *", "a variation is never closed"),
        ("1. e4 e5 2. N e4 *", "move 2. 'Ne4' is illegal here"),
        ("1. d4 d5 2. Nf3 a6 3. Nd2 *", "move 3. 'Nd2' is ambiguous"),
        ("1. e4 f6 2. Qh5+ -- *", "move 2... '--' is illegal here"),
        ("1. e4 \u{1b}c *", "' c' is not a move"),
        ("1. e4 {open\ne5 *", "line 2: a comment is never closed"),
        ("1. e4 (1. d4\nd5 *", "line 2: a variation is never closed"),
        ("1. e4 e5 {open 2. Nf3 Nc6 {closed} 3. d4 *", "a comment is never closed"),
        ("1. e4 2. d5 *", "Black's move before number 2 is missing"),
        ("1. d4 e5 2. Dxe5 *", "move 2. 'Dxe5' is not a move"),
        ("1. e4 ) *", "closes no variation"),
        ("7. e4 *", "begin at number 7"),
        ("[Site \"x]\n[Round \"1\"]\n1. e4 *", "line 2: '[Site \"x]' is not a tag"),
        ("[FEN \"8/8/8/8/8/8/8/8 w\"] *", "exactly one king"),
        ("[FEN \"k7/8/K7/8/8/8/8/8 w\"] [FEN \"k7/8/K7/8/8/8/8/8 b\"] *", "two FEN tags"),
        ("[FEN \"k7/7P/K7/8/8/8/8/8 w\"] 1. h8 *", "a piece to promote to"),
        ("[Variant \"Atomic\"] 1. e4 *", "'Atomic'"),
        (&nested, "nested at most"),
        (&endless, "at most 20000 plies"),
        (&wide, "bytes"),
        (&large, "bytes"),
    ] {
        let games = summary(&format!("[Event \"1\"]\n{text}\n\n[Event \"2\"]\n\n1. d4 {{fine}} 1-0\n"));
        assert!(games[0].starts_with("game 1, line ") && games[0].contains(error), "{games:?}");
        assert_eq!(games[1..], ["d4 1-0"], "{error}");
    }
    assert_eq!(summary("1. Zf3 Zf6\n\n1. e4 {open *\n\n1. d4 *").len(), 3);
}

#[test]
fn games_know_their_number_and_line() {
    let text = "title\n\n[A \"1\"]\n\n1. e4 *\n\n\n[A \"2\"]\n1. d4 * 1. c4 *";
    let places: Vec<_> =
        Splitter::new(text.as_bytes()).flatten().map(|game| (game.number, game.line)).collect();
    assert_eq!(places, [(1, 3), (2, 8), (3, 9)]);
}

#[test]
fn the_variant_tag_settles_castling() {
    let fen = "[FEN \"4k3/8/8/8/8/8/8/1K4R1 w K - 0 9\"]";
    let record = read_one(&format!("[Variant \"fischerandom\"]\n{fen}\n9. O-O *"));
    assert_eq!(fen::write(record.game().position()), "4k3/8/8/8/8/8/8/5RK1 b - - 1 9");
    assert!(record.to_string().contains("[Variant \"Chess960\"]\n[SetUp \"1\"]\n[FEN "));
    assert!(summary(&format!("{fen} 9. O-O *"))[0].contains("illegal"));
}

/// The one game's moves and result, and its warnings without their places.
fn with_warnings(text: &str) -> (String, String) {
    let record = read_one(text);
    let result = record.award.map_or(record.result.to_string(), |award| award.to_string());
    let warnings: Vec<_> = record.warnings.iter().map(|warning| warning.cause.to_string()).collect();
    (format!("{} {result}", san_line(&record.start, &record.line.moves)), warnings.join("\n"))
}

/// Both sides can castle next.
const ITALIAN: &str = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5";

#[test]
fn every_form_of_result_is_read_in_the_tag_and_after_the_moves() {
    for (forms, meaning) in [
        ("1-0|1:0|1 - 0|1–0|1 : 0", "1-0"),
        ("1/2-1/2|½-½|½ - ½|1/2:1/2|0.5-0.5|=-=|1/2", "1/2-1/2"),
        ("0-0|0:0|0 - 0|-/-|-:-|--|0F-0F", "0-0"),
        ("1/2-0|½-0|½:0|0.5-0", "1/2-0"),
        ("0-1/2|0-½|0 - 1/2", "0-1/2"),
        ("+/-|+-|+:-|+--|1F-0F|1-0ff", "+/-"),
        ("-/+|-+|-:+|0F-1F", "-/+"),
    ] {
        for form in forms.split('|') {
            for (moves, read) in [(ITALIAN, "e4 e5 Nf3 Nf6 Bc4 Bc5"), ("", "")] {
                let text = format!("[Result \"{form}\"]\n\n{moves} {form}\n\nThe next round\n");
                let expected = (format!("{read} {meaning}"), String::new());
                assert_eq!(with_warnings(&text), expected, "{text}");
                assert_eq!(with_warnings(&read_one(&text).to_string()), expected, "{text}");
            }
        }
    }
    let castled = with_warnings(&format!("[Result \"0-0\"] {ITALIAN} 4. 0-0 0-0 0-0"));
    assert_eq!(castled.0, "e4 e5 Nf3 Nf6 Bc4 Bc5 O-O O-O 0-0");
}

#[test]
fn a_doubtful_reading_gets_a_warning_and_a_sure_one_none() {
    for (text, ending, warning) in [
        ("@ 0-0", "Bc5 0-0", "0-0 is read as a loss for both"),
        ("@ 4. 0-0", "Bc5 O-O *", ""),
        ("@ 4. 0-0 0-0", "O-O O-O *", ""),
        ("@ 4. O-O 0-0", "O-O O-O *", "0-0 is read as castling"),
        ("[Result \"1-0\"] @ 4. d3 0-0", "d3 O-O 1-0", ""),
        ("@ +/-", "Bc5 *", ""),
        ("@ 4. N c3 N 4... B b6 5. ♗ b3 *", "Nc3 Bb6 Bb3 *", ""),
        ("@ 4. d3 N c6 *", "d3 c6 *", "'N c6' is read as a pawn's move"),
        ("@ 4. d3 N g4 *", "d3 Ng4 *", "'N g4' is read as a knight's move"),
        ("@ 4. d3N c6 5. a3 N a5 *", "d3 c6 a3 a5 *", ""),
        ("@ 9. a3 a6 10. h3 *", "a3 a6 h3 *", "is 9. where 4. is due"),
        ("@ 3. a3 *", "Bc5 a3 *", "is 3. where 4. is due"),
        ("@ 4... Nxe5 *", "Bc5 Nxe5 *", "is 4... where 4. is due"),
        ("[FEN \"k7/8/K7/8/8/8/8/7R b\"] 30... Kb8 31. Rh7 (31. Rh6) *", "Kb8 Rh7 *", ""),
        ("[FEN \"k7/8/K7/8/8/8/8/7R b K\"] *", " *", "castling right"),
        ("[Result \"1:0 (time)\"] @", "Bc5 *", "the Result tag '1:0 (time)' is not a result"),
        ("[Result \"1-0\"] @ 0-1", "Bc5 1-0", "0-1 after the moves contradicts the Result tag 1-0"),
        ("[A \"a\"] [Result \"1-0\"] [Result \"0-1\"] @", "Bc5 1-0", "two Result tags"),
        ("[Result \"?\"] @ 0-1", "Bc5 0-1", ""),
        ("1. e4 e5 2. Pf3 Pc6 *", "f3 c6 *", "--letters nl"),
        ("1. Pe4 Pe5 *", "e4 e5 *", ""),
    ] {
        let (game, warnings) = with_warnings(&text.replace('@', ITALIAN));
        assert!(game.ends_with(ending), "{text}: {game}");
        assert!(
            warnings.contains(warning) && warnings.lines().count() == warning.len().min(1),
            "{text}: {warnings}"
        );
    }
    assert!(read_one("[Result \"1:0 (time)\"] 1. e4").to_string().contains("[Result \"1:0 (time)\"]"));
}

#[test]
fn a_flaw_in_a_side_line_costs_only_that_line() {
    for (text, written, flaw) in [
        (
            "1. e4 (1. d4 Kf8 {x} (1... d5)) e5",
            "1. e4 {(1. d4 Kf8 (x) (1... d5))} 1... e5",
            "'Kf8' is illegal",
        ),
        ("1. e4 (1. d4 (1. c5) d5) e5", "1. e4 ( 1. d4 {(1. c5)} 1... d5 ) 1... e5", "'c5' is illegal"),
        ("1. e4 (the best) e5", "1. e4 {(the best)} 1... e5", "'the' is not a move"),
        ("1. e4 (1. d4 2. c4) e5", "1. e4 {(1. d4 2. c4)} 1... e5", "is missing"),
        ("(1. d4) 1. e4 e5", "{(1. d4)} 1. e4 e5", "before any move"),
    ] {
        let record = read_one(&format!("[A \"a\"] {text} *"));
        assert_eq!(movetext(&record), format!("{written} *"));
        assert!(record.warnings.len() == 1 && record.warnings[0].to_string().contains(flaw), "{text}");
    }
}

#[test]
fn other_letters_are_read_on_request_and_named_otherwise() {
    let english = "1. e4 e5 2. Nf3 Nc6 3. Bb5 Qe7 4. Ke2 Rb8 *";
    for (code, name, text) in [
        ("de", "German", "1. e4 e5 2. Sf3 Sc6 3. Lb5 De7 4. Ke2 Tb8 *"),
        ("fr", "French", "1. e4 e5 2. Cf3 Cc6 3. Fb5 De7 4. Re2 Tb8 *"),
        ("nl", "Dutch", "1. e4 e5 2. Pf3 Pc6 3. Lb5 De7 4. Ke2 Tb8 *"),
        ("hu", "Hungarian", "1. e4 e5 2. Hf3 Hc6 3. Fb5 Ve7 4. Ke2 Bb8 *"),
        ("ru", "Russian", "1. e4 e5 2. Кf3 Кc6 3. Сb5 Фe7 4. Крe2 Лb8 *"),
    ] {
        let [game, standard] =
            [text, english].map(|text| Splitter::new(text.as_bytes()).next().unwrap().unwrap());
        let error = game.parse().unwrap_err().to_string();
        assert!(error.ends_with(&format!("piece letters of {name} (--letters {code})")), "{error}");
        for game in [game, standard] {
            assert_eq!(movetext(&game.parse_with(code.parse().unwrap()).unwrap()), english);
        }
    }
    assert_eq!(summary("1. e4 e5 2. Nc4 *"), ["game 1, line 1: move 2. 'Nc4' is illegal here"]);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn random_games_survive_writing_and_reading(
        line in random_line(),
        name in r#"[a-c"\\\]\[ é♞;{}%]{0,12}"#,
        remark in r#"[a-c"%\[\];()$1.*é]{1,9}( [a-c"%\[\];()$1.*é]{1,9}){0,20}"#,
    ) {
        let mut record = Record::new(line.start.clone(), CastlingMode::Chess960);
        record.result = Outcome::Known(KnownOutcome::Draw);
        record.set_tag("White", &name);
        for (ply, (position, mv)) in line.steps().into_iter().enumerate() {
            record.line.moves.push(mv);
            let other = Line { moves: vec![position.legal_moves()[0]], notes: vec![(1, Note::Glyph(2))] };
            match ply % 7 {
                2 => record.line.annotate(Note::Variation(other)),
                5 => record.line.annotate(Note::Comment(remark.clone())),
                _ => {}
            }
        }
        let text = record.to_string();
        let games = read_all(text.repeat(2).as_bytes());
        prop_assert_eq!(games.len(), 2);
        for game in games {
            let game = game.unwrap();
            prop_assert_eq!((&game.start, &game.line.moves), (&record.start, &record.line.moves));
            prop_assert_eq!(game.tag("White"), Some(name.as_str()));
            prop_assert_eq!(game.line.notes.len(), record.line.notes.len());
            prop_assert_eq!(&game.to_string(), &text);
        }
    }

    #[test]
    fn no_text_panics(pieces in proptest::collection::vec(r#"[\[\]{}()"\\;%$*.…=+!?#\n é♘½-]|e4|e5|1\.|1-0|0-0|N |O-O|\[A "b"\]|\n\n"#, 0..200)) {
        let text = pieces.concat();
        for start in text.char_indices().step_by(5).map(|(index, _)| index) {
            for record in read_all(format!("[A \"a\"]{}", &text[start..]).as_bytes()).into_iter().flatten() {
                prop_assert_eq!(read_one(&record.to_string()).line.moves, record.line.moves);
            }
        }
    }
}
