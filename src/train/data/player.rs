//! A network playing games at a fixed number of nodes a move.

use std::collections::VecDeque;
use std::io;
use std::time::Instant;

use fastrand::Rng;
use shakmaty::Color;

use super::games::Ply;
use super::starts::Start;
use crate::board::{Ending, Game};
use crate::eval::Network;
use crate::limits::{Limits, Signals};
use crate::search::{Line, Request, Searcher};
use crate::table::Arena;

const TABLE_MEGABYTES: usize = 2;
const MAX_PLIES: usize = 600;
/// An iteration that overruns the soft limit by this factor is abandoned.
const HARD_TO_SOFT_NODES: u64 = 20;

const WIN_SCORE: i32 = 1300;
const WIN_PLIES: usize = 4;
const DRAW_SCORE: i32 = 12;
const DRAW_PLIES: usize = 10;
const FIRST_DRAW_PLY: usize = 70;

pub struct Player<'a> {
    network: &'a Network,
    limits: Limits,
    arena: Arena,
    searcher: Searcher,
}

impl<'a> Player<'a> {
    pub fn new(network: &'a Network, nodes: u64) -> io::Result<Player<'a>> {
        let limits = Limits {
            soft_nodes: Some(nodes),
            nodes: Some(nodes.saturating_mul(HARD_TO_SOFT_NODES)),
            ..Limits::default()
        };
        Ok(Player { network, limits, arena: Arena::new(TABLE_MEGABYTES)?, searcher: Searcher::default() })
    }

    pub fn forget(&mut self) {
        self.arena.clear();
        self.searcher.forget();
    }

    #[cfg(feature = "tune")]
    pub fn set_tuning(&mut self, tuning: crate::search::Tuning) {
        self.searcher.tuning = tuning;
    }

    /// A roughly level position, fixed by the seed and the number.
    pub fn opening(&mut self, start: Start, seed: u64, number: u64) -> Game {
        self.forget();
        let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ number);
        let mut tries = 0;
        loop {
            // The bar rises, so that a network that sees nothing as level still gets its games.
            tries += 1;
            if let Some(game) = start.draw(&mut rng).filter(|game| game.ending().is_none())
                && self.best_line(&game).score.points().abs() <= start.max_score() + tries
            {
                return game;
            }
        }
    }

    /// For a game that is not over.
    pub fn best_line(&mut self, game: &Game) -> Line {
        let (request, signals) = (Request::new(game, self.limits.clone()), Signals::new(Instant::now()));
        self.searcher.search(&self.arena, self.network, &request, &signals, &mut |_| {}).best().clone()
    }
}

/// How a game is played.
#[derive(Clone, Copy)]
pub struct Conduct {
    /// Whether a lasting high score ends it.
    pub stops_at_wins: bool,
    /// Whether all of a search's line is played, or only its first move.
    pub plays_whole_lines: bool,
}

/// Finishes the game, and gives the winner and the plies.
pub fn play_out(
    mut game: Game,
    conduct: Conduct,
    mut best_line: impl FnMut(&Game) -> Line,
) -> (Option<Color>, Vec<Ply>) {
    let (mut plies, mut white_scores) = (Vec::new(), Vec::new());
    let mut coming = VecDeque::new();
    loop {
        match game.ending() {
            Some(Ending::Checkmate { winner }) => return (Some(winner), plies),
            Some(_) => return (None, plies),
            None => {}
        }
        if let Some(verdict) = adjudicate(&white_scores, conduct.stops_at_wins) {
            return (verdict, plies);
        }
        let score = coming.is_empty().then(|| {
            let Line { moves, score, .. } = best_line(&game);
            coming.extend(if conduct.plays_whole_lines { &moves[..] } else { &moves[..1] });
            score
        });
        let mv = coming.pop_front().expect("a game that is not over has a move");
        let white_score = score.map(|score| game.position().turn().fold_wb(score, -score).points());
        // The rest of a line keeps the score of its search.
        white_scores.extend(white_score.or(white_scores.last().copied()));
        plies.push((mv, score));
        game.play(mv);
    }
}

/// The winner, or `Some(None)` for a draw, once the latest scores leave no doubt.
fn adjudicate(white_scores: &[i32], stops_at_wins: bool) -> Option<Option<Color>> {
    let lately = |plies: usize, holds: &dyn Fn(i32) -> bool| {
        white_scores.len() >= plies && white_scores.iter().rev().take(plies).all(|&score| holds(score))
    };
    let winner = Color::ALL
        .into_iter()
        .find(|color| lately(WIN_PLIES, &|score| color.fold_wb(score, -score) >= WIN_SCORE));
    let is_level =
        white_scores.len() >= FIRST_DRAW_PLY && lately(DRAW_PLIES, &|score| score.abs() <= DRAW_SCORE);
    if stops_at_wins && winner.is_some() {
        Some(winner)
    } else {
        (is_level || white_scores.len() >= MAX_PLIES).then_some(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;

    #[test]
    fn a_whole_line_is_played_before_the_next_search() {
        let mut player = Player::new(Network::embedded(), 200).unwrap();
        let mut expected = Vec::new();
        let conduct = Conduct { stops_at_wins: true, plays_whole_lines: true };
        let (_, plies) = play_out(Game::new(Position::default()), conduct, |game| {
            assert_eq!(game.plies(), expected.len());
            let line = player.best_line(game);
            expected.push((line.moves[0], Some(line.score)));
            expected.extend(line.moves[1..].iter().map(|&mv| (mv, None)));
            line
        });
        assert!(expected.starts_with(&plies));
        let searches = plies.iter().filter(|(_, score)| score.is_some()).count();
        assert!((2..plies.len() / 2).contains(&searches), "{searches} of {}", plies.len());
    }

    #[test]
    fn only_lasting_scores_decide_a_game() {
        assert_eq!(adjudicate(&[-2000; 4], true), Some(Some(Color::Black)));
        assert_eq!(adjudicate(&[-2000; 4], false), None);
        assert_eq!(adjudicate(&[2000, 2000, 900, 2000], true), None);
        assert_eq!(adjudicate(&[0; FIRST_DRAW_PLY - 1], true), None);
        assert_eq!(adjudicate(&[0; FIRST_DRAW_PLY], true), Some(None));
    }
}
