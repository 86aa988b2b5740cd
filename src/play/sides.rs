//! Who plays each side.

use shakmaty::Color;

/// The sides that the engine plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineSides {
    Neither,
    One(Color),
    Both,
}

impl EngineSides {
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
