//! The engine's process and its pipes.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

/// Only a hang lasts this long. To test that something comes "at once", give the engine hours.
const PATIENCE: Duration = Duration::from_secs(40);

pub fn program() -> Command {
    let mut program = Command::new(env!("CARGO_BIN_EXE_proofmate"));
    // With these, glibc gives freed memory back at once, so that a leak stands out.
    program.env("GLIBC_TUNABLES", "glibc.malloc.mmap_threshold=32768:glibc.malloc.trim_threshold=32768:glibc.pthread.stack_cache_size=0");
    program
}

pub fn spawn_piped(arguments: &[&str]) -> Child {
    program()
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

pub struct Process {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Process {
    pub fn start() -> Process {
        Process::start_with(&[])
    }

    pub fn start_with(arguments: &[&str]) -> Process {
        let mut child = spawn_piped(arguments);
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = crossbeam_channel::unbounded();
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Process { input: child.stdin.take(), child, lines }
    }

    /// The memory in use, without the program's own code. `None` where the system does not tell.
    pub fn allocated_kilobytes(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?.split_whitespace().next()?.parse().ok()
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Sends one or more lines in a single write.
    pub fn send(&mut self, text: &str) {
        self.write(format!("{text}\n").as_bytes());
    }

    /// The lines up to and including the first that `is_wanted`.
    #[track_caller]
    pub fn read_until(&mut self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let deadline = Instant::now() + PATIENCE;
        let mut lines: Vec<String> = Vec::new();
        while lines.last().is_none_or(|line| !is_wanted(line)) {
            match self.lines.recv_deadline(deadline) {
                Ok(line) => lines.push(line),
                Err(error) => panic!("{error}, after {lines:#?}"),
            }
        }
        lines
    }

    #[track_caller]
    pub fn expect(&mut self, prefix: &str) -> Vec<String> {
        self.read_until(|line| line.starts_with(prefix))
    }

    /// Ends the input and gives the rest of the output. The process must end well, and must not
    /// have written to standard error, which xboard reads as protocol.
    #[track_caller]
    pub fn finish(&mut self) -> Vec<String> {
        self.input = None;
        self.wait()
    }

    /// As [`Process::finish`], with the input left open.
    #[track_caller]
    pub fn wait(&mut self) -> Vec<String> {
        let deadline = Instant::now() + PATIENCE;
        let rest = std::iter::from_fn(|| self.lines.recv_deadline(deadline).ok()).collect();
        assert!(Instant::now() < deadline, "the process did not end");
        let mut errors = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        assert_eq!(errors, "");
        assert!(self.child.wait().unwrap().success());
        rest
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
