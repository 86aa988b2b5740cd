//! Each kind of proof is compared with a brute-force search on shakmaty, which shares no code with it.

use std::collections::{HashSet, VecDeque};
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use fastrand::Rng;
use shakmaty::{Bitboard, Board, CastlingMode, Chess, Color, Piece, Position as _, Setup, Square};

use super::abstract_search::AbstractSearch;
use super::best_first::BestFirstSearch;
use super::reachability::Reachability;
use super::{DEFAULT_NODES, Method, Question, Winnability, is_dead, material};
use crate::board::samples::position;
use crate::board::{Move, Position};
use crate::limits::{Allowance, Interrupted, Meter, NodeBudget, Signals};
use crate::notation::fen;
use crate::table::Arena;

const NODES: u64 = 30_000;

fn decide(position: &Position, winner: Color, nodes: u64) -> Winnability {
    Question::new(position, winner).answer_by(&Method::Full, nodes).winnability
}

/// The length of the shortest helpmate if there is one, or `None` beyond `limit` positions.
fn brute_force(start: &Position, winner: Color, limit: usize) -> Option<Option<usize>> {
    let (mut seen, mut queue) = (HashSet::<Chess>::new(), VecDeque::from([(start.to_chess(), 0)]));
    while let Some((chess, plies)) = queue.pop_front() {
        if chess.is_checkmate() && chess.turn() != winner {
            return Some(Some(plies));
        }
        if seen.len() > limit {
            return None;
        }
        for mv in chess.legal_moves() {
            let mut next = chess.clone();
            next.play_unchecked(mv);
            if seen.insert(next.clone()) {
                queue.push_back((next, plies + 1));
            }
        }
    }
    Some(None)
}

#[track_caller]
fn assert_mates(start: &Position, winner: Color, line: &[Move]) {
    let (mut chess, mut position) = (start.to_chess(), start.clone());
    for &mv in line {
        chess = chess.play(position.export_move(mv)).expect("a legal move");
        position.make(mv);
    }
    assert!(chess.is_checkmate() && chess.turn() != winner, "{} {line:?}", fen::write(start));
}

fn metered<R>(nodes: u64, search: impl FnOnce(&mut Meter) -> Result<R, Interrupted>) -> Option<R> {
    let (signals, is_done) = (Signals::new(Instant::now()), AtomicBool::new(false));
    let node_budget = NodeBudget::new(&signals, Allowance { nodes: Some(nodes), time: None });
    search(&mut Meter::new(&node_budget, &is_done, u64::MAX)).ok()
}

/// The names of the methods that each, on its own, call the position unwinnable.
fn proofs(position: &Position, winner: Color, nodes: u64) -> Vec<&'static str> {
    let (question, cpu) = (Question::new(position, winner), crate::cpu::Portable);
    if !position.has_legal_move() {
        return Vec::new();
    }
    let best_first =
        metered(nodes, |meter| BestFirstSearch::new(&question).advance(cpu, meter, u64::MAX)).flatten();
    let abstracted =
        metered(nodes, |meter| AbstractSearch::new(position, winner).advance(cpu, meter, u64::MAX));
    let outcomes = [
        ("material", material::is_insufficient(position, winner)),
        (
            "reach",
            Reachability::of(position, winner).is_some_and(|reach| reach.mating_squares(winner).count() == 0),
        ),
        ("quick", question.answer_by(&Method::Quick, 0).winnability.is_unwinnable()),
        ("best-first", best_first.is_some_and(|verdict| verdict.is_unwinnable())),
        ("abstract", abstracted == Some(true)),
    ];
    outcomes.into_iter().filter(|outcome| outcome.1).map(|outcome| outcome.0).collect()
}

/// Adds the kings and `extras` within `area`, with any rights that the board allows.
fn populate(rng: &mut Rng, board: &Board, extras: &[Piece], area: Bitboard) -> Option<Position> {
    let mut board = board.clone();
    for &piece in [Color::White.king(), Color::Black.king()].iter().chain(extras) {
        let free: Vec<Square> = (area & !board.occupied()).into_iter().collect();
        board.set_piece_at(rng.choice(free)?, piece);
    }
    let turn = Color::from_white(rng.bool());
    let setup = fen::from_board(board, turn, CastlingMode::Chess960).ok()?.to_setup();
    let ep_square = Some(Square::new(turn.fold_wb(40, 16) + rng.u32(..8)));
    Position::from_setup(Setup { ep_square, ..setup }, CastlingMode::Chess960).ok()
}

