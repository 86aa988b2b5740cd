//! The board and the men at the start, and what an army says about captures.

use shakmaty::{Bitboard, File, Rank, Square};

/// One side's pieces other than the king.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pieces {
    pub queens: u8,
    pub rooks: u8,
    pub bishops: u8,
    pub knights: u8,
}

impl Pieces {
    pub fn count(self) -> u8 {
        self.queens + self.rooks + self.bishops + self.knights
    }
}

/// Chess, or a miniature of it in the a1 corner, on which the count can be checked by listing.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    /// The number of files, which is also each side's number of pawns.
    pub files: u8,
    pub ranks: u8,
    /// The pieces at the start. There are either no bishops, or one on each colour.
    pub pieces: Pieces,
}

/// What one side's army shows to have been captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Losses {
    pub men: u8,
    /// The most of those men that can have been captured as pawns. It is never more than `men`.
    pub pawns: u8,
}

/// White's losses, and Black's.
pub type Budget = [Losses; 2];

pub fn captures(budget: Budget) -> u8 {
    budget[0].men + budget[1].men
}

impl Variant {
    pub const CHESS: Variant =
        Variant { files: 8, ranks: 8, pieces: Pieces { queens: 1, rooks: 2, bishops: 2, knights: 2 } };

    pub fn square(self, file: u8, rank: u8) -> Square {
        Square::from_coords(File::new(file.into()), Rank::new(rank.into()))
    }

    pub fn squares(self) -> Bitboard {
        Bitboard((0x0101_0101_0101_0101 >> (8 * (8 - self.ranks))) * ((1 << self.files) - 1))
    }

    pub fn pawn_squares(self) -> Bitboard {
        self.squares() & !Bitboard::from(Rank::First) & !Bitboard::from(Rank::new(u32::from(self.ranks) - 1))
    }

    pub fn pawn_ranks(self) -> u8 {
        self.ranks - 2
    }

    /// The pieces that must be promoted pawns. Without `bishops_match`, which says that all bishops
    /// stand on one colour, the figure holds wherever they stand.
    pub fn promotions(self, pieces: Pieces, bishops_match: bool) -> u8 {
        let start = self.pieces;
        let original_bishops = if bishops_match { start.bishops / 2 } else { start.bishops };
        pieces.queens.saturating_sub(start.queens)
            + pieces.rooks.saturating_sub(start.rooks)
            + pieces.bishops.saturating_sub(original_bishops)
            + pieces.knights.saturating_sub(start.knights)
    }

    /// Gives `None` if the army needs more pawns than there were.
    pub fn losses(self, pawns: u8, pieces: Pieces, bishops_match: bool) -> Option<Losses> {
        let captured_pawns = self.files.checked_sub(pawns + self.promotions(pieces, bishops_match))?;
        Some(Losses { men: self.files + self.pieces.count() - pawns - pieces.count(), pawns: captured_pawns })
    }

    /// Every set of pieces that a side can have.
    pub fn armies(self) -> Vec<Pieces> {
        let up_to = |original: u8| 0..=original + self.files;
        let mut armies = Vec::new();
        for queens in up_to(self.pieces.queens) {
            for rooks in up_to(self.pieces.rooks) {
                for bishops in up_to(self.pieces.bishops) {
                    armies.extend(up_to(self.pieces.knights).map(|knights| Pieces {
                        queens,
                        rooks,
                        bishops,
                        knights,
                    }));
                }
            }
        }
        armies.retain(|&pieces| self.losses(0, pieces, false).is_some());
        armies
    }
}
