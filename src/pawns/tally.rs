//! Totals over folded records.

use std::collections::{BTreeMap, HashMap};

use num_bigint::BigUint;
use serde::{Serialize, Serializer};

use super::bound::{Variant, choose};
use super::curve::Curve;
use super::diagram::{Category, Width};
use super::error::{FileError, Result};
use super::folder::Folder;
use super::input::Input;
use super::record::Record;

/// All figures but `classes` count each image of a diagram.
pub struct Tally {
    width: Width,
    pub classes: u64,
    pub by_category: BTreeMap<Category, u64>,
    /// The diagrams for each number of white and black pawns and each curve.
    by_needs: HashMap<([u8; 2], Curve), u64>,
}

/// A tally in the form in which it is shown.
#[derive(Serialize)]
pub struct Summary {
    pub diagrams: Count,
    pub classes: Count,
    /// They are in the order of the search.
    #[serde(serialize_with = "by_name")]
    pub categories: Vec<(Category, Count)>,
    pub captures: Vec<Count>,
    pub placements: String,
    files: u8,
    deficit: Option<u8>,
    #[serde(skip)]
    pub is_width_doubtful: bool,
}

/// It is serialised as a string beyond 2^53, where readers of JSON would lose digits.
pub struct Count(pub u64);

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        if self.0 > 1 << 53 { serializer.collect_str(&self.0) } else { serializer.serialize_u64(self.0) }
    }
}

fn by_name<S: Serializer>(rows: &[(Category, Count)], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_map(rows.iter().map(|(category, count)| (category.to_string(), count)))
}

/// Counts the records of `input`, and sorts them in `memory_bytes` if they are not those of one search.
pub fn summarise(input: &Input, memory_bytes: usize) -> Result<Summary> {
    let (width, mut tally, mut is_width_doubtful) = (input.width(), Tally::new(input.width()), false);
    let add = |record| {
        tally.add(record);
        Ok::<(), FileError>(())
    };
    if input.search.is_some() {
        input.read(add)?;
    } else {
        // Other files may hold a class twice, or as different images.
        is_width_doubtful = input.read_classes(memory_bytes, &std::env::temp_dir(), add)?.is_width_doubtful;
    }
    let mut categories: Vec<_> =
        tally.by_category.iter().rev().map(|(&each, &count)| (each, Count(count))).collect();
    categories.sort_by_cached_key(|(category, _)| usize::from(category.deficit(width)));
    Ok(Summary {
        diagrams: Count(tally.diagrams()),
        classes: Count(tally.classes),
        categories,
        captures: tally.by_captures().into_iter().map(Count).collect(),
        placements: tally.placements().to_string(),
        files: width.files(),
        deficit: input.search.as_ref().and_then(Folder::depth),
        is_width_doubtful,
    })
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
        let pawns = [diagram.white, diagram.black()].map(|pawns| pawns.count_ones() as u8);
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
        let files = self.width.files();
        let armies: Vec<Vec<u64>> = (0..=files).map(|pawns| arrangements(files - pawns)).collect();
        let mut total = BigUint::ZERO;
        for (&(pawns, curve), &diagrams) in &self.by_needs {
            let free = 8 * files - pawns[0] - pawns[1];
            let [white_armies, black_armies] = pawns.map(|pawns| &armies[usize::from(pawns)]);
            for (white, &white_ways) in (0..).zip(white_armies) {
                for (black, &black_ways) in (0..).zip(black_armies) {
                    let lost = [white_armies.len() as u8 - 1 - white, black_armies.len() as u8 - 1 - black];
                    let is_paid = |point: [u8; 2]| point[0] <= lost[0] && point[1] <= lost[1];
                    if white + black + 2 <= free && curve.points().any(is_paid) {
                        let kings = BigUint::from(free) * (free - 1);
                        let squares = kings * choose(free - 2, white) * choose(free - 2 - white, black);
                        total += squares * white_ways * black_ways * diagrams;
                    }
                }
            }
        }
        total
    }
}

/// For each number of squares, the ways to fill them with one side's pieces.
fn arrangements(promotions: u8) -> Vec<u64> {
    let chess = Variant::CHESS;
    let mut by_count = vec![0; usize::from(chess.pieces.count() + promotions) + 1];
    for army in chess.armies().into_iter().filter(|&army| chess.promotions(army, false) <= promotions) {
        let (mut placed, mut ways) = (0, 1);
        for alike in [army.queens, army.rooks, army.bishops, army.knights] {
            placed += alike;
            ways *= choose(placed, alike);
        }
        by_count[usize::from(placed)] += ways;
    }
    by_count
}
