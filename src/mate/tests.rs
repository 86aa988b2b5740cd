//! The prover against a plain brute force on shakmaty's board.

use std::time::Instant;

use fastrand::Rng;
use proptest::prelude::*;
use shakmaty::{Chess, EnPassantMode, Position as _, Setup};

use super::in_one::mating_move;
use super::policy::Policy;
use super::rules::{NonTrivial, Restrictions};
use super::samples::{SEEDS, children, random_problem};
use super::*;
use crate::board::samples::{composed_position, game, position, random_line, seeded};
use crate::board::{Game, Move, Position};
use crate::limits::{Allowance, NodeBudget, Signals};
use crate::notation::fen;
use crate::table::{Arena, ProofTable};

fn is_reached(chess: &Chess, aim: Aim) -> bool {
    (aim == Aim::Mate && chess.is_checkmate()) || (aim == Aim::Stalemate && chess.is_stalemate())
}

/// With `history`, the earlier positions of a game, its drawing rules apply.
struct BruteForce {
    play: Play,
    aim: Aim,
    is_quodlibet: bool,
    history: Option<Vec<Chess>>,
}

impl BruteForce {
    fn visit(&mut self, chess: &Chess, search: impl FnOnce(&mut Self) -> bool) -> bool {
        let is_drawn = |history: &Vec<Chess>| {
            chess.halfmoves() >= 100 || history.iter().filter(|&earlier| earlier == chess).count() >= 2
        };
        if self.history.as_ref().is_some_and(is_drawn) {
            return false;
        }
        self.history.iter_mut().for_each(|history| history.push(chess.clone()));
        let wins = search(self);
        self.history.as_mut().and_then(Vec::pop);
        wins
    }

    /// The legal moves, or only the mates where a reflex rule obliges the mover to give one.
    fn allowed(&self, chess: &Chess, is_attacker: bool) -> Vec<(Move, Chess)> {
        let mut allowed: Vec<_> = children(chess).collect();
        let is_obliged = self.play == Play::Reflex || (self.play == Play::SemiReflex && !is_attacker);
        if is_obliged && allowed.iter().any(|(_, child)| child.is_checkmate()) {
            allowed.retain(|(_, child)| child.is_checkmate());
        }
        allowed
    }

    fn attack(&mut self, chess: &Chess, moves: u8) -> bool {
        moves > 0
            && self.visit(chess, |force| {
                force.allowed(chess, true).iter().any(|(_, child)| force.defence_fails(child, moves - 1))
            })
    }

    fn defence_fails(&mut self, chess: &Chess, moves: u8) -> bool {
        let is_self = self.play != Play::Direct;
        if chess.legal_moves().is_empty() {
            return (!is_self || self.is_quodlibet) && is_reached(chess, self.aim);
        }
        (moves > 0 || is_self)
            && self.visit(chess, |force| {
                let defences = force.allowed(chess, false);
                defences
                    .iter()
                    .all(|(_, child)| (is_self && is_reached(child, force.aim)) || force.attack(child, moves))
            })
    }

    fn keys(&mut self, chess: &Chess, moves: u8) -> Vec<Move> {
        let attacks = self.allowed(chess, true).into_iter();
        sorted(attacks.filter(|(_, child)| self.defence_fails(child, moves - 1)).map(|(mv, _)| mv).collect())
    }
}

fn sorted(mut moves: Vec<Move>) -> Vec<Move> {
    moves.sort_by_key(|mv| mv.bits());
    moves
}

fn with_solver<R>(aim: impl Into<Rules>, threads: usize, work: impl FnOnce(&mut Solver) -> R) -> R {
    work(&mut Solver::new(
        &Arena::new(1).unwrap(),
        aim,
        threads,
        &Signals::new(Instant::now()),
        Allowance::default(),
    ))
}

fn search_in(arena: &Arena, game: &Game, moves: u8, keys: usize, threads: usize) -> MateResult {
    let root_moves = &game.position().legal_moves();
    let search = MateSearch {
        game,
        root_moves,
        moves,
        keys,
        seeks_longer: true,
        allowance: Allowance::default(),
        threads,
        policy: Policy::embedded(),
    };
    search.run(arena, &Signals::new(Instant::now()), &mut |_| {})
}

