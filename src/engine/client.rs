//! The engine for callers that wait for their answer, such as the library and the terminal game.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::handle::Engine;
use super::mate_job::Unproved;
use super::messages::Report;
use super::options::Setting;
use crate::board::{Game, Move};
use crate::limits::{Limits, Signals};
use crate::search::{Analysis, Progress};

/// How often [`Search::finish_unless`] asks whether to stop.
const POLL: Duration = Duration::from_millis(10);

/// Runs one search at a time, and remembers from one to the next.
pub struct Client {
    engine: Engine,
    reports: Receiver<Report>,
}

/// How a search ended.
#[derive(Clone, Debug)]
pub struct Answer {
    pub analysis: Analysis,
    /// What a search for mate has shown, in words, if it proved none.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub unproved: Option<String>,
    /// Whether it has shown that neither side mates within the limit.
    pub is_disproved: bool,
}

impl Client {
    pub fn start() -> io::Result<Client> {
        let (engine, reports) = Engine::start()?;
        Ok(Client { engine, reports })
    }

    /// Waits until the setting has taken effect.
    pub fn configure(&mut self, setting: &Setting) -> io::Result<()> {
        self.engine.configure(setting).map_err(io::Error::other)?;
        self.engine.synchronise();
        let mut outcome = Ok(());
        loop {
            match self.reports.recv().map_err(|_| has_stopped())? {
                Report::Ready => return outcome,
                Report::Problem(cause) => outcome = Err(io::Error::other(cause)),
                _ => {}
            }
        }
    }

    /// Starts to search `root_moves`, or all moves if there are none, and returns at once.
    pub fn search(&mut self, game: &Game, limits: Limits, root_moves: &[Move]) -> Search<'_> {
        self.search_under(game, limits, root_moves, Arc::new(Signals::new(Instant::now())))
    }

    /// As [`Client::search`], for a caller whose own `signals` are to stop it.
    pub fn search_under(
        &mut self,
        game: &Game,
        limits: Limits,
        root_moves: &[Move],
        signals: Arc<Signals>,
    ) -> Search<'_> {
        self.engine.play(game, limits, root_moves.to_vec(), &signals);
        Search { reports: &self.reports, signals, result: None, unproved: None, fault: None }
    }
}

fn has_stopped() -> io::Error {
    io::Error::other("the engine's thread has ended")
}

/// A search in progress. As an iterator it waits for each deeper result. Dropping it stops the search.
#[derive(Debug)]
pub struct Search<'a> {
    reports: &'a Receiver<Report>,
    /// Any thread can stop the search with these.
    pub signals: Arc<Signals>,
    result: Option<Analysis>,
    unproved: Option<Unproved>,
    /// Why the result is not that of a search.
    fault: Option<String>,
}

impl Search<'_> {
    /// Waits for the search to end. One that was stopped still gives its best move so far.
    pub fn finish(self) -> io::Result<Answer> {
        self.finish_unless(|| false)
    }

    /// As [`Search::finish`], but stops the search once `is_cancelled` is true.
    pub fn finish_unless(mut self, is_cancelled: impl Fn() -> bool) -> io::Result<Answer> {
        loop {
            if let Some(analysis) = self.result.clone() {
                let is_disproved = self.unproved.is_some_and(Unproved::is_disproved);
                let unproved = self.unproved.map(|unproved| unproved.to_string());
                let answer = Answer { analysis, unproved, is_disproved };
                return self.fault.take().map_or(Ok(answer), |cause| Err(io::Error::other(cause)));
            }
            if is_cancelled() {
                self.signals.stop();
            }
            match self.reports.recv_timeout(POLL) {
                Ok(report) => _ = self.accept(report),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(has_stopped()),
            }
        }
    }

    /// Gives the report's analysis if it is that of a finished iteration.
    fn accept(&mut self, report: Report) -> Option<Analysis> {
        match report {
            Report::Progress(Progress::Iteration(analysis)) => return Some(analysis),
            Report::Unproved(conclusion) => self.unproved = Some(conclusion),
            Report::Problem(cause) => self.fault = Some(cause),
            Report::Played(analysis) => self.result = Some(analysis),
            _ => {}
        }
        None
    }
}

impl Iterator for Search<'_> {
    type Item = Analysis;

    fn next(&mut self) -> Option<Analysis> {
        while self.result.is_none() {
            if let Some(analysis) = self.accept(self.reports.recv().ok()?) {
                return Some(analysis);
            }
        }
        None
    }
}

impl Drop for Search<'_> {
    /// Takes this search's last reports, so that the next search does not mistake them for its own.
    fn drop(&mut self) {
        self.signals.stop();
        self.for_each(drop);
    }
}
