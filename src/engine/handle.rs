//! The engine as a protocol front end holds it: each call queues a job, and none waits.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use shakmaty::Color;

use super::book_and_tables::BookAndTables;
use super::messages::{Job, Report};
use super::openings::OpeningsRequest;
use super::options::{self, OptionError, Setting};
use super::{log_file, thread};
use crate::board::{Game, Move, Position};
use crate::cpu::Portable;
use crate::eval::{Evaluator, Network, endings};
use crate::io::plain_file;
use crate::limits::{Limits, Signals, searching_thread};
use crate::score::Score;
use crate::search::{Level, Request};

/// The search thread ends when this is dropped and its last job is done.
pub struct Engine {
    jobs: Sender<Job>,
    lines: usize,
    move_overhead: Duration,
    strength: Strength,
    only_analyses: bool,
    book_and_tables: BookAndTables,
    /// `None` for the embedded one.
    network: Option<Arc<Network>>,
    /// The values of `Log File` and `Debug Log File`.
    log_paths: [String; 2],
}

/// The options that choose the level.
struct Strength {
    skill: Level,
    follows_elo: bool,
    elo: u32,
}

impl Strength {
    /// Analysis, which has no limit, and proofs are always at full strength.
    fn level(&self, limits: &Limits) -> Level {
        match self.follows_elo {
            _ if !limits.is_for_a_move() => Level::FULL,
            true => Level::nearest_to(self.elo),
            false => self.skill,
        }
    }
}

impl Engine {
    pub fn start() -> io::Result<(Engine, Receiver<Report>)> {
        let (jobs, job_queue) = crossbeam_channel::unbounded();
        let (reports, report_queue) = crossbeam_channel::unbounded();
        let searcher = thread::SearchThread::new(reports)?;
        searching_thread("search").spawn(move || searcher.run(job_queue))?;
        Ok((Engine::feeding(jobs), report_queue))
    }

    pub(super) fn feeding(jobs: Sender<Job>) -> Engine {
        let move_overhead = Duration::from_millis(options::DEFAULT_MOVE_OVERHEAD.into());
        let strength = Strength { skill: Level::FULL, follows_elo: false, elo: options::DEFAULT_ELO };
        Engine {
            jobs,
            lines: 1,
            move_overhead,
            strength,
            only_analyses: false,
            book_and_tables: BookAndTables::default(),
            network: None,
            log_paths: Default::default(),
        }
    }

    /// The jobs that have not begun.
    pub fn backlog(&self) -> usize {
        self.jobs.len()
    }

    /// Takes effect from the next search. Settings that only concern a front end change nothing.
    /// Some have a remark for the user.
    pub fn configure(&mut self, setting: &Setting) -> Result<Option<String>, OptionError> {
        log::info!("option {setting:?}");
        let unusable = |name, path: &String, cause| OptionError::Unusable { name, path: path.clone(), cause };
        match *setting {
            Setting::Hash(megabytes) => self.submit(Job::ResizeTable { megabytes: megabytes as usize }),
            Setting::ClearHash => self.forget(),
            Setting::Threads(threads) => self.submit(Job::SetThreads(threads as usize)),
            Setting::MateMoves(moves) => self.submit(Job::SetMateMoves(moves)),
            Setting::MultiPv(lines) => self.lines = lines as usize,
            Setting::SkillLevel(number) => self.strength.skill = Level::new(number).unwrap_or(Level::FULL),
            Setting::LimitStrength(is_on) => self.strength.follows_elo = is_on,
            Setting::Elo(elo) => {
                self.strength.elo = elo;
                let nearest = elo.clamp(Level::LOWEST_RATING, Level::HIGHEST_RATING);
                return Ok(
                    (nearest != elo).then(|| format!("no level plays at UCI_Elo {elo}; taking {nearest}"))
                );
            }
            Setting::AnalyseMode(is_on) => self.only_analyses = is_on,
            Setting::MoveOverhead(milliseconds) => {
                self.move_overhead = Duration::from_millis(milliseconds.into())
            }
            Setting::LogFile(ref path) => self.set_log_path(0, path)?,
            Setting::DebugLogFile(ref path) => self.set_log_path(1, path)?,
            Setting::SyzygyProbeLimit(men) => self.book_and_tables.probing.max_men = men,
            Setting::SyzygyProbeDepth(depth) => self.book_and_tables.probing.min_depth = depth,
            Setting::Syzygy50MoveRule(is_on) => self.book_and_tables.probing.counts_fifty_moves = is_on,
            Setting::OwnBook(is_on) => self.book_and_tables.plays_from_book = is_on,
            Setting::BookFile(ref path) => {
                self.book_and_tables.open_book(path).map_err(|cause| unusable("BookFile", path, cause))?
            }
            Setting::SyzygyPath(ref path) => {
                return self
                    .book_and_tables
                    .open_tablebases(path)
                    .map_err(|cause| unusable("SyzygyPath", path, cause));
            }
            Setting::EvalFile(ref path) => {
                let read = || Network::read(plain_file::open(Path::new(path))?);
                let network = (!path.is_empty()).then(read).transpose();
                let network = network.map_err(|cause| unusable("EvalFile", path, cause))?;
                self.network = network.map(Arc::from);
                self.submit(Job::SetNetwork(self.network.clone()));
            }
            #[cfg(feature = "tune")]
            Setting::Tunable(tunable, value) => self.submit(Job::Tune(tunable, value)),
            Setting::Ponder(_)
            | Setting::Opponent(_)
            | Setting::ShowWdl(_)
            | Setting::Chess960(_)
            | Setting::Resign(_)
            | Setting::ResignScore(_) => {}
        }
        Ok(None)
    }

