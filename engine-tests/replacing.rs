//! No command loses what a file held, whatever that was and however the run fails.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use fastrand::Rng;

use crate::support::process::program;

/// Its result is wrong, so that `audit` has something to write.
const GAME: &str = "[White \"Карпов\"]\n[Result \"1-0\"]\n\n1. f3 {плохой ход} e5 2. g4 Qh4# 1-0\n\n";
const PROBLEM: &str = "8/k1P5/2K5/8/8/8/8/8 w - - dm 2;\n";
const PAWN_RECORD: [u8; 16] = 0xff00_0000_00ff_ffff_0000_0000_00ff_0000_u128.to_be_bytes();
const EARLIER_BACKUP: &[u8] = b"an earlier backup";
const FAILURES_PER_FILE: usize = 2;

/// A command that writes the file `out`, and its standard input.
#[derive(Clone, Copy)]
struct Writer<'a>(&'a str, &'a [u8]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Failure {
    None,
    /// Writing fails after so many blocks of 512 bytes.
    FullDisk(u8),
    /// The process is killed in the middle of that write.
    Killed(u8),
    /// Opening fails once so many files are open.
    FewDescriptors(u8),
    ClosedOutput,
    /// The input is a zstd archive that breaks off.
    CutInput,
    ReadOnly,
}

impl Failure {
    fn random(rng: &mut Rng) -> Failure {
        match rng.u8(..9) {
            0 | 1 => Failure::FullDisk(rng.u8(..2)),
            2 | 3 => Failure::Killed(rng.u8(..2)),
            4 | 5 => Failure::FewDescriptors(rng.u8(4..8)),
            6 => Failure::ClosedOutput,
            7 => Failure::CutInput,
            _ => Failure::ReadOnly,
        }
    }

    fn shell_setup(self) -> String {
        match self {
            Failure::FullDisk(blocks) => format!("trap '' XFSZ; ulimit -f {blocks};"),
            Failure::Killed(blocks) => format!("ulimit -c 0; ulimit -f {blocks};"),
            Failure::FewDescriptors(count) => format!("ulimit -n {count};"),
            _ => String::new(),
        }
    }
}

struct Run {
    claims_success: bool,
    /// Every file in the folder afterwards.
    files: BTreeMap<String, Vec<u8>>,
}

/// Runs the writer in a new folder, where `out` is a link to `file`, which holds `old`.
fn run(Writer(arguments, input): Writer, old: &[u8], failure: Failure) -> Run {
    let [folder, state] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let path = |name| folder.path().join(name);
    fs::write(path("file"), old).unwrap();
    fs::write(path("file.bak"), EARLIER_BACKUP).unwrap();
    symlink("file", path("out")).unwrap();
    if failure == Failure::ReadOnly {
        fs::set_permissions(path("file"), fs::Permissions::from_mode(0o444)).unwrap();
    }
    let mut child = Command::new("sh")
        .args(["-c", &format!("{} exec \"$0\" {arguments}", failure.shell_setup())])
        .arg(program().get_program())
        .current_dir(&folder)
        .env("XDG_STATE_HOME", state.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    if failure == Failure::ClosedOutput {
        drop(child.stdout.take());
    }
    let packed = zstd::encode_all(input, 0).unwrap();
    // Typed commands are never an archive.
    let is_cut = failure == Failure::CutInput && !arguments.starts_with("play");
    let input = if is_cut { &packed[..packed.len() - 3] } else { input };
    // A command that refuses the file never reads its input.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    // A game in the terminal goes on after a failure to save, and ends as usual.
    let has_said_so =
        !arguments.starts_with("play") || String::from_utf8_lossy(&output.stdout).contains("Saved");
    let entries = fs::read_dir(&folder).unwrap().map(Result::unwrap);
    Run {
        claims_success: output.status.success() && has_said_so,
        files: entries
            .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()))
            .collect(),
    }
}

