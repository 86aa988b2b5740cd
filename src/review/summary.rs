//! How well a player has played, in one game or in many.

use std::fmt;

use serde::Serialize;
use shakmaty::Color;

use super::game_review::MoveReview;
use super::judgement::{Judgement, accuracy, to_tenths};
use crate::notation::pgn::Record;
use crate::notation::text::one_line;
use crate::notation::words::{self, count};

/// One side's play in one game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Performance {
    pub moves: usize,
    /// From 0 to 100.
    pub accuracy: f64,
    centipawn_loss: i64,
    /// The number of moves with each [`Judgement`].
    pub judgements: [usize; 3],
    missed_mates: usize,
}

impl Performance {
    pub fn of(reviews: &[MoveReview], color: Color) -> Performance {
        let own = || reviews.iter().filter(|review| review.mover() == color && !review.mv().is_null());
        let losses: Vec<f64> = own().map(|review| review.loss).collect();
        Performance {
            moves: losses.len(),
            accuracy: to_tenths(accuracy(&losses)),
            centipawn_loss: own().map(|review| i64::from(review.centipawn_loss)).sum(),
            judgements: Judgement::ALL
                .map(|kind| own().filter(|review| review.judgement == Some(kind)).count()),
            missed_mates: own().filter(|review| review.comparison.missed_mate.is_some()).count(),
        }
    }

    /// In centipawns a move.
    pub fn average_loss(&self) -> i64 {
        average(self.centipawn_loss, self.moves)
    }
}

fn average(total: i64, moves: usize) -> i64 {
    (total as f64 / moves.max(1) as f64).round() as i64
}

/// The totals over one player's games.
#[derive(Clone, Debug, Default, Serialize)]
pub struct PlayerSummary {
    pub player: String,
    pub games: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub moves: usize,
    /// The mean of the games' accuracies, weighted by their moves.
    pub accuracy: f64,
    pub average_loss: i64,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
    pub missed_mates: usize,
    #[serde(skip)]
    weighted_accuracy: f64,
    #[serde(skip)]
    centipawn_loss: i64,
}

impl PlayerSummary {
    pub fn new(player: &str) -> PlayerSummary {
        PlayerSummary { player: player.trim().into(), ..PlayerSummary::default() }
    }

    /// Counts the game if the name of White or Black has every word of the player's, and tells which.
    pub fn add(&mut self, record: &Record, reviews: &[MoveReview]) -> Option<Color> {
        let player = name_parts(&self.player);
        let name = |color| name_parts(record.tag(words::side(color)).unwrap_or_default());
        let fits =
            |&color: &Color| !player.is_empty() && player.iter().all(|part| name(color).contains(part));
        // If both names fit, as `Ann` and `Ann Lee` do, the shorter is the nearer.
        let color =
            [Color::White, Color::Black].into_iter().filter(fits).min_by_key(|&color| name(color).len())?;
        self.add_side(record, color, Performance::of(reviews, color));
        Some(color)
    }

    fn add_side(&mut self, record: &Record, color: Color, performance: Performance) {
        self.games += 1;
        match record.result.known().map(|outcome| outcome.winner()) {
            Some(Some(winner)) if winner == color => self.wins += 1,
            Some(Some(_)) => self.losses += 1,
            Some(None) => self.draws += 1,
            None => {}
        }
        self.moves += performance.moves;
        self.inaccuracies += performance.judgements[Judgement::Inaccuracy as usize];
        self.mistakes += performance.judgements[Judgement::Mistake as usize];
        self.blunders += performance.judgements[Judgement::Blunder as usize];
        self.missed_mates += performance.missed_mates;
        self.weighted_accuracy += performance.accuracy * performance.moves as f64;
        self.centipawn_loss += performance.centipawn_loss;
        self.accuracy = to_tenths(self.weighted_accuracy / self.moves.max(1) as f64);
        self.average_loss = average(self.centipawn_loss, self.moves);
    }
}

/// The words of a name in lower case, so that `Judit Polgar` can match `POLGAR, Judit`.
fn name_parts(name: &str) -> Vec<String> {
    name.replace(',', " ").split_whitespace().map(str::to_lowercase).collect()
}

impl fmt::Display for PlayerSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PlayerSummary { wins, draws, losses, accuracy, average_loss, .. } = self;
        let PlayerSummary { inaccuracies, mistakes, blunders, missed_mates, .. } = self;
        let (player, games, moves) =
            (one_line(&self.player), count(self.games, "game"), count(self.moves, "move"));
        writeln!(out, "{player}: {games}, {wins} won, {draws} drawn, {losses} lost")?;
        writeln!(out, "Accuracy {accuracy:.1}%, average loss {average_loss} centipawns, in {moves}")?;
        writeln!(
            out,
            "Inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}, missed mates {missed_mates}"
        )
    }
}
