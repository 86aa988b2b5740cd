//! From sums over diagrams to numbers of positions: the ways to place both armies.

use std::collections::BTreeMap;

use num_bigint::BigInt;

use super::automaton::Automata;
use super::numbering::Numbering;
use super::rule::{Rule, Totals};
use super::terms::{Placed, Requirement};
use super::variant::{Losses, Pieces, Variant, captures};

/// The weights of all terms with each requirement, summed over the accepted diagrams of `pawns` pawns.
pub struct Sums {
    pub pawns: u8,
    /// Whether the requirements count the free squares of each colour separately.
    pub uses_bishop_colours: bool,
    /// Their numbers of free squares leave out the squares of the pawns.
    pub requirements: Vec<Requirement>,
    /// For each [cell](Sums::cell), the sum for each requirement. It is empty if no diagram is accepted.
    pub by_cell: Vec<Vec<i64>>,
}

impl Sums {
    /// The index in `by_cell` for an automaton and a number of white pawns.
    pub fn cell(pawns: u8, automaton_index: usize, whites: u8) -> usize {
        automaton_index * (usize::from(pawns) + 1) + usize::from(whites)
    }
}

/// The binomial coefficient, which is zero if `taken` exceeds `set`. Both are at most 64.
#[inline]
pub fn choose(set: u8, taken: u8) -> u64 {
    static TRIANGLE: [[u64; 65]; 65] = {
        let (mut triangle, mut set) = ([[0; 65]; 65], 0);
        while set <= 64 {
            triangle[set][0] = 1;
            let mut taken = 1;
            while taken <= set {
                triangle[set][taken] = triangle[set - 1][taken - 1] + triangle[set - 1][taken];
                taken += 1;
            }
            set += 1;
        }
        triangle
    };
    TRIANGLE[usize::from(set)][usize::from(taken)]
}

/// Placements of an army that are added or subtracted: all of them, or those with all bishops on one colour.
#[derive(Clone, Copy)]
struct ArmyTerm {
    pieces: Pieces,
    /// That colour, as an index of [`Requirement::free`].
    bishops_colour: Option<usize>,
    sign: i64,
}

/// Groups the armies by their losses. If all bishops stand on one colour, one more of them is promoted and
/// one pawn fewer can have been captured. So an army is first counted as if they stood anywhere, and those
/// placements are then moved to the smaller budget.
fn army_terms(
    variant: Variant,
    armies: &[Pieces],
    pawns: u8,
    uses_bishop_colours: bool,
) -> BTreeMap<Losses, Vec<ArmyTerm>> {
    let mut army_terms = BTreeMap::<_, Vec<_>>::new();
    for &pieces in armies {
        let Some(losses) = variant.losses(pawns, pieces, false) else { continue };
        let mut add = |losses, bishops_colour, sign| {
            army_terms.entry(losses).or_default().push(ArmyTerm { pieces, bishops_colour, sign });
        };
        add(losses, None, 1);
        let matching = variant.losses(pawns, pieces, true);
        if uses_bishop_colours && matching != Some(losses) {
            for colour in 0..2 {
                add(losses, Some(colour), -1);
                matching.into_iter().for_each(|matching| add(matching, Some(colour), 1));
            }
        }
    }
    army_terms
}

/// The men of a side that a term leaves to be placed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Rest {
    /// The bishops that must stand on `colour`.
    bishops: u8,
    colour: usize,
    /// The men that may stand anywhere.
    others: u8,
}

/// For each [`Rest`], the ways to choose the kinds of the term's attackers and to order the other men.
fn arrangements(army_terms: &[ArmyTerm], placed: Placed) -> BTreeMap<Rest, i64> {
    let mut ways = BTreeMap::new();
    for army_term in army_terms {
        let most_bishops = if army_term.bishops_colour == Some(1) { 0 } else { placed.diagonal };
        for rooks in 0..=placed.straight {
            for bishops in 0..=most_bishops {
                let Some((rest, orders)) = leave(army_term, placed, rooks, bishops) else { continue };
                let choices = choose(placed.straight, rooks) * choose(placed.diagonal, bishops);
                *ways.entry(rest).or_default() += army_term.sign * (choices * orders) as i64;
            }
        }
    }
    ways
}