fn old_files(own_output: &[u8], rng: &mut Rng) -> Vec<(&'static str, Vec<u8>)> {
    let games = GAME.repeat(rng.usize(2..20));
    let packed = zstd::encode_all(games.as_bytes(), 0).unwrap();
    let mut edited = own_output.to_vec();
    edited[own_output.len() / 2] ^= 1;
    vec![
        ("prose", b"notes for Tuesday".into()),
        ("random bytes", std::iter::repeat_with(|| rng.u8(..)).take(3000).collect()),
        ("a game in Windows-1251", encoding_rs::WINDOWS_1251.encode(GAME).0.into()),
        ("games with Windows line ends", games.replace('\n', "\r\n").into()),
        ("games in UTF-16", format!("\u{feff}{games}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("a cut archive", packed[..packed.len() - 3].into()),
        ("an archive", packed),
        ("a picture", b"<svg><!-- my own --></svg>".into()),
        ("pawn records", PAWN_RECORD.repeat(3)),
        ("its own output, added to", [own_output, GAME.as_bytes()].concat()),
        ("its own output, edited", edited),
    ]
}

/// `start` is an old file that the writer accepts.
fn check(writer: Writer, start: &[u8]) {
    let mut rng = Rng::with_seed(writer.0.len() as u64);
    let first = run(writer, start, Failure::None);
    assert!(first.claims_success && first.files["file"] != start, "{} writes nothing", writer.0);
    let mut spoilt_runs = 0;
    for (kind, old) in old_files(&first.files["file"], &mut rng) {
        let clean = run(writer, &old, Failure::None);
        // The length stands for the content, which may hold the time of day.
        let whole = clean.files["file"].len();
        let mut verify = |Run { claims_success, mut files }: Run, failure| {
            let case = format!("{} over {kind} with {failure:?}", writer.0);
            let [new, link, earlier_backup] =
                ["file", "out", "file.bak"].map(|name| files.remove(name).unwrap());
            let backup = files.remove("file.bak2");
            assert!(new.starts_with(&old) || backup.as_ref() == Some(&old), "{case}: bytes were lost");
            assert!(link == new && earlier_backup == EARLIER_BACKUP, "{case}: another file was replaced");
            assert!(
                files.is_empty() && (backup.is_none() || new != old),
                "{case}: litter {:?}",
                files.keys()
            );
            assert!(new.len() == whole || (new == old && !claims_success), "{case}: cut short in silence");
            spoilt_runs += usize::from(new.len() != whole);
        };
        verify(clean, Failure::None);
        let failures = std::iter::repeat_with(|| Failure::random(&mut rng)).take(FAILURES_PER_FILE);
        for failure in failures.chain([Failure::Killed(0)].into_iter().filter(|_| kind.ends_with("added to")))
        {
            verify(run(writer, &old, failure), failure);
        }
    }
    let was_spoilt = |failure| !run(writer, start, failure).claims_success;
    assert!(spoilt_runs > 0 || was_spoilt(Failure::FullDisk(0)), "{}: no failure took effect", writer.0);
}

#[test]
fn audit_loses_nothing() {
    check(Writer("audit --pgn-out out", GAME.repeat(9).as_bytes()), b"");
}

#[test]
fn reviews_lose_nothing() {
    check(Writer("review - --nodes 1 --out out", GAME.repeat(2).as_bytes()), b"");
    check(Writer("review - --nodes 1 --html out", GAME.as_bytes()), b"");
}

#[test]
fn pictures_lose_nothing() {
    check(Writer("show - --svg out", GAME.as_bytes()), b"");
    check(Writer("solve - --hash 1 --svg out", PROBLEM.as_bytes()), b"");
    check(Writer("solve - --hash 1 --html out", PROBLEM.as_bytes()), b"");
}

#[test]
fn saving_a_game_loses_nothing() {
    check(Writer("play --color both", b"d4\nsave out\n"), b"");
}

#[test]
fn pawn_records_lose_nothing() {
    check(Writer("pawns sort out", b""), &PAWN_RECORD.repeat(2));
    check(Writer("pawns merge - --output out", &PAWN_RECORD.repeat(2)), b"");
}

#[cfg(feature = "train")]
#[test]
fn training_loses_nothing() {
    check(Writer("train seed --out out", b""), b"");
    check(Writer("train mates /dev/stdin --out out", &b"6k1/8/8/5K2/8/8/8/Q7 w - - bm #4;\n".repeat(2)), b"");
}
