//! Summing the terms over all accepted diagrams with a given number of pawns.
//!
//! A profile is a [`PawnColumn`] for each file. The terms depend only on which squares the pawns take, and
//! the pawn rules only on the order of their colours, so within a profile the two are independent. One
//! depth-first walk over the files finds both factors for every profile, and [`Products`] adds up their
//! products.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::automaton::{Automata, DEAD, class_index};
use super::crossings::FileClass;
use super::numbering::Numbering;
use super::placements::{Sums, choose};
use super::products::Products;
use super::terms::{
    Expansion, FilePattern, Key, PATTERN_BITS, PawnColumn, PrescribedFiles, REQUIREMENT_BITS, Requirement,
};
use super::variant::Variant;

/// The terms that prescribe pawns on the same files, with a layer for each file. After each file, terms that
/// agree in the remaining files and in their requirement are merged.
pub struct TermTable {
    pub prescribed_files: PrescribedFiles,
    weights: Vec<i64>,
    layers: Vec<FileLayer>,
    /// The requirements of the terms that are left after the last file.
    requirements: Vec<Requirement>,
}

struct FileLayer {
    /// The terms that have each pattern on this file.
    groups: Vec<(FilePattern, Range<usize>)>,
    /// The index of each term in the next layer.
    targets: Vec<u32>,
    target_count: usize,
    pawn_columns: BTreeSet<PawnColumn>,
}

impl TermTable {
    pub fn all(variant: Variant, expansion: Expansion) -> Vec<TermTable> {
        let Expansion { patterns, requirements, terms } = expansion;
        let table = |(prescribed_files, terms): (PrescribedFiles, Vec<(Key, i64)>)| {
            let (mut keys, weights): (Vec<Key>, Vec<i64>) = terms.into_iter().unzip();
            let shifts =
                (0..u32::from(variant.files)).rev().map(|later| REQUIREMENT_BITS + later * PATTERN_BITS);
            let layers = shifts.map(|shift| FileLayer::strip(&mut keys, shift, &patterns)).collect();
            TermTable {
                prescribed_files,
                weights,
                layers,
                requirements: keys.iter().map(|&key| requirements[key as usize]).collect(),
            }
        };
        terms.into_iter().map(table).collect()
    }
}

impl FileLayer {
    /// Takes the pattern above `shift` off the sorted keys, and leaves them sorted and distinct.
    fn strip(keys: &mut Vec<Key>, shift: u32, patterns: &[FilePattern]) -> FileLayer {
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
        let pawn_columns = groups.iter().flat_map(|(pattern, _)| pattern.keys().copied()).collect();
        *keys = later;
        FileLayer { groups, targets, target_count: keys.len(), pawn_columns }
    }

