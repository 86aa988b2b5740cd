//! Input beyond the limits, too little memory, and an output that nobody reads.

use std::io::Write;

use crate::command_line::run_on;
use crate::support::process::{Process, spawn_piped};
use crate::support::xboard::XBoardClient;

/// Runs a shell line in 600 MB of address space, with the program as `$0`.
#[cfg(target_os = "linux")]
fn confined(line: &str) -> (Option<i32>, String) {
    let script = format!("ulimit -v 600000; export MALLOC_ARENA_MAX=1; {line} 2>&1");
    let arguments = ["-c", &script, env!("CARGO_BIN_EXE_proofmate")];
    let output = std::process::Command::new("sh").args(arguments).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stdout).into())
}

#[test]
#[cfg(target_os = "linux")]
fn an_endless_line_is_refused_by_every_reader() {
    for command in
        ["solve - --hash 1", "show -", "audit --threads 2", "unwinnable --threads 2", "pawns check"]
    {
        let (status, out) = confined(&format!("tr '\\0' x < /dev/zero | \"$0\" {command}"));
        assert!(status == Some(1) && out.contains("a line may have at most"), "{command}: {out}");
    }
    let (status, out) = confined("tr '\\0' x < /dev/zero | \"$0\"");
    assert!(status == Some(0) && out.contains("a line may have at most"), "{out}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_that_does_not_fit_leaves_the_old_one_and_a_smaller_one_is_granted() {
    let sizes = [5000, 300, 280].map(|size| format!("setoption name Hash value {size}\\n")).concat();
    let (status, out) = confined(&format!("(printf '{sizes}go depth 1\\n'; sleep 1) | \"$0\""));
    let errors: Vec<&str> = out.lines().filter(|line| line.contains("error")).collect();
    assert!(status == Some(0) && errors.len() == 1 && errors[0].ends_with("keeping 64 MB"), "{out}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_pawn_tools_make_do_with_little_memory_or_say_so() {
    let folder = tempfile::tempdir().unwrap();
    let search =
        format!("pawns bfs --dir '{}' --deficit 2 --threads 8 --memory 4000", folder.path().display());
    assert_eq!(confined(&format!("\"$0\" {search}")).0, Some(0));
    let (status, out) = confined("ulimit -v 300000; \"$0\" pawns bound");
    assert!(status == Some(1) && out.contains("needs 512 MB"), "{out}");
}

#[test]
#[cfg(target_os = "linux")]
fn many_games_on_one_line_take_little_memory() {
    let (status, out) =
        confined("yes '1. e4 e5 1-0' | head -n 40000 | tr '\\n' ' ' | \"$0\" audit --threads 1");
    assert!(status == Some(0) && out.starts_with("40000 games"), "{out}");
}

#[test]
fn a_long_line_costs_a_collection_only_that_problem() {
    let problem = "8/k1P5/2K5/8/8/8/8/8 #2\n";
    let input = format!("{problem}{}\n{problem}", "x".repeat(2 << 20));
    let (status, out, _) = run_on(input.as_bytes(), &["solve", "-", "--keys-only"]);
    assert!(status == 1 && out.matches("c8=R").count() == 2, "{out}");
}

#[test]
fn a_flood_of_searches_behind_an_endless_one_is_answered() {
    let mut process = Process::start();
    process.send(&format!("go perft 20\n{}", "go depth 1\n".repeat(1100)));
    process.expect("info string error: 1000 commands are waiting");
    process.expect("info string perft was stopped");
    (0..1100).for_each(|_| drop(process.expect("bestmove")));
}

#[test]
fn a_script_far_ahead_of_the_answers_has_none_of_them_cut_short() {
    let mut process = Process::start();
    // The first search keeps the others waiting.
    process.send(&format!("go movetime 300\n{}", "go depth 2\n".repeat(1100)));
    process.expect("bestmove");
    for _ in 0..1100 {
        let lines = process.expect("bestmove");
        assert!(lines[lines.len() - 2].starts_with("info depth 2 "), "{lines:?}");
    }
}

#[test]
fn a_count_says_that_it_was_cut_off_and_holds_up_no_other_protocol() {
    for ending in ["quit", "xboard\nquit"] {
        let mut process = Process::start();
        process.send(&format!("go perft 20\n{ending}"));
        assert_eq!(process.wait().last().unwrap(), "info string perft was stopped");
    }
}

#[test]
fn an_xboard_game_ends_at_the_limit_of_plies() {
    let moves = "g1f3\ng8f6\nf3g1\nf6g8\n".repeat(5000);
    let replies = XBoardClient::start().replies(&format!("force\n{moves}e2e4"));
    assert_eq!(replies, ["Illegal move (the game has 20000 plies): e2e4"]);
}

#[test]
fn a_closed_output_ends_a_batch_that_waits_for_input() {
    let mut child = spawn_piped(&["unwinnable", "--threads", "3"]);
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"4k3/8/8/8/8/8/8/4K3 w\n").unwrap();
    assert!(child.wait().unwrap().success());
}