fn random_men(rng: &mut Rng, most: usize) -> Vec<Piece> {
    let letters = "PPPBBBBNNRQpppbbbbnnrq".as_bytes();
    (0..rng.usize(..=most))
        .filter_map(|_| Piece::from_char(letters[rng.usize(..letters.len())].into()))
        .collect()
}

/// Makes a chain of locked pawns, often with a gap, and a few other men.
fn random_blockade(rng: &mut Rng) -> Option<Position> {
    let (mut board, mut rank, mut file) = (Board::empty(), rng.u32(1..=5), rng.u32(..2));
    while file < 8 {
        board.set_piece_at(Square::new(8 * rank + file), Color::White.pawn());
        board.set_piece_at(Square::new(8 * rank + 8 + file), Color::Black.pawn());
        if rng.bool() {
            file += 2;
        } else {
            (file, rank) =
                (file + 1, if rank == 5 || (rank > 1 && rng.bool()) { rank - 1 } else { rank + 1 });
        }
    }
    let extras = random_men(rng, 3);
    populate(rng, &board, &extras, Bitboard::FULL)
}

/// Crowds men into a corner, where mates, stalemates and forced lines are common.
fn random_corner(rng: &mut Rng) -> Option<Position> {
    let (extras, corner) = (random_men(rng, 7), Bitboard(0x0f0f_0f0f));
    let area = if rng.bool() { corner } else { corner.rotate_180() };
    populate(rng, &Board::empty(), &extras, area)
}

fn samples(count: usize, make: fn(&mut Rng) -> Option<Position>) -> impl Iterator<Item = (Position, Color)> {
    let mut rng = Rng::with_seed(69);
    std::iter::repeat_with(move || Some((make(&mut rng)?, Color::from_white(rng.bool()))))
        .flatten()
        .take(count)
}

#[test]
fn every_method_agrees_with_brute_force() {
    let (mut proved, mut winnable) = (Vec::new(), 0);
    for (position, winner) in samples(200, random_blockade).chain(samples(600, random_corner)) {
        let Some(truth) = brute_force(&position, winner, 3000) else { continue };
        let (verdict, proofs) = (decide(&position, winner, 10 * NODES), proofs(&position, winner, NODES));
        match (truth, &verdict) {
            (Some(_), Winnability::Winnable(line)) if proofs.is_empty() => {
                assert_mates(&position, winner, line)
            }
            (None, Winnability::Unwinnable(_)) => {}
            _ => panic!("{} {winner}: {verdict:?} and {proofs:?}, not {truth:?}", fen::write(&position)),
        }
        winnable += usize::from(truth.is_some());
        proved.extend(proofs);
    }
    assert!(winnable >= 30, "{winnable}");
    for method in ["reach", "quick", "best-first", "abstract"] {
        assert!(proved.iter().filter(|&&name| name == method).count() >= 3, "{method} is hardly tested");
    }
}

#[test]
fn nothing_on_the_way_to_a_mate_is_called_unwinnable() {
    let mut checked = 0;
    for (mut position, winner) in samples(400, random_blockade).chain(samples(1500, random_corner)) {
        let Winnability::Winnable(line) = decide(&position, winner, NODES) else { continue };
        assert_mates(&position, winner, &line);
        for (ply, &mv) in line.iter().enumerate() {
            // A search can only finish, and so give a wrong proof, where little is left to play.
            let nodes = if ply == 0 || ply + 2 >= line.len() { 2000 } else { 1 };
            assert_eq!(proofs(&position, winner, nodes), [""; 0], "{} {winner}", fen::write(&position));
            position.make(mv);
            checked += 1;
        }
    }
    assert!(checked > 10_000);
}

#[test]
fn no_move_leads_from_an_unwinnable_position_to_a_winnable_one() {
    let (mut rng, mut checked) = (Rng::with_seed(96), 0);
    for (mut position, winner) in samples(500, random_blockade).chain(samples(300, random_corner)) {
        if !decide(&position, winner, NODES).is_unwinnable() {
            continue;
        }
        // The positions follow a random game, so that their successors are not all alike.
        for _ in 0..6 {
            let children: Vec<Position> =
                position.legal_moves().iter().map(|&mv| position.play(mv)).collect();
            for child in &children {
                assert!(
                    !matches!(decide(child, winner, 1000), Winnability::Winnable(_)),
                    "{}",
                    fen::write(&position)
                );
                checked += 1;
            }
            position = rng.choice(children).unwrap_or(position);
        }
    }
    assert!(checked > 5000);
}

