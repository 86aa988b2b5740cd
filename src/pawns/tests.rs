//! The search on disk against the naive one, and both against counts made by another program.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::curve::Curve;
use super::curve::tests::curve_through;
use super::diagram::{Category, Diagram, Width};
use super::naive::{self, Pawns};
use super::record::{Reader, Record};
use super::search::{Observer, Settings, search};
use super::tally::Tally;

struct Unobserved;

impl Observer for Unobserved {
    fn begin(&self, _: Category, _: u64) {}
    fn advance(&self, _: u64) {}
}

fn width(files: u8) -> Width {
    Width::new(files).unwrap()
}

fn search_on_disk(files: u8, deficit: Option<u8>) -> Vec<Record> {
    let (path, width) = (tempfile::tempdir().unwrap(), width(files));
    let settings = Settings { width, deficit, memory_bytes: 9 << 20, threads: 2 };
    let folder = search(path.path(), &settings, &Unobserved).unwrap();
    let mut records = Vec::new();
    for category in Category::all(width).filter(|&category| folder.fingerprint(category).is_some()) {
        let mut reader = Reader::trusting(&folder.file(category)).unwrap();
        let file: Vec<Record> = std::iter::from_fn(|| reader.read().unwrap()).collect();
        assert!(file.is_sorted_by(|one, other| one.diagram() < other.diagram()));
        assert!(file.iter().all(|record| record.diagram().category() == category));
        records.extend(file);
    }
    records
}

fn tally(records: &[Record], files: u8) -> Tally {
    let mut tally = Tally::new(width(files));
    records.iter().for_each(|&record| tally.add(record));
    tally
}

fn diagram(pawns: Pawns) -> Diagram {
    let [white, black] =
        pawns.map(|pawns| naive::places(pawns).map(|(file, rank)| 1 << (8 * (7 - rank) + file)).sum::<u64>());
    Diagram { occupied: white | black, white }
}

fn pawns(white: &str, black: &str) -> Pawns {
    let square = |name: &str| naive::square(name.as_bytes()[0] - b'a', name.as_bytes()[1] - b'0');
    [white, black].map(|names| names.split_whitespace().map(square).sum())
}

fn images(record: Record, width: Width) -> [Record; 4] {
    let mirrored = Record::new(record.diagram().mirrored(width), record.curve());
    [record, record.swapped(), mirrored, mirrored.swapped()]
}

/// Compares every diagram's curve, and gives the tally.
fn compare_searches(files: u8) -> Tally {
    let records = search_on_disk(files, None);
    let mut unfolded = BTreeMap::new();
    for &record in &records {
        for image in images(record, width(files)) {
            assert_eq!(image.folded(width(files)), record);
            assert_eq!(*unfolded.entry(image.diagram()).or_insert(image.curve()), image.curve());
        }
    }
    let expected = naive::search(files);
    assert_eq!(unfolded.len(), expected.len());
    for (pawns, costs) in expected {
        let points: Vec<[u8; 2]> = costs.iter().map(|cost| [cost[0], cost[1]]).collect();
        assert_eq!(unfolded[&diagram(pawns)], curve_through(&points), "{pawns:x?}");
    }
    tally(&records, files)
}

#[test]
fn one_and_two_files_agree_with_the_naive_search() {
    let figures = |tally: Tally| (tally.diagrams(), tally.classes, tally.by_captures());
    assert_eq!(figures(compare_searches(1)), (28, 16, vec![15, 13]));
    assert_eq!(figures(compare_searches(2)), (4574, 1189, vec![225, 2027, 1812, 480, 30]));
}

#[test]
#[ignore = "slow"]
fn three_files_agree_with_the_naive_search() {
    assert_eq!(compare_searches(3).diagrams(), 590_352);
}

#[test]
fn the_naive_search_finds_the_known_curves() {
    let curves = naive::search(2);
    let digits = |white, black| {
        let point = |cost: &[u8; 4]| cost.map(|digit| digit.to_string()).concat();
        curves.get(&pawns(white, black)).map(|costs| costs.iter().map(point).collect::<Vec<_>>().join(" "))
    };
    for (white, black, curve) in [
        ("a2 a3", "a7 b7", Some("0100")),
        ("a5 b2", "a4 b7", Some("0200 2000")),
        ("a6 b6", "a3 b3", Some("0200 2000")),
        ("b2", "b7", Some("0101 0200 1010 2000")),
        ("", "", Some("0101 0200 1010 1100 2000")),
        ("a2 a3 b2", "", None),
    ] {
        assert_eq!(digits(white, black).as_deref(), curve, "{white} / {black}");
    }
}

#[test]
fn eight_files_give_the_known_counts() {
    let expected: [&[u64]; 6] = [
        &[1],
        &[22, 22],
        &[218, 484, 218],
        &[1362, 4796, 4796, 1362],
        &[6266, 29964, 47524, 29964, 6266],
        &[22946, 137706, 296722, 296722, 137706, 22946],
    ];
    let mut by_deficit = vec![Vec::new(); 6];
    for (category, diagrams) in tally(&search_on_disk(8, Some(5)), 8).by_category {
        by_deficit[usize::from(category.deficit(Width::FULL))].push(diagrams);
    }
    assert_eq!(by_deficit, expected);
}

#[test]
fn the_start_record_is_that_of_pawn_bfs() {
    let bytes = 0xff00_0000_00ff_ffff_0000_0000_00ff_0000_u128.to_be_bytes();
    assert_eq!(Record::start(Width::FULL).to_bytes(), bytes);
    assert_eq!(Record::from_bytes(bytes), Record::start(Width::FULL));
}

#[test]
fn placements_equal_those_of_a_listing() {
    // One file with a white pawn on a4, for which one black man has been taken.
    let record = Record::new(diagram(pawns("a4", "")), Curve::NO_CAPTURES.after_black_loss());
    let mut listed = 0u64;
    // Two of the seven free squares hold the kings; each of the others is empty or holds one of eight pieces.
    for mut filling in 0..9u32.pow(5) {
        let mut counts = [0u32; 9];
        for _ in 0..5 {
            counts[(filling % 9) as usize] += 1;
            filling /= 9;
        }
        let promotions = |pieces: &[u32]| {
            pieces
                .iter()
                .zip([1, 2, 2, 2])
                .map(|(count, original)| count.saturating_sub(original))
                .sum::<u32>()
        };
        listed += u64::from(promotions(&counts[1..5]) == 0 && promotions(&counts[5..]) <= 1);
    }
    assert_eq!(tally(&[record], 1).placements(), BigUint::from(2 * 7 * 6 * listed));

    // Seven losses leave Black a king and at most one piece, and White, with eight, a bare king.
    let record = Record::new(diagram(pawns("", "")), curve_through(&[[8, 7]]));
    assert_eq!(tally(&[record], 1).placements(), BigUint::from(8 * 7 * (1 + 6 * 4u32)));
}
