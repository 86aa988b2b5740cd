//! How a saved game records who plays each side, the level and the clock.

use std::time::Duration;

use shakmaty::{ByColor, Color};

use super::clock::Clock;
use super::sides::EngineSides;
use crate::notation::pgn::Record;
use crate::notation::words;
use crate::search::Level;

/// Our tag in saved games, such as `1 engine=black level=3 clock=5+3 left=298000,301500`, where the
/// times are White's and Black's in milliseconds. It begins with its version, and words that this
/// version does not know are passed over.
const TAG: &str = "Proofmate";
const VERSION: &str = "1";
pub const PLAYER_NAME: &str = "Player";
const ENGINE_NAME: &str = "Proofmate level ";
const SIDE_NAMES: [(EngineSides, &str); 4] = [
    (EngineSides::Neither, "none"),
    (EngineSides::One(Color::White), "white"),
    (EngineSides::One(Color::Black), "black"),
    (EngineSides::Both, "both"),
];

/// Writes the tag, and renames the players unless the user has given them names.
pub fn write(record: &mut Record, engine: EngineSides, level: Level, clock: Option<&Clock>) {
    let level = level.number();
    for color in Color::ALL {
        let tag = words::side(color);
        if record.tag(tag).is_some_and(|name| name == PLAYER_NAME || name.starts_with(ENGINE_NAME)) {
            let name = if engine.plays(color) { format!("{ENGINE_NAME}{level}") } else { PLAYER_NAME.into() };
            record.set_tag(tag, &name);
        }
    }
    let (_, name) = SIDE_NAMES.iter().find(|(sides, _)| *sides == engine).expect("each has a name");
    let mut settings = format!("{VERSION} engine={name} level={level}");
    if let Some(clock) = clock {
        let [white, black] = [Color::White, Color::Black].map(|color| clock.remaining(color).as_millis());
        settings += &format!(" clock={} left={white},{black}", clock.control());
        if record.known_tag("TimeControl").is_none() {
            record.set_tag("TimeControl", &clock.control().to_tag());
        }
    }
    record.set_tag(TAG, &settings);
}

/// The word that follows `name` in the tag, if we saved the game.
fn setting<'a>(record: &'a Record, name: &str) -> Option<&'a str> {
    let mut words = record.tag(TAG)?.split_whitespace();
    words.next().filter(|&version| version == VERSION)?;
    words.find_map(|word| word.strip_prefix(name))
}

pub fn engine_sides(record: &Record) -> Option<EngineSides> {
    let saved = setting(record, "engine=")?;
    SIDE_NAMES.iter().find(|(_, name)| *name == saved).map(|&(sides, _)| sides)
}

pub fn level(record: &Record) -> Option<Level> {
    Level::numbered(setting(record, "level=")?.parse().ok()?)
}

/// The clock as it stood at the end of the record, and stopped.
pub fn clock(record: &Record) -> Option<Clock> {
    let time = |text: &str| text.parse::<u32>().ok().map(|time| Duration::from_millis(time.into()));
    let (white, black) = setting(record, "left=")?.split_once(',')?;
    let times = ByColor { white: time(white)?, black: time(black)? };
    Some(Clock::new(setting(record, "clock=")?.parse().ok()?, times, record.line.moves.len()))
}