fn search_mate(game: &Game, moves: u8) -> MateResult {
    search_in(&Arena::new(1).unwrap(), game, moves, 1, 1)
}

#[track_caller]
fn assert_ends_in_mate(start: &Position, line: &[Move]) {
    let end = line
        .iter()
        .fold(start.to_chess(), |chess, &mv| children(&chess).find(|&(legal, _)| legal == mv).unwrap().1);
    assert!(end.is_checkmate(), "{line:?}");
}

/// Random boards seldom hold a stalemate or a selfmate, so these are a few random plies from one.
fn near_a_goal() -> impl Strategy<Value = Position> {
    const SEEDS: [&str; 8] = [
        "8/8/8/3Q4/8/kp6/p1R5/K7 w",
        "8/8/8/8/1p4R1/k7/p1Q5/K7 w",
        "k7/2K5/1P6/8/8/8/7B/8 w",
        "8/8/8/8/7p/1R6/p7/k1K5 w",
        "8/5P1k/5K2/8/8/8/8/8 w",
        "8/8/8/8/8/6p1/4R3/R3K2k w Q",
        "4k2r/R7/8/4K3/8/8/8/1Q6 w k",
        "8/8/8/6pp/5p1k/5K2/6PB/8 w",
    ];
    let walk = (proptest::sample::select(&SEEDS[..]), proptest::collection::vec(any::<usize>(), 0..3));
    let walked = walk.prop_map(|(fen, choices)| {
        choices.into_iter().fold(position(fen), |position, choice| {
            let moves = position.legal_moves();
            choice.checked_rem(moves.len()).map_or(position.clone(), |index| position.play(moves[index]))
        })
    });
    prop_oneof![walked, composed_position(2..7)]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn mate_in_one_is_found_exactly_where_there_is_one(line in random_line()) {
        for (position, _) in line.steps() {
            let mates: Vec<Move> = position.legal_moves().into_iter().filter(|&mv| {
                let child = position.play(mv);
                child.in_check() && child.to_chess().is_checkmate()
            }).collect();
            let found = mating_move(&position);
            prop_assert!(found.map_or(mates.is_empty(), |mv| mates.contains(&mv)), "{}", fen::write(&position));
        }
    }
}

#[test]
fn the_rare_mates_in_one_are_found() {
    for fen in [
        "8/8/8/8/8/8/R7/R3K2k w Q",
        "4rkr1/4p1p1/8/8/8/8/8/4K2R w K",
        "2B5/8/8/k1pP3R/7R/8/1R6/7K w - c6",
        "6nb/5Ppk/7p/8/8/8/8/K7 w",
    ] {
        assert_ends_in_mate(&position(fen), &[mating_move(&position(fen)).expect(fen)]);
    }
}

const FORCED_GENRES: [(Play, Aim); 6] = [
    (Play::Direct, Aim::Mate),
    (Play::Direct, Aim::Stalemate),
    (Play::DirectSelf, Aim::Mate),
    (Play::DirectSelf, Aim::Stalemate),
    (Play::Reflex, Aim::Mate),
    (Play::SemiReflex, Aim::Mate),
];

#[test]
fn keys_and_refutations_agree_with_brute_force() {
    // One table serves all cases, so an entry of one genre must not be taken for another's.
    let (mut rng, arena, mut solved) = (Rng::with_seed(6), Arena::new(1).unwrap(), [0; FORCED_GENRES.len()]);
    let signals = Signals::new(Instant::now());
    for case in 0..160 {
        let position = SEEDS.get(case).map_or_else(|| random_problem(&mut rng), |seed| position(seed));
        let (chess, legal) = (position.to_chess(), position.legal_moves());
        for (index, (play, aim)) in FORCED_GENRES.into_iter().enumerate() {
            let is_quodlibet = rng.u8(0..4) == 0;
            let mut force = BruteForce { play, aim, is_quodlibet, history: None };
            let rules = Rules::of_problem(play, aim).with(Provisos { is_quodlibet, ..Provisos::default() });
            let mut solver = Solver::new(&arena, rules, 1 + case % 2, &signals, Allowance::default());
            // The longer question comes first, to leave entries that the shorter must not misread.
            for moves in (1..=2 + u8::from(case % 6 == index)).rev() {
                let context = format!("{} {play:?} {aim:?} {moves} {is_quodlibet}", fen::write(&position));
                let (keys, fails) = (force.keys(&chess, moves), force.defence_fails(&chess, moves - 1));
                assert_eq!(sorted(solver.working(&position, &legal, moves).unwrap()), keys, "{context}");
                assert_eq!(solver.defence_fails(&position, moves - 1).unwrap(), fails, "{context}");
                solved[index] += usize::from(!keys.is_empty() && !is_quodlibet);
            }
        }
    }
    assert!(solved.iter().all(|&count| count >= 5), "{solved:?}");
}

