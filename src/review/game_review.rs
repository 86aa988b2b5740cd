//! The review of one game: a judgement of each move.

use std::time::Instant;
use std::{fmt, io};

use serde::Serialize;
use shakmaty::{ByColor, Color};

use super::analyst::Analyst;
use super::assessment::{Assessment, assess_game};
use super::judgement::{Judgement, centipawn_loss, chances, to_tenths};
use super::wording::Comparison;
use crate::board::{Game, Move, Position};
use crate::limits::{Allowance, Limits, Signals};
use crate::mate::{Aim, Solver};
use crate::notation::moves::san;
use crate::score::Score;
use crate::search::Line;
use crate::table::Arena;
use crate::unwinnable::{Method, Question};

/// For the first look at each position.
const DEFAULT_NODES: u64 = 12_000;
/// Mating more slowly is worth a remark only if the mate that was passed over was this short.
const PLAIN_MATE: u32 = 3;
/// Of a best line that is no mate, only so many plies are sure enough to show.
const SHOWN_PLIES: usize = 8;
const DISPROOF_NODES: u64 = 1_000_000;
const DISPROOF_MEGABYTES: usize = 4;
const WINNABILITY_NODES: u64 = 100_000;

/// A score from White's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Evaluation {
    #[serde(rename = "cp")]
    Centipawns(i32),
    /// In moves; 0 if the mate is on the board.
    #[serde(rename = "mate")]
    Mate(i32),
}

impl Evaluation {
    /// From the score of `turn`, the side to move.
    pub fn new(score: Score, turn: Color) -> Evaluation {
        let for_white = turn.fold_wb(score, -score);
        for_white.mate_moves().map_or(Evaluation::Centipawns(for_white.centipawns()), Evaluation::Mate)
    }
}

/// As `[%eval]` has it: `-0.35` or `#3`.
impl fmt::Display for Evaluation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Evaluation::Centipawns(centipawns) => write!(out, "{:.2}", f64::from(centipawns) / 100.0),
            Evaluation::Mate(moves) => write!(out, "#{moves}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct MoveReview {
    /// The number of moves before this one.
    pub ply: usize,
    pub comparison: Comparison,
    /// Of the position after the move.
    pub evaluation: Evaluation,
    /// In percentage points of the mover's chances.
    pub loss: f64,
    pub centipawn_loss: i32,
    pub judgement: Option<Judgement>,
    /// The sides for which this is the first move after which it is proved that they can never mate.
    pub can_no_longer_mate: Vec<Color>,
}

impl MoveReview {
    pub fn mover(&self) -> Color {
        self.comparison.position.turn()
    }

    pub fn mv(&self) -> Move {
        self.comparison.played.moves[0]
    }

    /// Whether it has a judgement or, without harm, passes over a short mate.
    pub fn is_faulty(&self) -> bool {
        self.judgement.is_some() || self.comparison.missed_mate.is_some()
    }

    /// What is wrong with the move, if it is faulty.
    pub fn reason(&self) -> Option<String> {
        self.is_faulty().then(|| self.comparison.reason(san))
    }

    /// The start of the best line, or all of it if it is a mate. It is empty only if there was no legal move.
    pub fn best_line(&self) -> &[Move] {
        let best = &self.comparison.best;
        &best.moves[..if best.score.is_win() { best.moves.len() } else { best.moves.len().min(SHOWN_PLIES) }]
    }

    /// After the move, from 0 to 100.
    pub fn white_chances(&self) -> f64 {
        let score = self.comparison.played.score;
        to_tenths(chances(self.mover().fold_wb(score, -score)))
    }
}

/// Nodes alone, so that the verdicts are the same on every machine.
pub fn default_limits() -> Limits {
    Limits { nodes: Some(DEFAULT_NODES), ..Limits::default() }
}

