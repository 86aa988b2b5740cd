//! What a packager or a shell gets from the program, and files under awkward names.

use std::fs;

use crate::command_line::run;

#[test]
fn completions_and_the_manual_know_the_inner_commands_and_flags() {
    for arguments in
        [&["completions", "bash"][..], &["completions", "zsh"], &["completions", "fish"], &["man"]]
    {
        let (status, out, _) = run(arguments);
        let out = out.replace("\\-", "-");
        assert!(
            status == 0 && ["keys-only", "deficit", "pgn-out"].iter().all(|flag| out.contains(flag)),
            "{out}"
        );
    }
}

#[test]
fn every_command_reads_a_file_with_spaces_and_accents_in_its_name() {
    let folder = tempfile::tempdir().unwrap();
    #[cfg_attr(not(target_os = "linux"), expect(unused_mut))]
    let mut names = vec![std::ffi::OsString::from("mes études")];
    #[cfg(target_os = "linux")]
    names.push(std::os::unix::ffi::OsStringExt::from_vec(b"caf\xe9".into()));
    let list = &b"# R\xe9ti\n\"8/k1P5/2K5/8/8/8/8/8 w - -\"\n"[..];
    let games = &b"1. e4 {caf\xe9} e5 *\n\n1. d4 d5 *\n"[..];
    for name in names {
        let path = folder.path().join(name);
        for (command, content, expected) in [
            (&["solve"][..], list, "c8=R"),
            (&["unwinnable"], list, "unwinnable"),
            (&["pawns", "check"], list, "not excluded"),
            (&["show"], games, "Game 2"),
        ] {
            fs::write(&path, content).unwrap();
            let output = crate::support::process::program().args(command).arg(&path).output().unwrap();
            let out = String::from_utf8_lossy(&output.stdout);
            assert!(output.status.success() && out.contains(expected), "{command:?}: {out}");
        }
    }
}

#[test]
fn a_slip_in_the_name_of_an_output_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
    let (games, link, other) = (path("games.pgn"), path("link.pgn"), path("other.pgn"));
    fs::write(&games, "1. e4 *\n").unwrap();
    fs::write(&other, "1. d4 *\n").unwrap();
    fs::hard_link(&games, &link).unwrap();
    assert_eq!(run(&["audit", &games, "--pgn-out", &link]).0, 2);
    assert_eq!(run(&["audit", &games, "--pgn-out", &other]).0, 0);
    assert_eq!(
        [games, path("other.pgn.bak")].map(|file| fs::read_to_string(file).unwrap()),
        ["1. e4 *\n", "1. d4 *\n"]
    );

    let (status, out, errors) = run(&["solve", "8/k1P5/2K5/8/8/8/8/8", "--svg", &path("missing/a.svg")]);
    assert!(status == 1 && out.contains("c8=R") && errors.contains("cannot write"), "{out}{errors}");
    assert_eq!(run(&["show", "--svg", "-"]).0, 2);
}

#[test]
fn a_message_cannot_steer_the_terminal() {
    assert!(!run(&["show", "x\u{1b}[31m.pgn"]).2.contains('\u{1b}'));
}
