//! Time management: a soft limit between iterations, and a hard one inside them.

use std::time::Duration;

use cpu_time::ProcessTime;

use super::tunables::*;
use super::{Line, Request};
use crate::limits::{Clock, Limits, Signals, Timer};
use crate::score::Score;

/// Deep enough to give a forced move a score and a reply to ponder on.
const FORCED_MOVE_DEPTH: u32 = 4;

/// Decides when the search ends. Only the first thread has one.
pub struct TimeManager<'a> {
    limits: &'a Limits,
    signals: &'a Signals,
    soft: Option<Duration>,
    hard: Option<Duration>,
    processor_start: Option<ProcessTime>,
    /// Whether the search would have ended but for pondering.
    satisfied: bool,
    previous: Option<Line>,
    stable_iterations: usize,
    /// At the root, with those of earlier iterations counting less.
    fail_lows: f64,
    /// What the last iteration multiplied the soft limit by.
    scale: f64,
    /// The score at the same side's last move.
    pub expected: Option<Score>,
}

impl<'a> TimeManager<'a> {
    pub fn new(request: &'a Request, signals: &'a Signals) -> TimeManager<'a> {
        let limits = &request.limits;
        let overhead = if limits.timer == Timer::Wall { request.move_overhead } else { Duration::ZERO };
        let allotted =
            limits.clock.map(|clock| allot(clock, overhead, request.game.position().move_number()));
        let per_move = limits.move_time.map(|time| time - overhead.min(time / 2));
        TimeManager {
            limits,
            signals,
            soft: allotted.map(|(soft, _)| soft),
            hard: allotted.map(|(_, hard)| hard).into_iter().chain(per_move).min(),
            processor_start: if limits.timer == Timer::Processor {
                ProcessTime::try_now().ok()
            } else {
                None
            },
            satisfied: false,
            previous: None,
            stable_iterations: 0,
            fail_lows: 0.0,
            scale: 1.0,
            expected: None,
        }
    }

    /// The node limit, or the hard limit where nodes measure time.
    pub fn node_limit(&self) -> u64 {
        let as_time = match (self.limits.timer, self.hard) {
            (Timer::Nodes(rate), Some(hard)) => Some((hard.as_secs_f64() * rate as f64).round() as u64),
            _ => None,
        };
        self.limits.nodes.into_iter().chain(as_time).min().unwrap_or(u64::MAX)
    }

    /// The time that the move is meant to take, unless nodes measure it.
    pub fn planned_time(&self) -> Option<Duration> {
        self.soft.into_iter().chain(self.hard).min().filter(|_| !matches!(self.limits.timer, Timer::Nodes(_)))
    }

    /// Whether to abandon the iteration. Time spent pondering was the opponent's.
    pub fn is_exhausted(&self, nodes: u64) -> bool {
        let Some(pondered) = self.signals.time_pondered() else { return false };
        self.satisfied || self.hard.is_some_and(|hard| self.spent(nodes).saturating_sub(pondered) >= hard)
    }

    /// Whether to start another iteration after the one that gave `best`, which took `node_share`
    /// of the thread's nodes.
    pub fn allows_iteration(&mut self, best: &Line, node_share: f64, is_forced: bool, nodes: u64) -> bool {
        self.scale = self.next_scale(best, node_share);
        let is_playing = self.soft.is_some() || self.limits.saves_time;
        self.satisfied = self.has_spent(1.0, nodes)
            || (is_playing && is_forced && best.depth >= FORCED_MOVE_DEPTH)
            || (is_playing && mate_is_settled(best));
        !self.is_exhausted(nodes)
    }

    /// A move that has failed high nearly always stays the best, so its exact score is not worth extra time.
    pub fn allows_search_after_fail_high(&mut self, nodes: u64) -> bool {
        self.satisfied |= self.has_spent(thousandths(fail_high_time_share()), nodes);
        !self.is_exhausted(nodes)
    }

    pub fn count_fail_low(&mut self) {
        self.fail_lows += 1.0;
    }

    /// Whether this share of the scaled soft limit is gone.
    fn has_spent(&self, share: f64, nodes: u64) -> bool {
        self.soft
            .is_some_and(|soft| self.spent(nodes).as_secs_f64() >= soft.as_secs_f64() * self.scale * share)
    }

    /// More time when the best move is in doubt or the score falls, less when it is obvious.
    fn next_scale(&mut self, best: &Line, node_share: f64) -> f64 {
        let Some(previous) = self.previous.replace(best.clone()) else { return 1.0 };
        self.stable_iterations =
            if previous.moves.first() == best.moves.first() { self.stable_iterations + 1 } else { 0 };
        let change = STABILITY_CHANGES[self.stable_iterations.min(STABILITY_CHANGES.len() - 1)];
        let stability = 1.0 + change * thousandths(stability_weight());
        let lost = |earlier: Score, per_point| f64::from(earlier - best.score) * thousandths(per_point);
        let trend = 1.0
            + lost(previous.score, time_per_point_lost())
            + self.expected.map_or(0.0, |expected| lost(expected, time_per_point_below_last_move()));
        let trouble =
            1.0 + (self.fail_lows.min(MAX_FAIL_LOWS) - USUAL_FAIL_LOWS) * thousandths(time_per_fail_low());
        self.fail_lows /= 2.0;
        stability
            * trouble
            * trend.clamp(SCORE_SCALE_RANGE.0, SCORE_SCALE_RANGE.1)
            * (thousandths(node_share_base()) - thousandths(node_share_slope()) * node_share)
    }

    fn spent(&self, nodes: u64) -> Duration {
        let on_processor = || self.processor_start?.try_elapsed().ok();
        self.limits.timer.time_of(nodes).or_else(on_processor).unwrap_or_else(|| self.signals.elapsed())
    }
}

