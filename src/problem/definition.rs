//! A problem as it was posed.

use std::time::Duration;

use shakmaty::CastlingMode;

#[cfg(feature = "cli")]
use super::layout::Layout;
use super::stipulation::Stipulation;
use crate::board::Position;
use crate::mate::{Aim, Provisos, Rules};

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only readers and writers use the rest"))]
pub struct Problem {
    /// The side that starts is to move. In a proof game, this is the position to reach.
    pub position: Position,
    /// `None` asks for the shortest direct mate.
    pub stipulation: Option<Stipulation>,
    pub options: Options,
    /// The line on which it starts in its file.
    pub line: usize,
    /// Author, source and title, as given.
    pub headings: Vec<String>,
    pub mode: CastlingMode,
    /// What the reader assumed or skipped, to tell the user.
    pub notes: Vec<String>,
    #[cfg(feature = "cli")]
    pub layout: Layout,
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
    /// Whether to look no further once a solution is shorter than stipulated.
    pub stops_when_short: bool,
    pub provisos: Provisos,
    pub max_time: Option<Duration>,
}

/// Why a problem cannot be solved as written.
#[cfg(feature = "cli")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub line: usize,
    pub cause: String,
}

impl Problem {
    pub fn new(position: Position, stipulation: Option<Stipulation>) -> Problem {
        Problem {
            position,
            stipulation,
            options: Options::default(),
            line: 1,
            headings: Vec::new(),
            mode: CastlingMode::Standard,
            notes: Vec::new(),
            #[cfg(feature = "cli")]
            layout: Layout::default(),
        }
    }

    pub fn is_proof_game(&self) -> bool {
        self.stipulation.is_some_and(|stipulation| stipulation.aim == Aim::Diagram)
    }

    /// The position from which the solutions are played.
    pub fn start(&self) -> Position {
        if self.is_proof_game() { Position::default() } else { self.position.clone() }
    }

    pub fn rules(&self) -> Rules {
        let rules = self
            .stipulation
            .unwrap_or(Stipulation::direct_mate(1))
            .rules()
            .with(self.options.provisos.clone());
        if self.is_proof_game() { rules.towards(&self.position) } else { rules }
    }

    #[cfg(feature = "cli")]
    pub fn title(&self) -> String {
        let twin = self.layout.twin.iter().map(|twin| twin.trim());
        self.headings.iter().map(String::as_str).chain(twin).collect::<Vec<_>>().join(", ")
    }
}
