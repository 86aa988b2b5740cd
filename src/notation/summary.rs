//! The facts about a position and a game that `proofmate show` reports.

use serde::Serialize;

use super::moves::coordinates;
use super::pgn::{Record, serialize_tags};
use crate::board::{Ending, Game};

#[derive(Serialize)]
pub struct Summary {
    fen: String,
    /// In UCI notation.
    legal: Vec<String>,
    /// The Polyglot key in hexadecimal.
    hash: String,
    turn: &'static str,
    check: bool,
    ending: Option<&'static str>,
    #[serde(flatten)]
    game: Option<GameSummary>,
}

#[derive(Serialize)]
struct GameSummary {
    /// The game's number in its file.
    game: usize,
    plies: usize,
    result: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    award: Option<String>,
    #[serde(serialize_with = "serialize_tags")]
    tags: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Summary {
    /// Describes the end of `game`, which is `record` played out. A `number` makes it a game of a file.
    pub fn new(record: &Record, game: &Game, fen: String, number: Option<usize>) -> Summary {
        let position = game.position();
        let mut legal: Vec<_> =
            position.legal_moves().iter().map(|&mv| coordinates(mv, record.mode)).collect();
        legal.sort();
        Summary {
            fen,
            legal,
            hash: format!("{:016x}", record.polyglot_key(position)),
            turn: position.turn().fold_wb("white", "black"),
            check: position.in_check(),
            ending: game.ending().map(|ending| match ending {
                Ending::Checkmate { .. } => "checkmate",
                Ending::Stalemate => "stalemate",
                Ending::InsufficientMaterial => "insufficient-material",
                Ending::Repetition => "repetition",
                Ending::FiftyMoves => "fifty-moves",
            }),
            game: number.map(|number| GameSummary {
                game: number,
                plies: game.plies(),
                result: record.result.to_string(),
                award: record.award.map(|award| award.to_string()),
                tags: record.tags.clone(),
                warnings: record.warnings.iter().map(ToString::to_string).collect(),
            }),
        }
    }
}
