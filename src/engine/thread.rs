//! The search thread: it owns the table and runs the jobs.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender};
use shakmaty::Color;

use super::mate_job::MateJob;
use super::mate_watch::MateWatch;
use super::messages::{Job, Report};
use super::options::DEFAULT_HASH;
use super::score_history::Prospects;
use super::winnability::{Decision, who_may_win};
use super::{bench, openings};
use crate::board::divide;
use crate::eval::Network;
use crate::limits::Signals;
use crate::notation::fen;
use crate::search::{Analysis, Progress, Request, Searcher, Tablebases};
use crate::table::Arena;
use crate::unwinnable::Winnability;

/// With more threads a core, the one that checks the clock would be scheduled too rarely to stop in time.
const MAX_THREADS_PER_CORE: usize = 4;

pub struct SearchThread {
    reports: Sender<Report>,
    arena: Arena,
    searcher: Searcher,
    /// Whether there is anything to forget. Clearing a large table takes seconds.
    has_searched: bool,
    mate_moves: u32,
}

impl SearchThread {
    pub fn new(reports: Sender<Report>) -> io::Result<SearchThread> {
        Ok(SearchThread {
            reports,
            arena: Arena::new(DEFAULT_HASH as usize)?,
            searcher: Searcher::default(),
            has_searched: false,
            mate_moves: 0,
        })
    }

    pub fn run(mut self, jobs: Receiver<Job>) {
        let mut loaded: Option<Arc<Network>> = None;
        for job in jobs {
            let network = loaded.as_deref().unwrap_or_else(|| Network::embedded());
            match job {
                Job::ResizeTable { megabytes } => self.resize_table(megabytes),
                Job::SetThreads(threads) => {
                    let cores = std::thread::available_parallelism().map_or(threads, usize::from);
                    if let Err(error) = self.searcher.set_threads(threads.min(MAX_THREADS_PER_CORE * cores)) {
                        self.report(Report::Problem(format!("cannot use {threads} threads: {error}")));
                    }
                }
                Job::SetMateMoves(moves) => self.mate_moves = moves,
                Job::SetNetwork(network) => {
                    loaded = network;
                    self.forget();
                }
                #[cfg(feature = "tune")]
                Job::Tune(tunable, value) => self.searcher.tuning.set(tunable, value),
                Job::Forget => self.forget(),
                Job::Synchronise => {
                    self.arena.make_resident();
                    self.report(Report::Ready);
                }
                Job::Play(request, signals) => {
                    log::info!("searching {} with {:?}", fen::write(request.game.position()), request.limits);
                    let analysis = self.play(network, &request, &signals);
                    log::info!("searched {} nodes in {:?}", analysis.nodes, analysis.elapsed);
                    self.report(Report::Played(analysis));
                }
                Job::Decide { request, winner, signals } => {
                    let report = self.decide_winnability(network, &request, winner, &signals);
                    self.report(report);
                }
                Job::Perft { position, depth, signals } => {
                    let total = divide(&position, depth, &|| signals.is_stopped(), |mv, count| {
                        self.report(Report::PerftMove(mv, count))
                    });
                    self.report(Report::PerftTotal(total));
                }
                Job::Bench { depth, signals } => self.end_list(bench::run(depth, &signals, |count| {
                    self.report(Report::Bench(count));
                    Ok(())
                })),
                Job::Openings(order, signals) => {
                    self.end_list(openings::list(&order, network, &signals, |opening| {
                        self.report(Report::Opening(Box::new(opening)))
                    }))
                }
            }
        }
    }

    fn report(&self, report: Report) {
        // Nobody listens once the front end has ended.
        let _ = self.reports.send(report);
    }

    fn end_list(&self, outcome: io::Result<()>) {
        if let Err(error) = outcome {
            self.report(Report::Problem(error.to_string()));
        }
        self.report(Report::Listed);
    }

    fn resize_table(&mut self, megabytes: usize) {
        if megabytes != self.arena.megabytes()
            && let Err(error) = self.arena.resize(megabytes)
        {
            let kept = self.arena.megabytes();
            self.report(Report::Problem(format!(
                "cannot allocate a table of {megabytes} MB ({error}); keeping {kept} MB"
            )));
        }
        self.arena.make_resident();
    }

    fn forget(&mut self) {
        if std::mem::take(&mut self.has_searched) {
            self.arena.clear();
            self.searcher.forget();
        }
    }

