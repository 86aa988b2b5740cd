//! How the positions are divided for counting, and where each part is rounded up.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering};

use num_bigint::BigInt;

use super::automaton::Automata;
use super::parallel::in_parallel;
use super::placements::{Placer, Sums};
use super::profiles::TermTable;
use super::rights::{Case, Rights};
use super::rule::Totals;
use super::terms::{Depth, Expansion};
use super::variant::{Pieces, Variant};
use super::{coarse, profiles};

/// Each thread takes some hundreds of megabytes.
const MOST_THREADS: usize = 4;

/// The bound after each rule. `progress` is told how many jobs are done, and of how many.
pub fn bounds(threads: usize, progress: &(dyn Fn(usize, usize) + Sync)) -> Totals {
    Partition::chess().count(threads.min(MOST_THREADS), progress)
}

/// The positions with certain rights and numbers of pawns.
pub struct Part {
    pub rights: Rights,
    pub pawns: RangeInclusive<u8>,
    /// Whether the file rule is applied. Otherwise Tromp's weaker rule of opposed files is.
    pub has_file_rule: bool,
    /// How far attacks on the king are counted. `None` ignores them, and the bishops' colours too.
    pub depth: Option<Depth>,
}

pub struct Partition {
    pub variant: Variant,
    /// The sets of pieces that White may have, and Black.
    pub armies: [Vec<Pieces>; 2],
    /// With more captures than this, the rule of opposed files replaces the file rule.
    pub file_rule_captures: u8,
    /// With more captures than this, attacks on the king are ignored.
    pub king_rule_captures: u8,
    /// The result is a bound only if every position is in some part.
    pub parts: Vec<Part>,
}

/// Work for one thread: one number of pawns with some tables of terms, or else a whole part, counted
/// coarsely.
struct Job<'a> {
    part: &'a Part,
    tables: Option<(u8, Vec<&'a TermTable>)>,
}

impl Partition {
    /// The largest parts are counted most exactly. Nine positions in ten have at most six pawns, nearly all
    /// have three to six captures, and one in a hundred has a castling or en passant right.
    pub fn chess() -> Partition {
        let attacks = |attack_pairs, has_pawn_checks| Some(Depth { attack_pairs, has_pawn_checks });
        let parts = [
            (Rights::None, 0..=5, true, attacks(3, true)),
            (Rights::None, 6..=6, true, attacks(2, true)),
            (Rights::None, 7..=8, true, attacks(2, false)),
            (Rights::None, 9..=9, true, attacks(1, false)),
            (Rights::None, 10..=16, true, None),
            (Rights::EnPassant, 0..=6, true, attacks(1, false)),
            (Rights::EnPassant, 7..=8, false, attacks(1, false)),
            (Rights::EnPassant, 9..=16, false, None),
            (Rights::Castling, 0..=6, true, attacks(1, false)),
            (Rights::Castling, 7..=16, true, None),
            (Rights::Both, 0..=16, false, None),
        ];
        Partition {
            variant: Variant::CHESS,
            armies: [Variant::CHESS.armies(), Variant::CHESS.armies()],
            file_rule_captures: 5,
            king_rule_captures: 7,
            parts: parts
                .map(|(rights, pawns, has_file_rule, depth)| Part { rights, pawns, has_file_rule, depth })
                .into(),
        }
    }

    /// `progress` is told how many jobs are done, and of how many.
    pub fn count(&self, threads: usize, progress: &(dyn Fn(usize, usize) + Sync)) -> Totals {
        let variant = self.variant;
        let all_automata = [
            Automata::of_opposed_files(variant),
            Automata::of_file_rule(variant, self.file_rule_captures, threads),
        ];
        let tables = in_parallel(&self.parts, threads, |part| {
            let expansion = |depth| Expansion::new(variant, &Case::all(variant, part.rights), depth);
            part.depth.map(|depth| TermTable::all(variant, expansion(depth)))
        });
        let jobs: Vec<Job> = self
            .parts
            .iter()
            .zip(&tables)
            .flat_map(|(part, tables)| Job::all(part, tables.as_deref()))
            .collect();
        let done = AtomicUsize::new(0);
        let counts = in_parallel(&jobs, threads, |job| {
            let placer = Placer {
                variant,
                armies: &self.armies,
                king_rule_captures: self.king_rule_captures,
                automata: &all_automata[usize::from(job.part.has_file_rule)],
            };
            let sums = job.sums(variant, placer.automata);
            let totals: Vec<Totals> = sums.iter().map(|sums| placer.totals(sums)).collect();
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, jobs.len());
            totals
        });
        // Exchanging the colours pairs the positions with White to move with the others.
        std::array::from_fn(|rule| 2 * counts.iter().flatten().map(|totals| &totals[rule]).sum::<BigInt>())
    }
}

impl<'a> Job<'a> {
    fn all(part: &'a Part, tables: Option<&'a [TermTable]>) -> Vec<Job<'a>> {
        let Some(tables) = tables else { return vec![Job { part, tables: None }] };
        // Terms that prescribe a pawn have many profiles but few requirements. A separate job keeps their
        // rows short.
        let families: (Vec<_>, Vec<_>) = tables.iter().partition(|table| table.prescribed_files == [0; 2]);
        let families = <[_; 2]>::from(families).into_iter().filter(|family| !family.is_empty());
        let jobs_of = |family: Vec<_>| {
            part.pawns.clone().rev().map(move |pawns| Job { part, tables: Some((pawns, family.clone())) })
        };
        families.flat_map(jobs_of).collect()
    }

    fn sums(&self, variant: Variant, automata: &Automata) -> Vec<Sums> {
        match &self.tables {
            Some((pawns, tables)) => vec![profiles::sum_terms(variant, automata, tables, *pawns)],
            None => coarse::sum_cases(
                variant,
                automata,
                &Case::all(variant, self.part.rights),
                self.part.pawns.clone(),
            ),
        }
    }
}
