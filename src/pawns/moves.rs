//! White's pawn moves, grouped by how they change the category. Black's are found by swapping the colours.
//!
//! A pawn that reaches the seventh rank either promotes at once or stays for good. Waiting there gains
//! nothing, because it could only block other pawns, so no diagram or curve point is lost. And with this rule
//! every move changes the category.

use super::curve::Curve;
use super::diagram::{Diagram, ROWS, Width, row_mask};
use super::record::Record;

/// By how much a move lowers each number of the [category](super::diagram::Category).
#[derive(Clone, Copy)]
pub struct Decrement {
    pub white: u8,
    pub black: u8,
}

impl Decrement {
    pub fn all() -> impl Iterator<Item = Decrement> {
        let last = ROWS as u8 - 1;
        let alone = (1..=last).map(|white| Decrement { white, black: 0 });
        alone.chain((1..=last).map(|black| Decrement { white: 1, black }))
    }
}

fn squares(mut set: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let first = set & set.wrapping_neg();
        set ^= first;
        (first != 0).then_some(first)
    })
}

/// Gives each record that a move with this decrement leads to.
#[inline]
pub fn successors(record: Record, decrement: Decrement, width: Width, found: &mut impl FnMut(Record)) {
    let (diagram, curve) = (record.diagram(), record.curve());
    let mut emit = |diagram: Diagram, curve: Curve| {
        if curve != Curve::IMPOSSIBLE {
            found(Record::new(diagram, curve));
        }
    };
    if decrement.black == 0 {
        for victim in squares(diagram.white & row_mask(decrement.white.into())) {
            emit(diagram.without(victim), curve.after_white_loss());
        }
    }
    let (movers, capture_targets) = match (decrement.white, decrement.black) {
        (1, 0) => (diagram.white & !row_mask(0), !diagram.occupied),
        (1, moves) => (diagram.white & row_mask(ROWS - u32::from(moves)), diagram.black()),
        _ => return,
    };
    let after_capture = curve.after_black_loss();
    for from in squares(movers) {
        let mut land = |to: u64, curve: Curve| {
            let rest = diagram.without(from | to);
            emit(rest.with_white(to), curve);
            if to & row_mask(0) != 0 {
                emit(rest, curve);
            }
        };
        let ahead = from >> 8;
        if decrement.black == 0 && diagram.occupied & ahead == 0 {
            land(ahead, curve);
        }
        squares(width.beside(ahead) & capture_targets).for_each(|to| land(to, after_capture));
    }
}
