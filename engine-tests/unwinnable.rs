//! `proofmate unwinnable`.

use serde_json::{Value, json};
use shakmaty::{CastlingMode, Position};

use crate::command_line::{run, run_on};
use crate::support::process::Process;
use crate::support::referee::Referee;

const MINORS: &str = "2k5/8/3b4/8/3NK3/8/8/8 w - - 0 1";
const QUEEN: &str = "4k3/8/8/8/8/8/3Q4/4K3 w - - 0 1";
pub const WALL: &str = "2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w - - 0 1";

fn objects(input: &[u8], more: &[&str]) -> (i32, Vec<Value>) {
    let (status, out, _) = run_on(input, &[&["unwinnable", "--json"], more].concat());
    (status, out.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

/// The length of the object's helpmate, which must be one.
fn replay(object: &Value, mode: CastlingMode) -> usize {
    let (mut referee, line) =
        (Referee::new(object["fen"].as_str().unwrap(), mode), object["helpmate"].as_array().unwrap());
    for mv in line.iter().map(|mv| mv.as_str().unwrap()) {
        assert_eq!(referee.spell(referee.legal(mv).unwrap()), mv);
        referee.play(mv);
    }
    assert!(referee.position().is_checkmate());
    assert_eq!(object["winner"], (!referee.position().turn()).to_string());
    line.len()
}

#[test]
fn the_winner_is_named_or_has_just_moved() {
    let input = format!("{MINORS} black\n{MINORS} white\n{QUEEN}\n{QUEEN} WHITE\n{WALL}\n");
    let (status, answers) = objects(input.as_bytes(), &[]);
    let column = |name| answers.iter().map(|answer| answer[name].clone()).collect::<Value>();
    assert_eq!((status, column("winner")), (0, json!(["black", "white", "black", "white", "black"])));
    assert_eq!(column("verdict"), json!(["winnable", "winnable", "unwinnable", "winnable", "unwinnable"]));
    assert_eq!(column("reason"), json!([null, null, "material", null, "blockade"]));
    for index in [0, 1, 3] {
        assert!(
            replay(&answers[index], CastlingMode::Standard) > 0 && answers[index]["nodes"].as_u64() > Some(0)
        );
    }
}

#[test]
fn a_query_may_be_given_in_one_argument_or_in_several() {
    let words: Vec<&str> = ["unwinnable"].into_iter().chain(MINORS.split(' ')).chain(["black"]).collect();
    assert_eq!(run(&words), (0, "winnable\n".into(), String::new()));
    assert_eq!(run(&["unwinnable", WALL, "white"]).1, "unwinnable blockade\n");
    let info = run(&["unwinnable", "7k/8/6K1/8/8/8/8/R7 w", "white", "--show-info"]).1;
    assert!(
        info.starts_with("winnable a1a8 (1 ply, ") && info.contains(" nodes, ") && info.ends_with(" ms)\n")
    );
    let (status, out, errors) = run(&["unwinnable", MINORS, "blak"]);
    assert_eq!((status, out.as_str()), (1, "error the winner must be white or black, not 'blak'\n"));
    assert!(errors.contains("'blak'"));
}

#[test]
fn min_quick_and_limit_work_in_both_spellings() {
    for dashes in ["--", "-"] {
        let [min, quick, limit] = ["min", "quick", "limit"].map(|name| format!("{dashes}{name}"));
        let answer = objects(b"8/4K2k/4P2p/8/3b1q2/8/8/8 b - - white", &[&min]).1.remove(0);
        assert_eq!((replay(&answer, CastlingMode::Standard), &answer["shortest"]), (6, &json!(true)));
        let input = format!("{MINORS}\n{WALL}\n");
        assert_eq!(
            run_on(input.as_bytes(), &["unwinnable", &quick]).1,
            "undetermined\nunwinnable blockade\n"
        );
        assert_eq!(run(&["unwinnable", MINORS, &limit, "3"]), (0, "undetermined\n".into(), String::new()));
    }
    let answer = objects(MINORS.as_bytes(), &["--min", "--limit", "1000"]).1.remove(0);
    assert!(replay(&answer, CastlingMode::Standard) > 0 && answer["shortest"] == false);
    assert_eq!(run(&["unwinnable", MINORS, "--min", "--quick"]).0, 2);
}

#[test]
fn chess960_helpmates_castle_onto_the_rook() {
    let answer = objects(b"7k/8/8/8/8/2p1p1p1/2PpP1P1/3B1KRB w G - white", &[]).1.remove(0);
    assert_eq!(answer["helpmate"][0], "f1g1");
    replay(&answer, CastlingMode::Chess960);
    assert!(answer["fen"].as_str().unwrap().contains(" w G - "));
    // `K` may be a stale right, or Chess960's only legal move.
    let stuck = |rights| run(&["unwinnable", &format!("4r2k/8/8/8/8/6p1/6P1/5KRB w {rights} -"), "white"]).1;
    assert_eq!(["-", "K", "G"].map(stuck), ["unwinnable game-over\n", "undetermined\n", "winnable\n"]);
    assert_eq!(run(&["unwinnable", "4k3/8/8/8/8/8/8/5KR1 w K -"]).1, "unwinnable material\n");
}

#[test]
fn a_server_gets_each_answer_before_it_asks_again() {
    for threads in ["1", "3"] {
        let mut process = Process::start_with(&["unwinnable", "--threads", threads]);
        for (query, verdict) in [("x", "error"), (MINORS, "winnable"), (WALL, "unwinnable")] {
            process.send(query);
            assert_eq!(process.expect(verdict).len(), 1);
        }
    }
    let mut process = Process::start_with(&["unwinnable"]);
    process.send(&format!("{QUEEN}\nquit"));
    assert_eq!(process.wait(), ["unwinnable material"]);
}

#[test]
fn a_bad_line_is_reported_in_its_place() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let long = "x".repeat(2 << 20);
    std::fs::write(&file, format!("{WALL}\nhello\n\n# remark\n8/8/8/8/8/8/8/8 w\n{long}\n{MINORS}")).unwrap();
    let (status, out, _) = run(&["unwinnable", file.path().to_str().unwrap()]);
    let expected = [
        "unwinnable blockade",
        "error line 2: 'hello' is not a FEN",
        "error line 5: bad FEN: each side needs exactly one king",
        "error line 6: a line may have at most 1048576 bytes",
        "winnable",
    ];
    assert_eq!((status, out.lines().collect::<Vec<_>>()), (1, expected.to_vec()));
    let (status, answers) = objects(b"a\"\x07b", &[]);
    assert_eq!(
        (status, &answers[0]["verdict"], &answers[0]["fen"]),
        (1, &json!("error"), &json!("a\"\x07b"))
    );
}

#[test]
fn files_as_people_save_them_give_the_same_answers() {
    let text = format!("\u{feff}\"{QUEEN}\",white\r\n  {QUEEN}\tBlack \r\n{QUEEN};white\r\n\r\n");
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        assert_eq!(run_on(&bytes, &["unwinnable"]).1, "winnable\nunwinnable material\nwinnable\n");
    }
}

