//! The search as a whole.

use std::time::Instant;

use proptest::prelude::*;
use shakmaty::{CastlingMode, Chess, Position as _};

use super::*;
use crate::board::samples::{START, composed_position, find_move, game, random_line, seeded};
use crate::board::{Game, Move};
use crate::limits::Limits;
use crate::notation::moves::coordinates;
use crate::score::{Bound, Score};

/// Every iteration's report, then the final one.
fn reports(request: &Request, threads: usize) -> Vec<Analysis> {
    let search = || {
        let (arena, mut searcher, mut all) = (Arena::new(1).unwrap(), Searcher::default(), Vec::new());
        searcher.set_threads(threads).unwrap();
        let last = searcher.search(
            &arena,
            Network::embedded(),
            request,
            &Signals::new(Instant::now()),
            &mut |progress| {
                if let Progress::Iteration(analysis) = progress {
                    all.push(analysis);
                }
            },
        );
        all.push(last);
        all
    };
    std::thread::scope(|scope| {
        searching_thread("search").spawn_scoped(scope, search).unwrap().join().unwrap()
    })
}

fn search(game: &Game, limits: Limits) -> Analysis {
    reports(&Request::new(game, limits), 1).pop().unwrap()
}

fn depth(depth: u32) -> Limits {
    Limits { depth: Some(depth), ..Limits::default() }
}

fn nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

fn best_move(analysis: &Analysis) -> String {
    coordinates(analysis.best_move().unwrap(), CastlingMode::Standard)
}

#[test]
fn mates_are_found_with_their_length() {
    for (fen, key, score) in [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - -", "a1a8", Score::mate_in(1)),
        ("5r1k/6pp/7N/3Q4/8/8/8/K7 w - -", "d5g8", Score::mate_in(3)),
        // A queen would stalemate.
        ("8/5P1k/5K2/8/8/8/8/8 w - -", "f7f8r", Score::mate_in(3)),
        ("7k/8/6K1/8/8/8/8/R7 b - -", "h8g8", Score::mated_in(2)),
    ] {
        let analysis = search(&game(fen, ""), depth(12));
        assert_eq!((best_move(&analysis).as_str(), analysis.best().score), (key, score), "{fen}");
    }
}

#[test]
fn mate_on_the_last_ply_beats_the_fifty_move_rule_and_later_mates_do_not() {
    assert_eq!(search(&game("7k/8/6K1/8/8/8/8/R7 w - - 99", ""), depth(5)).best().score, Score::mate_in(1));
    assert_eq!(search(&game("7k/8/5K2/8/8/8/8/R7 w - - 97", ""), depth(9)).best().score, Score::mate_in(3));
    assert_eq!(search(&game("7k/8/5K2/8/8/8/8/R7 w - - 98", ""), depth(9)).best().score, Score::DRAW);
}

#[test]
fn a_lost_side_takes_a_third_repetition_but_not_a_second() {
    let fen = "6nk/8/8/8/8/8/8/KQR5 b - -";
    let third = search(&game(fen, "g8f6 c1d1 f6g8 d1c1 g8f6 c1d1 f6g8 d1c1"), depth(6));
    assert_eq!((best_move(&third).as_str(), third.best().score), ("g8f6", Score::DRAW));
    assert_eq!(third.best().moves.len(), 1);
    assert!(search(&game(fen, "g8f6 c1d1 f6g8 d1c1"), depth(6)).best().score < Score::estimate(-300));
}

#[test]
fn node_limits_are_exact_and_repeatable() {
    let game = game(START, "e2e4 c7c5");
    for limit in [1, 37, 5000, 40_001] {
        let (first, second) = (search(&game, nodes(limit)), search(&game, nodes(limit)));
        assert_eq!((first.nodes, &first.lines), (limit, &second.lines));
        assert!(game.position().is_legal(first.best_move().unwrap()));
    }
}

