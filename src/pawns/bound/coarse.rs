//! The count that ignores the bishops' colours and the kings, for positions that carry little weight.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use shakmaty::{Bitboard, File};

use super::automaton::{Gates, class_index};
use super::crossings::FileClass;
use super::placements::Sums;
use super::rights::Case;
use super::terms::{Demand, Placed};
use super::variant::Variant;

/// For each file, the ways to fill it with pawns of each class in keeping with the case.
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
pub fn sum_cases(variant: Variant, gates: &Gates, cases: &[Case], pawns: RangeInclusive<u8>) -> Vec<Sums> {
    // Castling fixes no pawn's square, so the cases that differ only in it share their diagrams.
    let mut known = BTreeMap::<[Bitboard; 2], Vec<_>>::new();
    for case in cases {
        known.entry(case.pawns).or_insert_with(|| {
            let fillings = fillings(variant, &gates.classes, case);
            gates.automata.iter().map(|automaton| automaton.count(&gates.classes, &fillings)).collect()
        });
    }
    let of_pawns = |pawns: u8| {
        let cases: Vec<_> =
            cases.iter().filter_map(|case| Some((case, demand(variant, case, pawns)?))).collect();
        let mut by_cell = vec![Vec::new(); Sums::cell(pawns, gates.automata.len(), 0)];
        for gate in 0..gates.automata.len() {
            for whites in pawns.saturating_sub(variant.files)..=pawns.min(variant.files) {
                let diagrams = cases.iter().map(|(case, _)| {
                    let count =
                        known[&case.pawns][gate][usize::from(whites)][usize::from(pawns - whites)] as i64;
                    if case.is_overlap { -count } else { count }
                });
                by_cell[Sums::cell(pawns, gate, whites)] = diagrams.collect();
            }
        }
        Sums {
            pawns,
            sees_colours: false,
            demands: cases.iter().map(|&(_, demand)| demand).collect(),
            by_cell,
        }
    };
    pawns.map(of_pawns).collect()
}

fn demand(variant: Variant, case: &Case, pawns: u8) -> Option<Demand> {
    let placed = |side: usize| Placed {
        rooks: case.rooks[side].count() as u8,
        king: case.kings[side].any(),
        ..Placed::default()
    };
    let squares = (variant.squares() & !case.claimed()) | case.pawns[0] | case.pawns[1];
    let free = [(squares.count() as u8).checked_sub(pawns)?, 0];
    Some(Demand { rule: None, placed: [placed(0), placed(1)], free })
}
