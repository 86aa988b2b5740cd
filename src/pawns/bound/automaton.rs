//! The pawn rules as minimal deterministic automata over the files, which count each diagram once.

use std::collections::HashMap;
use std::ops::ControlFlow;

use super::crossings::{FileClass, NfaState, opposed_files_needed};
use super::numbering::Numbering;
use super::parallel::in_parallel;
use super::rule::Rule;
use super::variant::{Budget, Losses, Variant, captures};

/// The state that can never accept. It has this number in every layer.
pub const DEAD: u32 = 0;

/// Numbers of diagrams, indexed by the number of white pawns and then of black pawns.
pub type ByPawns = [[u64; 9]; 9];

pub struct Automaton {
    pub start: u32,
    /// For each file, the successor of each state for each file class. After the last file, state 1 accepts.
    layers: Vec<Vec<u32>>,
    classes: usize,
}

impl Automaton {
    pub fn next(&self, file: usize, state: u32, class: usize) -> u32 {
        self.layers[file][state as usize * self.classes + class]
    }

    /// The number of states to the left of a file.
    pub fn states(&self, file: usize) -> usize {
        self.layers.get(file).map_or(2, |layer| layer.len() / self.classes)
    }

    /// Minimises a graph whose state 0 is the start. States that are first reached after the last file need
    /// no edges.
    fn minimal(files: u8, edges: &[Vec<u32>], is_admitted: &[bool]) -> Automaton {
        let classes = edges[0].len();
        let mut reached = vec![vec![0u32]];
        for file in 1..usize::from(files) {
            let mut is_reached = vec![false; is_admitted.len()];
            let targets = reached[file - 1].iter().flat_map(|&state| &edges[state as usize]);
            targets.for_each(|&target| is_reached[target as usize] = true);
            reached.push((0..).zip(is_reached).filter_map(|(state, is)| is.then_some(state)).collect());
        }
        let mut names: Vec<u32> = is_admitted.iter().map(|&admits| admits.into()).collect();
        let mut layers = Vec::new();
        for states in reached.iter().rev() {
            let mut rows = Numbering::default();
            rows.number(vec![DEAD; classes]);
            let mut earlier_names = vec![DEAD; names.len()];
            for &state in states {
                let row = edges[state as usize].iter().map(|&target| names[target as usize]).collect();
                earlier_names[state as usize] = rows.number(row);
            }
            names = earlier_names;
            layers.insert(0, rows.items.concat());
        }
        Automaton { start: names[0], layers, classes }
    }

    /// Tromp's rule: at least `needed` opposed files.
    fn of_opposed_files(files: u8, classes: &[FileClass], needed: u8) -> Automaton {
        let edges_from =
            |seen: u8| classes.iter().map(move |class| needed.min(seen + u8::from(class.is_opposed)).into());
        let edges: Vec<Vec<u32>> = (0..=needed).map(|seen| edges_from(seen).collect()).collect();
        Automaton::minimal(files, &edges, &(0..=needed).map(|seen| seen == needed).collect::<Vec<_>>())
    }

    /// The file rule, made deterministic by the subset construction. Each set also holds every state that its
    /// members dominate, so that sets with the same future are equal.
    pub fn of_budget(files: u8, classes: &[FileClass], budget: Budget) -> Automaton {
        let nfa = Nfa::new(classes, budget);
        let mut sets = Numbering::default();
        sets.number(nfa.dominated[0].clone());
        let mut edges: Vec<Vec<u32>> = Vec::new();
        for _ in 0..files {
            for state in edges.len()..sets.items.len() {
                let best = nfa.best_of(&sets.items[state]);
                let successor =
                    |class| union(nfa.words, best.iter().map(|&nfa_state| &nfa.next[nfa_state][class]));
                edges.push((0..classes.len()).map(|class| sets.number(successor(class))).collect());
            }
        }
        let is_closed = |set: &Set| members(set).any(|nfa_state| nfa.nfa_states[nfa_state].is_closed());
        Automaton::minimal(files, &edges, &sets.items.iter().map(is_closed).collect::<Vec<_>>())
    }

    /// The same rule with the colours exchanged.
    fn swapped(&self, classes: &[FileClass]) -> Automaton {
        let swap = |class: &FileClass| FileClass { pawns: [class.pawns[1], class.pawns[0]], ..*class };
        let swaps: Vec<usize> = classes.iter().map(|class| class_index(classes, swap(class))).collect();
        let permute = |layer: &Vec<u32>| {
            layer.chunks(classes.len()).flat_map(|row| swaps.iter().map(|&class| row[class])).collect()
        };
        Automaton { layers: self.layers.iter().map(permute).collect(), ..*self }
    }

    /// Counts the accepted diagrams, given that file `f` can be filled with class `c` in `fillings[f][c]`
    /// ways.
    pub fn count(&self, classes: &[FileClass], fillings: &[Vec<u64>]) -> ByPawns {
        let mut counts = vec![ByPawns::default(); self.states(0)];
        counts[self.start as usize][0][0] = 1;
        for (file, fillings) in fillings.iter().enumerate() {
            let mut later = vec![ByPawns::default(); self.states(file + 1)];
            for (state, table) in (0..).zip(&counts).skip(1) {
                let cells =
                    (0..9).flat_map(|white| (0..9).map(move |black| (white, black, table[white][black])));
                let cells: Vec<_> = cells.filter(|&(_, _, count)| count > 0).collect();
                for (index, (class, &ways)) in classes.iter().zip(fillings).enumerate() {
                    let (target, added) = (self.next(file, state, index), class.pawns.map(usize::from));
                    if target == DEAD || ways == 0 {
                        continue;
                    }
                    for &(white, black, count) in &cells {
                        if white + added[0] <= 8 && black + added[1] <= 8 {
                            later[target as usize][white + added[0]][black + added[1]] += count * ways;
                        }
                    }
                }
            }
            counts = later;
        }
        counts[1]
    }
}

