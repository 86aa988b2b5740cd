//! Searching for the best move.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use shakmaty::Move;

use super::error::Error;
use super::game::Game;
use super::support::export_line;
use crate::board::Position;
use crate::engine::{Client, client, options};
use crate::limits::{Clock, Limits, Signals};
use crate::search;

/// What ends a search: the first of its parts to be reached. With none it runs until stopped.
///
/// ```
/// use std::time::Duration;
///
/// let limit = proofmate::Limit::new().depth(3).time(Duration::from_secs(60));
/// assert_eq!(proofmate::best_move(&Default::default(), limit)?.depth(), 3);
/// # Ok::<(), proofmate::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limit {
    limits: Limits,
    root_moves: Vec<Move>,
}

impl Limit {
    /// No limit yet.
    pub fn new() -> Limit {
        Limit::default()
    }

    /// Ends after the iteration of this many plies.
    pub fn depth(mut self, plies: u32) -> Limit {
        self.limits.depth = Some(plies);
        self
    }

    /// Ends after this many positions.
    pub fn nodes(mut self, nodes: u64) -> Limit {
        self.limits.nodes = Some(nodes);
        self
    }

    /// Ends after this long.
    pub fn time(mut self, time: Duration) -> Limit {
        self.limits.move_time = Some(time);
        self
    }

    /// Takes a fitting share of the mover's clock, which gains `increment` with each move.
    /// `moves_to_go` counts the moves, this one included, until more time is added.
    pub fn clock(mut self, remaining: Duration, increment: Duration, moves_to_go: Option<u32>) -> Limit {
        self.limits.clock =
            Some(Clock { remaining, increment, moves_to_go: moves_to_go.filter(|&moves| moves > 0) });
        self
    }

    /// Chooses only among these moves, or among all if there are none. An illegal one makes the search fail.
    pub fn root_moves(mut self, moves: impl IntoIterator<Item = Move>) -> Limit {
        self.root_moves = moves.into_iter().collect();
        self
    }

    /// Runs the prover, and ends once a mate by either side within this many moves is proved or ruled out.
    /// Only a proved mate is then an [`Evaluation::Mate`].
    ///
    /// ```
    /// use proofmate::{Evaluation, Game, Limit};
    ///
    /// let game = Game::from_fen("8/k1P5/2K5/8/8/8/8/8 w")?;
    /// assert_eq!(proofmate::best_move(&game, Limit::new().mate(2))?.evaluation(), Evaluation::Mate(2));
    /// assert!(proofmate::best_move(&game, Limit::new().mate(1))?.is_mate_ruled_out());
    /// # Ok::<(), proofmate::Error>(())
    /// ```
    pub fn mate(mut self, moves: u32) -> Limit {
        self.limits.mate = Some(moves);
        self
    }
}

/// How games from a position end for the side to move, in thousandths that add up to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chances {
    /// The games won.
    pub win: u32,
    /// The games drawn.
    pub draw: u32,
    /// The games lost.
    pub loss: u32,
}

/// The value of a position for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evaluation {
    /// An estimate, in hundredths of a pawn.
    Centipawns(i32),
    /// Mate in this many moves: positive when the mover mates, zero when it is mated already.
    Mate(i32),
}

/// What a search has found so far, or in the end.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// Best first, and never empty.
    lines: Vec<(Evaluation, Vec<Move>)>,
    depth: u32,
    nodes: u64,
    chances: Chances,
    is_mate_ruled_out: bool,
}

impl Analysis {
    fn of(analysis: &search::Analysis, root: &Position) -> Analysis {
        let export = |line: &search::Line| {
            let score = line
                .score
                .mate_moves()
                .map_or(Evaluation::Centipawns(line.score.centipawns()), Evaluation::Mate);
            (score, export_line(root, &line.moves))
        };
        let [win, draw, loss] = analysis.best().score.chances(analysis.may_win);
        Analysis {
            chances: Chances { win, draw, loss },
            is_mate_ruled_out: false,
            lines: analysis.lines.iter().map(export).collect(),
            depth: analysis.best().depth,
            nodes: analysis.nodes,
        }
    }

    /// `None` if the position has no legal move.
    pub fn best_move(&self) -> Option<Move> {
        self.lines[0].1.first().copied()
    }

    /// The value of the best move.
    pub fn evaluation(&self) -> Evaluation {
        self.lines[0].0
    }

    /// The chances after the best move, between engines of this one's strength.
    pub fn chances(&self) -> Chances {
        self.chances
    }

    /// Whether a search with [`Limit::mate`] has proved that the mover has no such mate.
    pub fn is_mate_ruled_out(&self) -> bool {
        self.is_mate_ruled_out
    }

    /// The expected play with its value, best first: one line, or as many as the option `MultiPV` asks.
    pub fn lines(&self) -> impl Iterator<Item = (Evaluation, &[Move])> {
        self.lines.iter().map(|(evaluation, moves)| (*evaluation, &moves[..]))
    }

