//! A game's result as text.

use shakmaty::{Color, KnownOutcome, Outcome};

/// Reads a result as PGN has it, or as people type it.
pub fn read_result(text: &str) -> Option<Outcome> {
    let (white, black) = match text {
        "*" => return Some(Outcome::Unknown),
        "1/2" | "½" => (text, text),
        _ => text.split_once(['-', '‐', '‑', '–', '—', '−', ':'])?,
    };
    Some(Outcome::Known(match (white.trim(), black.trim()) {
        ("1", "0") => KnownOutcome::Decisive { winner: Color::White },
        ("0", "1") => KnownOutcome::Decisive { winner: Color::Black },
        ("1/2", "1/2") | ("½", "½") | ("0.5", "0.5") => KnownOutcome::Draw,
        _ => return None,
    }))
}
