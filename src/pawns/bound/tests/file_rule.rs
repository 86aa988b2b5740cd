//! The file rule's three forms against each other, and against the search.

use std::collections::BTreeSet;

use crate::pawns::bound::Rule;
use crate::pawns::bound::automaton::{Automata, Automaton, DEAD, class_index};
use crate::pawns::bound::coarse::fillings;
use crate::pawns::bound::crossings::{FileClass, admits, opposed_files_needed};
use crate::pawns::bound::rights::Case;
use crate::pawns::bound::variant::{Budget, Losses, Variant, captures};
use crate::pawns::naive::{self, Cost};

fn budget([white_men, black_men, white_pawns, black_pawns]: Cost) -> Budget {
    [Losses { men: white_men, pawns: white_pawns }, Losses { men: black_men, pawns: black_pawns }]
}

/// Every way for one side to make up to `most` pawn captures, as each file's arrivals and departures.
fn capture_patterns(files: usize, most: u8) -> BTreeSet<Vec<[u8; 2]>> {
    let mut patterns = BTreeSet::from([vec![[0; 2]; files]]);
    for _ in 0..most {
        for pattern in patterns.clone() {
            for (from, to) in (1..files).flat_map(|right| [(right - 1, right), (right, right - 1)]) {
                let mut longer = pattern.clone();
                longer[to][0] += 1;
                longer[from][1] += 1;
                patterns.insert(longer);
            }
        }
    }
    patterns
}

/// The rule just as the argument states it, with no shortcut.
fn admits_plainly(files: &[FileClass], budget: Budget) -> bool {
    let supplied = |side: usize| {
        let mut patterns = capture_patterns(files.len(), budget[1 - side].men);
        patterns.retain(|pattern| {
            files.iter().zip(pattern).all(|(file, [to, from])| 1 + to >= from + file.pawns[side])
        });
        patterns
    };
    let fits = |patterns: [&Vec<[u8; 2]>; 2]| {
        let mut costs = BTreeSet::from([[0; 4]]);
        for (index, file) in files.iter().enumerate() {
            let [arriving, leaving] = [0, 1].map(|kind| patterns.map(|pattern| pattern[index][kind]));
            let mut deaths =
                if file.is_opposed || leaving != [0, 0] { vec![[0, 0]] } else { vec![[1, 0], [0, 1]] };
            deaths.retain(|dead| {
                (0..2).all(|side| dead[side] + leaving[side] + file.pawns[side] <= 1 + arriving[side])
            });
            let pay = |cost: &Cost, dead: &[u8; 2]| {
                [
                    cost[0] + arriving[1].max(dead[0]),
                    cost[1] + arriving[0].max(dead[1]),
                    cost[2] + dead[0],
                    cost[3] + dead[1],
                ]
            };
            costs = costs.iter().flat_map(|cost| deaths.iter().map(|dead| pay(cost, dead))).collect();
        }
        costs.iter().any(|cost| {
            (0..2).all(|side| cost[side] <= budget[side].men && cost[2 + side] <= budget[side].pawns)
        })
    };
    let (whites, blacks) = (supplied(0), supplied(1));
    whites.iter().any(|white| blacks.iter().any(|black| fits([white, black])))
}

fn random_files(random: &mut fastrand::Rng, count: u8) -> Vec<FileClass> {
    let sizes = [&[0, 0, 0, 0, 1, 1, 2][..], &[0, 1, 1, 1, 1, 1, 2], &[0, 0, 0, 1, 2, 3]][random.usize(..3)];
    let file = |_| {
        let pawns = [0; 2].map(|_| sizes[random.usize(..sizes.len())]);
        FileClass { pawns, is_opposed: !pawns.contains(&0) && random.u8(..4) > 0 }
    };
    (0..count).map(file).collect()
}

fn random_budget(random: &mut fastrand::Rng, most_men: u8, files: u8) -> Budget {
    [0; 2].map(|_| {
        let men = random.u8(..=most_men);
        Losses { men, pawns: random.u8(..=men.min(files)) }
    })
}

#[test]
fn the_shortcuts_change_no_verdict() {
    let (mut random, mut admitted) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let count = random.u8(1..=6);
        let (files, budget) = (
            random_files(&mut random, count),
            random_budget(&mut random, if count > 4 { 3 } else { 5 }, count),
        );
        let is_admitted = admits_plainly(&files, budget);
        assert_eq!(admits(&files, budget), is_admitted, "{files:?} {budget:?}");
        let opposed = files.iter().filter(|file| file.is_opposed).count() as u8;
        assert!(!is_admitted || opposed >= opposed_files_needed(count, budget));
        admitted += u32::from(is_admitted);
    }
    assert!((500..2500).contains(&admitted), "{admitted}");
}

#[test]
fn the_automata_follow_the_rule() {
    let automata = Automata::of_file_rule(Variant::CHESS, 5, 2);
    let (mut random, mut admitted) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..100_000 {
        let (files, budget) = (random_files(&mut random, 8), random_budget(&mut random, 5, 8));
        if captures(budget) > 5
            || (0..2).any(|side| files.iter().map(|file| file.pawns[side]).sum::<u8>() > 8)
        {
            continue;
        }
        let automaton = &automata.all[automata.index(budget, Rule::PawnFiles)];
        let step = |state, (index, &file)| automaton.next(index, state, class_index(&automata.classes, file));
        let is_admitted = files.iter().enumerate().fold(automaton.start, step) != DEAD;
        assert_eq!(is_admitted, admits(&files, budget), "{files:?} {budget:?}");
        admitted += u32::from(is_admitted);
    }
    assert!(admitted > 1500, "{admitted}");
}

/// The figures come from an independent program.
#[test]
fn the_automata_admit_the_known_numbers_of_diagrams() {
    let classes = FileClass::all(6);
    let fillings = fillings(Variant::CHESS, &classes, &Case::default());
    for (cost, expected) in [
        ([0, 0, 0, 0], [15u64.pow(8), 0, 0]),
        ([0, 1, 0, 0], [40835390625, 1366875000, 0]),
        ([1, 1, 1, 1], [581662265625, 368798062500, 0]),
        ([2, 2, 1, 1], [26186822538750, 25315914405000, 9462900]),
        ([2, 3, 1, 1], [105155928346500, 92257568505750, 89822640]),
    ] {
        let counts = Automaton::of_budget(8, &classes, budget(cost)).count(&classes, &fillings);
        assert_eq!([counts[8][8], counts[7][7], counts[3][3]], expected, "{cost:?}");
    }
}

fn assert_curve_points_admitted(files: u8) {
    let mut points = BTreeSet::new();
    for (pawns, costs) in naive::search(files) {
        let class = |file: u8| FileClass::of(pawns[0] >> (8 * file) & 0xff, pawns[1] >> (8 * file) & 0xff);
        points.extend(costs.into_iter().map(|cost| ((0..files).map(class).collect::<Vec<_>>(), cost)));
    }
    assert!(!points.is_empty());
    for (classes, cost) in points {
        assert!(admits(&classes, budget(cost)), "{classes:?} {cost:?}");
    }
}

#[test]
fn every_curve_point_of_one_and_two_files_is_admitted() {
    [1, 2].into_iter().for_each(assert_curve_points_admitted);
}

#[test]
#[ignore = "slow"]
fn every_curve_point_of_three_files_is_admitted() {
    assert_curve_points_admitted(3);
}