#[test]
fn several_lines_are_distinct_ordered_and_within_the_root_moves() {
    let game = game(START, "");
    let allowed = ["a2a3", "e2e4", "g2g4"].map(|text| find_move(game.position(), text));
    let request = Request { lines: 5, root_moves: allowed.into(), ..Request::new(&game, depth(6)) };
    for analysis in reports(&request, 1) {
        assert!(analysis.lines.is_sorted_by(|better, worse| better.score >= worse.score));
        assert_eq!(analysis.lines.len(), 3);
        assert!(allowed.iter().all(|&mv| analysis.lines.iter().any(|line| line.moves[0] == mv)));
    }
}

#[test]
fn a_mate_score_without_its_line_is_only_a_bound() {
    let game = game("7k/8/5K2/8/8/8/8/R7 w - -", "");
    let moves = vec![find_move(game.position(), "f6g6")];
    let line = Line { depth: 3, selective_depth: 3, score: Score::mate_in(3), bound: Bound::Exact, moves };
    assert_eq!(line.checked(&game).bound, Bound::Lower);
}

#[test]
fn the_elementary_mates_are_won() {
    for fen in ["8/8/8/4k3/8/8/8/KQ6 w", "8/8/8/4k3/8/8/8/KR6 w", "8/8/8/4k3/8/8/8/KBB5 w"] {
        let mut game = game(fen, "");
        while game.ending().is_none() {
            game.play(search(&game, nodes(20_000)).best_move().unwrap());
        }
        assert!(game.position().is_checkmate(), "{fen}");
    }
}

#[test]
fn forced_draws_are_found_by_the_side_that_is_lost_without_them() {
    for (name, fen) in
        [("desperado", "8/1k6/8/8/8/7p/4rp1P/R6K w"), ("perpetual check", "6k1/6p1/8/7Q/8/8/qrr3PP/5R1K w")]
    {
        let score = search(&game(fen, ""), nodes(150_000)).best().score;
        assert!(score.centipawns().abs() <= 10, "{name}: {score:?}");
    }
}

#[test]
fn textbook_draws_score_as_draws_and_their_won_neighbours_as_wins() {
    let centipawns = |fen| search(&game(fen, ""), nodes(100_000)).best().score.centipawns();
    for (drawn, won) in [
        ("7k/8/8/7P/7P/4K2P/8/1B6 w", "7k/8/8/7P/7P/4K2P/8/2B5 w"),
        // Vančura's position, and the same with the rook behind its pawn.
        ("R7/6k1/P4r2/8/8/8/4K3/8 w", "8/P5k1/5r2/8/8/8/4K3/R7 w"),
        // The positions of Philidor and Lucena.
        ("4k3/R7/1r6/3KP3/8/8/8/8 w", "1K1k4/1P6/8/8/8/8/r7/2R5 w"),
        ("8/4k3/2b5/4P3/3K1P2/4B3/8/8 w", "8/4k3/2b5/P6P/3K4/4B3/8/8 w"),
        ("8/8/3bk3/8/8/8/8/KR6 w", "8/8/3bk3/8/8/8/8/KQ6 w"),
    ] {
        assert!(centipawns(drawn).abs() <= 50, "{drawn}: {}", centipawns(drawn));
        assert!(centipawns(won) >= 150, "{won}: {}", centipawns(won));
    }
}

#[test]
fn a_draw_of_four_men_is_reported_as_one_however_hard_its_defence() {
    for fen in ["6k1/1RK5/8/8/8/2n5/8/8 w", "8/r7/2K5/8/4P3/k7/8/8 b"] {
        assert!(search(&game(fen, ""), nodes(100_000)).best().score.centipawns().abs() <= 10, "{fen}");
    }
}

#[test]
fn a_lead_fades_to_nothing_as_the_fifty_moves_run_out() {
    let score = |plies| {
        search(&game(&format!("1r2k1r1/8/8/8/8/8/8/R2QK2R w - - {plies}"), ""), depth(1))
            .best()
            .score
            .points()
    };
    let [fresh, middle, late] = [0, 50, 97].map(score);
    assert!(fresh > middle && middle > fresh / 2 && late < fresh / 10, "{fresh} {middle} {late}");
}