/// The men that are left, and the ways to order them, if the term's sliding attackers are so many rooks and
/// bishops, and otherwise queens.
fn leave(army_term: &ArmyTerm, placed: Placed, rooks: u8, bishops: u8) -> Option<(Rest, u64)> {
    let pieces = army_term.pieces;
    let mut kinds = [
        pieces.bishops.checked_sub(bishops)?,
        pieces.queens.checked_sub(placed.straight - rooks + placed.diagonal - bishops)?,
        pieces.rooks.checked_sub(rooks + placed.rooks)?,
        pieces.knights.checked_sub(placed.knights)?,
        u8::from(!placed.king),
    ];
    let mut rest = Rest { bishops: 0, colour: 0, others: 0 };
    if let Some(colour) = army_term.bishops_colour {
        (rest.bishops, rest.colour) = (std::mem::take(&mut kinds[0]), colour);
    }
    let mut orders = 1;
    for men in kinds {
        rest.others += men;
        orders *= choose(rest.others, men);
    }
    Some((rest, orders))
}

/// The requirements that belong to one rule and place the same black men.
#[derive(Default)]
struct Group {
    frees: Numbering<[u8; 2]>,
    /// For each set of placed white men: the column of each requirement, and its index in `frees`.
    columns: BTreeMap<Placed, Vec<(usize, usize)>>,
}

/// Counts that still lack the choice of squares for the men that may stand anywhere, a factor that does not
/// fit 128 bits. They are indexed by the number of free squares and by each side's number of such men.
struct Unplaced(Vec<[[i128; MOST_OTHERS]; MOST_OTHERS]>);

const MOST_OTHERS: usize = 17;
const FITS: &str = "the partition keeps these sums within 128 bits";

/// Places the bishops that must stand on one colour, and gives the squares left and the number of ways.
#[inline]
fn place_bishops(mut free: [u8; 2], rest: Rest) -> Option<([u8; 2], i64)> {
    let ways = choose(free[rest.colour], rest.bishops);
    free[rest.colour] = free[rest.colour].checked_sub(rest.bishops)?;
    Some((free, ways as i64))
}

impl Unplaced {
    /// Adds `count` ways for White with each way for Black.
    fn add(&mut self, free: [u8; 2], white: Rest, count: i128, black_ways: &[(Rest, i64)]) {
        let Some((free, ways)) = place_bishops(free, white) else { return };
        let count = count.checked_mul(ways.into()).expect(FITS);
        for &(black, black_ways) in black_ways {
            let Some((left, ways)) = place_bishops(free, black) else { continue };
            let sum = &mut self.0[usize::from(left[0] + left[1])][usize::from(white.others)]
                [usize::from(black.others)];
            let more = count.checked_mul(i128::from(ways) * i128::from(black_ways));
            *sum = more.and_then(|more| sum.checked_add(more)).expect(FITS);
        }
    }

    fn positions(&self) -> BigInt {
        let mut total = BigInt::ZERO;
        for (squares, table) in (0..).zip(&self.0) {
            for (white, row) in (0..=squares).zip(table) {
                for (black, &count) in (0..).zip(row).filter(|&(_, &count)| count != 0) {
                    total += BigInt::from(count) * choose(squares, white) * choose(squares - white, black);
                }
            }
        }
        total
    }
}

pub struct Placer<'a> {
    pub variant: Variant,
    pub armies: &'a [Vec<Pieces>; 2],
    pub king_rule_captures: u8,
    pub automata: &'a Automata,
}

