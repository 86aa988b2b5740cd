//! Setting a game up: its start, its players and their level.

use std::io;

use clap::ValueEnum;
use shakmaty::{CastlingMode, Color};

use super::state::Play;
use crate::board::Position;
use crate::cli::input::read_fen;
use crate::notation::moves;
use crate::notation::pgn::Record;
use crate::play::{Clock, EngineSides, LiveGame, chess960};
use crate::search::Level;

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
    pub fn engine_sides(self) -> EngineSides {
        match self {
            Side::White => EngineSides::against(Color::White),
            Side::Black => EngineSides::against(Color::Black),
            Side::Random => EngineSides::against(Color::from_white(fastrand::bool())),
            Side::Both => EngineSides::Neither,
            Side::None => EngineSides::Both,
        }
    }
}

/// The FEN, or if that is empty the usual start or one of Chess960.
pub fn start(fen: &str, chess960: Option<Option<u32>>) -> Result<Record, String> {
    match (fen, chess960) {
        ("" | "startpos", None) => Ok(Record::new(Position::default(), CastlingMode::Standard)),
        ("", Some(number)) => Ok(chess960::start(number)),
        (_, Some(Some(_))) => Err("a FEN and the number of a Chess960 start cannot both be given".into()),
        _ => read_fen(fen, chess960.is_some()),
    }
}

impl Play<'_> {
    /// Replaces the current game.
    pub(super) fn begin(&mut self, live: LiveGame) {
        if let Some(autosave) = &mut self.autosave {
            // If this fails, so will the first autosave of the new game, which tells the player.
            let _ = autosave.release();
        }
        (self.live, self.set_aside) = (live, None);
        self.set_sides(self.live.engine);
    }

    pub(super) fn set_sides(&mut self, engine: EngineSides) {
        self.live.engine = engine;
        self.bottom = self.live.engine.sole_player().unwrap_or(Color::White);
        self.opponent.forget_scores();
        (self.is_paused, self.is_board_stale) = (false, true);
    }

    /// Reads `[SIDE] [960 [N]] [FEN]`.
    pub(super) fn new_game(&mut self, argument: &str) -> io::Result<()> {
        let mut words = argument.split_whitespace().peekable();
        let side = words.next_if_map(|word| Side::from_str(word, true).map_err(|_| word));
        let chess960 =
            words.next_if(|word| ["960", "chess960"].contains(&word.to_lowercase().as_str())).map(|_| {
                words.next_if_map(|word| {
                    word.parse().ok().filter(|&number| number < chess960::STARTS).ok_or(word)
                })
            });
        let fen = words.collect::<Vec<_>>().join(" ");
        if !fen.is_empty() && !fen.contains('/') {
            return self.console.say("new takes a side (white, black, random, both or none), then 960 with a number below 960, or a FEN.");
        }
        match start(&fen, chess960) {
            Err(cause) => self.console.say(format!("No new game: {cause}.")),
            Ok(record) if self.may_abandon()? => {
                let previous = self.set_aside.as_ref().unwrap_or(&self.live);
                let mut live = LiveGame::fresh(record, side.map_or(previous.engine, Side::engine_sides));
                live.set_time_control(previous.clock().map(Clock::control));
                self.begin(live);
                self.console.say("New game.")?;
                self.say_sides()
            }
            Ok(_) => Ok(()),
        }
    }

    pub(super) fn choose_side(&mut self, argument: &str) -> io::Result<()> {
        let Ok(side) = Side::from_str(argument, true) else {
            return self.console.say("color takes white, black, random, both (two people) or none.");
        };
        self.set_sides(side.engine_sides());
        self.say_sides()
    }

    /// Unless exactly one person plays, the player takes the side that is not to move.
    pub(super) fn switch(&mut self) -> io::Result<()> {
        self.set_sides(EngineSides::against(!self.live.player()));
        self.say_sides()
    }

    pub(super) fn choose_level(&mut self, argument: &str) -> io::Result<()> {
        match argument.parse().ok().and_then(Level::numbered) {
            Some(level) => self.opponent.level = level,
            None if argument.is_empty() => {}
            None => return self.console.say(format!("The levels go from 1 to {}.", Level::FULL.number())),
        }
        self.console.say(format!(
            "Level {}, very roughly {} Elo.",
            self.opponent.level.number(),
            self.opponent.level.rating()
        ))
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