#[test]
fn restrictions_may_hide_keys_but_make_no_false_one() {
    let (mut rng, mut hidden, mut kept) = (Rng::with_seed(7), 0, 0);
    for _ in 0..150 {
        let (position, (play, aim)) = (random_problem(&mut rng), rng.choice(FORCED_GENRES).unwrap());
        let keys = |restrictions| {
            let rules = Rules::of_problem(play, aim).with(Provisos { restrictions, ..Provisos::default() });
            with_solver(rules, 1, |solver| solver.working(&position, &position.legal_moves(), 3).unwrap())
        };
        let mut limit = || rng.bool().then(|| rng.u8(0..3));
        let non_trivial = limit().map(|spare| NonTrivial { spare, moves: 0 });
        let (all, some) = (
            keys(Restrictions::default()),
            keys(Restrictions { threat: limit(), flights: limit(), non_trivial }),
        );
        assert!(some.iter().all(|key| all.contains(key)), "{}", fen::write(&position));
        (hidden, kept) = (hidden + all.len() - some.len(), kept + some.len());
        // A limit that nothing exceeds hides nothing.
        assert_eq!(keys(Restrictions { flights: Some(8), ..Restrictions::default() }), all);
    }
    assert!(hidden >= 5 && kept >= 20, "{hidden} {kept}");
}