impl Placer<'_> {
    /// What the sums add to the number of positions, with White to move, after each rule.
    pub fn totals(&self, sums: &Sums) -> Totals {
        let mut groups = BTreeMap::<_, Group>::new();
        for (column, requirement) in sums.requirements.iter().enumerate() {
            let group = groups.entry((requirement.rule, requirement.placed[1])).or_default();
            let free = group.frees.number(requirement.free) as usize;
            group.columns.entry(requirement.placed[0]).or_default().push((column, free));
        }
        let mut totals = Totals::default();
        for (&(rule, black), group) in &groups {
            let mut positions = BigInt::ZERO;
            for last in Rule::ALL.into_iter().filter(|&last| Some(last) >= rule) {
                // From the bishops' rule on, a further rule only brings further terms.
                if last <= Rule::BishopColours || Some(last) == rule {
                    positions = self.positions(sums, group, black, last);
                }
                totals[last as usize] += &positions;
            }
        }
        totals
    }

    /// The positions of one group under the pawn rules up to `last`.
    fn positions(&self, sums: &Sums, group: &Group, black_placed: Placed, last: Rule) -> BigInt {
        let variant = self.variant;
        let uses_bishop_colours = sums.uses_bishop_colours && last >= Rule::BishopColours;
        let most_captures = if last > Rule::BishopColours { self.king_rule_captures } else { u8::MAX };
        let mut unplaced = Unplaced(vec![Default::default(); 65]);
        for whites in sums.pawns.saturating_sub(variant.files)..=sums.pawns.min(variant.files) {
            let [white_sides, black_sides] = [(0, whites), (1, sums.pawns - whites)].map(|(side, pawns)| {
                let mut sides = army_terms(variant, &self.armies[side], pawns, uses_bishop_colours);
                sides.retain(|losses, _| losses.men <= most_captures);
                sides
            });
            let white = WhiteWays::new(&white_sides, group);
            for (&black_losses, black_terms) in &black_sides {
                let mut counts = vec![0; group.frees.items.len() * white.rests.len()];
                for (white_losses, ways) in &white.by_losses {
                    let budget = [*white_losses, black_losses];
                    let cell =
                        &sums.by_cell[Sums::cell(sums.pawns, self.automata.index(budget, last), whites)];
                    if captures(budget) <= most_captures && !cell.is_empty() {
                        add_white(&mut counts, white.rests.len(), group, ways, cell);
                    }
                }
                let black_ways: Vec<_> = arrangements(black_terms, black_placed).into_iter().collect();
                let keys = group
                    .frees
                    .items
                    .iter()
                    .flat_map(|free| white.rests.iter().map(move |rest| (free, rest)));
                for ((&free, &white_rest), count) in keys.zip(counts).filter(|&(_, count)| count != 0) {
                    unplaced.add(free, white_rest, count, &black_ways);
                }
            }
        }
        unplaced.positions()
    }
}

/// For each set of placed white men in a group, the ways to leave each [`Rest`], which is given by its index.
type WaysByRequirement = Vec<Vec<(usize, i64)>>;

struct WhiteWays {
    rests: Vec<Rest>,
    by_losses: Vec<(Losses, WaysByRequirement)>,
}

impl WhiteWays {
    fn new(sides: &BTreeMap<Losses, Vec<ArmyTerm>>, group: &Group) -> WhiteWays {
        let mut rests = Numbering::default();
        let mut numbered = |army_terms: &[ArmyTerm], placed: Placed| {
            let ways = arrangements(army_terms, placed).into_iter().filter(|&(_, ways)| ways != 0);
            ways.map(|(rest, ways)| (rests.number(rest) as usize, ways)).collect()
        };
        let by_losses = sides
            .iter()
            .map(|(&losses, army_terms)| {
                (losses, group.columns.keys().map(|&placed| numbered(army_terms, placed)).collect())
            })
            .collect();
        WhiteWays { rests: rests.items, by_losses }
    }
}

/// Adds the sums of one cell, multiplied by White's ways. `counts` has a row of `rests` entries for each
/// number of free squares. A sum has under 64 bits and a number of ways under 48, so nothing overflows.
fn add_white(counts: &mut [i128], rests: usize, group: &Group, ways: &WaysByRequirement, cell: &[i64]) {
    for (columns, ways) in group.columns.values().zip(ways).filter(|(_, ways)| !ways.is_empty()) {
        for &(column, free) in columns {
            let (sum, row) = (i128::from(cell[column]), &mut counts[free * rests..][..rests]);
            ways.iter().for_each(|&(rest, ways)| row[rest] += sum * i128::from(ways));
        }
    }
}
