//! Summing the terms over all admitted diagrams with a given number of pawns.
//!
//! A profile gives each file a [`Word`]. The terms see only which squares the pawns take, and the pawn
//! rules see only the order of the colours, so within a profile the two are independent. One walk
//! over the files finds both factors for every profile, and [`Products`] adds up their products.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::automaton::{DEAD, Gates, Numbering, class_index};
use super::crossings::FileClass;
use super::placements::{Sums, choose};
use super::products::Products;
use super::terms::{DEMAND_BITS, Demand, Expansion, Key, Marks, PATTERN_BITS, Pattern, Word};
use super::variant::Variant;

/// The terms with the same marks, prepared for the walk. After each file, terms that agree in the
/// remaining files and in their demand become one.
pub struct Funnel {
    pub marks: Marks,
    weights: Vec<i64>,
    stages: Vec<Stage>,
    /// Of the terms that are left after the last file.
    demands: Vec<Demand>,
}

struct Stage {
    /// The terms that have each pattern on this file.
    groups: Vec<(Pattern, Range<usize>)>,
    /// Each term's place in the next stage.
    targets: Vec<u32>,
    target_count: usize,
    words: BTreeSet<Word>,
}

impl Funnel {
    pub fn all(variant: Variant, expansion: Expansion) -> Vec<Funnel> {
        let Expansion { patterns, demands, terms } = expansion;
        let funnel = |(marks, terms): (Marks, Vec<(Key, i64)>)| {
            let (mut keys, weights): (Vec<Key>, Vec<i64>) = terms.into_iter().unzip();
            let shifts = (0..u32::from(variant.files)).rev().map(|later| DEMAND_BITS + later * PATTERN_BITS);
            let stages = shifts.map(|shift| Stage::strip(&mut keys, shift, &patterns)).collect();
            Funnel {
                marks,
                weights,
                stages,
                demands: keys.iter().map(|&key| demands[key as usize]).collect(),
            }
        };
        terms.into_iter().map(funnel).collect()
    }
}

impl Stage {
    /// Takes the pattern above `shift` off the sorted keys, and leaves them sorted and distinct.
    fn strip(keys: &mut Vec<Key>, shift: u32, patterns: &[Pattern]) -> Stage {
        let rest = |key: &Key| key & ((1 << shift) - 1);
        let mut later: Vec<Key> = keys.iter().map(rest).collect();
        later.sort();
        later.dedup();
        let (mut groups, mut targets) = (Vec::new(), Vec::with_capacity(keys.len()));
        for group in keys.chunk_by(|one, other| one >> shift == other >> shift) {
            groups.push((
                patterns[(group[0] >> shift) as usize].clone(),
                targets.len()..targets.len() + group.len(),
            ));
            let mut place = 0;
            targets.extend(group.iter().map(|key| {
                place += later[place..].iter().take_while(|&&other| other < rest(key)).count();
                place as u32
            }));
        }
        let words = groups.iter().flat_map(|(pattern, _)| pattern.keys().copied()).collect();
        *keys = later;
        Stage { groups, targets, target_count: keys.len(), words }
    }

    /// Both tables have a row of terms for each number of pawns on the black king's colour.
    fn apply(&self, word: Word, before: &[i64], after: &mut Vec<i64>) {
        let rows = before.chunks(self.targets.len());
        after.clear();
        after.resize((rows.len() + usize::from(word.height)) * self.target_count, 0);
        for (pattern, terms) in &self.groups {
            let choices = pattern.get(&word).into_iter().flatten().enumerate();
            for (more, &ways) in choices.filter(|&(_, &ways)| ways != 0) {
                for (row, sums) in rows.clone().zip(after.chunks_mut(self.target_count).skip(more)) {
                    for (value, &target) in row[terms.clone()].iter().zip(&self.targets[terms.clone()]) {
                        sums[target as usize] += ways * value;
                    }
                }
            }
        }
    }
}

/// How many colourings of the files so far lead one automaton to one state.
#[derive(Clone, Copy)]
struct Colourings {
    gate: u16,
    whites: u8,
    state: u32,
    count: u32,
}

/// A class that a word can be coloured as: its index, its white pawns, and in how many ways.
type Colouring = (usize, u8, u32);

fn colourings_of(word: Word, classes: &[FileClass]) -> Vec<Colouring> {
    let (all, mut ways) = ((1u8 << word.height) - 1, BTreeMap::new());
    for white in (0..=all).filter(|white| white & word.white == word.white && white & word.black == 0) {
        *ways.entry(FileClass::of(white.into(), (all ^ white).into())).or_default() += 1;
    }
    ways.into_iter().map(|(class, ways)| (class_index(classes, class), class.pawns[0], ways)).collect()
}

/// What the walk knows between two files.
#[derive(Clone, Default)]
struct Front {
    terms: Vec<i64>,
    colourings: Vec<Colourings>,
}

struct Walk<'a> {
    funnel: &'a Funnel,
    gates: &'a Gates,
    colourings_of: BTreeMap<Word, Vec<Colouring>>,
    /// For each state and number of white pawns, where the current automaton's entry may be.
    places: Vec<u32>,
    pawns: u8,
    /// For each entry of the last table of terms.
    columns: Vec<Option<u32>>,
    products: &'a mut Products,
}

