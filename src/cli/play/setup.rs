//! Setting a game up: its start, its players and their level.

use std::io;

use clap::ValueEnum;
use shakmaty::{CastlingMode, Color};

use super::Play;
use super::sitting::{Seats, Sitting, against_engine};
use crate::board::Position;
use crate::cli::input::read_fen;
use crate::notation::moves;
use crate::notation::pgn::Record;
use crate::search::Level;

pub const CHESS960_STARTS: u32 = 960;

#[derive(Clone, Copy, ValueEnum)]
pub enum Side {
    White,
    Black,
    Random,
    /// Two people
    Both,
    /// The engine against itself
    None,
}

impl Side {
    pub fn seats(self) -> Seats {
        match self {
            Side::White => against_engine(Color::White),
            Side::Black => against_engine(Color::Black),
            Side::Random => against_engine(Color::from_white(fastrand::bool())),
            Side::Both => Seats::default(),
            Side::None => Seats::new_with(|_| true),
        }
    }
}

/// The FEN, or if that is empty the usual start or one of Chess960.
pub fn start(fen: &str, chess960: Option<Option<u32>>) -> Result<Record, String> {
    match (fen, chess960) {
        ("" | "startpos", None) => Ok(Record::new(Position::default(), CastlingMode::Standard)),
        ("", Some(number)) => {
            read_fen(&chess960_fen(number.unwrap_or_else(|| fastrand::u32(..CHESS960_STARTS))), true)
        }
        (_, Some(Some(_))) => Err("a FEN and the number of a Chess960 start cannot both be given".into()),
        _ => read_fen(fen, chess960.is_some()),
    }
}

/// By Scharnagl's numbering, in which 518 is the usual start.
fn chess960_fen(number: u32) -> String {
    let number = number as usize;
    let knights = (0..4).flat_map(|first| (first + 1..5).map(move |second| (first, second))).nth(number / 96);
    let (first, second) = knights.expect("there are ten places for the knights");
    // Each man is put among those that are placed later, so the order is reversed.
    let mut rank = vec!['r', 'k', 'r'];
    rank.insert(first, 'n');
    rank.insert(second, 'n');
    rank.insert(number / 16 % 6, 'q');
    let (light, dark) = (number % 4 * 2 + 1, number / 4 % 4 * 2);
    rank.insert(light.min(dark), 'b');
    rank.insert(light.max(dark), 'b');
    let rank = String::from_iter(rank);
    format!("{rank}/pppppppp/8/8/8/8/PPPPPPPP/{} w KQkq - 0 1", rank.to_uppercase())
}

impl Play<'_> {
    /// Replaces the current game.
    pub(super) fn begin(&mut self, sitting: Sitting) {
        if let Some(keeper) = &mut self.keeper {
            // A failure shows when the new game is kept.
            let _ = keeper.release();
        }
        (self.sitting, self.shelved) = (sitting, None);
        self.seat_players(self.sitting.engine);
    }

    pub(super) fn seat_players(&mut self, engine: Seats) {
        self.sitting.engine = engine;
        self.bottom = self.sitting.sole_player().unwrap_or(Color::White);
        self.outlook.forget();
        (self.is_paused, self.is_board_stale) = (false, true);
    }

    /// Reads `[SIDE] [960 [N]] [FEN]`.
    pub(super) fn new_game(&mut self, argument: &str) -> io::Result<()> {
        let mut words = argument.split_whitespace().peekable();
        let side = words.next_if_map(|word| Side::from_str(word, true).map_err(|_| word));
        let chess960 =
            words.next_if(|word| ["960", "chess960"].contains(&word.to_lowercase().as_str())).map(|_| {
                words.next_if_map(|word| {
                    word.parse().ok().filter(|&number| number < CHESS960_STARTS).ok_or(word)
                })
            });
        let fen = words.collect::<Vec<_>>().join(" ");
        if !fen.is_empty() && !fen.contains('/') {
            return self.console.say("new takes a side (white, black, random, both or none), then 960 with a number below 960, or a FEN.");
        }
        match start(&fen, chess960) {
            Err(cause) => self.console.say(format!("No new game: {cause}.")),
            Ok(record) if self.may_abandon()? => {
                let seats = self.shelved.as_ref().unwrap_or(&self.sitting).engine;
                self.begin(Sitting::fresh(record, side.map_or(seats, Side::seats)));
                self.console.say("New game.")?;
                self.say_seats()
            }
            Ok(_) => Ok(()),
        }
    }

    pub(super) fn choose_side(&mut self, argument: &str) -> io::Result<()> {
        let Ok(side) = Side::from_str(argument, true) else {
            return self.console.say("color takes white, black, random, both (two people) or none.");
        };
        self.seat_players(side.seats());
        self.say_seats()
    }

    /// Where no one person plays, the player takes the side that waits.
    pub(super) fn switch(&mut self) -> io::Result<()> {
        let leaving = self.sitting.sole_player().unwrap_or(self.sitting.position().turn());
        self.seat_players(against_engine(!leaving));
        self.say_seats()
    }

    pub(super) fn choose_level(&mut self, argument: &str) -> io::Result<()> {
        match argument.parse().ok().and_then(Level::new) {
            Some(level) => self.level = level,
            None if argument.is_empty() => {}
            None => return self.console.say(format!("The levels go from 1 to {}.", Level::FULL.number())),
        }
        self.console.say(format!("Level {}, very roughly {} Elo.", self.level.number(), self.level.rating()))
    }

    pub(super) fn choose_notation(&mut self, argument: &str) -> io::Result<()> {
        self.spell = match argument.to_lowercase().as_str() {
            "san" | "short" => moves::san,
            "long" | "lan" => moves::long_algebraic,
            _ => return self.console.say("notation takes san (Nf3) or long (Ng1-f3)."),
        };
        self.console.say("The notation is changed.")?;
        self.list_history()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn chess960_starts_have_their_usual_numbers() {
        let ranks = [0, 518, 959].map(|number| chess960_fen(number)[..8].to_owned());
        assert_eq!(ranks, ["bbqnnrkr", "rnbqkbnr", "rkrnnqbb"]);
        assert_eq!((0..CHESS960_STARTS).map(chess960_fen).collect::<HashSet<_>>().len(), 960);
    }
}