    /// GUIs send every option, so an empty value of one name must not close the log that the other opened.
    fn set_log_path(&mut self, index: usize, path: &str) -> Result<(), OptionError> {
        let wanted = if path.is_empty() { &self.log_paths[1 - index] } else { path };
        log_file::open(wanted).map_err(|cause| OptionError::File { path: wanted.into(), cause })?;
        self.log_paths[index] = path.into();
        Ok(())
    }

    /// The static evaluation for the side to move, which takes no time.
    pub fn evaluate(&self, position: &Position) -> Score {
        let network = self.network.as_deref().unwrap_or_else(|| Network::embedded());
        endings::fade(Evaluator::new(network, position).evaluate(Portable, position), position)
    }

    /// With their weights; `None` without a book.
    pub fn book_moves(&self, position: &Position) -> Option<Vec<(Move, u16)>> {
        self.book_and_tables.book_moves(position)
    }

    /// Clears the table and the histories, so that searches run as in a fresh process.
    pub fn forget(&self) {
        self.submit(Job::Forget);
    }

    /// Asks for [`Report::Ready`] once all earlier jobs are done and the table's memory is in place.
    pub fn synchronise(&self) {
        self.submit(Job::Synchronise);
    }

    pub fn play(&self, game: &Game, mut limits: Limits, root_moves: Vec<Move>, signals: &Arc<Signals>) {
        limits.is_analysis |= self.only_analyses;
        let mut request = Request {
            root_moves,
            lines: self.lines,
            move_overhead: self.move_overhead,
            level: self.strength.level(&limits),
            ..Request::new(game, limits)
        };
        self.book_and_tables.apply(&mut request);
        self.submit(Job::Play(Box::new(request), Arc::clone(signals)));
    }

    /// Decides whether `winner` can still mate. Limits on depth and mate mean nothing to it.
    pub fn decide_winnability(&self, game: &Game, winner: Color, limits: Limits, signals: &Arc<Signals>) {
        let request = Box::new(Request { move_overhead: self.move_overhead, ..Request::new(game, limits) });
        self.submit(Job::Decide { request, winner, signals: Arc::clone(signals) });
    }

    pub fn perft(&self, position: &Position, depth: u32, signals: &Arc<Signals>) {
        self.submit(Job::Perft { position: Box::new(position.clone()), depth, signals: Arc::clone(signals) });
    }

    pub fn bench(&self, depth: u32, signals: &Arc<Signals>) {
        self.submit(Job::Bench { depth, signals: Arc::clone(signals) });
    }

    pub fn list_openings(&self, order: OpeningsRequest, signals: &Arc<Signals>) {
        self.submit(Job::Openings(order, Arc::clone(signals)));
    }

    fn submit(&self, job: Job) {
        // If the thread has gone, the front end learns it from the closed channel of reports.
        let _ = self.jobs.send(job);
    }
}