    /// A bug in a search must not leave a GUI waiting for its move.
    fn catching_panics<R>(&mut self, search: impl FnOnce(&mut Self) -> R) -> Option<R> {
        self.has_searched = true;
        let outcome = catch_unwind(AssertUnwindSafe(|| search(self))).ok();
        if outcome.is_none() {
            self.report(Report::Problem(
                "the search failed with an internal fault; playing any legal move".into(),
            ));
        }
        outcome
    }

    fn play(&mut self, network: &Network, request: &Request, signals: &Signals) -> Analysis {
        self.answer_despite_panic(request, signals, |this| {
            match MateJob::new(request, signals, this.mate_moves) {
                Some(job) => this.prove(network, &job),
                None => this.search(network, request, signals, true),
            }
        })
    }

    fn answer_despite_panic(
        &mut self,
        request: &Request,
        signals: &Signals,
        search: impl FnOnce(&mut Self) -> Analysis,
    ) -> Analysis {
        self.catching_panics(search).unwrap_or_else(|| Analysis::of_any_move(request, signals.elapsed()))
    }

    fn decide_winnability(
        &mut self,
        network: &Network,
        request: &Request,
        winner: Color,
        signals: &Signals,
    ) -> Report {
        let report = self.catching_panics(|this| {
            let decision = Decision::find(request, winner, signals);
            let mut analysis = this.search(network, &decision.short_search(request), signals, false);
            analysis.nodes += decision.nodes;
            Report::Decided(decision, analysis)
        });
        report.unwrap_or_else(|| {
            let decision =
                Decision { winner, verdict: Winnability::Undetermined, nodes: 0, elapsed: signals.elapsed() };
            Report::Decided(decision, Analysis::of_any_move(request, signals.elapsed()))
        })
    }

    /// An ordinary search reports its progress and uses the prover; any other only supplies a move.
    fn search(
        &mut self,
        network: &Network,
        request: &Request,
        signals: &Signals,
        is_ordinary: bool,
    ) -> Analysis {
        let (may_win, turn) = (who_may_win(request, signals), request.game.position().turn());
        if !may_win[turn] {
            self.report(Report::Prospects(if may_win[!turn] {
                Prospects::CannotWin
            } else {
                Prospects::Dead
            }));
        }
        let request = &Request { may_win, ..request.clone() };
        let warn_of_tables = || {
            for failure in request.tablebases.iter().flat_map(Tablebases::take_failures) {
                let _ = self.reports.send(Report::Warning(failure));
            }
        };
        let mut watch = MateWatch::new(request, signals, &self.arena);
        let mut analysis =
            self.searcher.search(&self.arena, network, request, signals, &mut |mut progress| {
                warn_of_tables();
                if !is_ordinary {
                    return;
                }
                if let Progress::Iteration(analysis) = &mut progress {
                    watch.work(analysis);
                    watch.overrule(analysis);
                }
                let _ = self.reports.send(Report::Progress(progress));
            });
        warn_of_tables();
        watch.overrule(&mut analysis);
        analysis
    }

    fn prove(&mut self, network: &Network, job: &MateJob) -> Analysis {
        let result = job.search(&self.arena, self.searcher.threads(), &mut |result| {
            let disproved = Report::Disproved {
                depth: (2 * u32::from(result.disproved)).saturating_sub(1),
                nodes: result.nodes,
                elapsed: job.signals.elapsed(),
            };
            self.report(
                job.analysis(result)
                    .map_or(disproved, |analysis| Report::Progress(Progress::Iteration(analysis))),
            );
        });
        job.analysis(&result).unwrap_or_else(|| {
            self.report(Report::Unproved(job.conclusion(&result)));
            if let Some(analysis) = job.longer_mate(&result) {
                return analysis;
            }
            let mut analysis = self.search(network, &job.fallback(&result), job.signals, job.then_plays);
            job.adjust(&mut analysis, &result);
            analysis
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Game;
    use crate::limits::Limits;

    #[test]
    fn a_panic_still_gives_a_legal_move_and_a_diagnostic() {
        let (sender, reports) = crossbeam_channel::unbounded();
        let request = Request::new(&Game::default(), Limits::default());
        let signals = Signals::new(std::time::Instant::now());
        let analysis =
            SearchThread::new(sender).unwrap().answer_despite_panic(&request, &signals, |_| panic!("a bug"));
        assert!(request.game.position().is_legal(analysis.best_move().unwrap()));
        assert!(matches!(reports.try_recv(), Ok(Report::Problem(_))));
    }
}
