//! Who plays each side, and how a saved game records that.

use shakmaty::Color;

use crate::notation::pgn::Record;
use crate::notation::words;
use crate::search::Level;

/// Our tag in saved games, such as `1 engine=black level=3`. It begins with its version, and words
/// that this version does not know are passed over.
const SETTINGS_TAG: &str = "Proofmate";
const SETTINGS_VERSION: &str = "1";
pub(super) const PLAYER_NAME: &str = "Player";
const ENGINE_NAME: &str = "Proofmate level ";

/// The sides that the engine plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineSides {
    Neither,
    One(Color),
    Both,
}

impl EngineSides {
    const NAMES: [(EngineSides, &str); 4] = [
        (EngineSides::Neither, "none"),
        (EngineSides::One(Color::White), "white"),
        (EngineSides::One(Color::Black), "black"),
        (EngineSides::Both, "both"),
    ];

    pub fn against(player: Color) -> EngineSides {
        EngineSides::One(!player)
    }

    pub fn plays(self, color: Color) -> bool {
        self == EngineSides::Both || self == EngineSides::One(color)
    }

    /// The side of the person, if exactly one plays.
    pub fn sole_player(self) -> Option<Color> {
        Color::ALL.into_iter().find(|&color| self == EngineSides::against(color))
    }
}

/// Writes the tag, and renames the players unless the user has given them names.
pub(super) fn write_settings(record: &mut Record, engine: EngineSides, level: Level) {
    let level = level.number();
    for color in Color::ALL {
        let tag = words::side(color);
        if record.tag(tag).is_some_and(|name| name == PLAYER_NAME || name.starts_with(ENGINE_NAME)) {
            let name = if engine.plays(color) { format!("{ENGINE_NAME}{level}") } else { PLAYER_NAME.into() };
            record.set_tag(tag, &name);
        }
    }
    let (_, name) = EngineSides::NAMES.iter().find(|(sides, _)| *sides == engine).expect("each has a name");
    record.set_tag(SETTINGS_TAG, &format!("{SETTINGS_VERSION} engine={name} level={level}"));
}

/// The sides and the level that a game was saved with, if we saved it.
pub(super) fn read_settings(record: &Record) -> (Option<EngineSides>, Option<Level>) {
    let words: Vec<&str> = record.tag(SETTINGS_TAG).unwrap_or_default().split_whitespace().collect();
    let setting = |name| match &words[..] {
        [SETTINGS_VERSION, settings @ ..] => settings.iter().find_map(|word| word.strip_prefix(name)),
        _ => None,
    };
    let engine = EngineSides::NAMES.iter().find(|(_, name)| setting("engine=") == Some(name));
    (
        engine.map(|&(sides, _)| sides),
        setting("level=").and_then(|number| Level::numbered(number.parse().ok()?)),
    )
}
