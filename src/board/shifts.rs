//! Sets of squares that lie in some direction from others.

use shakmaty::{Bitboard, Color, File};

#[inline]
pub fn ahead(color: Color, squares: Bitboard) -> Bitboard {
    Bitboard(color.fold_wb(squares.0 << 8, squares.0 >> 8))
}

#[inline]
pub fn beside(squares: Bitboard) -> Bitboard {
    let (west, east) = (squares & !Bitboard::from_file(File::A), squares & !Bitboard::from_file(File::H));
    Bitboard(west.0 >> 1 | east.0 << 1)
}

/// Every square ahead of the given ones.
#[inline]
pub fn span(color: Color, squares: Bitboard) -> Bitboard {
    let mut span = ahead(color, squares).0;
    for step in [8, 16, 32] {
        span |= color.fold_wb(span << step, span >> step);
    }
    Bitboard(span)
}

#[inline]
pub fn files(squares: Bitboard) -> Bitboard {
    let folded = squares.0 | squares.0.rotate_left(32);
    let folded = folded | folded.rotate_left(16);
    Bitboard(folded | folded.rotate_left(8))
}

/// The given squares and all a king's step from them.
#[inline]
pub fn around(squares: Bitboard) -> Bitboard {
    let row = squares | beside(squares);
    row | ahead(Color::White, row) | ahead(Color::Black, row)
}

#[inline]
pub fn far_half(color: Color) -> Bitboard {
    Bitboard(color.fold_wb(!0 << 32, !0 >> 32))
}