#[test]
fn random_games_stay_within_the_ranges() {
    let (mut rng, mut checked) = (Rng::with_seed(96), 0);
    for (start, winner) in samples(1500, random_blockade).chain(samples(500, random_corner)) {
        let Some(reach) = Reachability::of(&start, winner) else { continue };
        let mut position = start.clone();
        for _ in 0..100 {
            let Some(mv) = rng.choice(position.legal_moves()) else { break };
            position.make(mv);
            for (square, piece) in position.pieces() {
                assert!(reach.admits(piece, square), "{} to {}", fen::write(&start), fen::write(&position));
            }
            checked += 1;
        }
    }
    assert!(checked > 20_000);
}

#[test]
fn the_shortest_helpmate_is_as_short_as_brute_force_finds() {
    let (method, mut checked) = (Method::Shortest(Arena::new(1).unwrap()), 0);
    for (position, winner) in samples(500, random_corner) {
        let Some(Some(plies)) = brute_force(&position, winner, 3000) else { continue };
        let answer = Question::new(&position, winner).answer_by(&method, DEFAULT_NODES);
        let (Winnability::Winnable(line), Some(true)) = (answer.winnability, answer.is_shortest) else {
            panic!()
        };
        assert_mates(&position, winner, &line);
        assert_eq!(line.len(), plies, "{} {winner}", fen::write(&position));
        checked += 1;
    }
    assert!(checked >= 20, "{checked}");
}

fn outcome(text: &str, winner: Color) -> String {
    match decide(&position(text), winner, 2_000_000) {
        Winnability::Winnable(line) => {
            assert_mates(&position(text), winner, &line);
            if line.is_empty() { "mated" } else { "winnable" }.into()
        }
        Winnability::Unwinnable(reason) => reason.to_string(),
        Winnability::Undetermined => "undetermined".into(),
    }
}

#[test]
fn each_kind_of_position_gets_its_verdict() {
    for (text, white, black) in [
        ("R6k/8/6K1/8/8/8/7r/8 b", "mated", "game-over"),
        ("7k/5Q2/6K1/8/8/8/8/8 b", "game-over", "game-over"),
        ("4k3/8/2q5/8/8/8/8/4KN2 w", "material", "winnable"),
        ("4k3/8/2r5/8/8/8/8/4KN2 w", "winnable", "winnable"),
        ("4k3/8/2r5/8/8/8/8/4KB2 w", "material", "winnable"),
        ("4kb2/8/8/8/8/8/8/4KB2 w", "winnable", "winnable"),
        ("4k3/7p/8/8/8/8/8/4KB2 w", "winnable", "winnable"),
        ("4k3/8/8/8/8/8/8/3NKN2 w", "winnable", "material"),
        // The only move takes the last man.
        ("7k/6Q1/8/8/8/8/8/K7 b", "forced-lines", "material"),
        ("2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w", "blockade", "blockade"),
        ("2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/1B2K3 w", "winnable", "winnable"),
        // Only the capture en passant opens the wall.
        ("4k3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/4K3 b - d3", "winnable", "winnable"),
        ("4k3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/4K3 b - -", "blockade", "blockade"),
        // White can only move between two squares, and is stalemated if Black's king comes near.
        ("8/2b5/1b5p/k4p1P/5p2/5PpK/6P1/8 w", "exhausted-search", "exhausted-search"),
    ] {
        assert_eq!([outcome(text, Color::White), outcome(text, Color::Black)], [white, black], "{text}");
    }
}

#[test]
fn castling_may_be_the_only_way_out() {
    let walled_in = |rights| format!("7k/8/8/8/8/p1p1p1p1/P1PpP1P1/3B1KRB b {rights} -");
    assert!(proofs(&position(&walled_in("-")), Color::White, NODES).contains(&"reach"));
    assert_eq!(proofs(&position(&walled_in("G")), Color::White, NODES), [""; 0]);
    assert_eq!(outcome(&walled_in("G"), Color::White), "winnable");
}

#[test]
fn a_small_budget_leaves_it_undetermined() {
    let start = Position::default();
    assert_eq!(decide(&start, Color::White, 5), Winnability::Undetermined);
    assert_eq!(
        Question::new(&start, Color::White).answer_by(&Method::Quick, 0).winnability,
        Winnability::Undetermined
    );
    assert!(!is_dead(&start, 5));
}