/// Brute force on shakmaty's board: whether the mover mates within an odd number of plies, or is
/// mated within an even number.
fn is_decided_within(chess: &Chess, plies: usize) -> bool {
    let moves = chess.legal_moves();
    let mut children = moves.iter().map(|&mv| chess.clone().play(mv).unwrap());
    match plies {
        _ if plies % 2 == 1 => children.any(|child| is_decided_within(&child, plies - 1)),
        _ if moves.is_empty() => chess.is_check(),
        0 => false,
        _ => children.all(|child| is_decided_within(&child, plies - 1)),
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_line_is_legal_and_exact_mates_end_in_mate(line in random_line(), threads in 1usize..3, lines in 1usize..4) {
        let mut game = Game::new(line.start.clone());
        line.steps().iter().for_each(|&(_, mv)| game.play(mv));
        for analysis in reports(&Request { lines, ..Request::new(&game, nodes(6000)) }, threads) {
            for line in analysis.lines {
                let mut chess = game.position().to_chess();
                for &mv in &line.moves {
                    let mv = chess.legal_moves().into_iter().find(|&legal| Move::import(legal) == Some(mv));
                    chess.play_unchecked(mv.unwrap());
                }
                if let (Some(plies), Bound::Exact) = (line.score.mate_plies(), line.bound) {
                    prop_assert!(chess.is_checkmate() && line.moves.len() == plies);
                }
            }
        }
    }

    #[test]
    fn short_mates_agree_with_brute_force(position in composed_position(3..9), threads in 1usize..3) {
        let chess = position.to_chess();
        let score = reports(&Request::new(&Game::new(position), depth(9)), threads).pop().unwrap().best().score;
        prop_assert_eq!(score == Score::mate_in(1), is_decided_within(&chess, 1));
        if let Some(plies @ ..=5) = score.mate_plies() {
            prop_assert!(is_decided_within(&chess, plies));
        }
    }
}

/// The moves that a level chooses in many tries, with a fixed seed.
fn choices(game: &Game, level: u32, tries: usize) -> Vec<String> {
    let arena = Arena::new(1).unwrap();
    let mut searcher = Searcher { rng: fastrand::Rng::with_seed(1), ..Searcher::default() };
    let request = Request { level: Level::new(level).unwrap(), ..Request::new(game, depth(6)) };
    let signals = Signals::new(Instant::now());
    let choose =
        |_| best_move(&searcher.search(&arena, Network::embedded(), &request, &signals, &mut |_| {}));
    (0..tries).map(choose).collect()
}

#[test]
fn lower_levels_overlook_a_threat_more_often() {
    let queen_is_attacked = game(START, "e4 d5 exd5 Qxd5 Nc3");
    let oversights =
        |level| choices(&queen_is_attacked, level, 100).iter().filter(|mv| !mv.starts_with("d5")).count();
    let [first, third, seventh] = [1, 3, 7].map(oversights);
    assert!(first > third && third > seventh && seventh == 0, "{first} {third} {seventh}");
}

#[test]
fn every_level_mates_in_one() {
    for level in 1..=10 {
        assert_eq!(choices(&game(START, "f3 e5 g4"), level, 5), ["d8h4"; 5], "level {level}");
    }
}

#[test]
fn a_lone_king_is_not_left_a_fork() {
    let game = Game::new(crate::board::samples::position("6N1/8/4k2B/8/8/2K5/8/8 w"));
    for depth in 4..12 {
        let best = search(&game, Limits { depth: Some(depth), ..Limits::default() }).best_move().unwrap();
        assert_ne!(crate::notation::moves::san(game.position(), best), "Bf8", "depth {depth}");
    }
}

#[test]
fn a_limit_of_nodes_is_met_exactly() {
    for nodes in (500..6000).step_by(97) {
        assert_eq!(search(&Game::default(), Limits { nodes: Some(nodes), ..Limits::default() }).nodes, nodes);
    }
}
