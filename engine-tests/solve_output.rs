//! `proofmate solve`: what it writes.

use std::fs;

use crate::command_line::{run, run_on};
use crate::solve_input::solve;

const UNDERPROMOTION: &str = "8/5P1k/5K2/8/8/8/8/8";
const ROOK_ENDING: &str = "7k/8/5K2/8/8/8/8/R7";
const MANY_DEFENCES: &str = "5K2/3PRnQB/2p5/3p4/5k2/7q/2N5/4N3";

/// The default format, without the diagram.
fn grouped(arguments: &[&str]) -> String {
    run(&[&["solve"], arguments].concat()).1.split_once("\n\n").unwrap().1.into()
}

#[test]
fn defences_are_grouped_by_their_answer() {
    let text = grouped(&[MANY_DEFENCES]);
    assert!(
        text.starts_with("1. Ne3! zugzwang\n") && text.contains("1. ... Ng5 Nd6 Nh6 Nd8 Nh8       2. Qe5#\n"),
        "{text}"
    );
    let defences: usize = text.lines().skip(1).map(|line| line.split_whitespace().count() - 4).sum();
    assert_eq!((defences, text.lines().count()), (23, 12));
}

#[test]
fn cooks_short_solutions_threats_and_duals_are_marked() {
    let text = grouped(&[ROOK_ENDING, "--stip", "#3"]);
    assert!(
        text.starts_with("1. Kg6! threat: 2. Ra8# (short solution: in 2)\n")
            && text.contains("(dual)")
            && text.contains("Cooked: there are"),
        "{text}"
    );
    assert_eq!(grouped(&[ROOK_ENDING, "--stip", "#1"]), "No solution.\n");
}

#[test]
fn tries_come_with_their_refutation_or_stalemate_and_set_play_first() {
    let text = grouped(&[UNDERPROMOTION, "--tries"]);
    assert!(
        text.contains("1. f8=Q? stalemate\n") && text.ends_with("1. f8=R! zugzwang\n1. ... Kh6  2. Rh8#\n"),
        "{text}"
    );
    let text = grouped(&[MANY_DEFENCES, "--tries", "--set-play"]);
    assert!(text.starts_with("Set play:\n") && text.contains("1. Rxf7+?\nbut 1. ... Qf5!\n"), "{text}");
}

#[test]
fn why_explains_a_failure_a_success_and_a_longer_line() {
    let why = |line| grouped(&[MANY_DEFENCES, "--why", line]);
    assert!(
        why("Rxf7").starts_with("1. Rxf7+? fails to 1. ... Qf5!\nAfter 1. ... Qf5!\n    2. Rxf5+? Ke4!\n")
    );
    assert!(why("Se3").starts_with("1. Ne3 works.\n"));
    assert_eq!(why("1. Ne3 d4"), "1. Ne3 d4 does not hold out.\n2. Re4#\n");
    assert_eq!(grouped(&[UNDERPROMOTION, "--why", "f8=Q"]), "1. f8=Q? fails: it is stalemate.\n");
}

#[test]
fn why_follows_a_line_to_its_end_and_no_further() {
    let why = |line| grouped(&[UNDERPROMOTION, "--why", line]);
    assert_eq!(why("f8=R Kh6 Rh8"), "1. f8=R Kh6 2. Rh8# works.\n");
    assert_eq!(why("f8=B Kh8"), "1. f8=B Kh8 holds out.\n    2. Bg7+? Kh7!\n    There is no other check.\n");
    assert!(why("f8=B Kh8 Kg6 Kg8 Kf6").ends_with("is longer than the stipulation allows.\n"));
}

#[test]
fn set_play_is_a_comment_in_pgn() {
    let (_, out, _) = run(&["solve", "7k/8/6K1/8/8/8/8/R7 h#1", "--set-play", "--format", "pgn"]);
    assert!(out.contains("{Set play: 1. ... Ra8#}"), "{out}");
}

#[test]
fn popeyes_format_follows_the_files_language_and_options() {
    let popeye = |text: &str| run_on(text.as_bytes(), &["solve", "-", "--format", "popeye"]).1;
    let problem = "begin pieces white Kf6 Pf7 black Kh7 stip #2 option noboard";
    assert_eq!(popeye(problem), "\n   1.f7-f8=R !\n\n\nsolution finished.\n\n\n");
    assert!(
        popeye(&format!("{problem} variation"))
            .contains("   1.f7-f8=R ! zugzwang.\n      1...Kh7-h6\n          2.Rf8-h8 #\n")
    );
    assert!(
        popeye("anfang steine weiss kg6 ta1 schwarz kh8 ford h#1")
            .ends_with("  1.Kh8-g8 Ta1-a8 #\n\nLoesung beendet.\n\n\n")
    );
}

#[test]
fn pgn_holds_the_proof_as_variations() {
    let pgn = run(&["solve", ROOK_ENDING, "--format", "pgn"]).1;
    let moves = pgn.split_once("\n\n").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(
        moves,
        "{Cooked: there are 2 keys.} 1. Kg6 $1 {threat: Ra8#} ( 1. Kf7 $1 {threat: Rh1#} 1... Kh7 2. Rh1# ) 1... Kg8 2. Ra8# *"
    );
}

#[test]
fn a_large_tree_is_cut_and_says_so() {
    let (_, whole) = solve(format!("{ROOK_ENDING} #4"), &[]);
    let (_, cut) = solve(format!("{ROOK_ENDING} #4"), &["--max-moves", "20"]);
    assert!(whole[0]["cut"] == false && cut[0]["cut"] == true && whole[0]["keys"] == cut[0]["keys"]);
    assert_eq!(whole[0]["tree"][0]["defences"][0]["answers"][0]["san"], "Ra8#");
    assert!(grouped(&[ROOK_ENDING, "--stip", "#4", "--max-moves", "20"]).contains("cut at 20 moves"));
}

#[test]
fn a_title_stays_text_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let [svg, html] =
        ["é 1.svg", "page.html"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let title = r#"</script><b>"\ & @@data@@"#;
    let input = format!("begin title {title}\nforsyth {UNDERPROMOTION} stip #2 twin rotate 180");
    assert_eq!(solve(&input, &[]).1[0]["title"], format!("{title}, a)"));
    let pgn = run_on(input.as_bytes(), &["solve", "-", "--format", "pgn", "--svg", &svg, "--html", &html]).1;
    assert!(pgn.starts_with(r#"[Event "</script><b>\"\\ & @@data@@, a)"]"#), "{pgn}");
    for file in [&svg, &html, &html.replace("page", "page-2")] {
        let page = fs::read_to_string(file).unwrap();
        assert!(page.contains("&lt;/script&gt;&lt;b&gt;&quot;\\ &amp; @@data@@") && !page.contains("<b>"));
        assert_eq!(page.contains("<line "), *file == svg, "only the SVG shows the key");
    }
}

#[test]
fn a_file_of_problems_is_not_overwritten_with_a_picture() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("problems").to_str().unwrap().to_owned();
    fs::write(&path, UNDERPROMOTION).unwrap();
    assert_eq!(run(&["solve", &path, "--svg", &path]).0, 1);
    assert_eq!(fs::read_to_string(&path).unwrap(), UNDERPROMOTION);
}