/// The sums of the funnels' terms over the diagrams with `pawns` pawns.
pub fn sum_terms(variant: Variant, gates: &Gates, funnels: &[&Funnel], pawns: u8) -> Sums {
    let mut demands = Numbering::default();
    let columns: Vec<_> = funnels.iter().map(|funnel| columns(funnel, pawns, &mut demands)).collect();
    assert_no_overflow(variant, funnels, pawns);
    let cells_per_gate = usize::from(pawns) + 1;
    let mut products = Products::new(gates.automata.len() * cells_per_gate, demands.items.len());
    for (funnel, columns) in funnels.iter().zip(columns) {
        let words = funnel.stages.iter().flat_map(|stage| &stage.words);
        let colourings_of = words.map(|&word| (word, colourings_of(word, &gates.classes))).collect();
        let starts = (0..).zip(&gates.automata).filter(|(_, automaton)| automaton.start != DEAD);
        let starts =
            starts.map(|(gate, automaton)| Colourings { gate, whites: 0, state: automaton.start, count: 1 });
        let mut walk = Walk {
            funnel,
            gates,
            colourings_of,
            places: Vec::new(),
            pawns,
            columns,
            products: &mut products,
        };
        let mut fronts = vec![Front::default(); funnel.stages.len()];
        walk.visit(&funnel.weights, &starts.collect::<Vec<_>>(), &mut fronts, pawns);
    }
    Sums { pawns, sees_colours: true, demands: demands.items, by_cell: products.finish() }
}

/// Numbers the demands as they are once the pawns have taken their squares.
fn columns(funnel: &Funnel, pawns: u8, demands: &mut Numbering<Demand>) -> Vec<Option<u32>> {
    let mut columns = Vec::new();
    for on_kings_colour in 0..=pawns {
        columns.extend(funnel.demands.iter().map(|demand| {
            let on_other_colour = pawns - on_kings_colour;
            let free =
                [demand.free[0].checked_sub(on_kings_colour)?, demand.free[1].checked_sub(on_other_colour)?];
            Some(demands.number(Demand { free, ..*demand }))
        }));
    }
    columns
}

/// No term has more diagrams than the board has, so this bounds every sum along the way.
fn assert_no_overflow(variant: Variant, funnels: &[&Funnel], pawns: u8) {
    let weights: u128 = funnels
        .iter()
        .flat_map(|funnel| &funnel.weights)
        .map(|weight| u128::from(weight.unsigned_abs()))
        .sum();
    let diagrams = u128::from(choose(variant.pawn_squares().count() as u8, pawns))
        * u128::from(choose(pawns, pawns / 2));
    assert!(weights * diagrams <= i64::MAX as u128, "the plan asks for sums beyond 64 bits");
}

impl Walk<'_> {
    /// `fronts` has a buffer for each remaining file, on which `left` pawns are to stand.
    fn visit(&mut self, terms: &[i64], colourings: &[Colourings], fronts: &mut [Front], left: u8) {
        let file = self.funnel.stages.len() - fronts.len();
        let Some((front, later_fronts)) = fronts.split_first_mut() else {
            return self.record(terms, colourings);
        };
        let stage = &self.funnel.stages[file];
        // Each later file with a mark needs a pawn, and the last file takes all that are left.
        let reserved = ((self.funnel.marks[0] | self.funnel.marks[1]) >> file >> 1).count_ones() as u8;
        let least = if later_fronts.is_empty() { left } else { 0 };
        for &word in stage.words.iter().filter(|word| word.height >= least && word.height + reserved <= left)
        {
            stage.apply(word, terms, &mut front.terms);
            self.colour(file, word, colourings, &mut front.colourings);
            self.visit(&front.terms, &front.colourings, later_fronts, left - word.height);
        }
    }

    fn colour(&mut self, file: usize, word: Word, before: &[Colourings], after: &mut Vec<Colourings>) {
        after.clear();
        let (choices, stride) = (&self.colourings_of[&word], usize::from(self.pawns) + 1);
        for entries in before.chunk_by(|one, other| one.gate == other.gate) {
            let (gate, first) = (entries[0].gate, after.len());
            let automaton = &self.gates.automata[usize::from(gate)];
            self.places.resize(self.places.len().max(automaton.states(file + 1) * stride), 0);
            for entry in entries {
                for &(class, whites, ways) in choices {
                    let state = automaton.next(file, entry.state, class);
                    if state == DEAD {
                        continue;
                    }
                    let (whites, count) = (entry.whites + whites, entry.count * ways);
                    let place = &mut self.places[state as usize * stride + usize::from(whites)];
                    match after[first..].get_mut(*place as usize) {
                        Some(known) if (known.state, known.whites) == (state, whites) => known.count += count,
                        _ => {
                            *place = (after.len() - first) as u32;
                            after.push(Colourings { gate, whites, state, count });
                        }
                    }
                }
            }
        }
    }

    fn record(&mut self, terms: &[i64], colourings: &[Colourings]) {
        let cell = |entry: &Colourings| Sums::cell(self.pawns, entry.gate.into(), entry.whites);
        // A demand without a column has no room for the pawns, and so no diagrams.
        let values =
            self.columns.iter().zip(terms).filter_map(|(&column, &value)| Some((column? as usize, value)));
        self.products.add(colourings.iter().map(|entry| (cell(entry), entry.count)), values);
    }
}
