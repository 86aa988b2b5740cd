//! Starting a game of Chess960.

pub use crate::notation::chess960::STARTS;
use crate::notation::chess960::fen;
use crate::notation::fen::Rules;
use crate::notation::pgn::Record;

/// A game from the start of that number, which is below [`STARTS`], or else from a random one.
pub fn start(number: Option<u32>) -> Record {
    let fen = fen(number.unwrap_or_else(|| fastrand::u32(..STARTS)));
    Record::from_fen(&fen, Rules::Chess960).expect("every start is a legal position").0
}