proptest! {
    #![proptest_config(seeded(160))]

    #[test]
    fn a_mate_search_obeys_the_games_drawing_rules(
        start in near_a_goal(),
        halfmoves in prop_oneof![Just(0u32), 86u32..98],
        shuffle in proptest::option::of(any::<[usize; 2]>()),
        moves in 1u8..=3,
        threads in 1usize..=2,
    ) {
        let start = Position::from_setup(Setup { halfmoves, ..start.to_chess().to_setup(EnPassantMode::Legal) }, shakmaty::CastlingMode::Chess960).unwrap();
        let (mut game, mut history) = (Game::new(start.clone()), Vec::new());
        // Two moves out and back again, as far as that is legal, and then out once more.
        let mut played = Vec::new();
        for ply in (0..7).filter(|_| shuffle.is_some()) {
            let legal = game.position().legal_moves();
            let back = played.len().checked_sub(2).map(|index| played[index]).map(|mv: Move| Move::normal(mv.to(), mv.from(), false));
            let chosen = back.or_else(|| shuffle?[ply].checked_rem(legal.len()).map(|index| legal[index]));
            let Some(mv) = chosen.filter(|mv| legal.contains(mv)) else { break };
            history.push(game.position().to_chess());
            game.play(mv);
            played.push(mv);
        }
        let (root, chess) = (game.position(), game.position().to_chess());
        prop_assume!(root.has_legal_move());
        history.push(chess.clone());
        let mut force = BruteForce { play: Play::Direct, aim: Aim::Mate, is_quodlibet: false, history: Some(history) };

        // Proofs without the history are in the table already, and must not be taken over.
        let arena = Arena::new(1).unwrap();
        let fresh = Position::from_setup(Setup { halfmoves: 0, ..root.to_setup() }, shakmaty::CastlingMode::Chess960).unwrap();
        search_in(&arena, &Game::new(fresh), moves, usize::MAX, 1);
        let result = search_in(&arena, &game, moves, usize::MAX, threads);

        let (wins, losses): (Vec<_>, Vec<_>) = result.lines.iter().partition(|line| line.len() % 2 == 1);
        prop_assert_eq!(sorted(wins.iter().map(|line| line[0]).collect()), force.keys(&chess, moves));
        let mut is_mated_within = |moves| children(&chess).all(|(_, child)| force.attack(&child, moves));
        prop_assert_eq!(!losses.is_empty(), is_mated_within(moves));
        prop_assert!(losses.iter().all(|line| is_mated_within((line.len() / 2) as u8)));
        prop_assert!(wins.iter().all(|line| force.keys(&chess, line.len().div_ceil(2) as u8).contains(&line[0])));
        result.lines.iter().for_each(|line| assert_ends_in_mate(root, line));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Too deep for the brute force, so the full search, which it has checked, is the judge.
    #[test]
    fn selective_proofs_and_their_lengths_hold_at_full_width(position in near_a_goal(), threads in 1usize..=2) {
        prop_assume!(position.has_legal_move());
        let allowance = Allowance { nodes: Some(300_000), time: None };
        let search = MateSearch { game: &Game::new(position.clone()), root_moves: &position.legal_moves(), moves: 6, keys: 2, seeks_longer: true, allowance, threads, policy: Policy::embedded() };
        for line in search.run(&Arena::new(1).unwrap(), &Signals::new(Instant::now()), &mut |_| {}).lines {
            assert_ends_in_mate(&position, &line);
            let defending = if line.len() % 2 == 1 { position.play(line[0]) } else { position.clone() };
            prop_assert!(with_solver(Aim::Mate, 1, |solver| solver.defence_fails(&defending, (line.len() / 2) as u8).unwrap()));
        }
    }
}

#[test]
fn the_fifty_move_rule_and_repetition_each_spoil_a_mate() {
    let length = |fen, moves| search_mate(&game(fen, moves), 2).lines.first().map(Vec::len);
    assert_eq!(length("7k/8/5K2/8/8/8/8/R7 w - - 97", ""), Some(3));
    assert_eq!(length("7k/8/5K2/8/8/8/8/R7 w - - 98", ""), None);
    // Black's only move leads to a position that has stood twice.
    let shuffle = "h8g8 a1b1 g8h8 b1a1 h8g8 a1b1 g8h8 b1a1";
    assert_eq!(
        (length("7k/8/6K1/8/8/8/8/R7 b", ""), length("7k/8/6K1/8/8/8/8/R7 b", shuffle)),
        (Some(2), None)
    );
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn shortening_ends_at_the_length_that_the_full_search_finds(position in near_a_goal(), mover_attacks: bool) {
        prop_assume!(position.has_legal_move());
        let (game, arena, signals) = (Game::new(position.clone()), Arena::new(1).unwrap(), Signals::new(Instant::now()));
        let mut search = ShortestMate::new(&game, &position.legal_moves(), mover_attacks);
        search.undercut(8);
        for _ in 0..20 {
            search.advance(ProofTable::new(&arena, 1), &NodeBudget::new(&signals, Allowance::default()), 200_000);
        }
        let is_mate_within = |moves| with_solver(Aim::Mate, 1, |solver| match mover_attacks {
            true => !solver.quickest(&position, moves).unwrap().is_empty(),
            false => solver.defence_fails(&position, moves).unwrap(),
        });
        let length = search.line.as_ref().map(|line| line.len().div_ceil(2) as u8);
        prop_assert_eq!(length, (1..=3).find(|&moves| is_mate_within(moves)));
        search.line.iter().for_each(|line| assert_ends_in_mate(&position, line));
    }
}

#[test]
fn giving_up_disproves_nothing() {
    let game = game("8/8/8/4k3/8/8/8/KR6 w", "");
    let allowance = Allowance { nodes: Some(20_000), time: None };
    let search = MateSearch {
        game: &game,
        root_moves: &game.position().legal_moves(),
        moves: 16,
        keys: 1,
        seeks_longer: false,
        allowance,
        threads: 1,
        policy: Policy::embedded(),
    };
    let result = search.run(&Arena::new(1).unwrap(), &Signals::new(Instant::now()), &mut |_| {});
    assert!(result.lines.is_empty() && (1..8).contains(&result.disproved), "{result:?}");
}