/// Judges every move. With a new analyst and a limit on nodes alone, the result is always the same.
/// If the analyst is cancelled, only the last moves are there. `progress` is told the share done.
pub fn review_game(
    analyst: &mut Analyst,
    start: &Position,
    moves: &[Move],
    limits: &Limits,
    progress: &dyn Fn(f64),
) -> io::Result<Vec<MoveReview>> {
    let mut game = Game::new(start.clone());
    moves.iter().for_each(|&mv| game.play(mv));
    let assessments = assess_game(analyst, &game, moves, limits, progress)?;
    let first_ply = moves.len() + 1 - assessments.len();
    let last_chances = ByColor::new_with(|color| last_chance(&game, color));
    let mut reviews = Vec::new();
    for (ply, pair) in (first_ply..).zip(assessments.windows(2)) {
        let (before, after, mv, position) = (&pair[0], &pair[1], moves[ply], &game.earlier()[ply]);
        let is_best = mv.is_null() || before.line.moves.first() == Some(&mv);
        let played = Line {
            score: seen_by_mover(after),
            moves: [&[mv], &after.line.moves[..]].concat(),
            ..after.line
        };
        let missed_mate = match before.proved_mate {
            Some(length) if !is_best && (length <= PLAIN_MATE || !played.score.is_win()) => {
                is_proved_not_to_mate(position, mv, length)?.then_some(length)
            }
            _ => None,
        };
        let allowed_mate = after.proved_mate.filter(|_| !is_best && !before.line.score.is_loss());
        // In a decided game a mate changes the chances little, yet the player wants to hear of it.
        let is_mate_at_fault =
            allowed_mate.is_some() || missed_mate.is_some_and(|length| length == 1 || !played.score.is_win());
        let loss = before.loss(mv, after);
        reviews.push(MoveReview {
            ply,
            evaluation: Evaluation::new(after.line.score, !position.turn()),
            loss,
            centipawn_loss: if is_best { 0 } else { centipawn_loss(before.line.score, played.score) },
            judgement: Judgement::of_loss(loss).max(is_mate_at_fault.then_some(Judgement::Inaccuracy)),
            can_no_longer_mate: Color::ALL
                .into_iter()
                .filter(|&color| last_chances[color] == Some(ply))
                .collect(),
            comparison: Comparison {
                position: position.clone(),
                played,
                best: before.line.clone(),
                ending: game.ending().filter(|_| ply + 1 == moves.len()),
                missed_mate,
                allowed_mate,
            },
        });
    }
    Ok(reviews)
}

/// The score of the position after a move, for the side that made it and counted from before it.
fn seen_by_mover(after: &Assessment) -> Score {
    match after.line.score.mate_plies() {
        Some(plies) if after.line.score.is_win() => Score::mated_in(plies + 1),
        Some(plies) => Score::mate_in(plies + 1),
        None => -after.line.score,
    }
}

/// Whether the prover shows that `mv` forces no mate within `length` moves, itself included.
fn is_proved_not_to_mate(position: &Position, mv: Move, length: u32) -> io::Result<bool> {
    let (arena, signals) = (Arena::new(DISPROOF_MEGABYTES)?, Signals::new(Instant::now()));
    let allowance = Allowance { nodes: Some(DISPROOF_NODES), time: None };
    // The solver ignores repetition and the fifty-move rule, which could only prevent more mates.
    let keys = Solver::new(&arena, Aim::Mate, 1, &signals, allowance).working(position, &[mv], length as u8);
    Ok(keys.is_ok_and(|keys| keys.is_empty()))
}

/// The ply of the move after which `color` is proved unable to mate, unless that move ends the game.
fn last_chance(game: &Game, color: Color) -> Option<usize> {
    let is_hopeless = |position: &&Position| {
        Question::new(position, color).answer_by(&Method::Full, WINNABILITY_NODES).winnability.is_unwinnable()
    };
    let hopeless = game.earlier().iter().chain([game.position()]).rev().take_while(is_hopeless).count();
    let is_news = hopeless > usize::from(!game.position().has_legal_move());
    game.plies().checked_sub(hopeless).filter(|_| is_news)
}
