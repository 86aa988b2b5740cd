//! Test positions in EPD, with a best move (`bm`), a move to avoid (`am`) or a mate (`dm`).

use std::io;

use serde::Serialize;
use shakmaty::CastlingMode;

use super::analyst::{Analyst, MateSearch};
use super::game_review::Evaluation;
use crate::board::{Game, Move, Position};
use crate::limits::Limits;
use crate::mate::MAX_MATE_MOVES;
use crate::notation::fen::{self, FenError, Rules};
use crate::notation::moves::{self, MoveError};
use crate::notation::operations::Operations;
use crate::notation::text::excerpt;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TestError {
    #[error("bad FEN: {0}")]
    Fen(#[from] FenError),
    #[error("a quotation mark is not closed")]
    OpenQuote,
    #[error("the move '{0}' is {1}")]
    Move(String, MoveError),
    #[error("a mate's length must be from 1 to {MAX_MATE_MOVES} moves, not '{0}'")]
    MateLength(String),
    #[error("it has no bm, am or dm, so there is nothing to test")]
    NothingToTest,
    #[error("the side to move has no legal move")]
    GameOver,
}

#[derive(Debug)]
pub struct Test {
    id: Option<String>,
    position: Position,
    mode: CastlingMode,
    best: Vec<Move>,
    avoid: Vec<Move>,
    /// In moves, and negative if the side to move is the one to be mated.
    mate: Option<i32>,
}

#[derive(Debug, Serialize)]
pub struct TestResult {
    pub id: Option<String>,
    pub fen: String,
    pub solved: bool,
    #[serde(rename = "move")]
    pub mv: String,
    pub san: String,
    /// From White's side.
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// The test's demands, as EPD operations.
    pub expected: String,
}

impl Test {
    pub fn read(line: &str) -> Result<Test, TestError> {
        let reading = fen::read(line, Rules::Guess)?;
        let operations = Operations::read(fen::split(line).1);
        if operations.has_open_quote {
            return Err(TestError::OpenQuote);
        }
        let (position, mode) = (reading.position, reading.mode);
        let mut test = Test { id: None, position, mode, best: Vec::new(), avoid: Vec::new(), mate: None };
        for (opcode, operands) in operations.list.iter().filter_map(|words| words.split_first()) {
            let text = operands.join(" ");
            match opcode.to_ascii_lowercase().as_str() {
                "id" => test.id = Some(text),
                "dm" => test.mate = Some(mate_length(&text)?),
                "bm" if let Some(length) = text.strip_prefix('#') => test.mate = Some(mate_length(length)?),
                "bm" => test.best.extend(read_moves(&test.position, &text)?),
                "am" => test.avoid.extend(read_moves(&test.position, &text)?),
                _ => {}
            }
        }
        if test.best.is_empty() && test.avoid.is_empty() && test.mate.is_none() {
            return Err(TestError::NothingToTest);
        }
        if test.position.has_legal_move() { Ok(test) } else { Err(TestError::GameOver) }
    }

    /// A mate counts only if the prover proves it. The rest is the playing search's to find.
    pub fn run(&self, analyst: &mut Analyst, limits: &Limits) -> io::Result<TestResult> {
        let game = Game::new(self.position.clone());
        let (line, meets_mate) = match self.mate {
            None => (analyst.best_line(&game, limits.clone())?, true),
            Some(length) => match analyst.any_mate(&game, length.unsigned_abs(), limits)? {
                MateSearch::Proved(line) => {
                    let is_right_side = line.score.is_win() == (length > 0);
                    (line, is_right_side)
                }
                MateSearch::Unproved { best, .. } => (best, false),
            },
        };
        let mv = line.moves[0];
        Ok(TestResult {
            id: self.id.clone(),
            fen: fen::write(&self.position),
            solved: meets_mate
                && (self.best.is_empty() || self.best.contains(&mv))
                && !self.avoid.contains(&mv),
            mv: moves::coordinates(mv, self.mode),
            san: moves::san(&self.position, mv),
            evaluation: Evaluation::new(line.score, self.position.turn()),
            expected: self.expected(),
        })
    }

    fn expected(&self) -> String {
        let list = |opcode, list: &[Move]| {
            let spelt: Vec<_> = list.iter().map(|&mv| moves::san(&self.position, mv)).collect();
            (!list.is_empty()).then(|| format!("{opcode} {}", spelt.join(" ")))
        };
        let demands =
            [list("bm", &self.best), list("am", &self.avoid), self.mate.map(|length| format!("dm {length}"))];
        demands.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

fn read_moves(position: &Position, text: &str) -> Result<Vec<Move>, TestError> {
    let read = |word| moves::read(position, word).map_err(|error| TestError::Move(excerpt(word), error));
    moves::without_numbers(text).map(read).collect()
}

fn mate_length(text: &str) -> Result<i32, TestError> {
    let is_possible = |length: &i32| (1..=MAX_MATE_MOVES.into()).contains(&length.unsigned_abs());
    text.trim().parse().ok().filter(is_possible).ok_or_else(|| TestError::MateLength(excerpt(text)))
}
