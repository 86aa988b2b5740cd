//! The state of the terminal game. The other files of this folder each add one group of its commands.

use shakmaty::Color;

use super::console::Console;
use crate::notation::diagram::Style;
use crate::notation::letters::Letters;
use crate::play::{Autosave, LiveGame, Opponent};
use crate::review::wording::Spell;

pub struct Play<'a> {
    pub console: Console<'a>,
    pub opponent: Opponent,
    pub autosave: Option<Autosave>,
    pub live: LiveGame,
    /// The player's own game, while `live` holds one that is being replayed.
    pub set_aside: Option<LiveGame>,
    /// Whether the engine holds its move until `go`.
    pub is_paused: bool,
    /// The piece letters of typed moves and loaded files.
    pub letters: Letters,
    pub style: Style,
    pub spell: Spell,
    /// The side that is drawn at the bottom.
    pub bottom: Color,
    pub is_board_stale: bool,
}