pub fn class_index(classes: &[FileClass], class: FileClass) -> usize {
    classes.binary_search(&class).expect("every class is listed")
}

/// A set of states of the nondeterministic automaton, with a bit for each.
type Set = Vec<u64>;

fn members(set: &Set) -> impl Iterator<Item = usize> {
    (0..).zip(set).flat_map(|(word, &bits)| {
        shakmaty::Bitboard(bits).into_iter().map(move |bit| 64 * word + usize::from(bit))
    })
}

fn union<'a>(words: usize, sets: impl Iterator<Item = &'a Set>) -> Set {
    let mut union = vec![0; words];
    for set in sets {
        union.iter_mut().zip(set).for_each(|(word, more)| *word |= more);
    }
    union
}

/// The file rule as a nondeterministic automaton, with every state that a budget allows. State 0 is the
/// start.
struct Nfa {
    nfa_states: Vec<NfaState>,
    words: usize,
    /// For each state, the states that it dominates.
    dominated: Vec<Set>,
    /// For each state and file class, the successors and the states that they dominate.
    next: Vec<Vec<Set>>,
}

impl Nfa {
    fn new(classes: &[FileClass], budget: Budget) -> Nfa {
        let mut numbering = Numbering::default();
        numbering.number(NfaState::start(budget));
        let mut extensions: Vec<Vec<Vec<u32>>> = Vec::new();
        while let Some(&nfa_state) = numbering.items.get(extensions.len()) {
            let over = |&class: &FileClass| {
                let mut found = Vec::new();
                let _ = nfa_state.extend(
                    class,
                    |_, _, _| true,
                    |next| {
                        found.push(numbering.number(next));
                        ControlFlow::<()>::Continue(())
                    },
                );
                found
            };
            extensions.push(classes.iter().map(over).collect());
        }
        let nfa_states = numbering.items;
        let words = nfa_states.len().div_ceil(64);
        let dominated_by = |nfa_state: &NfaState| {
            let bits = |others: &[NfaState]| {
                others.iter().rev().fold(0, |bits, &other| bits << 1 | u64::from(nfa_state.dominates(other)))
            };
            nfa_states.chunks(64).map(bits).collect()
        };
        let dominated: Vec<Set> = nfa_states.iter().map(dominated_by).collect();
        let cover =
            |found: &Vec<u32>| union(words, found.iter().map(|&nfa_state| &dominated[nfa_state as usize]));
        let next = extensions.iter().map(|by_class| by_class.iter().map(cover).collect()).collect();
        Nfa { nfa_states, words, dominated, next }
    }

    /// The members that no other member dominates.
    fn best_of(&self, set: &Set) -> Vec<usize> {
        let mut best = set.clone();
        for nfa_state in members(set) {
            if best[nfa_state / 64] >> (nfa_state % 64) & 1 == 1 {
                best.iter_mut()
                    .zip(&self.dominated[nfa_state])
                    .for_each(|(word, dominated)| *word &= !dominated);
                best[nfa_state / 64] |= 1 << (nfa_state % 64);
            }
        }
        members(&best).collect()
    }
}

/// An automaton for every budget. The first few ask for 0, 1, 2, ... opposed files.
pub struct Automata {
    pub classes: Vec<FileClass>,
    pub all: Vec<Automaton>,
    of_budget: HashMap<Budget, usize>,
    files: u8,
}

impl Automata {
    /// Uses Tromp's rule for every budget.
    pub fn of_opposed_files(variant: Variant) -> Automata {
        let (files, classes) = (variant.files, FileClass::all(variant.pawn_ranks()));
        let automata =
            (0..=files).map(|needed| Automaton::of_opposed_files(files, &classes, needed)).collect();
        Automata { classes, all: automata, of_budget: HashMap::new(), files }
    }

    /// Uses the file rule for budgets of up to `most_captures`, and Tromp's rule for larger ones.
    pub fn of_file_rule(variant: Variant, most_captures: u8, threads: usize) -> Automata {
        let Automata { classes, all: mut automata, mut of_budget, files } =
            Automata::of_opposed_files(variant);
        let most_men = most_captures.min(files + variant.pieces.count());
        let sides: Vec<Losses> = (0..=most_men)
            .flat_map(|men| (0..=men.min(files)).map(move |pawns| Losses { men, pawns }))
            .collect();
        let mut budgets: Vec<Budget> =
            sides.iter().flat_map(|&white| sides.iter().map(move |&black| [white, black])).collect();
        budgets.retain(|&budget| budget[0] <= budget[1] && captures(budget) <= most_captures);
        let built = in_parallel(&budgets, threads, |&budget| Automaton::of_budget(files, &classes, budget));
        for ([white, black], automaton) in budgets.into_iter().zip(built) {
            if white != black {
                of_budget.insert([black, white], automata.len());
                automata.push(automaton.swapped(&classes));
            }
            of_budget.insert([white, black], automata.len());
            automata.push(automaton);
        }
        Automata { classes, all: automata, of_budget, files }
    }

    /// The index of the automaton that applies the rules up to `last` to a budget.
    pub fn index(&self, budget: Budget, last: Rule) -> usize {
        match self.of_budget.get(&budget) {
            _ if last < Rule::OpposedFiles => 0,
            Some(&index) if last >= Rule::PawnFiles => index,
            _ => opposed_files_needed(self.files, budget).into(),
        }
    }
}