    /// In plies.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The positions searched.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}

/// Searches a game's position with an engine of its own. Nothing can stop it, so it needs a limit.
/// For many searches, or to stop one, keep an [`Engine`].
///
/// ```
/// use proofmate::{Evaluation, Game, Limit};
///
/// let game = Game::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w")?;
/// let analysis = proofmate::best_move(&game, Limit::new().depth(5))?;
/// assert_eq!(analysis.best_move(), Some(game.read_move("Ra8")?));
/// assert_eq!(analysis.evaluation(), Evaluation::Mate(1));
/// # Ok::<(), proofmate::Error>(())
/// ```
pub fn best_move(game: &Game, limit: Limit) -> Result<Analysis, Error> {
    Engine::start()?.search(game, limit).finish()
}

/// A running engine, which searches on its own thread and remembers from one search to the next.
///
/// ```
/// use proofmate::{Engine, Game, Limit};
///
/// let mut engine = Engine::start()?;
/// engine.set_option("Hash", "16")?;
/// let mut search = engine.search(&Game::default(), Limit::new());
/// let stopper = search.stopper();
/// for progress in &mut search {
///     if progress.depth() >= 6 {
///         stopper.stop();
///     }
/// }
/// assert!(search.finish()?.best_move().is_some());
/// # Ok::<(), proofmate::Error>(())
/// ```
pub struct Engine(Client);

impl Engine {
    /// Starts the search thread, which ends when the engine is dropped.
    pub fn start() -> Result<Engine, Error> {
        Ok(Engine(Client::start()?))
    }

    /// Sets an option by its UCI name, such as `Hash`, `Threads`, `MultiPV` or `Skill Level`.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let setting = options::read(name, value).map_err(|error| Error::Option(error.to_string()))?;
        self.0.configure(&setting).map_err(|error| Error::Option(error.to_string()))
    }

    /// Starts a search of the game's position, and returns at once.
    pub fn search(&mut self, game: &Game, limit: Limit) -> Search<'_> {
        let Limit { mut limits, root_moves } = limit;
        let root = game.played.position().clone();
        let legal = |mv: &Move| root.legal_moves().into_iter().find(|&ours| root.export_move(ours) == *mv);
        let illegal_move = root_moves.iter().find(|mv| legal(mv).is_none()).copied();
        if illegal_move.is_some() {
            limits.nodes = Some(0);
        }
        let root_moves: Vec<_> = root_moves.iter().filter_map(legal).collect();
        Search { running: self.0.search(&game.played, limits, &root_moves), root, illegal_move }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}

/// A search in progress. As an iterator it waits for each deeper result, and ends with the search.
/// Dropping it stops the search.
#[derive(Debug)]
#[must_use]
pub struct Search<'a> {
    running: client::Search<'a>,
    root: Position,
    /// A root move of the limit, for which the search will fail.
    illegal_move: Option<Move>,
}

impl Search<'_> {
    /// A handle with which any thread can end this search.
    pub fn stopper(&self) -> Stopper {
        Stopper(Arc::clone(&self.running.signals))
    }

    /// Waits for the search to end. One that was stopped still gives its best move so far.
    pub fn finish(self) -> Result<Analysis, Error> {
        if let Some(mv) = self.illegal_move {
            return Err(Error::IllegalMove(mv.to_string()));
        }
        let answer = self.running.finish()?;
        Ok(Analysis { is_mate_ruled_out: answer.is_disproved, ..Analysis::of(&answer.analysis, &self.root) })
    }
}

impl Iterator for Search<'_> {
    type Item = Analysis;

    fn next(&mut self) -> Option<Analysis> {
        self.running.next().map(|analysis| Analysis::of(&analysis, &self.root))
    }
}

/// Ends one [`Search`], from any thread.
#[derive(Clone, Debug)]
pub struct Stopper(pub(super) Arc<Signals>);

impl Stopper {
    /// Does nothing if the search has ended.
    pub fn stop(&self) {
        self.0.stop();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_search_leaves_nothing_for_the_next() {
        let mut engine = Engine::start().unwrap();
        assert!(matches!(engine.set_option("Threads", "0"), Err(Error::Option(_))));
        assert!(engine.search(&Game::default(), Limit::new()).next().is_some());
        let mated = Game::from_fen("R5k1/5ppp/8/8/8/8/8/4K3 b").unwrap();
        let analysis = engine.search(&mated, Limit::new()).finish().unwrap();
        assert_eq!((analysis.best_move(), analysis.evaluation()), (None, Evaluation::Mate(0)));
    }

    #[test]
    fn a_limit_takes_root_moves_and_a_clock() {
        let game = Game::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w Q").unwrap();
        let castling = game.read_move("O-O-O").unwrap();
        let limit = Limit::new().clock(Duration::from_secs(1), Duration::ZERO, None).root_moves([castling]);
        let analysis = best_move(&game, limit.clone()).unwrap();
        let Chances { win, draw, loss } = analysis.chances();
        assert_eq!((analysis.best_move(), win + draw + loss), (Some(castling), 1000));
        assert!(win > loss);
        assert!(matches!(best_move(&Game::default(), limit), Err(Error::IllegalMove(_))));
    }

    #[test]
    fn another_thread_stops_an_endless_search() {
        let mut engine = Engine::start().unwrap();
        engine.set_option("MultiPV", "3").unwrap();
        let mut search = engine.search(&Game::default(), Limit::new());
        assert_eq!(search.next().unwrap().lines().count(), 3);
        let stopper = search.stopper();
        std::thread::spawn(move || stopper.stop());
        assert!(search.finish().unwrap().best_move().is_some());
    }
}