impl std::fmt::Display for TimeManager<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "soft time limit {:?}, hard time limit {:?}", self.soft, self.hard)
    }
}

fn thousandths(number: i32) -> f64 {
    f64::from(number) / 1000.0
}

/// Whether deeper iterations are very unlikely to change a mate's length.
fn mate_is_settled(best: &Line) -> bool {
    best.score.mate_plies().is_some_and(|plies| plies == 1 || best.depth as usize >= 2 * plies + 6)
}

/// The soft and the hard limit.
fn allot(clock: Clock, overhead: Duration, move_number: u16) -> (Duration, Duration) {
    let (remaining, overhead) = (clock.remaining.as_secs_f64(), overhead.as_secs_f64());
    let played = i32::from(move_number).min(LAST_PLANNING_MOVE);
    let planned = (planned_moves()
        + extra_opening_moves() * (LAST_PLANNING_MOVE - played) / LAST_PLANNING_MOVE)
        .unsigned_abs();
    // Iterations overrun the soft limit, so plan for one move more than there is.
    let moves = f64::from(clock.moves_to_go.map_or(planned, |moves| moves.saturating_add(1).min(planned)));
    let ceiling = (remaining - overhead).max(0.0) * MAX_CLOCK_SHARE;
    let share = remaining / moves + clock.increment.as_secs_f64() * thousandths(increment_share());
    let soft = (share - overhead).max(share / 4.0).min(ceiling);
    (
        Duration::from_secs_f64(soft),
        Duration::from_secs_f64((soft * thousandths(hard_to_soft())).min(ceiling)),
    )
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use proptest::prelude::*;

    use super::*;
    use crate::board::Move;
    use crate::board::samples::{START, game, seeded};
    use crate::score::Bound;

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn no_allotment_runs_the_clock_out(
            remaining in prop_oneof![0u64..100, 0u64..10_000_000, Just(u64::MAX)],
            increment in prop_oneof![0u64..100_000, Just(u64::MAX)],
            moves_to_go in proptest::option::of(1u32..60),
            overhead in 0u64..5000,
            move_number: u16,
        ) {
            let [remaining, increment, overhead] = [remaining, increment, overhead].map(Duration::from_millis);
            let (soft, hard) = allot(Clock { remaining, increment, moves_to_go }, overhead, move_number);
            prop_assert!(soft <= hard && hard <= remaining.saturating_sub(overhead));
        }
    }

    /// The fewest nodes, each worth a millisecond, at which `goes_on` fails after one iteration.
    fn stopping_point(goes_on: impl Fn(&mut TimeManager, &Line, u64) -> bool) -> u64 {
        let clock =
            Clock { remaining: Duration::from_secs(60), increment: Duration::ZERO, moves_to_go: None };
        let limits = Limits { clock: Some(clock), timer: Timer::Nodes(1000), ..Limits::default() };
        let (request, signals) = (Request::new(&game(START, ""), limits), Signals::new(Instant::now()));
        let best = Line {
            depth: 5,
            selective_depth: 5,
            score: Score::DRAW,
            bound: Bound::Exact,
            moves: vec![Move::NULL],
        };
        let stops = |&nodes: &u64| {
            let mut manager = TimeManager::new(&request, &signals);
            assert!(manager.allows_iteration(&best, 0.7, false, 0));
            !goes_on(&mut manager, &best, nodes)
        };
        (0..60_000).step_by(50).find(stops).unwrap()
    }

    #[test]
    fn a_fail_low_earns_time_and_a_late_fail_high_ends_the_search() {
        let usual = stopping_point(|manager, best, nodes| manager.allows_iteration(best, 0.7, false, nodes));
        let after_fail_low = stopping_point(|manager, best, nodes| {
            manager.count_fail_low();
            manager.allows_iteration(best, 0.7, false, nodes)
        });
        let after_fail_high = stopping_point(|manager, best, nodes| {
            manager.allows_iteration(best, 0.7, false, 0) && manager.allows_search_after_fail_high(nodes)
        });
        assert!(usual / 2 < after_fail_high && after_fail_high <= usual && usual < after_fail_low);
    }

    #[test]
    fn fewer_moves_to_go_get_more_time() {
        let soft = |moves_to_go| {
            let clock = Clock { remaining: Duration::from_secs(60), increment: Duration::ZERO, moves_to_go };
            allot(clock, Duration::ZERO, 1).0.as_secs()
        };
        assert_eq!([Some(1), Some(9), None].map(soft), [30, 6, 2]);
    }
}
