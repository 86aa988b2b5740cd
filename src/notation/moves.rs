//! Reading and writing moves, in coordinates and in standard algebraic notation (SAN).

use shakmaty::CastlingMode;
use shakmaty::san::{SanError, SanPlus};
use shakmaty::uci::UciMove;
use thiserror::Error;

use crate::board::{Move, Position};

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum MoveError {
    #[error("not a move")]
    Unreadable,
    #[error("illegal here")]
    Illegal,
    #[error("ambiguous")]
    Ambiguous,
}

/// Reads a legal move in coordinates (castling either way) or SAN. `0000`, `@@@@` and `--` give
/// [`Move::NULL`], except in check.
pub fn read(position: &Position, text: &str) -> Result<Move, MoveError> {
    let text = text.trim_end_matches(['+', '#', '!', '?']);
    if matches!(text, "0000" | "@@@@" | "--") {
        return if position.in_check() { Err(MoveError::Illegal) } else { Ok(Move::NULL) };
    }
    let chess = position.to_chess();
    let lower_case = text.to_ascii_lowercase();
    // Coordinates come first, because SAN would take `g1f3` for a pawn's move. But `B2c3` is SAN.
    let names_bishop = text.starts_with('B') && text.as_bytes().get(2).is_some_and(u8::is_ascii_lowercase);
    let coordinates = lower_case.parse::<UciMove>().ok().filter(|_| !names_bishop);
    let as_coordinates = coordinates.map(|uci| import_coordinates(position, &chess, uci));
    if let Some(Some(mv)) = as_coordinates {
        return Ok(mv);
    }
    let san = match lower_case.as_str() {
        "o-o" | "0-0" => "O-O",
        "o-o-o" | "0-0-0" => "O-O-O",
        _ => &text.replace('S', "N"),
    };
    match san.parse::<SanPlus>().map(|san| san.san.to_move(&chess)) {
        Ok(Ok(mv)) => Move::import(mv).ok_or(MoveError::Illegal),
        Ok(Err(SanError::AmbiguousSan)) => Err(MoveError::Ambiguous),
        Err(_) if as_coordinates.is_none() => Err(MoveError::Unreadable),
        _ => Err(MoveError::Illegal),
    }
}

fn import_coordinates(position: &Position, chess: &shakmaty::Chess, uci: UciMove) -> Option<Move> {
    Move::import(uci.to_move(chess).ok()?).filter(|&mv| position.is_legal(mv))
}

/// `e2e4`, `e7e8q`; castling is `e1g1`, or in Chess960 `e1h1`.
pub fn coordinates(mv: Move, mode: CastlingMode) -> String {
    let to = match (mv.castling_side(), mode) {
        (Some(side), CastlingMode::Standard) => {
            shakmaty::Square::from_coords(side.king_to_file(), mv.from().rank())
        }
        _ => mv.to(),
    };
    UciMove::Normal { from: mv.from(), to, promotion: mv.promotion() }.to_string()
}

pub fn san(position: &Position, mv: Move) -> String {
    SanPlus::from_move(position.to_chess(), position.export_move(mv)).to_string()
}

/// A legal line in SAN, without move numbers.
pub fn san_line(position: &Position, line: &[Move]) -> String {
    let mut position = position.clone();
    let words = line.iter().map(|&mv| {
        let word = san(&position, mv);
        position = position.play(mv);
        word
    });
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::position;

    const FEN: &str = "4k3/1P6/8/8/8/2N3N1/8/4K2R w K -";

    #[test]
    fn every_spelling_of_a_move_is_read() {
        let position = position(FEN);
        for (spellings, expected) in [
            ("e1g1 e1h1 E1G1 O-O 0-0 o-o O-O+", "e1g1"),
            ("b7b8q b7b8Q b8=Q b8=Q+", "b7b8q"),
            ("Nce4 c3e4 Nc3e4", "c3e4"),
        ] {
            for text in spellings.split(' ') {
                assert_eq!(
                    coordinates(read(&position, text).unwrap(), CastlingMode::Standard),
                    expected,
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn refusals_say_why() {
        let position = position(FEN);
        assert_eq!(read(&position, "Ne4"), Err(MoveError::Ambiguous));
        for text in ["b7b8", "b7b8k", "e1e3", "e1c1", "Q@e4", "c3e4q"] {
            assert_eq!(read(&position, text), Err(MoveError::Illegal), "{text}");
        }
        for text in ["", "hello", "e9e4", "é2é4"] {
            assert_eq!(read(&position, text), Err(MoveError::Unreadable), "{text}");
        }
    }

    #[test]
    fn a_side_in_check_cannot_pass() {
        assert_eq!(read(&position(FEN), "0000"), Ok(Move::NULL));
        assert_eq!(read(&position("4k3/8/8/8/8/8/8/r3K3 w - -"), "@@@@"), Err(MoveError::Illegal));
    }

    #[test]
    fn lines_are_written_in_san() {
        let position = position(FEN);
        let promotion = read(&position, "b7b8q").unwrap();
        let reply = read(&position.play(promotion), "e8e7").unwrap();
        assert_eq!(san_line(&position, &[promotion, reply]), "b8=Q+ Ke7");
    }
}
