//! The search for lines and its bounds, against a brute force on shakmaty's board.

use std::time::Instant;

use fastrand::Rng;
use shakmaty::{ByColor, CastlingMode, Chess, Position as _};

use super::patterns::Patterns;
use super::search::Target;
use crate::board::samples::position;
use crate::board::{Move, Position};
use crate::limits::{Allowance, Meter, NodeBudget, Signals};
use crate::mate::rules::{Aim, Play, Rules};
use crate::mate::samples::{SEEDS, children, random_moves, random_problem};
use crate::mate::solver::Solver;
use crate::notation::fen;
use crate::table::Arena;

type Lines = Vec<Vec<u16>>;

const GENRES: [(Play, Aim); 8] = [
    (Play::Help, Aim::Mate),
    (Play::Help, Aim::Stalemate),
    (Play::HelpSelf, Aim::Mate),
    (Play::Series, Aim::Mate),
    (Play::Series, Aim::Stalemate),
    (Play::SeriesHelp, Aim::Mate),
    (Play::SeriesHelp, Aim::Stalemate),
    (Play::SeriesSelf, Aim::Mate),
];

/// Every line of exactly `plies` plies that `is_end` accepts. The starter makes the first `series`
/// moves in a row.
fn brute_force(chess: &Chess, plies: u8, series: u8, is_end: &dyn Fn(&Chess) -> bool) -> Lines {
    let mut lines = Lines::new();
    for (mv, child) in children(chess) {
        let rests = match plies {
            1 => Vec::from_iter(is_end(&child).then(Vec::new)),
            _ if series <= 1 => brute_force(&child, plies - 1, 0, is_end),
            _ if child.is_check() => continue,
            _ => {
                let mut setup = child.to_setup(shakmaty::EnPassantMode::Legal);
                (setup.turn, setup.ep_square) = (!setup.turn, None);
                let passed = Position::from_setup(setup, CastlingMode::Chess960).unwrap().to_chess();
                brute_force(&passed, plies - 1, series - 1, is_end)
            }
        };
        lines.extend(rests.into_iter().map(|rest| [vec![mv.bits()], rest].concat()));
    }
    lines
}

fn expected(start: &Position, play: Play, aim: Aim, plies: u8) -> Lines {
    let is_reached =
        |chess: &Chess| if aim == Aim::Mate { chess.is_checkmate() } else { chess.is_stalemate() };
    let is_end = |chess: &Chess| match play {
        Play::HelpSelf | Play::SeriesSelf => {
            !chess.legal_moves().is_empty() && children(chess).all(|(_, child)| is_reached(&child))
        }
        _ => is_reached(chess),
    };
    let of_length = |length: u8| match play {
        Play::Series | Play::SeriesSelf => brute_force(&start.to_chess(), length, length, &is_end),
        Play::SeriesHelp if length > 1 => brute_force(&start.to_chess(), length, length - 1, &is_end),
        Play::Help | Play::HelpSelf if length % 2 == plies % 2 => {
            brute_force(&start.to_chess(), length, 0, &is_end)
        }
        _ => Lines::new(),
    };
    sorted((1..=plies).flat_map(of_length).collect())
}

fn sorted(mut lines: Lines) -> Lines {
    lines.sort();
    lines
}

fn found(
    arena: &Arena,
    rules: Rules,
    start: &Position,
    plies: u8,
    threads: usize,
    target: Option<Target>,
) -> Lines {
    let (signals, target) =
        (Signals::new(Instant::now()), target.unwrap_or_else(|| Target::new(&rules, start, plies)));
    let mut solver = Solver::new(arena, rules, threads, &signals, Allowance::default());
    let (lines, outcome) = solver.lines_towards(&target, start, plies, usize::MAX, false);
    outcome.unwrap();
    sorted(lines.iter().map(|line| line.iter().map(|mv| mv.bits()).collect()).collect())
}

#[test]
fn every_genre_agrees_with_brute_force() {
    // One table serves all cases, so an entry of one genre must not be taken for another's.
    let (mut rng, arena, mut solved) = (Rng::with_seed(1), Arena::new(1).unwrap(), [0; GENRES.len()]);
    let seeds = SEEDS.map(|seed| [(position(seed), 2), (position(seed), 3)]).concat();
    let random: Vec<_> = (0..60).map(|_| (random_problem(&mut rng), rng.u8(1..=4))).collect();
    for (start, plies) in seeds.into_iter().chain(random) {
        for (index, (play, aim)) in GENRES.into_iter().enumerate() {
            let lines = found(&arena, Rules::of_problem(play, aim), &start, plies, rng.usize(1..=2), None);
            assert_eq!(
                lines,
                expected(&start, play, aim, plies),
                "{} {play:?} {aim:?} {plies}",
                fen::write(&start)
            );
            solved[index] += usize::from(!lines.is_empty());
        }
    }
    assert!(solved.iter().all(|&count| count >= 4), "{solved:?}");
}

/// Gives the number of problems that had a solution.
fn compare_with_and_without_pruning(seed: u64, problems: usize) -> usize {
    let (mut rng, mut solved) = (Rng::with_seed(seed), 0);
    let [pruned, unpruned] = [(); 2].map(|()| Arena::new(8).unwrap());
    for _ in 0..problems {
        let (start, (play, aim), plies) =
            (random_problem(&mut rng), rng.choice(GENRES).unwrap(), rng.u8(3..=5));
        let lines = found(&pruned, Rules::of_problem(play, aim), &start, plies, 1, None);
        let all = found(&unpruned, Rules::of_problem(play, aim), &start, plies, 1, Some(Target::Unbounded));
        assert!(lines == all, "{} {play:?} {aim:?} {plies}", fen::write(&start));
        solved += usize::from(!lines.is_empty());
    }
    solved
}

