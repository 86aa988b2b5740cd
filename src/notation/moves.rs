//! Reading and writing moves, in coordinates and in standard algebraic notation (SAN).

use shakmaty::CastlingMode;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use thiserror::Error;

use super::spelling::Spelling;
use crate::board::{Move, Position};

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum MoveError {
    #[error("not a move")]
    Unreadable,
    #[error("illegal here")]
    Illegal,
    #[error("ambiguous")]
    Ambiguous,
    #[error("illegal without a piece to promote to")]
    NoPromotion,
}

/// Reads a legal move in any [`Spelling`]. `0000`, `@@@@`, `--` and `Z0` give [`Move::NULL`], except
/// in check.
pub fn read(position: &Position, text: &str) -> Result<Move, MoveError> {
    let spelling = Spelling::read(text).ok_or(MoveError::Unreadable)?;
    match spelling.candidates(position)[..] {
        [] => Err(MoveError::Illegal),
        [mv] if mv.promotion().is_some() && !spelling.names_promotion() => Err(MoveError::NoPromotion),
        [mv] => Ok(mv),
        _ => Err(MoveError::Ambiguous),
    }
}

/// `e2e4`, `e7e8q`; castling is `e1g1`, or in Chess960 `e1h1`.
pub fn coordinates(mv: Move, mode: CastlingMode) -> String {
    let to = if mode == CastlingMode::Standard { mv.landing() } else { mv.to() };
    UciMove::Normal { from: mv.from(), to, promotion: mv.promotion() }.to_string()
}

pub fn san(position: &Position, mv: Move) -> String {
    if mv.is_null() {
        return "--".into();
    }
    SanPlus::from_move(position.to_chess(), position.export_move(mv)).to_string()
}

/// `e2-e4`, `Ng1xf3+`, `e7-e8=Q`.
pub fn long_algebraic(position: &Position, mv: Move) -> String {
    let short = san(position, mv);
    if mv.is_null() || mv.castling_side().is_some() {
        return short;
    }
    let piece = short.get(..1).filter(|letter| "KQRBN".contains(letter)).unwrap_or_default();
    let ending = short.find(['=', '+', '#']).map_or("", |start| &short[start..]);
    format!("{piece}{}{}{}{ending}", mv.from(), if mv.is_capture() { 'x' } else { '-' }, mv.to())
}

/// `12.` or `12...`.
pub fn number(position: &Position) -> String {
    format!("{}{}", position.move_number(), position.turn().fold_wb(".", "..."))
}

/// A legal line as one string a move, such as `1. e4` and `e5`, so that no number is wrapped alone.
pub fn numbered(position: &Position, line: &[Move], spell: fn(&Position, Move) -> String) -> Vec<String> {
    let mut position = position.clone();
    let words = line.iter().enumerate().map(|(ply, &mv)| {
        let next = position.after(mv);
        let before = std::mem::replace(&mut position, next);
        match ply == 0 || before.turn().is_white() {
            true => format!("{} {}", number(&before), spell(&before, mv)),
            false => spell(&before, mv),
        }
    });
    words.collect()
}

/// The moves in text such as `1. e4 e5 2.Nf3`.
pub fn without_numbers(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|character: char| character.is_whitespace() || character == ',').map(|word| {
        let rest = word.trim_start_matches(|character: char| character.is_ascii_digit());
        if rest.starts_with(['.', '…']) { rest.trim_start_matches(['.', '…']) } else { word }
    });
    words.filter(|word| !matches!(*word, "" | "e.p."))
}

/// A legal line in SAN, without move numbers.
pub fn san_line(position: &Position, line: &[Move]) -> String {
    let mut position = position.clone();
    let words = line.iter().map(|&mv| {
        let word = san(&position, mv);
        position = position.after(mv);
        word
    });
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::{position, random_line, seeded};

    const FEN: &str = "4k3/1P6/8/8/8/2N3N1/8/4K2R w K -";

    #[test]
    fn every_spelling_of_a_move_is_read() {
        let position = position(FEN);
        for (spellings, expected) in [
            ("e1g1 e1h1 E1G1 O-O 0-0 o-o O-O+ 0–0 OO Ke1-g1", "e1g1"),
            ("b7b8q b7b8Q b8=Q b8=Q+ b8Q b8(Q) b8/Q b8=♕ Pb7-b8=Q!", "b7b8q"),
            ("Nce4 c3e4 Nc3e4 Nc3-e4 c3–e4 ♞ce4 Sce4 nce4 NCE4", "c3e4"),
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
        assert_eq!(read(&position, "b7b8"), Err(MoveError::NoPromotion));
        for text in ["b7b8k", "e4", "Kg1", "Bb7b8q", "bb8=Q", "e1e3", "e1c1", "c3e4q"] {
            assert_eq!(read(&position, text), Err(MoveError::Illegal), "{text}");
        }
        for text in ["", "hello", "e9e4", "é2é4", "Q@e4", "Lb8", "Zh2", "Dxe4", "Cb8", "Ne4e", "7b8=Q"] {
            assert_eq!(read(&position, text), Err(MoveError::Unreadable), "{text}");
        }
    }

    #[test]
    fn the_case_of_a_b_tells_bishop_from_pawn() {
        let position = position("4k3/8/8/8/8/2n5/1P1B4/4K3 w - -");
        for (text, from) in [("bxc3", "b2"), ("Bxc3", "d2"), ("B2c3", "d2"), ("B2C3", "b2"), ("B4", "b2")] {
            assert_eq!(read(&position, text).unwrap().from().to_string(), from, "{text}");
        }
        assert_eq!(read(&position, "be3"), Err(MoveError::Illegal));
        assert_eq!(read(&position, "c3"), Err(MoveError::Illegal));
    }

    proptest::proptest! {
        #![proptest_config(seeded(60))]
        #[test]
        fn whatever_is_written_is_read_back(line in random_line()) {
            for (position, mv) in line.steps() {
                let uci = coordinates(mv, CastlingMode::Chess960);
                for text in [san(&position, mv), long_algebraic(&position, mv), uci] {
                    assert_eq!(read(&position, &text), Ok(mv), "{text}");
                }
            }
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
