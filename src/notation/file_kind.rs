//! Telling a list of positions from a file of games.

use std::io::Read;

use super::fen;
use super::pgn::Splitter;
use crate::io::lines::Lines;

/// Whether a file is a list of FENs or EPD lines, and not PGN. It is read only up to its first game.
pub fn lists_positions(input: &mut dyn Read) -> bool {
    const DECIDING_LINES: usize = 100;
    let (mut lines, mut has_position) = (Lines::new(input), false);
    while lines.number < DECIDING_LINES
        && let Ok(Some(line)) = lines.read()
    {
        let (is_fen, is_tag) = (fen::is_meant(&line), line.trim_start().starts_with('['));
        let is_lone_fen_tag = is_fen && is_tag && fen::split(&line).1.is_empty();
        if is_fen && !is_tag {
            has_position = true;
        } else if !is_lone_fen_tag && Splitter::new(line.as_bytes()).next().is_some() {
            return false;
        }
    }
    has_position
}
