//! Positions and moves as the page gets and gives them.

use serde::Serialize;
use shakmaty::CastlingMode;

use super::jobs::Outcome;
use crate::board::{Game, Move, Position};
use crate::notation::letters::Letters;
use crate::notation::text::excerpt;
use crate::notation::{fen, moves, words};
use crate::play::Entry;

/// A position, and the move that led to it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    fen: String,
    turn: String,
    check: Option<String>,
    /// In coordinates. Castling is listed as king takes rook too.
    legal: Vec<String>,
    last_move: Option<[String; 2]>,
    pub san: String,
    /// `12.` or `12...`.
    pub number: String,
    /// The move in words, for a screen reader.
    spoken: String,
}

impl Scene {
    pub fn of(position: &Position, mode: CastlingMode) -> Scene {
        let mut scene = Scene {
            fen: fen::write_unmistakably(position, mode),
            turn: position.turn().to_string(),
            check: position.in_check().then(|| position.king(position.turn()).to_string()),
            legal: Vec::new(),
            last_move: None,
            san: String::new(),
            number: String::new(),
            spoken: words::turn(position),
        };
        scene.offer(&position.legal_moves(), mode);
        scene
    }

    pub fn after(before: &Position, mv: Move, mode: CastlingMode) -> Scene {
        Scene {
            last_move: (!mv.is_null()).then(|| squares(mv)),
            san: moves::san(before, mv),
            number: moves::number(before),
            spoken: format!("{} {}.", words::side(before.turn()), words::deed(before, mv)),
            ..Scene::of(&before.after(mv), mode)
        }
    }

    /// The start, and the position after each move.
    pub fn trail(start: &Position, line: &[Move], mode: CastlingMode) -> Vec<Scene> {
        let (mut position, mut scenes) = (start.clone(), vec![Scene::of(start, mode)]);
        for &mv in line {
            scenes.push(Scene::after(&position, mv, mode));
            position = position.after(mv);
        }
        scenes
    }

    /// Replaces the moves that the board offers.
    pub fn offer(&mut self, moves: &[Move], mode: CastlingMode) {
        let spellings = |&mv| [mode, CastlingMode::Chess960].map(|mode| moves::coordinates(mv, mode));
        self.legal = moves.iter().flat_map(spellings).collect();
        self.legal.dedup();
    }
}

/// The squares to mark for a move. A king that castles where it stands is joined to its rook.
pub fn squares(mv: Move) -> [String; 2] {
    let to = if mv.landing() == mv.from() { mv.to() } else { mv.landing() };
    [mv.from(), to].map(|square| square.to_string())
}

/// Reads a move that the user has dragged or typed, or says why it cannot be played.
pub fn read_move(game: &Game, text: &str) -> Outcome<Move> {
    let cause = match Entry::read(game, text, Letters::default()) {
        Entry::Legal(choice) if !choice.needs_piece => return Ok(choice.mv),
        Entry::Legal(choice) => format!("Name the piece that the pawn becomes, as in {}=Q.", choice.mv.to()),
        Entry::Ambiguous(choices) => {
            let names: Vec<_> = choices.iter().map(|choice| moves::san(game.position(), choice.mv)).collect();
            format!("That could be {}.", names.join(" or "))
        }
        Entry::Refused(refusal) => refusal.text,
        Entry::SeveralMoves => "Give one move at a time.".into(),
        Entry::NoMove => format!("'{}' is not a move. Write it like Nf3 or g1f3.", excerpt(text)),
    };
    Err(cause.into())
}
