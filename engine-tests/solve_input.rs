//! `proofmate solve`: what it reads, and what it refuses.

use serde_json::{Value, json};

use crate::command_line::{run, run_on};

/// The status, and an object for each problem.
pub fn solve(input: impl AsRef<[u8]>, more: &[&str]) -> (i32, Vec<Value>) {
    let (status, out, _) = run_on(input.as_ref(), &[&["solve", "-", "--format", "json"], more].concat());
    (status, out.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

fn column(input: &str, field: &str) -> Vec<Value> {
    solve(input, &["--keys-only"]).1.iter().map(|object| object[field].clone()).collect()
}

fn boards(input: &str) -> Vec<String> {
    column(input, "fen")
        .iter()
        .map(|fen| fen.as_str().unwrap().strip_suffix(" 0 1").unwrap().into())
        .collect()
}

#[test]
fn each_stipulation_is_solved() {
    for (problem, field, expected) in [
        ("8/5P1k/5K2/8/8/8/8/8", "keys", json!(["f7f8r"])),
        ("8/5P1k/5K2/8/8/8/8/8 =1", "keys", json!(["f7f8q"])),
        ("8/8/8/8/8/kp6/p1R5/K7 s#1", "keys", json!(["c2c4"])),
        ("7k/8/6K1/8/8/8/8/R7 h#1", "solutions", json!(["h8g8 a1a8"])),
        ("7k/8/6K1/8/8/8/8/R7 h#0.5", "solutions", json!(["a1a8"])),
        ("k7/8/K7/8/8/8/8/2Q5 h=1", "solutions", json!(["a8b8 c1c6"])),
        ("8/8/8/8/8/8/R7/R3K2k #1", "keys", json!(["e1c1"])),
        ("8/8/8/8/8/8/7R/RK3k2 w A - #1", "keys", json!(["b1a1", "b1a2", "b1b2", "b1c2"])),
        ("7k/8/5K2/8/8/8/8/R7 w - - 99 90 #2", "keys", json!(["f6g6", "f6f7"])),
        ("7k/8/6K1/8/8/8/8/R7 b - - bm #-1;", "verdict", json!("solved")),
    ] {
        assert_eq!(column(problem, field), [expected], "{problem}");
    }
}

#[test]
fn castling_is_a_defence_unless_the_problem_forbids_it() {
    let problem = "begin forsyth 4k2r/R7/4K3/8/8/8/8/8 stip #2 option";
    assert_eq!(boards(&format!("{problem} try end")), ["4k2r/R7/4K3/8/8/8/8/8 w k -"]);
    assert_eq!(boards(&format!("{problem} nocastling e8 end")), ["4k2r/R7/4K3/8/8/8/8/8 w - -"]);
    let refutations = |rights| {
        solve(format!("4k2r/R7/8/4K3/8/8/8/1R6 w {rights} - #2"), &["--why", "Ke6"]).1[0]["why"][0].clone()
    };
    assert!(
        refutations("k").as_str().unwrap().contains("O-O!")
            && !refutations("-").as_str().unwrap().contains("O-O")
    );
}

#[test]
fn popeyes_languages_abbreviations_and_encodings_give_the_same_problem() {
    let english =
        "BeginProblem\nTitle Über\nPieces White Kf6 Pf7 Sa1b1\n  Black Kh7\nStipulation #2\nEndProblem\n";
    let expected = solve(english, &["--keys-only"]);
    assert_eq!((&expected.1[0]["title"], &expected.1[0]["verdict"]), (&json!("Über"), &json!("solved")));
    let latin1: Vec<u8> = english.replace('\n', "\r\n").chars().map(|character| character as u8).collect();
    let utf16: Vec<u8> = format!("\u{feff}{english}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for text in [
        &latin1[..],
        &utf16,
        "anfang titel Über\nford #2 steine weiß kf6 bf7 sa1 sb1 schwarz kh7 ende".as_bytes(),
        "DebutProbleme Titre Über\nPièces Blanc Rf6 Pf7 Ca1b1 Noir Rh7 Énoncé #2 FinProbleme".as_bytes(),
        "beg tit Über\nrema stip #9\nfors 13P1k5K34NS6 stip #2 opt vari intelligent 3".as_bytes(),
    ] {
        assert_eq!(solve(text, &["--keys-only"]), expected, "{}", String::from_utf8_lossy(text));
    }
}

#[test]
fn twins_change_the_diagram_or_the_twin_before() {
    for (changes, expected) in [
        ("move b1 c3", "7k/8/8/8/8/2R5/8/K7"),
        ("exchange a1 b1", "7k/8/8/8/8/8/8/RK6"),
        ("remove b1 add black Pa7 white Qc2", "7k/p7/8/8/8/8/2Q5/K7"),
        ("substitute R S", "7k/8/8/8/8/8/8/KN6"),
        ("rotate 90", "k7/8/8/8/8/8/7R/7K"),
        ("rotate 270", "K7/R7/8/8/8/8/8/7k"),
        ("mirror a1<-->h1", "k7/8/8/8/8/8/8/6RK"),
        ("mirror a1<-->a8", "KR6/8/8/8/8/8/8/7k"),
        ("mirror a1<-->h8", "7K/7R/8/8/8/8/8/k7"),
        ("mirror a8<-->h1", "7k/8/8/8/8/8/R7/K7"),
        ("move h8 g7 twin continued shift a1 b2", "7k/8/8/8/8/8/1KR5/8"),
        ("move h8 g7 twin polish stip h#1", "7K/8/8/8/8/8/8/kr6"),
    ] {
        let last = boards(&format!("begin pieces white Ka1 Rb1 black Kh8 stip #1 twin {changes} end"))
            .pop()
            .unwrap();
        assert_eq!(last.split(' ').next(), Some(expected), "{changes}");
    }
    assert_eq!(
        boards("begin pieces white Ka1 black Kh8 stip #1 zeroposition add white Qc2 twin move a1 a2").len(),
        2
    );
}

#[test]
fn options_choose_who_moves_and_what_is_allowed() {
    let turns = |rest: &str| {
        boards(&format!("begin forsyth 7k/8/8/3pP3/8/8/8/K7 {rest}"))
            .iter()
            .map(|fen| fen[21..].trim().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(turns("stip #1 option duplex"), ["w - -", "b - -"]);
    assert_eq!(turns("stip h#1 option halfduplex"), ["w - -"]);
    assert_eq!(turns("stip h#2 option whitetoplay"), ["w - -"]);
    assert_eq!(turns("stip #2 option postkeyplay"), ["b - -"]);
    assert_eq!(turns("stip #1 option enpassant d7d6d5"), ["w - d6"]);
    assert_eq!(
        column("begin forsyth 7k/8/5K2/8/8/8/8/R7 stip #2 option maxsolutions 1", "keys"),
        [json!(["f6g6"])]
    );
}

#[test]
fn each_fault_is_reported_in_its_place_and_the_rest_is_solved() {
    let good = "pieces white Kf6 Pf7 black Kh7 stip #2";
    let faults = [
        ("8/8/8/8 #2", "eight ranks"),
        ("7k/8/5K2/8/8/8/8/7R #2", "not to move is in check"),
        ("7k/8/5K2/8/8/8/8/R7 x#2", "unknown stipulation 'x#2'"),
        (&format!("begin {good} condition Circe next"), "'Circe' is not orthodox"),
        (&format!("{good} pieces white Ga1 next"), "'G' is not an orthodox piece"),
        (&format!("{good} pieces neutral Qa1 next"), "'neutral'"),
        (&format!("{good} option nullmoves next"), "'NullMoves'"),
        (&format!("{good} pieces black Qf7 next"), "two pieces stand on f7"),
        (&format!("{good} zeroposition move a1 a2 next"), "no piece on a1"),
        (&format!("{good} zeroposition shift a1 b1 next"), "off the board"),
        ("pieces white Kf6 black Kh7 next", "no stipulation"),
    ];
    let (status, objects) = solve(faults.map(|(text, _)| text).join("\n") + "\n" + good, &[]);
    for (index, (_, cause)) in faults.iter().enumerate() {
        let object = &objects[index];
        assert!(
            object["verdict"] == "error"
                && object["line"] == index + 1
                && object["error"].as_str().unwrap().contains(cause),
            "{object}"
        );
    }
    assert_eq!((status, &objects[faults.len()]["keys"]), (1, &json!(["f7f8r"])));
}

#[test]
fn running_out_of_time_is_undetermined_and_no_failure() {
    let (status, objects) =
        solve("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR #12\n8/5P1k/5K2/8/8/8/8/8", &["--time", "1"]);
    assert_eq!(
        (status, &objects[0]["verdict"], &objects[1]["verdict"]),
        (0, &json!("undetermined"), &json!("solved"))
    );
    assert!(objects[0]["remarks"][0].as_str().unwrap().contains("line 1 ran out of time"));
}

#[test]
fn bad_arguments_name_their_cause() {
    for (arguments, status, cause) in [
        (&["no/such/file.epd"][..], 1, "not a readable file"),
        (&["-"], 1, "no problem"),
        (&["8/8/8/8/8/8/8/8"], 1, "one king"),
        (&["8/5P1k/5K2/8/8/8/8/8", "--stip", "#0"], 1, "from 1 to 123"),
        (&["8/5P1k/5K2/8/8/8/8/8", "--why", "Qh1"], 1, "'Qh1' of --why is illegal"),
        (&["8/5P1k/5K2/8/8/8/8/8", "--time", "soon"], 2, "seconds"),
    ] {
        let (found, _, errors) = run(&[&["solve"], arguments].concat());
        assert!(found == status && errors.contains(cause), "{arguments:?}: {errors}");
    }
}

#[test]
fn popeye_problems_are_neither_merged_nor_lost() {
    let solve = |text: &str| crate::command_line::run_on(text.as_bytes(), &["solve", "-", "--keys-only"]);
    let problem = "Forsyth 8/k1P5/2K5/8/8/8/8/8 Stipulation #2";
    let (status, out, _) = solve(&format!("Begin {problem} End Begin {problem} End"));
    assert!(status == 0 && out.matches("c8=R").count() == 2, "{out}");
    for (more, cause) in [
        (problem, "NextProblem"),
        ("Stipulation #3", "two stipulations"),
        ("Option EnPassant a1c6h8", "double step"),
    ] {
        let (status, out, _) = solve(&format!("Begin {problem} {more} End"));
        assert!(status == 1 && out.contains(cause), "{out}");
    }
}

#[test]
fn help_solutions_found_before_the_time_ran_out_are_shown() {
    let fen = "rnbqkbnr/pppp1ppp/8/4p2Q/8/4P3/PPPP1PPP/RNB1KBNR b KQkq -";
    let (_, out, _) =
        crate::command_line::run(&["solve", fen, "--stip", "h#9", "--time", "1", "--format", "json"]);
    let answer: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert!(!answer["solutions"].as_array().unwrap().is_empty(), "{out}");
}

#[test]
fn a_popeye_block_may_have_comments_and_a_stipulation_in_pieces() {
    for stipulation in ["\n#2\n", " # 2\n% Twin Move c7 d7\n"] {
        let text = format!("begin\n# one\nforsyth 8/k1P5/2K5/8/8/8/8/8\nstip{stipulation}option nobeep\nend");
        let (status, out, errors) = run_on(text.as_bytes(), &["solve", "-", "--keys-only"]);
        assert!(status == 0 && out.matches("c8=R").count() == 1, "{out}{errors}");
    }
}

#[test]
fn positions_are_read_as_people_paste_them() {
    let fen = "8/k1P5/2K5/8/8/8/8/8 w - - 0 1";
    let pasted = [
        format!("[FEN \"{fen}\"]"),
        fen.replace('-', "–"),
        format!("FEN: {fen}"),
        format!("“{fen}”"),
        fen.replace(' ', "_"),
        format!("{fen} bm c8=R dm 2"),
        fen.replace("0 1", "bm c8=R"),
    ];
    assert_eq!(column(&pasted.join("\n"), "fen"), [fen; 7]);
    assert_eq!(column(&pasted.join("\n"), "keys"), vec![json!(["c7c8r"]); 7]);
}

#[test]
fn each_game_of_a_puzzle_book_is_a_problem() {
    let book = "% A book\n[FEN \"8/k1P5/2K5/8/8/8/8/8 w - - 0 1\"]\n[White \"Anon\"]\n\n1. c8=R Ka6 2. Ra8# *\n\n\
        [Event \"A whole game\"]\n\n1. e4 *\n\n\
        [FEN \"7k/8/6K1/8/8/8/8/R7 b - - 0 1\"]\n[Stipulation \"h#1\"]\n\n*\n";
    let (status, objects) = solve(book, &[]);
    assert_eq!((status, &objects[0]["keys"], &objects[0]["title"]), (1, &json!(["c7c8r"]), &json!("Anon")));
    assert!(objects[1]["line"] == 7 && objects[1]["error"].as_str().unwrap().contains("no FEN tag"));
    assert_eq!((objects.len(), &objects[2]["solutions"]), (3, &json!(["h8g8 a1a8"])));
}

const OLIVE_PROBLEM: &str = "algebraic:\n  white: [Kc6, Pc7]\n  black: [Ka7]\nstipulation: \"#2\"\n";

#[test]
fn olives_collections_are_read_with_headings_options_and_twins() {
    let text = format!(
        "---\nauthors:\n  - Müller, A.\nsource:\n  name: Die Schwalbe\n  date: {{year: 1930}}\n{OLIVE_PROBLEM}\
         options: [Defence 1]\ntwins:\n  b: Mirror a1<-->h1\n  c: Continued Stipulation =1\n\
         solution: |\n  1.c8=R!\n  ---\n---\n{OLIVE_PROBLEM}twins: {{a: Rotate 180}}\n"
    );
    assert_eq!(column(&text, "keys")[..2], [json!(["c7c8r"]), json!(["f7f8r"])]);
    assert_eq!(column(&text, "stipulation"), ["#2", "#2", "=1", "#2"]);
    assert_eq!(column(&text, "title")[0], "Müller, A., Die Schwalbe, 1930, a)");
    assert_eq!(column(&text, "tries")[0][0]["san"], "c8=Q");
    assert_eq!(boards(&text)[3], "8/8/8/8/8/5K2/5P1k/8 w - -");
}

#[test]
fn a_faulty_problem_of_olives_costs_no_other() {
    for (faulty, cause) in [
        (format!("{OLIVE_PROBLEM}options: [Circe]\n"), "'Circe'"),
        (OLIVE_PROBLEM.replace("Pc7", "Gc7"), "'G'"),
        (OLIVE_PROBLEM.replace("Pc7", "Nc7"), "nightrider"),
        (OLIVE_PROBLEM.replace("  black", "  neutral: [Qh1]\n  black"), "'neutral'"),
        (OLIVE_PROBLEM.replace('"', ""), "needs quotes"),
        (OLIVE_PROBLEM.replace("Ka7]", "Ka7"), "bad YAML"),
        (OLIVE_PROBLEM.repeat(2), "given twice"),
        (format!("a: {}\n", "[".repeat(99) + &"]".repeat(99)), "nested"),
    ] {
        let (status, objects) = solve(format!("---\n{faulty}---\n{OLIVE_PROBLEM}"), &[]);
        assert!(status == 1 && objects[0]["error"].as_str().unwrap().contains(cause), "{objects:?}");
        assert_eq!(objects[1]["keys"], json!(["c7c8r"]));
    }
}

#[test]
fn it_can_be_called_as_popeye_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tmpx1").to_str().unwrap().to_owned();
    let problem = "BeginProblem\nStipulation ~1\nOption NoBoard\nPieces white Ka1 black Ka3\nEndProblem";
    std::fs::write(&path, problem).unwrap();
    for arguments in [&["-maxmem", "1024M", &path][..], &[&path]] {
        let (status, out, errors) = run(arguments);
        let (banner, rest) = out.split_once('\n').expect(&errors);
        assert!(status == 0 && banner.starts_with("Proofmate "), "{out}");
        assert_eq!(rest, "\n   1.Ka1-b1 !\n\n\nsolution finished.\n\n\n");
    }
    assert_eq!(run(&["-maxmem", "much", &path]).0, 2);
}
