//! Totals over folded records.

use std::collections::{BTreeMap, HashMap};

use num_bigint::BigUint;

use super::curve::Curve;
use super::diagram::{Category, Width};
use super::record::Record;

/// A side's queens, rooks, bishops and knights at the start.
const PIECES: [u32; 4] = [1, 2, 2, 2];

/// All figures but `classes` count each image of a diagram.
pub struct Tally {
    width: Width,
    pub classes: u64,
    pub by_category: BTreeMap<Category, u64>,
    /// By the number of white and black pawns, and the curve.
    by_needs: HashMap<([u32; 2], Curve), u64>,
}

impl Tally {
    pub fn new(width: Width) -> Tally {
        Tally { width, classes: 0, by_category: BTreeMap::new(), by_needs: HashMap::new() }
    }

    /// Each class must be added once.
    pub fn add(&mut self, record: Record) {
        let diagram = record.diagram();
        let (images, category) = (diagram.images(self.width), diagram.category());
        self.classes += 1;
        if category == category.swapped() {
            *self.by_category.entry(category).or_default() += images;
        } else {
            for side in [category, category.swapped()] {
                *self.by_category.entry(side).or_default() += images / 2;
            }
        }
        let pawns = [diagram.white, diagram.black()].map(u64::count_ones);
        *self.by_needs.entry((pawns, record.curve())).or_default() += images;
    }

    pub fn diagrams(&self) -> u64 {
        self.by_category.values().sum()
    }

    /// The diagrams whose cheapest history has 0, 1, 2, ... captures.
    pub fn by_captures(&self) -> Vec<u64> {
        let mut counts = Vec::new();
        for (&(_, curve), diagrams) in &self.by_needs {
            let least = curve.points().map(|[white, black]| usize::from(white + black)).min().unwrap_or(0);
            counts.resize(counts.len().max(least + 1), 0);
            counts[least] += diagrams;
        }
        counts
    }

    /// The ways to add both kings, and any pieces that the curve and the missing pawns allow.
    pub fn placements(&self) -> BigUint {
        let files = u32::from(self.width.files());
        let armies: Vec<Vec<u64>> = (0..=files).map(|pawns| arrangements(files - pawns)).collect();
        let mut total = BigUint::ZERO;
        for (&(pawns, curve), &diagrams) in &self.by_needs {
            let free = 8 * files - pawns[0] - pawns[1];
            let [white_armies, black_armies] = pawns.map(|pawns| &armies[pawns as usize]);
            for (white, &white_ways) in (0..).zip(white_armies) {
                for (black, &black_ways) in (0..).zip(black_armies) {
                    let lost = [white_armies.len() as u32 - 1 - white, black_armies.len() as u32 - 1 - black];
                    let is_paid =
                        |point: [u8; 2]| u32::from(point[0]) <= lost[0] && u32::from(point[1]) <= lost[1];
                    if white + black + 2 <= free && curve.points().any(is_paid) {
                        let squares = u128::from(free * (free - 1)) * choose(free - 2, white);
                        let squares = squares * choose(free - 2 - white, black);
                        total += BigUint::from(squares) * white_ways * black_ways * diagrams;
                    }
                }
            }
        }
        total
    }
}

fn choose(set: u32, taken: u32) -> u128 {
    super::bound::choose(set as u8, taken as u8).into()
}

/// For each number of squares, the ways to fill them with one side's pieces.
fn arrangements(promotions: u32) -> Vec<u64> {
    let mut ways = BTreeMap::from([((0, 0), 1)]);
    for original in PIECES {
        let mut with_kind = BTreeMap::new();
        for ((pieces, promoted), count) in ways {
            for added in 0..=original + promotions - promoted {
                let key = (pieces + added, promoted + added.saturating_sub(original));
                *with_kind.entry(key).or_default() += count * choose(pieces + added, added) as u64;
            }
        }
        ways = with_kind;
    }
    let mut by_pieces = vec![0; (PIECES.iter().sum::<u32>() + promotions + 1) as usize];
    ways.into_iter().for_each(|((pieces, _), count)| by_pieces[pieces as usize] += count);
    by_pieces
}
