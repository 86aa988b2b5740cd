//! Who wins each position of three or four men, with the fifty-move rule set aside.
//!
//! Each material and side to move has a decision tree, which is read where it lies in the program: there is
//! nothing to load or unpack. `docs/training.md` describes how the trees are made and stored.

use std::ops::Neg;

use shakmaty::Color;

use super::placement::{Geometry, Material, Placement};
use crate::board::{Move, Position};

pub const MAX_MEN: usize = 4;
/// The file starts with the index of each tree's first node.
#[cfg(feature = "train")]
pub const ROOTS: usize = 2 * Material::COUNT;

static TREES: &[u8] = include_bytes!("bitbase.bin");

/// For the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wdl {
    Loss,
    Draw,
    Win,
}

impl Neg for Wdl {
    type Output = Wdl;

    fn neg(self) -> Wdl {
        [Wdl::Win, Wdl::Draw, Wdl::Loss][self as usize]
    }
}

/// A question, and where each answer leads. The node for "at most" comes next in the file.
#[derive(Clone, Copy)]
pub struct Node {
    pub measure: u8,
    pub threshold: u8,
    /// For a measure of at most the threshold, and for a greater one. `None` leads to another node.
    pub results: [Option<Wdl>; 2],
    /// How many nodes lie between this one and that for "greater".
    pub skipped: u16,
}

impl Node {
    fn from_bytes([measure, packed, low, high]: [u8; 4]) -> Node {
        let result = |bits: u8| [Wdl::Loss, Wdl::Draw, Wdl::Win].get(usize::from(bits & 3)).copied();
        let (threshold, skipped) = (packed & 15, u16::from_le_bytes([low, high]));
        Node { measure, threshold, results: [result(packed >> 4), result(packed >> 6)], skipped }
    }

    #[cfg(feature = "train")]
    pub fn to_bytes(self) -> [u8; 4] {
        let [first, second] = self.results.map(|result| result.map_or(3, |result| result as u8));
        let [low, high] = self.skipped.to_le_bytes();
        [self.measure, self.threshold | first << 4 | second << 6, low, high]
    }
}

pub fn root_index(material: Material, turn: Color) -> usize {
    2 * material.index() + turn as usize
}

/// Whether [`probe`] plays the move instead of asking the tree. The trees are far smaller for it.
#[inline]
pub fn is_searched(position: &Position, mv: Move) -> bool {
    mv.is_noisy() || position.in_check()
}

/// `None` with more men, or with a right to castle.
#[inline]
pub fn probe(position: &Position) -> Option<Wdl> {
    (position.occupied().count() <= MAX_MEN && position.castling_rooks().is_empty()).then(|| solve(position))
}

fn solve(position: &Position) -> Wdl {
    if position.lacks_mating_material() {
        return Wdl::Draw;
    }
    let moves = position.legal_moves();
    let mut best = if moves.is_empty() && !position.in_check() { Wdl::Draw } else { Wdl::Loss };
    let mut has_other_moves = false;
    for &mv in &moves {
        if !is_searched(position, mv) {
            has_other_moves = true;
        } else if best != Wdl::Win {
            best = best.max(-solve(&position.play(mv)));
        }
    }
    if has_other_moves && best != Wdl::Win {
        best.max(ask_tree(Placement::of(position).canonical()))
    } else {
        best
    }
}

fn ask_tree(placement: Placement) -> Wdl {
    let (words, geometry) = (TREES.as_chunks().0, Geometry::new(placement));
    let mut index = u32::from_le_bytes(words[root_index(placement.material, placement.turn)]) as usize;
    loop {
        let node = Node::from_bytes(words[index]);
        let is_greater = geometry.measure(node.measure.into()) > node.threshold;
        if let Some(result) = node.results[usize::from(is_greater)] {
            return result;
        }
        index += 1 + if is_greater { node.skipped.into() } else { 0 };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::samples::{composed_position, position, seeded};

    #[test]
    fn textbook_positions_have_their_results() {
        for (fen, result) in [
            ("4k3/8/4K3/4P3/8/8/8/8 w", Wdl::Win),
            ("8/4k3/8/4K3/4P3/8/8/8 w", Wdl::Draw),
            ("8/4k3/8/4K3/4P3/8/8/8 b", Wdl::Loss),
            // The studies of Réti and Saavedra.
            ("7K/8/k1P5/7p/8/8/8/8 w", Wdl::Draw),
            ("8/8/1KP5/3r4/8/8/8/k7 w", Wdl::Win),
            // A queen beats a knight's pawn on the seventh, but not a bishop's.
            ("K7/8/8/8/8/4Q3/1p6/1k6 w", Wdl::Win),
            ("K7/8/8/8/8/4Q3/2p5/1k6 b", Wdl::Draw),
            ("7k/8/8/7P/8/4K3/8/1B6 w", Wdl::Draw),
            ("7k/8/8/7P/8/4K3/8/2B5 w", Wdl::Win),
            ("8/8/4k3/8/8/8/8/KNN5 w", Wdl::Draw),
        ] {
            assert_eq!(probe(&position(fen)), Some(result), "{fen}");
        }
    }

    #[test]
    fn the_trees_fit_a_megabyte() {
        assert!(TREES.len() <= 1_000_000);
    }

    proptest! {
        #![proptest_config(seeded(5000))]

        #[test]
        fn a_result_is_the_best_of_those_that_the_moves_lead_to(position in composed_position(1..3)) {
            let results = position.legal_moves().into_iter().filter_map(|mv| probe(&position.play(mv)));
            if let (Some(result), Some(worst)) = (probe(&position), results.min()) {
                prop_assert_eq!(result, -worst);
            }
        }
    }
}
