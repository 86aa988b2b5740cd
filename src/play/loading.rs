//! Loading a game from a PGN file.

use std::fs::File;
use std::io;
use std::path::Path;

use super::live_game::LiveGame;
use super::origin::Origin;
use super::settings;
use super::sides::EngineSides;
use crate::io::stream::unpack;
use crate::notation::letters::Letters;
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
    pub level: Level,
}

impl Loaded {
    /// A game that we saved brings its sides, level and clock. In any other the level stays `level`, and
    /// the player takes the side to move, unless `sides` says that two people play.
    pub fn new(
        path: &Path,
        raw: &RawGame,
        letters: Letters,
        sides: EngineSides,
        level: Level,
    ) -> Result<Loaded, LoadError> {
        // We save in English, whatever letters the player types.
        let own = raw.parse().ok().filter(|record| settings::engine_sides(record).is_some());
        let record = own.map_or_else(|| raw.parse_with(letters), Ok)?;
        let (saved_sides, saved_level) = (settings::engine_sides(&record), settings::level(&record));
        let (mut game, level) = (LiveGame::loaded(record, sides), saved_level.unwrap_or(level));
        let by_turn = EngineSides::against(game.position().turn());
        game.engine = saved_sides.unwrap_or(if sides == EngineSides::Neither { sides } else { by_turn });
        game.origin = Origin::of_loaded(path, game.to_record(level).to_string());
        Ok(Loaded { game, level })
    }
}
