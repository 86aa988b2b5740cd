//! The playing search: iterative deepening over a principal-variation alpha-beta search.
//!
//! Every thread searches the same root with histories of its own, and they help each other through
//! the table alone (Lazy SMP). Scores are heuristic, apart from mates: no defence is pruned before
//! one has escaped mate, and no estimate can pass for one.

mod book;
mod correction;
mod deepening;
mod history;
mod levels;
mod lines;
mod move_loop;
mod node;
mod picker;
mod pruning;
mod quiescence;
mod tablebases;
#[cfg(test)]
mod tests;
mod time;
pub mod tunables;
mod worker;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use shakmaty::{ByColor, Color};

use crate::board::{Game, Move, MoveList};
use crate::cpu::{Cpu, with_best_cpu};
use crate::eval::Network;
use crate::limits::{Limits, Signals, searching_thread};
use crate::score::Score;
use crate::table::{Arena, PlayTable};
pub use book::Book;
pub use levels::Level;
pub use lines::{Analysis, Line, Progress};
pub use tablebases::Tablebases;
pub use time::Budget;
use worker::{Memory, Team, Worker};

/// The deepest iteration.
pub const MAX_DEPTH: u32 = crate::score::MAX_PLY as u32 - 1;

#[derive(Clone, Debug)]
pub struct Request {
    pub game: Game,
    pub limits: Limits,
    /// The moves to choose from. Illegal ones are ignored, and if none is left, all are searched.
    pub root_moves: Vec<Move>,
    /// How many of the best moves get a line.
    pub lines: usize,
    /// Time lost on each move outside the search.
    pub move_overhead: Duration,
    pub level: Level,
    /// A side that cannot gets no plus score.
    pub may_win: ByColor<bool>,
    pub tablebases: Option<Arc<Tablebases>>,
}

impl Request {
    pub fn new(game: &Game, limits: Limits) -> Request {
        Request {
            game: game.recent(),
            limits,
            root_moves: Vec::new(),
            lines: 1,
            move_overhead: Duration::ZERO,
            level: Level::FULL,
            may_win: ByColor { white: true, black: true },
            tablebases: None,
        }
    }

    /// The lowest and the highest score that `color` can have.
    fn score_caps(&self, color: Color) -> (Score, Score) {
        let cap = |color| if self.may_win[color] { Score::INFINITE } else { Score::DRAW };
        (-cap(!color), cap(color))
    }

    /// The legal moves that may be chosen.
    pub fn playable_moves(&self) -> MoveList {
        let mut moves = self.game.position().legal_moves();
        if moves.iter().any(|mv| self.root_moves.contains(mv)) {
            moves.retain(|mv| self.root_moves.contains(mv));
        }
        moves
    }
}

/// What the search keeps from move to move, apart from the table.
pub struct Searcher {
    /// One for each thread.
    memories: Vec<Box<Memory>>,
    searches: u8,
    /// For the levels below full strength.
    chance: fastrand::Rng,
}

impl Default for Searcher {
    fn default() -> Searcher {
        Searcher { memories: vec![bytemuck::zeroed_box()], searches: 0, chance: fastrand::Rng::new() }
    }
}

impl Searcher {
    /// On failure the old number stands.
    pub fn set_threads(&mut self, threads: usize) -> io::Result<()> {
        let missing = self.memories.len()..threads;
        let added: Result<Vec<_>, ()> = missing.map(|_| bytemuck::try_zeroed_box()).collect();
        self.memories.extend(added.map_err(|()| io::ErrorKind::OutOfMemory)?);
        self.memories.truncate(threads.max(1));
        Ok(())
    }

    pub fn threads(&self) -> usize {
        self.memories.len()
    }

    /// Forgets all that earlier searches taught. The caller clears the table.
    pub fn forget(&mut self) {
        for memory in &mut self.memories {
            bytemuck::write_zeroes(&mut **memory);
        }
        self.searches = 0;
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
        let Some(handicap) = request.level.handicap(request.game.position()) else {
            return self.find_best(arena, network, request, signals, report);
        };
        let mut analysis =
            self.find_best(arena, network, &handicap.restrict(request), signals, &mut |mut progress| {
                if let Progress::Iteration(analysis) = &mut progress {
                    analysis.lines.truncate(request.lines);
                }
                report(progress);
            });
        handicap.choose(&mut analysis, request.game.position(), network, &mut self.chance);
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
        self.searches = self.searches.wrapping_add(1);
        let team = Team::new(request, signals, network, PlayTable::new(arena, self.searches));
        let lines = with_best_cpu!(|cpu| run_team(cpu, &team, &mut self.memories, report));
        team.analysis(&lines)
    }
}

fn run_team(
    cpu: impl Cpu,
    team: &Team,
    memories: &mut [Box<Memory>],
    report: &mut dyn FnMut(Progress),
) -> Vec<Line> {
    let (first, others) = memories.split_first_mut().expect("a searcher has at least one thread");
    let budget = Budget::new(team.request, team.signals);
    std::thread::scope(|scope| {
        let spawned = others.iter_mut().map_while(|memory| {
            searching_thread("helper")
                .spawn_scoped(scope, move || Worker::new(cpu, team, memory, None).deepen(&mut |_| {}))
                .inspect_err(|error| log::warn!("searching with fewer threads: {error}"))
                .ok()
        });
        let helpers: Vec<_> = spawned.collect();
        let mut best = {
            let _dismissal = team.dismiss_on_drop();
            Worker::new(cpu, team, first, Some(budget)).deepen(report)
        };
        for lines in helpers.into_iter().filter_map(|helper| helper.join().ok()) {
            if lines[0].outranks(&best[0]) && lines.len() >= best.len() {
                best = lines;
            }
        }
        best
    })
}