#[test]
fn threads_keep_the_order() {
    let input = format!("{MINORS}\n{QUEEN}\n{WALL}\n").repeat(200);
    let out = run_on(input.as_bytes(), &["unwinnable", "--threads", "4"]).1;
    assert_eq!(out, "winnable\nunwinnable material\nunwinnable blockade\n".repeat(200));
}

#[test]
fn a_labelled_file_is_tallied_and_a_wrong_label_fails() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let check = |text: String| {
        std::fs::write(&file, text).unwrap();
        run(&["unwinnable", "--test", file.path().to_str().unwrap()])
    };
    let (status, out, _) = check(format!("WB {MINORS}\nW- {QUEEN}\n-- {WALL}\n"));
    assert!(
        status == 0 && out.starts_with("6 queries: 3 winnable, 3 unwinnable, 0 wrong, 0 undetermined"),
        "{out}"
    );
    let (status, out, _) = check(format!("-B {QUEEN}\n{WALL}\n"));
    assert!(status == 1 && out.starts_with(&format!("wrong line 1: {QUEEN} white\nwrong line 1: ")), "{out}");
    assert!(out.contains("error line 2: a line must begin with WB"));
    assert_eq!(check(String::new()).0, 1);
}

#[test]
fn a_label_comes_back_with_the_answer() {
    let input = format!("{MINORS} game1\n{WALL} white game 2\n{QUEEN}\n");
    let out = run_on(input.as_bytes(), &["unwinnable"]).1;
    assert_eq!(out, "winnable\tgame1\nunwinnable blockade\tgame 2\nunwinnable material\n");
    let labels: Value =
        objects(input.as_bytes(), &[]).1.iter().map(|answer| answer["label"].clone()).collect();
    assert_eq!(labels, json!(["game1", "game 2", null]));
}

#[test]
fn pasted_fens_and_loose_epd_are_read() {
    let board = "8/k1P5/2K5/8/8/8/8/8";
    let lines = [
        format!("{board} w – – 0 1"),
        format!("[FEN \"{board} w - - 0 1\"]"),
        format!("FEN: {board} w - - 0 1"),
        format!("“{board} w - - 0 1”"),
        format!("{board}_w_-_-_0_1"),
        format!("{board} w - - 0 1 bm c8=R dm 2"),
        format!("{board} w - - bm c8=R"),
    ];
    for (winner, answer) in [("", "unwinnable material\n"), (" white", "winnable\n")] {
        let input: String = lines.iter().map(|line| format!("{line}{winner}\n")).collect();
        assert_eq!(run_on(input.as_bytes(), &["unwinnable"]).1, answer.repeat(lines.len()));
    }
}

#[test]
fn scripts_for_d3_get_its_format_and_its_filters() {
    let mate = "7k/8/6K1/8/8/8/8/R7 w - - 0 1 white a";
    let input = format!("{mate}\n{WALL} b2\n");
    let answers = |flags: &[&str]| {
        let out = run_on(input.as_bytes(), &[&["unwinnable", "--format", "d3"], flags].concat()).1;
        let without_figures = |line: &str| {
            let (verdict, rest) = line.split_once(" nodes ").unwrap();
            let words: Vec<&str> = rest.splitn(4, ' ').collect();
            assert!(words[0].parse::<u64>().is_ok() && words[1] == "time" && words[2].parse::<u64>().is_ok());
            format!("{verdict} {}", words[3])
        };
        out.lines().map(without_figures).collect::<Vec<_>>()
    };
    let both = [format!("winnable a1a8# ({mate})"), format!("unwinnable ({WALL} b2)")];
    assert_eq!(answers(&[]), both);
    assert_eq!([answers(&["-u"]), answers(&["-quick"])], [&both[1..]; 2]);
    assert_eq!(run(&["unwinnable", "-u", MINORS, "--limit", "3"]).1, "undetermined\n");
    assert_eq!(run_on(input.as_bytes(), &["unwinnable", "-u"]).1, "unwinnable blockade\tb2\n");
    assert_eq!(objects(input.as_bytes(), &["-u"]).1.len(), 1);
}
