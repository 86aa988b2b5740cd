//! How the positions are divided for counting, and where each part is rounded up.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering};

use num_bigint::BigInt;

use super::automaton::Gates;
use super::placements::{Placer, Sums};
use super::profiles::Funnel;
use super::rights::{Case, Rights};
use super::terms::{Depth, Expansion};
use super::variant::{Pieces, Variant};
use super::{Totals, coarse, in_parallel, profiles};

/// The positions with certain rights and numbers of pawns.
pub struct Part {
    pub rights: Rights,
    pub pawns: RangeInclusive<u8>,
    /// Otherwise the opposed files stand in for it.
    pub has_file_rule: bool,
    /// `None` ignores the kings and the bishops' colours.
    pub depth: Option<Depth>,
}

pub struct Plan {
    pub variant: Variant,
    /// The sets of pieces that White may have, and Black.
    pub armies: [Vec<Pieces>; 2],
    /// With more captures, the opposed files stand in for the file rule.
    pub file_rule_captures: u8,
    /// With more captures, the waiting king may be attacked.
    pub king_rule_captures: u8,
    /// For a bound, every position must be in one.
    pub parts: Vec<Part>,
}

/// Work for one thread. Without funnels it is the whole part, counted coarsely.
struct Job<'a> {
    part: &'a Part,
    funnels: Option<(u8, Vec<&'a Funnel>)>,
}

impl Plan {
    /// The effort goes where the positions are: nine in ten have at most six pawns, nearly all have
    /// three to six captures, and one in a hundred has a right.
    pub fn chess() -> Plan {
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
        Plan {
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
        let all_gates = [
            Gates::of_opposed_files(variant),
            Gates::of_file_rule(variant, self.file_rule_captures, threads),
        ];
        let funnels = in_parallel(&self.parts, threads, |part| {
            let expansion = |depth| Expansion::new(variant, &Case::all(variant, part.rights), depth);
            part.depth.map(|depth| Funnel::all(variant, expansion(depth)))
        });
        let jobs: Vec<Job> = self
            .parts
            .iter()
            .zip(&funnels)
            .flat_map(|(part, funnels)| Job::all(part, funnels.as_deref()))
            .collect();
        let done = AtomicUsize::new(0);
        let counts = in_parallel(&jobs, threads, |job| {
            let placer = Placer { plan: self, gates: &all_gates[usize::from(job.part.has_file_rule)] };
            let sums = job.sums(variant, placer.gates);
            let totals: Vec<Totals> = sums.iter().map(|sums| placer.totals(sums)).collect();
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, jobs.len());
            totals
        });
        // Exchanging the colours pairs the positions with White to move with the others.
        std::array::from_fn(|rule| 2 * counts.iter().flatten().map(|totals| &totals[rule]).sum::<BigInt>())
    }
}

impl<'a> Job<'a> {
    fn all(part: &'a Part, funnels: Option<&'a [Funnel]>) -> Vec<Job<'a>> {
        let Some(funnels) = funnels else { return vec![Job { part, funnels: None }] };
        // Terms that prescribe a pawn have many profiles but few demands, so they go by themselves.
        let families: (Vec<_>, Vec<_>) = funnels.iter().partition(|funnel| funnel.marks == [0; 2]);
        let families = <[_; 2]>::from(families).into_iter().filter(|family| !family.is_empty());
        let jobs_of = |family: Vec<_>| {
            part.pawns.clone().rev().map(move |pawns| Job { part, funnels: Some((pawns, family.clone())) })
        };
        families.flat_map(jobs_of).collect()
    }

    fn sums(&self, variant: Variant, gates: &Gates) -> Vec<Sums> {
        match &self.funnels {
            Some((pawns, funnels)) => vec![profiles::sum_terms(variant, gates, funnels, *pawns)],
            None => coarse::sum_cases(
                variant,
                gates,
                &Case::all(variant, self.part.rights),
                self.part.pawns.clone(),
            ),
        }
    }
}