#[test]
fn pruning_loses_no_solution() {
    assert!(compare_with_and_without_pruning(2, 120) >= 10);
}

#[test]
#[ignore = "takes minutes"]
fn pruning_loses_no_solution_of_20_000_problems() {
    let solved = compare_with_and_without_pruning(3, 20_000);
    assert!(solved >= 2000);
    println!("{solved} had a solution");
}

/// A random game that takes any mate or stalemate, and often the rarer moves; `None` if it meets neither.
fn game_to_an_end(rng: &mut Rng) -> Option<Vec<(Position, Move)>> {
    let (mut position, mut game) =
        (if rng.bool() { Position::default() } else { random_problem(rng) }, Vec::new());
    for _ in 0..150 {
        let moves = position.legal_moves();
        let ends = |mv: &Move| !position.play(*mv).has_legal_move();
        if let Some(last) = rng.choice(moves.iter().copied().filter(ends).collect::<Vec<_>>()) {
            game.push((position, last));
            return Some(game);
        }
        let rare = moves.iter().copied().find(|mv| mv.castling_side().is_some() || mv.is_en_passant());
        let mv = rare.or(rng.choice(moves))?;
        game.push((position.clone(), mv));
        position = position.play(mv);
    }
    None
}

/// This reaches the full boards and long lines that a brute force cannot.
#[test]
fn some_pattern_stays_within_reach_along_every_real_line() {
    let (mut rng, signals, is_done) = (Rng::with_seed(6), Signals::new(Instant::now()), Default::default());
    let budget = NodeBudget::new(&signals, Allowance::default());
    let (mut meter, mut checked) = (Meter::new(&budget, &is_done, u64::MAX), [0; 2]);
    for game in (0..700).filter_map(|_| game_to_an_end(&mut rng)) {
        let (last, mv) = game.last().unwrap();
        let aim = if last.play(*mv).in_check() { Aim::Mate } else { Aim::Stalemate };
        for plies in 1..=game.len().min(6) as u8 {
            let line = &game[game.len() - usize::from(plies)..];
            let start = &line[0].0;
            let Target::King(goal) = Target::new(&Rules::of_problem(Play::Help, aim), start, plies) else {
                unreachable!()
            };
            let moves = ByColor::new_with(|color| (plies + u8::from(color == start.turn())) / 2);
            let mut patterns = Patterns::new(&goal, 1 << 24);
            let Some(mut candidates) = patterns.find(start, moves, 3000, &mut meter) else { break };
            for (position, mv) in &line[..line.len() - 1] {
                let left = patterns.after(&candidates, position, *mv);
                candidates = left.unwrap_or_else(|| panic!("{} {aim:?} {plies}", fen::write(start)));
            }
            assert!(candidates.count() > 0, "{} {aim:?} {plies}", fen::write(start));
            checked[usize::from(aim == Aim::Mate)] += 1;
        }
    }
    assert!(checked.iter().all(|&count| count >= 200), "{checked:?}");
}

#[test]
fn proof_games_agree_with_brute_force() {
    let (mut rng, arena) = (Rng::with_seed(4), Arena::new(1).unwrap());
    // The initial array is too far from castling, promotion and en passant for a brute force.
    let starts = [
        fen::START,
        "4k2r/6p1/8/8/8/8/1P4P1/R3K3 w Qk",
        "1n2k3/2P2p2/8/4P3/8/8/6p1/4K2N b",
        "4k3/p1p5/8/1P6/6p1/8/5P1P/4K3 w",
    ];
    for case in 0..120 {
        let (start, plies) = (position(starts[case % 4]), rng.u8(2..=3) + u8::from(case % 3 == 0));
        let diagram = random_moves(&mut rng, start.clone(), plies);
        let board = diagram.to_setup().board;
        let lengths = (1..=plies).filter(|length| length % 2 == plies % 2);
        let expected = lengths
            .flat_map(|length| brute_force(&start.to_chess(), length, 0, &|chess| *chess.board() == board));
        let rules = Rules::of_problem(Play::Help, Aim::Diagram).towards(&diagram);
        assert_eq!(
            found(&arena, rules, &start, plies, 1 + case % 2, None),
            sorted(expected.collect()),
            "{board}"
        );
    }
}

#[test]
fn the_bound_of_proof_games_allows_every_stage_of_a_real_game() {
    let mut rng = Rng::with_seed(5);
    let mut rare_moves = [0; 3];
    for _ in 0..200 {
        let mut stages = vec![Position::default()];
        for _ in 0..rng.usize(4..90) {
            let last = stages.last().unwrap();
            let kinds =
                |mv: Move| [mv.castling_side().is_some(), mv.is_en_passant(), mv.promotion().is_some()];
            let rare = last.legal_moves().into_iter().find(|&mv| kinds(mv).contains(&true));
            let Some(mv) = rare.or(rng.choice(last.legal_moves())) else { break };
            rare_moves.iter_mut().zip(kinds(mv)).for_each(|(count, is_kind)| *count += usize::from(is_kind));
            stages.push(last.play(mv));
        }
        // The bound is tightest, and so likeliest to err, just before the end.
        for end in (1..stages.len()).step_by(3) {
            let bound = super::proof_game::DiagramBound::new(&stages[0], *stages[end]);
            for (index, stage) in stages[..end].iter().enumerate().skip(end.saturating_sub(10)) {
                let (plies, mover) = ((end - index) as u8, stage.turn());
                assert!(
                    bound.allows(stage, mover, plies.div_ceil(2)) && bound.allows(stage, !mover, plies / 2),
                    "{}",
                    fen::write(&stages[end])
                );
            }
        }
    }
    assert!(rare_moves.iter().all(|&count| count >= 5), "{rare_moves:?}");
}
