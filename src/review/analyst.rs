//! The engine at full strength, as it answers questions about one position.

use std::io;
use std::time::{Duration, Instant};

use crate::board::Game;
use crate::engine::Client;
use crate::engine::client::Answer;
use crate::limits::Limits;
use crate::search::Line;

const ADVICE_TIME: Duration = Duration::from_millis(700);

#[derive(Clone, Debug)]
pub enum MateSearch {
    /// The line ends in mate, by either side.
    Proved(Line),
    Unproved {
        /// In words, whether there is no mate or the prover gave up.
        conclusion: String,
        /// From a short playing search.
        best: Line,
    },
}

/// A new one knows nothing of earlier searches, so under limits on nodes its answers can be repeated.
pub struct Analyst<'a> {
    client: Client,
    is_cancelled: &'a dyn Fn() -> bool,
}

impl<'a> Analyst<'a> {
    /// Once `is_cancelled` is true, every search ends at once with what it has.
    pub fn start(is_cancelled: &'a dyn Fn() -> bool) -> io::Result<Analyst<'a>> {
        Ok(Analyst { client: Client::start()?, is_cancelled })
    }

    pub fn is_cancelled(&self) -> bool {
        (self.is_cancelled)()
    }

    fn search(&mut self, game: &Game, limits: Limits) -> io::Result<Answer> {
        self.client.search(game, limits, &[]).finish_unless(self.is_cancelled)
    }

    pub fn best_line(&mut self, game: &Game, limits: Limits) -> io::Result<Line> {
        Ok(self.search(game, limits)?.analysis.best().clone())
    }

    /// The best line of a search that is short enough for a player to wait for.
    pub fn advice(&mut self, game: &Game) -> io::Result<Line> {
        self.best_line(game, Limits { move_time: Some(ADVICE_TIME), saves_time: true, ..Limits::default() })
    }

    /// The first mate within `moves` that the prover finds. The mover needs a legal move.
    pub fn any_mate(&mut self, game: &Game, moves: u32, limits: &Limits) -> io::Result<MateSearch> {
        let answer = self.search(game, Limits { mate: Some(moves), ..limits.clone() })?;
        let best = answer.analysis.best().clone();
        Ok(match answer.unproved {
            None => MateSearch::Proved(best),
            Some(conclusion) => MateSearch::Unproved { conclusion, best },
        })
    }

    /// As [`Analyst::any_mate`], and then shorter ones for as long as they can be proved. A limit on
    /// time is for all these searches together, and one on nodes for each.
    pub fn shortest_mate(&mut self, game: &Game, moves: u32, limits: &Limits) -> io::Result<MateSearch> {
        let started = Instant::now();
        let mut found = self.any_mate(game, moves, limits)?;
        while let MateSearch::Proved(line) = &found
            && let Some(moves @ 2..) = line.score.mate_moves().map(i32::unsigned_abs)
        {
            let move_time = limits.move_time.map(|time| time.saturating_sub(started.elapsed()));
            match self.any_mate(game, moves - 1, &Limits { move_time, ..limits.clone() })? {
                MateSearch::Unproved { .. } => break,
                shorter => found = shorter,
            }
        }
        Ok(found)
    }
}
