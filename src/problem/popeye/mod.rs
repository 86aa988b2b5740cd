//! Popeye's language, as far as orthodox problems go.

mod read;
mod twins;
mod vocabulary;
mod words;

use crate::board::Position;
pub use read::read_problem;
pub use vocabulary::{Language, opening};

/// What only Popeye's own output format needs. The default suits a problem given as a FEN.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub language: Language,
    /// Such as `+c) wKa1-->b1  `.
    pub twin: Option<String>,
    /// The diagram, where it is not the position solved.
    pub zero_position: Option<Position>,
    /// Whether the diagram has been shown with an earlier twin.
    pub follows_twin: bool,
    pub precedes_twin: bool,
    pub hides_board: bool,
    pub hides_variations: bool,
    pub hides_threats: bool,
    pub hides_short_variations: bool,
}
