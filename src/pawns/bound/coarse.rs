//! The count that ignores the bishops' colours and attacks on the king. It serves the parts with few
//! positions.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use shakmaty::{Bitboard, File};

use super::automaton::{Automata, class_index};
use super::crossings::FileClass;
use super::placements::Sums;
use super::rights::Case;
use super::terms::{Placed, Requirement};
use super::variant::Variant;

/// For each file and class, the ways to place pawns on the file, given the men that the case fixes.
pub fn fillings(variant: Variant, classes: &[FileClass], case: &Case) -> Vec<Vec<u64>> {
    let of_file = |&file: &File| {
        let open = variant.pawn_squares() & file & !case.claimed();
        let mut ways = vec![0; classes.len()];
        for white in open.carry_rippler() {
            for black in (open ^ white).carry_rippler() {
                let [white, black] =
                    [white | case.pawns[0], black | case.pawns[1]].map(|pawns| (pawns & file).0);
                ways[class_index(classes, FileClass::of(white, black))] += 1;
            }
        }
        ways
    };
    File::ALL[..variant.files.into()].iter().map(of_file).collect()
}

/// The sums for each number of pawns.
pub fn sum_cases(
    variant: Variant,
    automata: &Automata,
    cases: &[Case],
    pawns: RangeInclusive<u8>,
) -> Vec<Sums> {
    // Castling fixes no pawn's square, so the cases that differ only in it share their diagrams.
    let mut known = BTreeMap::<[Bitboard; 2], Vec<_>>::new();
    for case in cases {
        known.entry(case.pawns).or_insert_with(|| {
            let fillings = fillings(variant, &automata.classes, case);
            automata.all.iter().map(|automaton| automaton.count(&automata.classes, &fillings)).collect()
        });
    }
    let of_pawns = |pawns: u8| {
        let cases: Vec<_> =
            cases.iter().filter_map(|case| Some((case, requirement(variant, case, pawns)?))).collect();
        let mut by_cell = vec![Vec::new(); Sums::cell(pawns, automata.all.len(), 0)];
        for automaton_index in 0..automata.all.len() {
            for whites in pawns.saturating_sub(variant.files)..=pawns.min(variant.files) {
                let diagrams = cases.iter().map(|(case, _)| {
                    let count = known[&case.pawns][automaton_index][usize::from(whites)]
                        [usize::from(pawns - whites)] as i64;
                    if case.is_overlap { -count } else { count }
                });
                by_cell[Sums::cell(pawns, automaton_index, whites)] = diagrams.collect();
            }
        }
        Sums {
            pawns,
            uses_bishop_colours: false,
            requirements: cases.iter().map(|&(_, requirement)| requirement).collect(),
            by_cell,
        }
    };
    pawns.map(of_pawns).collect()
}

fn requirement(variant: Variant, case: &Case, pawns: u8) -> Option<Requirement> {
    let placed = |side: usize| Placed {
        rooks: case.rooks[side].count() as u8,
        king: case.kings[side].any(),
        ..Placed::default()
    };
    let squares = (variant.squares() & !case.claimed()) | case.pawns[0] | case.pawns[1];
    let free = [(squares.count() as u8).checked_sub(pawns)?, 0];
    Some(Requirement { rule: None, placed: [placed(0), placed(1)], free })
}
