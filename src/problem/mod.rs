//! Problems as people write and read them.

mod collection;
mod epd;
#[cfg(feature = "cli")]
pub mod format;
mod popeye;
mod solution;
mod stipulation;
mod tree;
#[cfg(feature = "cli")]
pub mod why;

use std::time::Duration;

use shakmaty::CastlingMode;

use crate::board::Position;
pub use collection::Collection;
pub use solution::{Solution, Stage, Verdict, Workshop};
pub use stipulation::Stipulation;
pub use tree::Scope;

#[derive(Clone, Debug)]
pub struct Problem {
    /// Where it starts in its file.
    pub line: usize,
    /// Author, source and title, as given.
    pub headings: Vec<String>,
    /// With the side that starts to move.
    pub position: Position,
    pub mode: CastlingMode,
    /// `None` asks for the shortest direct mate.
    pub stipulation: Option<Stipulation>,
    pub options: Options,
    /// What the reader assumed or skipped, to tell the user.
    pub notes: Vec<String>,
    pub layout: popeye::Layout,
}

/// What to find and show.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Tries are first moves with at most this many refutations; zero asks for none.
    pub try_refutations: usize,
    pub set_play: bool,
    /// The key has been played, and counts as the stipulation's first move.
    pub is_post_key: bool,
    pub max_solutions: Option<usize>,
    pub max_time: Option<Duration>,
}

/// A problem that cannot be solved as written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub line: usize,
    pub cause: String,
}

impl Problem {
    pub fn title(&self) -> String {
        let twin = self.layout.twin.iter().map(|twin| twin.trim());
        self.headings.iter().map(String::as_str).chain(twin).collect::<Vec<_>>().join(", ")
    }
}
