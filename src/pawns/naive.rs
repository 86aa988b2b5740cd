//! A plain search in memory, against which the real one and the bound are tested. It uses no symmetries and
//! no packed curves, plays both colours, and keeps all four costs.

use std::collections::{BTreeMap, BTreeSet};

/// White and black men captured, then white and black men captured as pawns.
pub type Cost = [u8; 4];
/// White's pawns and Black's, as bit `8 * file + rank`, with ranks from 2 to 7.
pub type Pawns = [u64; 2];

pub fn square(file: u8, rank: u8) -> u64 {
    1 << (8 * file + rank)
}

pub fn places(pawns: u64) -> impl Iterator<Item = (u8, u8)> {
    shakmaty::Bitboard(pawns).into_iter().map(u8::from).map(|bit| (bit / 8, bit % 8))
}

fn moves(pawns: Pawns, files: u8) -> Vec<(Pawns, Cost)> {
    let mut moves = Vec::new();
    for (side, enemy) in [(0, 1), (1, 0)] {
        let loss = |loser: usize, is_pawn: bool| {
            let mut cost = [0; 4];
            (cost[loser], cost[2 + loser]) = (1, is_pawn.into());
            cost
        };
        for (file, rank) in places(pawns[side]) {
            let moved = |to: u64| {
                let mut after = pawns;
                after[side] ^= square(file, rank) | to;
                after[enemy] &= !to;
                after
            };
            moves.push((moved(0), loss(side, true)));
            let ahead = [rank + 1, rank - 1][side];
            if !(2..=7).contains(&ahead) {
                moves.push((moved(0), [0; 4]));
                continue;
            }
            if (pawns[0] | pawns[1]) & square(file, ahead) == 0 {
                moves.push((moved(square(file, ahead)), [0; 4]));
            }
            for to in (0..files).filter(|other| other.abs_diff(file) == 1).map(|other| square(other, ahead)) {
                if pawns[side] & to == 0 {
                    moves.push((moved(to), loss(enemy, pawns[enemy] & to != 0)));
                }
            }
        }
    }
    moves
}

/// This number falls with every move, so diagrams can be expanded in its order.
fn potential(pawns: Pawns) -> u8 {
    places(pawns[0]).map(|(_, rank)| 8 - rank).chain(places(pawns[1]).map(|(_, rank)| rank - 1)).sum()
}

/// Every diagram with its minimal costs.
pub fn search(files: u8) -> BTreeMap<Pawns, BTreeSet<Cost>> {
    let start = [2, 7].map(|rank| (0..files).map(|file| square(file, rank)).sum());
    let mut open = BTreeMap::from([((potential(start), start), vec![[0; 4]])]);
    let mut closed = BTreeMap::new();
    let is_within = |one: &Cost, other: &Cost| one.iter().zip(other).all(|(one, other)| one <= other);
    while let Some(((_, pawns), costs)) = open.pop_last() {
        for (next, price) in moves(pawns, files) {
            let known = open.entry((potential(next), next)).or_default();
            for cost in &costs {
                let cost: Cost = std::array::from_fn(|place| cost[place] + price[place]);
                if !known.iter().any(|other| is_within(other, &cost)) {
                    known.retain(|other| !is_within(&cost, other));
                    known.push(cost);
                }
            }
        }
        assert!(closed.insert(pawns, costs.into_iter().collect()).is_none());
    }
    closed
}
