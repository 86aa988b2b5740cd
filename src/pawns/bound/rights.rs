//! Castling and en passant: each set of rights fixes some men, and the rest are counted as usual.

use shakmaty::Bitboard;

use super::variant::Variant;

/// Which kinds of right a position has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rights {
    None,
    Castling,
    EnPassant,
    Both,
}

/// The positions with White to move that have certain men on certain squares. White's come first in each
/// pair.
#[derive(Clone, Copy, Default)]
pub struct Case {
    pub pawns: [Bitboard; 2],
    pub rooks: [Bitboard; 2],
    pub kings: [Bitboard; 2],
    pub empty: Bitboard,
    /// Whether the case is subtracted, because two other cases have both counted its positions.
    pub is_overlap: bool,
}

impl Case {
    /// The cases that together count each position once for each set of such rights that its men allow.
    pub fn all(variant: Variant, rights: Rights) -> Vec<Case> {
        let either = |kind, cases| {
            if rights == kind || rights == Rights::Both { cases } else { vec![Case::default()] }
        };
        let castlings = either(Rights::Castling, castlings(variant));
        let with_castlings = |pawns: Case| {
            castlings.iter().map(move |case| Case { rooks: case.rooks, kings: case.kings, ..pawns })
        };
        either(Rights::EnPassant, en_passants(variant)).into_iter().flat_map(with_castlings).collect()
    }

    pub fn claimed(&self) -> Bitboard {
        [self.pawns, self.rooks, self.kings].into_iter().flatten().fold(self.empty, |all, more| all | more)
    }

    pub fn has_castling(&self) -> bool {
        (self.kings[0] | self.kings[1]).any()
    }
}

fn castlings(variant: Variant) -> Vec<Case> {
    // The king needs a file of its own between the rooks'.
    let corners = if variant.files >= 3 { vec![0, variant.files - 1] } else { Vec::new() };
    let of_side = |rank: u8| {
        let home: Bitboard = corners.iter().map(|&file| variant.square(file, rank)).collect();
        let king = Bitboard::from(variant.square(variant.files / 2, rank));
        home.carry_rippler().map(move |rooks| (rooks, if rooks.any() { king } else { Bitboard::EMPTY }))
    };
    let pairs = of_side(0).flat_map(|white| of_side(variant.ranks - 1).map(move |black| (white, black)));
    let cases = pairs.map(|(white, black)| Case {
        rooks: [white.0, black.0],
        kings: [white.1, black.1],
        ..Case::default()
    });
    cases.filter(Case::has_castling).collect()
}

/// A right needs a black pawn that may just have made a double step, and a white one beside it.
fn en_passants(variant: Variant) -> Vec<Case> {
    let mut cases = Vec::new();
    let Some(rank) = variant.ranks.checked_sub(4).filter(|&rank| rank > 0) else { return cases };
    for file in 0..variant.files {
        let double_stepped = Bitboard::from(variant.square(file, rank));
        let empty = double_stepped.shift(8) | double_stepped.shift(16);
        let beside: Bitboard = (0..variant.files)
            .filter(|other| other.abs_diff(file) == 1)
            .map(|other| variant.square(other, rank))
            .collect();
        for capturers in beside.carry_rippler().filter(|capturers| capturers.any()) {
            cases.push(Case {
                pawns: [capturers, double_stepped],
                empty,
                is_overlap: capturers.count() == 2,
                ..Case::default()
            });
        }
    }
    cases
}
