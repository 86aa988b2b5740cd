//! The network's inputs: one for each kind of piece on each square, as one side sees the board.

use shakmaty::{Color, File, Piece, Square};

use crate::board::role_index;

pub const FEATURES: usize = 2 * 6 * 64;

/// A side's view: its own men first, its back rank at the bottom, its king on the left half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    color: Color,
    flip: usize,
}

impl View {
    #[inline]
    pub fn new(color: Color, king: Square) -> View {
        View { color, flip: color.fold_wb(0, 56) | if king.file() >= File::E { 7 } else { 0 } }
    }

    #[inline]
    pub fn feature(self, piece: Piece, square: Square) -> usize {
        (usize::from(piece.color != self.color) * 6 + role_index(piece.role)) * 64
            + ((square as usize ^ self.flip) & 63)
    }

    /// Takes a square with the colours of `MEN` men in the bits above it, each set for White. Gives the square in
    /// this view, with each bit set for the opponent.
    #[inline]
    pub fn of_placed<const MEN: u32>(self, placed: usize) -> usize {
        placed ^ (self.flip | self.color.fold_wb((64 << MEN) - 64, 0))
    }
}
