//! The greetings, options and commands that tools made for other engines send.

use std::fs;

use crate::command_line::run_on;
use crate::support::process::Process;
use crate::support::uci::UciClient;

fn replies(commands: &str) -> Vec<String> {
    let mut client = UciClient::start();
    client.process.send(commands);
    client.synchronise()
}

#[test]
fn uci_is_answered_after_xboard_whatever_that_was_doing() {
    for before in
        ["xboard", "xboard\nprotover 2\nnew\nst 9999\ngo", "xboard\nanalyze\nping 1", "xboard\nedit"]
    {
        let mut process = Process::start();
        process.send(&format!("{before}\nuci\nposition fen 6k1/5ppp/8/8/8/8/8/R3K3 w\ngo depth 3"));
        process.expect("uciok");
        assert_eq!(process.expect("bestmove").last().unwrap(), "bestmove a1a8", "{before}");
        assert_eq!(process.finish(), [""; 0]);
    }
}

#[test]
fn the_position_is_drawn_rated_and_flipped() {
    let lines = replies("position fen r3k3/8/8/8/3pP3/8/8/4K3 b q e3 0 9\nd\neval\nflip\nd\neval");
    let starting = |start| lines.iter().filter_map(|line| line.strip_prefix(start)).collect::<Vec<_>>();
    assert_eq!(lines[2], " | r |   |   |   | k |   |   |   | 8");
    assert_eq!(
        starting("Fen: "),
        ["r3k3/8/8/8/3pP3/8/8/4K3 b q e3 0 9", "4k3/8/8/3Pp3/8/8/8/R3K3 w Q e6 0 9"]
    );
    let scores = starting("Final evaluation       ");
    assert!(scores[0].starts_with('-') && scores[1] == scores[0].replace('-', "+"), "{scores:?}");

    let lines = replies("position fen R3k3/8/8/8/8/8/8/4K3 b\nd\neval");
    assert_eq!(lines[lines.len() - 2..], ["Checkers: a8", "Final evaluation: none (in check)"]);
    assert!(replies("position fen nonsense\nd")[1].contains("there is no position"));
}

#[test]
fn bench_at_the_prompt_counts_as_the_subcommand_does_and_outlasts_quit() {
    let nodes = |out: &str| out.lines().last().unwrap().split(' ').next().unwrap().parse::<u64>().unwrap();
    let expected = nodes(&run_on(b"", &["bench", "3"]).1);
    for commands in ["bench 3\nquit\n", "setoption name MultiPV value 4\ngo infinite\nbench 16 1 3\n"] {
        assert_eq!(nodes(&run_on(commands.as_bytes(), &[]).1), expected);
    }
    assert!(replies("bench deep")[0].contains("error: bench takes a depth"));
    assert_eq!(replies("bench 200\nstop"), [""; 0]);
}

#[test]
fn genfens_repeats_by_its_seed_and_starts_from_the_book() {
    let fens = |order: &str| run_on(b"", &[&format!("genfens {order}"), "quit"]).1;
    let first = fens("5 seed 18446744073709551615 book None");
    assert!(first == fens("5 seed 18446744073709551615 book None") && first != fens("5 seed 2 book None"));
    assert_eq!(
        first
            .lines()
            .filter(|line| line.starts_with("info string genfens ") && line.split(' ').count() == 9)
            .count(),
        5
    );

    let book = tempfile::NamedTempFile::new().unwrap();
    let order = format!("3 seed 1 book {}", book.path().display());
    fs::write(&book, "4k3/8/8/p7/P7/8/8/4K3 w - - id \"x\";\r\n\r\n").unwrap();
    assert_eq!(fens(&order).matches("/p7/P7/").count(), 3);
    fs::write(&book, "4k3/8/8/p7/P7/8/8/4K3 w\nnonsense\n").unwrap();
    assert!(fens(&order).contains(": line 2: "));
}

#[test]
fn stockfishs_options_are_taken_and_a_strength_is_clamped() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    let options = [
        &format!("Debug Log File value {}", log.display()),
        "Log File value <empty>",
        "UCI_Opponent value GM 2800 human A B",
        "SyzygyProbeLimit value 5",
        "SyzygyProbeDepth value 4",
        "Syzygy50MoveRule value false",
        "Skill Level value 20",
        "Skill Level value 0",
    ];
    assert_eq!(replies(&options.map(|option| format!("setoption name {option}")).join("\n")), [""; 0]);
    assert!(fs::read_to_string(log).unwrap().contains("option Opponent(\"GM 2800 human A B\")"));
    assert!(replies("setoption name Skill Level value -5")[0].ends_with("taking 0"));
    assert!(replies("setoption name UCI_Elo value 300")[0].ends_with("taking 400"));
}

#[test]
fn analysis_mode_searches_at_full_strength() {
    let search = |options: &str| UciClient::start().ask(&format!("{options}go depth 7")).infos;
    let weak = "setoption name Skill Level value 0\n";
    assert_ne!(search(weak), search(""));
    assert_eq!(search(&format!("{weak}setoption name UCI_AnalyseMode value true\n")), search(""));
}

#[test]
fn a_node_limit_holds_on_many_threads() {
    let mut client = UciClient::start();
    client.send("setoption name Threads value 512");
    for (limit, most) in [("nodes 1000", 1000), ("nodes 100000", 110_000), ("mate 9 nodes 1000", 1500)] {
        let nodes = client.ask(&format!("go {limit}")).last().nodes;
        assert!(nodes <= most, "{limit}: {nodes}");
    }
}

#[test]
#[cfg(unix)]
fn a_closed_output_ends_work_that_writes_nothing() {
    use std::io::Write;

    use crate::support::process::spawn_piped;

    for (arguments, commands) in
        [(&[][..], "go perft 40\n"), (&[], "xboard\nst 99999\ngo\n"), (&["perft", "40"], "")]
    {
        let mut child = spawn_piped(arguments);
        let mut input = child.stdin.take().unwrap();
        input.write_all(commands.as_bytes()).unwrap();
        drop(child.stdout.take());
        assert!(child.wait().unwrap().success());
    }
}