    /// Multiplies each term by the ways to place this column of pawns, and merges the terms for the next
    /// layer. `before` and `after` have a row of terms for each number of pawns on the black king's colour.
    fn apply(&self, column: PawnColumn, before: &[i64], after: &mut Vec<i64>) {
        let rows = before.chunks(self.targets.len());
        after.clear();
        after.resize((rows.len() + usize::from(column.height)) * self.target_count, 0);
        for (pattern, terms) in &self.groups {
            let choices = pattern.get(&column).into_iter().flatten().enumerate();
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
    automaton_index: u16,
    whites: u8,
    state: u32,
    count: u32,
}

/// A file class that a column can be coloured as: its index, its number of white pawns, and the number of
/// ways.
type Colouring = (usize, u8, u32);

fn colourings_of(column: PawnColumn, classes: &[FileClass]) -> Vec<Colouring> {
    let (all, mut ways) = ((1u8 << column.height) - 1, BTreeMap::new());
    for white in (0..=all).filter(|white| white & column.white == column.white && white & column.black == 0) {
        *ways.entry(FileClass::of(white.into(), (all ^ white).into())).or_default() += 1;
    }
    ways.into_iter().map(|(class, ways)| (class_index(classes, class), class.pawns[0], ways)).collect()
}

/// The two factors for the files that the walk has passed.
#[derive(Clone, Default)]
struct PartialSums {
    terms: Vec<i64>,
    colourings: Vec<Colourings>,
}

struct Walk<'a> {
    table: &'a TermTable,
    automata: &'a Automata,
    colourings_of: BTreeMap<PawnColumn, Vec<Colouring>>,
    /// For each state and number of white pawns, the index of the current automaton's entry. It may be stale,
    /// so the entry is checked before it is used.
    places: Vec<u32>,
    pawns: u8,
    /// The column of [`Products`] for each entry of the last layer's result.
    columns: Vec<Option<u32>>,
    products: &'a mut Products,
}

/// The sums of the tables' terms over the diagrams with `pawns` pawns.
pub fn sum_terms(variant: Variant, automata: &Automata, tables: &[&TermTable], pawns: u8) -> Sums {
    let mut requirements = Numbering::default();
    let columns: Vec<_> = tables.iter().map(|table| columns(table, pawns, &mut requirements)).collect();
    assert_no_overflow(variant, tables, pawns);
    let cells_per_automaton = usize::from(pawns) + 1;
    let mut products = Products::new(automata.all.len() * cells_per_automaton, requirements.items.len());
    for (table, columns) in tables.iter().zip(columns) {
        let pawn_columns = table.layers.iter().flat_map(|layer| &layer.pawn_columns);
        let colourings_of =
            pawn_columns.map(|&column| (column, colourings_of(column, &automata.classes))).collect();
        let starts = (0..).zip(&automata.all).filter(|(_, automaton)| automaton.start != DEAD);
        let starts = starts.map(|(automaton_index, automaton)| Colourings {
            automaton_index,
            whites: 0,
            state: automaton.start,
            count: 1,
        });
        let mut walk = Walk {
            table,
            automata,
            colourings_of,
            places: Vec::new(),
            pawns,
            columns,
            products: &mut products,
        };
        let mut partials = vec![PartialSums::default(); table.layers.len()];
        walk.visit(&table.weights, &starts.collect::<Vec<_>>(), &mut partials, pawns);
    }
    Sums { pawns, uses_bishop_colours: true, requirements: requirements.items, by_cell: products.finish() }
}

/// Gives each requirement a column, after taking the pawns' squares from its free ones.
fn columns(table: &TermTable, pawns: u8, requirements: &mut Numbering<Requirement>) -> Vec<Option<u32>> {
    let mut columns = Vec::new();
    for on_kings_colour in 0..=pawns {
        columns.extend(table.requirements.iter().map(|requirement| {
            let on_other_colour = pawns - on_kings_colour;
            let free = [
                requirement.free[0].checked_sub(on_kings_colour)?,
                requirement.free[1].checked_sub(on_other_colour)?,
            ];
            Some(requirements.number(Requirement { free, ..*requirement }))
        }));
    }
    columns
}

/// No term has more diagrams than the board has, so this bounds every sum along the way.
fn assert_no_overflow(variant: Variant, tables: &[&TermTable], pawns: u8) {
    let weights: u128 =
        tables.iter().flat_map(|table| &table.weights).map(|weight| u128::from(weight.unsigned_abs())).sum();
    let diagrams = u128::from(choose(variant.pawn_squares().count() as u8, pawns))
        * u128::from(choose(pawns, pawns / 2));
    assert!(weights * diagrams <= i64::MAX as u128, "the partition asks for sums beyond 64 bits");
}

impl Walk<'_> {
    /// Visits every way to put `left` pawns on the remaining files. `partials` has a buffer for each of them.
    fn visit(&mut self, terms: &[i64], colourings: &[Colourings], partials: &mut [PartialSums], left: u8) {
        let file = self.table.layers.len() - partials.len();
        let Some((partial, later_partials)) = partials.split_first_mut() else {
            return self.record(terms, colourings);
        };
        let layer = &self.table.layers[file];
        // Each later file with a prescribed pawn needs one, and the last file takes all that are left.
        let reserved = ((self.table.prescribed_files[0] | self.table.prescribed_files[1]) >> file >> 1)
            .count_ones() as u8;
        let least = if later_partials.is_empty() { left } else { 0 };
        for &column in layer
            .pawn_columns
            .iter()
            .filter(|column| column.height >= least && column.height + reserved <= left)
        {
            layer.apply(column, terms, &mut partial.terms);
            self.colour(file, column, colourings, &mut partial.colourings);
            self.visit(&partial.terms, &partial.colourings, later_partials, left - column.height);
        }
    }

    fn colour(
        &mut self,
        file: usize,
        column: PawnColumn,
        before: &[Colourings],
        after: &mut Vec<Colourings>,
    ) {
        after.clear();
        let (choices, stride) = (&self.colourings_of[&column], usize::from(self.pawns) + 1);
        for entries in before.chunk_by(|one, other| one.automaton_index == other.automaton_index) {
            let (automaton_index, first) = (entries[0].automaton_index, after.len());
            let automaton = &self.automata.all[usize::from(automaton_index)];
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
                            after.push(Colourings { automaton_index, whites, state, count });
                        }
                    }
                }
            }
        }
    }

    fn record(&mut self, terms: &[i64], colourings: &[Colourings]) {
        let cell = |entry: &Colourings| Sums::cell(self.pawns, entry.automaton_index.into(), entry.whites);
        // A requirement without a column has no room for the pawns, and so no diagrams.
        let values =
            self.columns.iter().zip(terms).filter_map(|(&column, &value)| Some((column? as usize, value)));
        self.products.add(colourings.iter().map(|entry| (cell(entry), entry.count)), values);
    }
}
