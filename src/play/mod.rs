//! A person's game: moves and refusals, the clock, takebacks, draws, the engine as an opponent, and saved
//! games. Nothing here reads the keyboard or prints, so any front end can sit on it.

mod autosave;
pub mod chess960;
mod clock;
mod entry;
mod finish;
mod live_game;
pub mod loading;
mod opponent;
mod origin;
mod refusal;
pub mod saving;
mod settings;
mod sides;

pub use autosave::Autosave;
pub use clock::{Clock, TimeControl, clock_reading};
pub use entry::{Choice, Entry, looks_like_move};
pub use finish::Finish;
pub use live_game::{LiveGame, Takeback};
pub use opponent::{Opponent, Reply};
pub use sides::EngineSides;
