//! Loading a game from a PGN file.

use std::fs::File;
use std::io;
use std::path::Path;

use super::live_game::LiveGame;
use super::origin::Origin;
use super::sides::{self, EngineSides};
use crate::io::stream::unpack;
use crate::notation::pgn::{PgnError, RawGame, Splitter};
use crate::search::Level;

/// A list of this many games fits a small screen.
pub const LISTED_GAMES: usize = 15;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    File(#[from] io::Error),
    #[error(transparent)]
    Pgn(#[from] PgnError),
    #[error("no PGN game was found in it")]
    NoGame,
    #[error("it has no game {0}")]
    NoSuchGame(usize),
    #[error("no game was chosen")]
    NoneChosen,
}

/// The game of that number, or without one the games to choose from: at least one, and one more
/// than [`LISTED_GAMES`] if the file has so many.
pub fn read_games(path: &Path, number: Option<usize>) -> Result<Vec<RawGame>, LoadError> {
    let mut games = Vec::new();
    for game in Splitter::new(unpack(File::open(path)?)?).take(number.unwrap_or(LISTED_GAMES + 1).max(1)) {
        if number.is_some() {
            games.clear();
        }
        games.push(game?);
    }
    match (games.last(), number) {
        (None, _) => Err(LoadError::NoGame),
        (Some(last), Some(number)) if last.number != number => Err(LoadError::NoSuchGame(number)),
        _ => Ok(games),
    }
}

pub struct Loaded {
    pub game: LiveGame,
    /// The level that it was saved with, if we saved it.
    pub level: Option<Level>,
}

impl Loaded {
    /// Unless the game tells who played it, the player takes the side to move; or two people go on
    /// playing, if `present` says that they play now.
    pub fn new(path: &Path, raw: &RawGame, present: EngineSides) -> Result<Loaded, LoadError> {
        let record = raw.parse()?;
        let (saved_sides, level) = sides::read_settings(&record);
        let mut game = LiveGame::loaded(record, present);
        let by_turn = EngineSides::against(game.position().turn());
        game.engine = saved_sides.unwrap_or(if present == EngineSides::Neither { present } else { by_turn });
        game.origin = Origin::of_loaded(path, raw);
        Ok(Loaded { game, level })
    }
}
