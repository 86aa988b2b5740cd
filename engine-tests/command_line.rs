//! The subcommands.

use std::io::Write;

use crate::support::process::{Process, program, spawn_piped};

/// The exit status, standard output and standard error.
pub fn run(arguments: &[&str]) -> (i32, String, String) {
    run_on(b"", arguments)
}

/// As [`run`], with a small standard input.
pub fn run_on(input: &[u8], arguments: &[&str]) -> (i32, String, String) {
    let mut child = spawn_piped(arguments);
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, errors)
}

#[test]
fn perft_prints_what_go_perft_does() {
    let (status, out, _) = run(&["perft", "3"]);
    assert!(status == 0 && out.contains("e2e4: 600\n") && out.ends_with("\nNodes searched: 8902\n"));
    let mut process = Process::start();
    process.send("go perft 3\nquit");
    assert_eq!(process.finish(), out.lines().collect::<Vec<_>>());
    assert_eq!(run(&["perft", "0"]).1, "\nNodes searched: 1\n");
}

#[test]
fn perft_recognises_chess960_or_says_that_it_dropped_a_right() {
    assert!(run(&["perft", "1", "rk5r/8/8/8/8/8/8/RK5R", "w", "KQkq", "-"]).1.contains("b1h1: 1"));
    let one_sided = "4k3/8/8/8/8/8/8/RK6 w Q -";
    let (_, out, errors) = run(&["perft", "1", one_sided]);
    assert!(!out.contains("b1a1") && errors.contains("--chess960"));
    assert!(run(&["perft", "--chess960", "1", one_sided]).1.contains("b1a1: 1"));
}

#[test]
fn bad_input_is_status_1_and_bad_usage_is_2() {
    assert_eq!(
        run(&["perft", "1", "8/8/8/8/8/8/8/8"]),
        (1, String::new(), "proofmate: bad FEN: each side needs exactly one king\n".into())
    );
    for arguments in [&["perft"][..], &["perft", "65"], &["bench", "0"], &["dance"]] {
        assert_eq!(run(arguments).0, 2, "{arguments:?}");
    }
}

#[test]
fn bench_counts_the_same_nodes_on_every_instruction_set() {
    let nodes = |cpu| {
        let output = program().args(["bench", "7"]).env("PROOFMATE_CPU", cpu).output().unwrap();
        let out = String::from_utf8(output.stdout).unwrap();
        let [nodes, "nodes", speed, "nps"] = out.lines().last().unwrap().split(' ').collect::<Vec<_>>()[..]
        else {
            panic!("{out}")
        };
        assert!(speed.parse::<u64>().unwrap() > 0);
        nodes.parse::<u64>().unwrap()
    };
    assert_eq!([nodes("portable"), nodes("avx2")], [nodes("best"); 2]);
}
