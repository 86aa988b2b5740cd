//! Hash keys, kept up to date move by move.

use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{CastlingSide, Color, Piece, Square};

use super::piece_index;

/// How many keys [`Keys::structures`] gives.
pub const STRUCTURE_KEYS: usize = 5;

const PAWNS: u64 = 1;
const MINORS: u64 = 1 << 16;
const BLACK_PIECES: u64 = 1 << 32;
const WHITE_PIECES: u64 = 1 << 48;

/// For each piece, the 16-bit lanes of `Keys::lanes` that it belongs to.
const LANES: [u64; 12] = {
    let (b, w) = (BLACK_PIECES, WHITE_PIECES);
    [PAWNS, b | MINORS, b | MINORS, b, b, b | MINORS, PAWNS, w | MINORS, w | MINORS, w, w, w | MINORS]
};

/// A hash of two words, by a folded multiplication.
#[inline]
pub fn mix(first: u64, second: u64) -> u64 {
    let product = u128::from(first ^ 0xa076_1d64_78bd_642f) * u128::from(second ^ 0xe703_7ed1_a0b4_28db);
    product as u64 ^ (product >> 64) as u64
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    /// The Polyglot key, except that an en passant square counts only when the capture is legal.
    pub full: u64,
    lanes: u64,
}

impl Keys {
    #[inline]
    pub fn toggle_piece(&mut self, piece: Piece, square: Square) {
        let key = Zobrist64::zobrist_for_piece(square, piece).0;
        self.full ^= key;
        self.lanes ^= (key & 0xffff) * LANES[piece_index(piece)];
    }

    #[inline]
    pub fn toggle_turn(&mut self) {
        self.full ^= Zobrist64::zobrist_for_white_turn().0;
    }

    #[inline]
    pub fn toggle_castling(&mut self, color: Color, side: CastlingSide) {
        self.full ^= Zobrist64::zobrist_for_castling_right(color, side).0;
    }

    #[inline]
    pub fn toggle_en_passant(&mut self, square: Square) {
        self.full ^= Zobrist64::zobrist_for_en_passant_file(square.file()).0;
    }

    /// Short keys of parts of the board: pawns, minor pieces with kings, major pieces, and each
    /// side's men other than pawns.
    #[inline]
    pub fn structures(self) -> [u16; STRUCTURE_KEYS] {
        let [pawns, minors, black, white] = [0, 16, 32, 48].map(|shift| (self.lanes >> shift) as u16);
        [pawns, minors, minors ^ black ^ white, black, white]
    }
}
