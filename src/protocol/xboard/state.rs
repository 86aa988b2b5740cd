//! What the XBoard front end knows of the game and of the search under way.

use std::sync::Arc;

use shakmaty::{CastlingMode, Color};

use super::clock::Timekeeper;
use super::edit::Editor;
use super::pings::Pings;
use crate::board::{Game, Move};
use crate::engine::Engine;
use crate::engine::score_history::{Prospects, ScoreHistory};
use crate::limits::{Limits, Signals};
use crate::notation::fen::Rules;
use crate::protocol::outbox::Outbox;
use crate::search::Analysis;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Force mode.
    Watching,
    Playing(Color),
    Analysing,
}

/// Why a command was not carried out, in the words of an `Error` line.
pub type Refusal = &'static str;

pub const NO_POSITION: Refusal = "illegal position";

pub struct XBoard<'a> {
    pub(super) engine: &'a mut Engine,
    pub(super) outbox: Outbox,
    pub(super) role: Role,
    pub(super) rules: Rules,
    pub(super) mode: CastlingMode,
    /// `None` after a refused position, so that no search starts on the wrong one.
    pub(super) game: Option<Game>,
    pub(super) editor: Option<Editor>,
    /// Root moves not to search, until the position changes.
    pub(super) excluded: Vec<Move>,
    /// What the engine expects the opponent to play in this position.
    pub(super) expected_reply: Option<Move>,
    pub(super) timekeeper: Timekeeper,
    pub(super) score_history: ScoreHistory,
    pub(super) pings: Pings,
    pub(super) posts: bool,
    pub(super) ponders: bool,
    pub(super) search: Option<Search>,
    /// How many dropped searches have yet to end; until they have, reports are theirs.
    pub(super) abandoned: usize,
}

impl<'a> XBoard<'a> {
    pub fn new(engine: &'a mut Engine) -> XBoard<'a> {
        XBoard {
            engine,
            outbox: Outbox::default(),
            role: Role::Playing(Color::Black),
            rules: Rules::Standard,
            mode: CastlingMode::Standard,
            game: Some(Game::default()),
            editor: None,
            excluded: Vec::new(),
            expected_reply: None,
            timekeeper: Timekeeper::default(),
            score_history: ScoreHistory::default(),
            pings: Pings::default(),
            posts: false,
            ponders: false,
            search: None,
            abandoned: 0,
        }
    }

    /// xboard takes phrases such as "not found" for a failed start, except in a comment.
    pub fn comment(&mut self, text: impl std::fmt::Display) {
        self.outbox.send_abridged(format_args!("# {text}"));
    }
}

pub enum Purpose {
    OwnMove,
    /// On the opponent's time, as if it had played `guess`.
    Ponder {
        guess: Move,
    },
    Analysis,
    /// The `mate` and `unwinnable` commands, which play no move.
    Proof,
}

/// What `stat01` tells.
#[derive(Default)]
pub struct Status {
    pub nodes: u64,
    pub depth: u32,
    pub moves_left: usize,
}

/// The one search whose results are still wanted.
pub struct Search {
    pub purpose: Purpose,
    pub limits: Limits,
    pub signals: Arc<Signals>,
    pub root_moves: usize,
    pub status: Status,
    /// The latest full report.
    pub analysis: Option<Analysis>,
    pub is_over: bool,
    /// Why a search for mate has no proof, to go with the next line.
    pub conclusion: Option<String>,
    pub prospects: Prospects,
}

impl Search {
    pub fn new(purpose: Purpose, limits: Limits, signals: Arc<Signals>) -> Search {
        Search {
            purpose,
            limits,
            signals,
            root_moves: 0,
            status: Status::default(),
            analysis: None,
            is_over: false,
            conclusion: None,
            prospects: Prospects::Open,
        }
    }

    /// Whether the client waits for it to end.
    pub fn is_awaited(&self) -> bool {
        matches!(self.purpose, Purpose::OwnMove | Purpose::Proof)
    }

    pub fn is_for_own_move(&self) -> bool {
        matches!(self.purpose, Purpose::OwnMove)
    }
}
