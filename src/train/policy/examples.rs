//! What one proof teaches: its positions with their moves, and positions that the search visited in vain.

use std::collections::HashMap;
use std::io;
use std::sync::Mutex;
use std::time::Instant;

use fastrand::Rng;

use crate::board::{Game, Move, Position};
use crate::limits::{Allowance, Signals};
use crate::mate::MateSearch;
use crate::mate::features::{Description, MoveFeatures};
use crate::mate::history::MoveHistory;
use crate::mate::policy::Policy;
use crate::mate::situation::Situation;
use crate::table::Arena;

const TABLE_MEGABYTES: usize = 16;
/// Shorter mates are always searched at full width.
const MIN_MOVES: u8 = 3;
/// The most positions that are read from one proof.
const MAX_PROOF_POSITIONS: usize = 3000;
/// Besides a proof's main line, this many of its positions are sampled for each move of the mate.
const SIDELINES_PER_MOVE: usize = 12;
const FAILURES: usize = 150;

/// A position as the search met it.
pub struct Visit {
    pub situation: Vec<u16>,
    /// The effort spent on the way there.
    pub spent: i32,
}

pub struct ProofPosition {
    pub visit: Visit,
    /// The one that mated comes first.
    pub moves: Vec<Description>,
    pub is_main_line: bool,
}

impl ProofPosition {
    fn new(features: &MoveFeatures, mv: Move, spent: i32, is_main_line: bool) -> ProofPosition {
        let others = features.situation.position.legal_moves().into_iter().filter(|&other| other != mv);
        let moves = [mv].into_iter().chain(others).map(|mv| features.describe(mv)).collect();
        ProofPosition {
            visit: Visit { situation: features.situation.inputs().to_vec(), spent },
            moves,
            is_main_line,
        }
    }
}

pub struct Examples {
    pub proof: Vec<ProofPosition>,
    pub failures: Vec<Visit>,
}

/// A position of the proof that is to become an example.
struct Wanted {
    mv: Move,
    is_main_line: bool,
    visits: usize,
    example: Option<ProofPosition>,
}

/// `None` if no mate of three moves or more is proved.
pub fn of_problem(
    root: &Position,
    moves: u8,
    policy: &Policy,
    nodes: u64,
    seed: u64,
) -> io::Result<Option<Examples>> {
    let search = MateSearch {
        game: &Game::new(root.clone()),
        root_moves: &root.legal_moves(),
        moves,
        keys: 1,
        seeks_longer: true,
        allowance: Allowance { nodes: Some(nodes), time: None },
        threads: 1,
        policy,
    };
    if search.root_moves.is_empty() {
        return Ok(None);
    }
    let (arena, signals) = (Arena::new(TABLE_MEGABYTES)?, Signals::new(Instant::now()));
    let result = search.run(&arena, &signals, &mut |_| {});
    let Some(line) = result.lines.first().filter(|line| line.len().div_ceil(2) >= MIN_MOVES.into()) else {
        return Ok(None);
    };
    let mut rng = Rng::with_seed(seed);
    let wanted = choose_positions(&search, &arena, line, &mut rng);

    // The features depend on what the search has learnt so far, so it is repeated and watched. Of the visits
    // to a position, and of those to all unproved ones, a uniform sample is kept.
    let state = Mutex::new((wanted, Vec::new(), 0, rng));
    let observe = |features: &MoveFeatures, spent| {
        let (wanted, failures, failed, rng) = &mut *state.lock().expect("only one thread searches");
        let situation = features.situation;
        let visit = || Visit { situation: situation.inputs().to_vec(), spent };
        if let Some(Wanted { mv, is_main_line, visits, example }) = wanted.get_mut(&situation.position.key())
        {
            *visits += 1;
            if rng.usize(..*visits) == 0 {
                *example = Some(ProofPosition::new(features, *mv, spent, *is_main_line));
            }
        } else if search.stored_mate(&arena, situation.position, situation.moves).is_none() {
            *failed += 1;
            if failures.len() < FAILURES {
                failures.push(visit());
            } else if let Some(slot) = failures.get_mut(rng.usize(..*failed)) {
                *slot = visit();
            }
        }
    };
    search.run_observed(&Arena::new(TABLE_MEGABYTES)?, &signals, &mut |_| {}, Some(&observe));
    let (wanted, failures, ..) = state.into_inner().expect("only one thread searches");
    let mut wanted: Vec<_> = wanted.into_iter().collect();
    wanted.sort_unstable_by_key(|&(key, _)| key);
    let mut proof: Vec<_> = wanted.into_iter().filter_map(|(_, wanted)| wanted.example).collect();
    // The full search finds short mates before the selective one starts, and then only the key is learnt.
    if proof.is_empty() && line.len() % 2 == 1 {
        let features =
            MoveFeatures { situation: &Situation::new(root, moves, &[]), history: &MoveHistory::default() };
        proof.push(ProofPosition::new(&features, line[0], 0, true));
    }
    Ok(Some(Examples { proof, failures }))
}

/// The attacker's positions on the main line, and a sample of the others that favours the longer mates.
fn choose_positions(
    search: &MateSearch,
    arena: &Arena,
    line: &[Move],
    rng: &mut Rng,
) -> HashMap<u64, Wanted> {
    let wanted = |mv, is_main_line| Wanted { mv, is_main_line, visits: 0, example: None };
    let (mut chosen, mut open) = (HashMap::new(), Vec::new());
    let mut position = search.game.position().clone();
    for (index, &mv) in line.iter().enumerate() {
        let plies = line.len() - index;
        if plies % 2 == 1 {
            chosen.insert(position.key(), wanted(mv, true));
        } else {
            open.push((position.clone(), (plies / 2) as u8));
        }
        position = position.play(mv);
    }

    let (mut seen, mut sidelines) = (std::collections::HashSet::new(), Vec::new());
    let mut next = 0;
    while let Some((defending, moves)) = open.get(next).cloned().filter(|_| seen.len() < MAX_PROOF_POSITIONS)
    {
        next += 1;
        for position in defending.legal_moves().into_iter().map(|mv| defending.play(mv)) {
            if let Some((mv, length @ 2..)) = search.stored_mate(arena, &position, moves)
                && !chosen.contains_key(&position.key())
                && seen.insert(position.key())
            {
                sidelines.push((rng.f32() / f32::from(length).powi(3), position.key(), mv));
                open.push((position.play(mv), length - 1));
            }
        }
    }
    sidelines.sort_by(|one, other| one.0.total_cmp(&other.0));
    let sample = sidelines.into_iter().take(SIDELINES_PER_MOVE * line.len().div_ceil(2));
    chosen.extend(sample.map(|(_, key, mv)| (key, wanted(mv, false))));
    chosen
}
