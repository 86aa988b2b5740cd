//! What a game's moves mean for the rules that end it without a claim (FIDE 9.6).

use super::laws::Laws;
use crate::board::Position;
use crate::notation::pgn::Record;
use crate::unwinnable::{Counters, SEVENTY_FIVE_MOVE_PLIES};

/// Five occurrences on consecutive alternate moves lie four plies apart.
const CONSECUTIVE_REPETITION_PLIES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AutomaticDraw {
    SeventyFiveMoves,
    Fivefold,
}

pub struct History {
    /// The last position of the game.
    pub position: Position,
    pub counters: Counters,
    /// The first automatic draw, if there was one, with the number of the move that brought it about.
    pub first_draw: Option<(AutomaticDraw, u16)>,
}

impl History {
    pub fn of(record: &Record, laws: Laws) -> History {
        let mut history =
            History { position: record.start.clone(), counters: Counters::default(), first_draw: None };
        let mut repeatable = Vec::new();
        history.judge_arrival(&mut repeatable, record.start.move_number(), laws);
        for &mv in &record.line.moves {
            let move_number = history.position.move_number();
            history.position = history.position.after(mv);
            history.judge_arrival(&mut repeatable, move_number, laws);
        }
        history
    }

    fn judge_arrival(&mut self, repeatable: &mut Vec<Position>, move_number: u16, laws: Laws) {
        if laws < Laws::Of2014 || self.first_draw.is_some() {
            return;
        }
        let position = &self.position;
        if position.reversible_plies() == 0 {
            repeatable.clear();
            self.counters.seen_four_times.clear();
        }
        let plies_back = if laws == Laws::Of2014 { CONSECUTIVE_REPETITION_PLIES } else { usize::MAX };
        let earlier =
            repeatable.iter().rev().take(plies_back).filter(|earlier| earlier.is_same_as(position)).count();
        repeatable.push(position.clone());
        if earlier == 3 && laws >= Laws::Of2017 {
            self.counters.seen_four_times.push(position.clone());
        } else if earlier == 4 {
            self.first_draw = Some((AutomaticDraw::Fivefold, move_number));
        }
        if position.halfmoves() >= SEVENTY_FIVE_MOVE_PLIES && !position.is_checkmate() {
            self.first_draw = Some((AutomaticDraw::SeventyFiveMoves, move_number));
        }
    }
}
