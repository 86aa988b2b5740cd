//! The playing search: iterative deepening over a principal-variation alpha-beta search.
//!
//! Every thread searches the same root with histories of its own, and they help each other through
//! the table alone (Lazy SMP). Mate scores can be trusted: a node that prunes a move never
//! counts as mated, and estimates are kept below the range of mates.

mod book;
mod candidate;
mod correction;
mod deepening;
mod handicap;
mod history;
mod level;
mod lines;
mod move_loop;
mod node;
mod picker;
pub mod policy;
mod pruning;
mod quiescence;
mod repetition;
mod request;
mod shared;
mod table_files;
mod table_key;
mod tablebases;
#[cfg(test)]
mod tests;
mod time;
pub mod tunables;
#[cfg(feature = "tune")]
pub mod tuning;
mod worker;

use std::io;

use shakmaty::ByColor;

use crate::cpu::{Cpu, with_best_cpu};
use crate::eval::Network;
use crate::limits::{Signals, searching_thread, useful_threads};
use crate::score::Score;
use crate::table::{Arena, PlayTable};
pub use book::Book;
use handicap::Handicap;
pub use level::Level;
pub use lines::{Analysis, Line, Progress};
pub use request::{MAX_DEPTH, Request};
use shared::Shared;
pub use tablebases::{Probing, Tablebases};
pub use time::TimeManager;
#[cfg(feature = "tune")]
pub use tuning::Tuning;
use worker::{Histories, Worker};

/// What the search keeps from move to move, apart from the table.
pub struct Searcher {
    /// One for each thread.
    per_thread: Vec<Box<Histories>>,
    searches: u8,
    /// The last score of a search for each side.
    scores: ByColor<Option<Score>>,
    /// For the levels below full strength.
    rng: fastrand::Rng,
    #[cfg(feature = "tune")]
    pub tuning: Tuning,
}

impl Default for Searcher {
    fn default() -> Searcher {
        Searcher {
            per_thread: vec![bytemuck::zeroed_box()],
            searches: 0,
            scores: ByColor::default(),
            rng: fastrand::Rng::new(),
            #[cfg(feature = "tune")]
            tuning: Tuning::DEFAULT,
        }
    }
}

impl Searcher {
    /// On failure the old number stands.
    pub fn set_threads(&mut self, threads: usize) -> io::Result<()> {
        let missing = self.per_thread.len()..threads;
        let added: Result<Vec<_>, ()> = missing.map(|_| bytemuck::try_zeroed_box()).collect();
        self.per_thread.extend(added.map_err(|()| io::ErrorKind::OutOfMemory)?);
        self.per_thread.truncate(threads.max(1));
        Ok(())
    }

    pub fn threads(&self) -> usize {
        self.per_thread.len()
    }

    /// Forgets all that earlier searches taught. The caller clears the table.
    pub fn forget(&mut self) {
        for histories in &mut self.per_thread {
            bytemuck::write_zeroes(&mut **histories);
        }
        (self.searches, self.scores) = (0, ByColor::default());
    }

    /// Needs a [`searching_thread`]. At full strength, with one thread and no limit on time, the
    /// result depends only on the request and on the searches since the table and the searcher were
    /// cleared.
    pub fn search(
        &mut self,
        arena: &Arena,
        network: &Network,
        request: &Request,
        signals: &Signals,
        report: &mut dyn FnMut(Progress),
    ) -> Analysis {
        let Some(handicap) = Handicap::of(request.level, request.game.position()) else {
            return self.find_best(arena, network, request, signals, report);
        };
        let mut analysis =
            self.find_best(arena, network, &handicap.restrict(request), signals, &mut |mut progress| {
                if let Progress::Iteration(analysis) = &mut progress {
                    analysis.lines.truncate(request.lines);
                }
                report(progress);
            });
        handicap.choose(&mut analysis, request.game.position(), network, &mut self.rng);
        analysis.lines.truncate(request.lines);
        analysis
    }

    fn find_best(
        &mut self,
        arena: &Arena,
        network: &Network,
        request: &Request,
        signals: &Signals,
        report: &mut dyn FnMut(Progress),
    ) -> Analysis {
        #[cfg(feature = "tune")]
        self.tuning.install();
        self.searches = self.searches.wrapping_add(1);
        let (table, mut time_manager) =
            (PlayTable::new(arena, self.searches), TimeManager::new(request, signals));
        let turn = request.game.position().turn();
        time_manager.expected = self.scores[turn];
        log::info!("{time_manager}");
        let shared = Shared::new(request, signals, network, table, time_manager.node_limit());
        let lines =
            with_best_cpu!(|cpu| run_threads(cpu, &shared, time_manager, &mut self.per_thread, report));
        self.scores[turn] = Some(lines[0].score);
        shared.analysis(&lines)
    }
}

fn run_threads<'a>(
    cpu: impl Cpu,
    shared: &'a Shared<'a>,
    time_manager: TimeManager<'a>,
    per_thread: &'a mut [Box<Histories>],
    report: &mut dyn FnMut(Progress),
) -> Vec<Line> {
    let (first, others) = per_thread.split_first_mut().expect("a searcher has at least one thread");
    #[cfg(feature = "tune")]
    let tuning = Tuning::installed();
    let helpers = useful_threads(1 + others.len(), shared.node_limit) - 1;
    std::thread::scope(|scope| {
        let spawned = others[..helpers].iter_mut().map_while(|histories| {
            searching_thread("helper")
                .spawn_scoped(scope, move || {
                    #[cfg(feature = "tune")]
                    tuning.install();
                    Worker::new(cpu, shared, histories, None).deepen(&mut |_| {})
                })
                .inspect_err(|error| log::warn!("searching with fewer threads: {error}"))
                .ok()
        });
        let helpers: Vec<_> = spawned.collect();
        let mut best = {
            let _guard = shared.stop_helpers_on_drop();
            Worker::new(cpu, shared, first, Some(time_manager)).deepen(report)
        };
        for lines in helpers.into_iter().filter_map(|helper| helper.join().ok()) {
            if lines[0].outranks(&best[0]) && lines.len() >= best.len() {
                best = lines;
            }
        }
        best
    })
}
