//! The engine as the terminal game uses it: one search at a time, which Ctrl-C ends.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::sign::Sign;
use crate::board::{Game, Move};
use crate::engine::options::Setting;
use crate::engine::{Engine, Report};
use crate::limits::{Limits, Signals};
use crate::search::{Level, Line};

/// How soon Ctrl-C is noticed.
const POLL: Duration = Duration::from_millis(10);
/// The shell's status for a program ended by Ctrl-C.
const INTERRUPTED_STATUS: i32 = 130;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// Whether Ctrl-C has something to end other than the program.
static IS_BUSY: AtomicBool = AtomicBool::new(false);

pub struct Thinker {
    engine: Engine,
    reports: Receiver<Report>,
    is_terminal: bool,
}

pub struct Thought {
    pub line: Line,
    /// In words, if a search for mate has found none.
    pub unproved: Option<String>,
}

impl Thinker {
    pub fn start(is_terminal: bool) -> io::Result<Thinker> {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            // If a host program has a handler of its own, that stands.
            let _ = ctrlc::set_handler(move || {
                // A second Ctrl-C that finds the first unheeded ends a wait for a file.
                let is_repeated = IS_INTERRUPTED.swap(true, SeqCst);
                if !IS_BUSY.load(SeqCst) && (is_repeated || !is_terminal) {
                    std::process::exit(INTERRUPTED_STATUS);
                }
            });
        });
        let (engine, reports) = Engine::start()?;
        Ok(Thinker { engine, reports, is_terminal })
    }

    /// Whether Ctrl-C has been pressed since this was last asked.
    pub fn take_interrupt(&self) -> bool {
        IS_INTERRUPTED.swap(false, SeqCst)
    }

    pub fn is_interrupted(&self) -> bool {
        IS_INTERRUPTED.load(SeqCst)
    }

    pub fn sign(&self, message: &str) -> Sign {
        Sign::new(message, self.is_terminal)
    }

    /// Searches `root_moves`, or all moves if there are none.
    pub fn think(
        &mut self,
        game: &Game,
        level: Level,
        limits: Limits,
        root_moves: &[Move],
        sign: &mut Sign,
    ) -> io::Result<Thought> {
        let signals = Arc::new(Signals::new(Instant::now()));
        self.engine.configure(&Setting::SkillLevel(level.number())).map_err(io::Error::other)?;
        self.engine.play(game, limits, root_moves.to_vec(), &signals);
        IS_BUSY.store(true, SeqCst);
        let mut unproved = None;
        let line = loop {
            sign.tick();
            match self.reports.recv_timeout(POLL) {
                Ok(Report::Played(analysis)) => break analysis.best().clone(),
                Ok(Report::Unproved(conclusion)) => unproved = Some(conclusion),
                Ok(Report::Problem(cause)) => return Err(io::Error::other(cause)),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(io::Error::other("the engine has stopped"));
                }
                _ if self.is_interrupted() => signals.stop(),
                _ => {}
            }
        };
        IS_BUSY.store(false, SeqCst);
        Ok(Thought { line, unproved })
    }
}

pub fn within(time: Duration) -> Limits {
    Limits { move_time: Some(time), saves_time: true, ..Limits::default() }
}
