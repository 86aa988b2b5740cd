//! The engine at full strength, as it answers questions about one position.

use std::io;
use std::time::{Duration, Instant};

use crate::board::{Game, Move};
use crate::engine::Client;
use crate::engine::client::Answer;
use crate::limits::Limits;
use crate::search::Line;

#[derive(Clone, Debug)]
pub enum MateSearch {
    /// The line ends in mate, by either side.
    Proved(Line),
    /// In words, whether there is no mate or the prover gave up.
    Unproved(String),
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

    fn search(&mut self, game: &Game, limits: Limits, root_moves: &[Move]) -> io::Result<Answer> {
        self.client.search(game, limits, root_moves).finish_unless(self.is_cancelled)
    }

    /// The best of `root_moves`, or of all moves if there are none.
    pub fn best_line(&mut self, game: &Game, limits: Limits, root_moves: &[Move]) -> io::Result<Line> {
        Ok(self.search(game, limits, root_moves)?.analysis.best().clone())
    }

    /// The shortest mate within `moves` that the prover finds in `time`. The mover needs a legal move.
    pub fn shortest_mate(&mut self, game: &Game, moves: u32, time: Duration) -> io::Result<MateSearch> {
        let started = Instant::now();
        let mut prove = |moves| {
            let move_time = Some(time.saturating_sub(started.elapsed()));
            self.search(game, Limits { mate: Some(moves), move_time, ..Limits::default() }, &[])
        };
        let mut answer = prove(moves)?;
        // The first proof need not be the shortest.
        while let Some(moves @ 2..) = answer.analysis.best().score.mate_moves().map(i32::unsigned_abs) {
            match prove(moves - 1)? {
                shorter if shorter.unproved.is_none() => answer = shorter,
                _ => break,
            }
        }
        Ok(answer
            .unproved
            .map_or_else(|| MateSearch::Proved(answer.analysis.best().clone()), MateSearch::Unproved))
    }
}
