//! Resigning and agreeing to draws, by the engine's latest scores.

use shakmaty::Color;

use super::options::DEFAULT_RESIGN_SCORE;
use crate::score::Score;

/// The engine resigns only after this many bad scores in a row, since one search may be wrong.
const RESIGN_MOVES: usize = 3;
/// The engine takes a draw at once when it stands this badly,
const LOSING: i32 = -100;
/// or when it has stood no better than `LEVEL` for `LEVEL_MOVES` moves.
const LEVEL: i32 = 15;
const LEVEL_MOVES: usize = 8;
/// It would be rude to offer a draw from here.
const LOST: i32 = -400;

/// Whether the side to move can still mate, as far as is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prospects {
    Open,
    CannotWin,
    /// Neither side can.
    Dead,
}

#[derive(Clone)]
pub struct ScoreHistory {
    pub may_resign: bool,
    pub resign_score: u32,
    side: Option<Color>,
    /// For the engine's moves since it took its side, latest last.
    scores: Vec<Score>,
    cannot_win: bool,
    has_offered: bool,
}

impl Default for ScoreHistory {
    fn default() -> ScoreHistory {
        ScoreHistory {
            may_resign: false,
            resign_score: DEFAULT_RESIGN_SCORE,
            side: None,
            scores: Vec::new(),
            cannot_win: false,
            has_offered: false,
        }
    }
}

impl ScoreHistory {
    pub fn record(&mut self, score: Score) {
        self.scores.push(score);
    }

    /// When the engine changes sides, its earlier scores no longer apply.
    pub fn take_side(&mut self, side: Color) {
        if self.side.replace(side) == Some(!side) {
            self.forget();
        }
    }

    pub fn forget(&mut self) {
        self.scores.clear();
        (self.cannot_win, self.has_offered) = (false, false);
    }

    /// Notes the prospects at the last score, and tells whether to offer a draw: at every move of a
    /// dead position, and once when the engine cannot mate but is not lost.
    pub fn offers_draw(&mut self, prospects: Prospects) -> bool {
        self.cannot_win = prospects != Prospects::Open;
        let is_due = self.cannot_win && !self.stayed_below(LOST, 1);
        prospects == Prospects::Dead || (is_due && !std::mem::replace(&mut self.has_offered, true))
    }

    fn stayed_below(&self, centipawns: i32, moves: usize) -> bool {
        self.scores.len() >= moves
            && self.scores.iter().rev().take(moves).all(|score| score.centipawns() <= centipawns)
    }

    pub fn resigns(&self) -> bool {
        self.may_resign && self.stayed_below(-(self.resign_score as i32), RESIGN_MOVES)
    }

    pub fn accepts_draw(&self) -> bool {
        self.cannot_win || self.stayed_below(LOSING, 1) || self.stayed_below(LEVEL, LEVEL_MOVES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(scores: &[i32]) -> ScoreHistory {
        ScoreHistory {
            may_resign: true,
            scores: scores.iter().map(|&score| Score::of_centipawns(score)).collect(),
            ..ScoreHistory::default()
        }
    }

    #[test]
    fn only_a_lasting_loss_is_resigned() {
        assert!(after(&[0, -1000, -1200, -1100]).resigns());
        assert!(!after(&[-1000, -999, -1200, -1100]).resigns());
        assert!(!ScoreHistory { may_resign: false, ..after(&[-5000; 9]) }.resigns());
    }

    #[test]
    fn a_draw_suits_a_lost_or_long_level_game() {
        assert!(after(&[50, -150]).accepts_draw() && after(&[0; 8]).accepts_draw());
        assert!(
            !after(&[]).accepts_draw()
                && !after(&[0; 7]).accepts_draw()
                && !after(&[-150, 50]).accepts_draw()
        );
    }
}
