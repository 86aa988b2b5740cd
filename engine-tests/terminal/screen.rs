//! On a terminal: colours, confirmations, Ctrl-C, and the game kept for next time.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use nix::pty::{Winsize, openpty};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::SAVED_BY_0_1_0;
use crate::support::process::program;

/// Only a hang lasts this long.
const PATIENCE: Duration = Duration::from_secs(40);

struct Screen {
    child: Child,
    keyboard: File,
    output: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Screen {
    fn open(home: &Path, arguments: &[&str], variables: &[(&str, &str)]) -> Screen {
        let terminal =
            openpty(&Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        let end = || terminal.slave.try_clone().unwrap();
        let mut command = program();
        command.env_clear().env("TERM", "xterm").env("HOME", home).envs(variables.iter().copied());
        let child = command
            .arg("play")
            .args(arguments)
            .current_dir(home)
            .stdin(end())
            .stdout(end())
            .stderr(end())
            .spawn()
            .unwrap();
        let keyboard = File::from(terminal.master);
        let (mut display, (sender, output)) = (keyboard.try_clone().unwrap(), crossbeam_channel::unbounded());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while display
                .read(&mut bytes)
                .is_ok_and(|count| count > 0 && sender.send(bytes[..count].to_vec()).is_ok())
            {}
        });
        Screen { child, keyboard, output, unread: Vec::new() }
    }

    /// The output up to and including `text`.
    #[track_caller]
    fn expect(&mut self, text: &str) -> String {
        loop {
            if let Some(start) = self.unread.windows(text.len()).position(|bytes| bytes == text.as_bytes()) {
                return String::from_utf8(self.unread.drain(..start + text.len()).collect()).unwrap();
            }
            let bytes = self.output.recv_timeout(PATIENCE);
            self.unread.extend(
                bytes.unwrap_or_else(|_| panic!("no '{text}' in {}", String::from_utf8_lossy(&self.unread))),
            );
        }
    }

    /// Waits for the line editor, which turns bracketed paste on, and types.
    #[track_caller]
    fn press(&mut self, keys: &str) -> String {
        let before = self.expect("\x1b[?2004h");
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        before
    }

    fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
    }

    #[track_caller]
    fn wait(&mut self) -> ExitStatus {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(status) = self.child.try_wait().unwrap() {
                return status;
            }
            assert!(Instant::now() < deadline, "the program did not end");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn colours_give_way_to_no_color() {
    let home = tempfile::tempdir().unwrap();
    assert!(Screen::open(home.path(), &[], &[]).expect("White to move").contains("48;5;"));
    let plain = Screen::open(home.path(), &[], &[("NO_COLOR", "1")]).expect("White to move");
    assert!(plain.contains("r n b q k") && plain.is_ascii() && !plain.contains('\x1b'), "{plain}");
}

#[test]
fn a_flag_that_falls_at_the_prompt_is_announced() {
    let home = tempfile::tempdir().unwrap();
    let mut screen = Screen::open(home.path(), &["--color", "both", "--clock", "0.04"], &[]);
    screen.press("e4\r");
    screen.expect("Black's flag has fallen.");
    screen.keyboard.write_all(b"\r").unwrap();
    screen.expect("Black ran out of time: White wins.");
}

#[test]
fn a_game_cut_off_in_any_way_is_offered_next_time() {
    let home = tempfile::tempdir().unwrap();
    let mut screen = Screen::open(home.path(), &["--color", "both"], &[]);
    // Not SIGHUP, which the program ignores if the tests run under `nohup`.
    for (mv, signal) in [("e4", None), ("e5", Some(Signal::SIGTERM)), ("Nf3", Some(Signal::SIGKILL))] {
        screen.press(&format!("{mv}\r"));
        screen.press(if signal.is_none() { "\x04" } else { "" });
        signal.into_iter().for_each(|signal| screen.signal(signal));
        screen.wait();
        screen = Screen::open(home.path(), &[], &[]);
        assert!(screen.press("\r").contains("An unfinished game was kept"));
    }
    screen.press("history\r");
    screen.expect("1. e4 e5 2. Nf3");
    // A game that is being played in another window is not offered, nor is one that has ended.
    assert!(!Screen::open(home.path(), &[], &[]).press("").contains("unfinished"));
    screen.press("r\r");
    screen.press("quit\r");
    assert!(screen.wait().success());
    assert!(!Screen::open(home.path(), &[], &[]).press("").contains("unfinished"));
}

#[test]
fn a_game_that_version_0_1_0_kept_is_still_offered() {
    let home = tempfile::tempdir().unwrap();
    let chosen = home.path().join("state");
    for (folder, variables) in [
        (home.path().join(".local/state"), &[][..]),
        (chosen.clone(), &[("XDG_STATE_HOME", chosen.to_str().unwrap())]),
    ] {
        fs::create_dir_all(folder.join("proofmate")).unwrap();
        fs::write(folder.join("proofmate/unfinished-2.pgn"), SAVED_BY_0_1_0).unwrap();
        let mut screen = Screen::open(home.path(), &["--letters", "de"], variables);
        assert!(screen.press("\r").contains("An unfinished game was kept"));
        assert!(screen.press("history\r").contains("You play White against level 2"));
        screen.expect("1. e4 e5 2. Nf3 d6");
        fs::remove_dir_all(folder).unwrap();
    }
}

#[test]
fn saving_asks_before_it_overwrites_another_game() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("a.pgn");
    fs::write(&path, "1. d4 *").unwrap();
    let mut screen = Screen::open(home.path(), &["--color", "both"], &[]);
    screen.press("save a.pgn\r");
    assert!(screen.press("\r").contains("another game"));
    screen.press("save a.pgn\r");
    assert_eq!(fs::read_to_string(&path).unwrap(), "1. d4 *");
    for keys in ["y\r", "e4\r", "save a.pgn\r"] {
        screen.press(keys);
    }
    assert!(screen.press("").contains("Saved to a.pgn."));
    assert_eq!(fs::read_to_string(path.with_extension("pgn.bak")).unwrap(), "1. d4 *");
    assert!(fs::read_to_string(&path).unwrap().ends_with("]\n\n1. e4 *\n\n"));
}

#[test]
fn ctrl_c_makes_the_engine_move() {
    let home = tempfile::tempdir().unwrap();
    let mut screen = Screen::open(home.path(), &["--level", "10", "--time", "36000"], &[]);
    screen.press("e4\r");
    screen.expect("is thinking");
    screen.signal(Signal::SIGINT);
    screen.expect("Black (Proofmate) moves");
}
