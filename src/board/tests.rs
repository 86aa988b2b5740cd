//! Our board against published counts and against shakmaty.

use proptest::prelude::*;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Bitboard, EnPassantMode, Position as _, Square, attacks};

use super::samples::{START, position, random_line, seeded};
use super::*;

fn perft(fen: &str, depth: u32) -> u64 {
    divide(&position(fen), depth, &|| false, |_, _| {}).unwrap()
}

/// The counts of the Chess Programming Wiki's "Perft Results".
#[test]
fn perft_gives_the_published_counts() {
    for (fen, depth, count) in [
        (START, 5, 4_865_609),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 6, 11_030_083),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -", 5, 15_833_292),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ -", 4, 2_103_487),
        ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - -", 4, 3_894_594),
    ] {
        assert_eq!(perft(fen, depth), count, "{fen}");
    }
}

/// The counts of the Chess Programming Wiki's "Chess960 Perft Results".
#[test]
fn perft_gives_the_published_chess960_counts() {
    for (fen, count) in [
        ("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf -", 8_146_062),
        ("2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe -", 16_253_601),
        ("b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE -", 6_417_013),
        ("qbbnnrkr/2pp2pp/p7/1p2pp2/8/P3PP2/1PPP1KPP/QBBNNR1R w hf -", 9_183_776),
    ] {
        assert_eq!(perft(fen, 5), count, "{fen}");
    }
}

#[test]
fn a_composed_position_may_have_more_moves_than_any_game() {
    assert_eq!(perft("QQQQQQBk/Q5RB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - -", 1), 271);
}

#[test]
fn a_rook_that_shields_its_king_cannot_castle() {
    let castles = |fen| position(fen).legal_moves().iter().any(|mv| mv.castling_side().is_some());
    assert!(!castles("6k1/8/8/8/8/8/8/qR1K4 w B -"));
    assert!(castles("6k1/8/8/8/8/8/8/nR1K4 w B -"));
}

fn sorted(moves: impl IntoIterator<Item = Move>) -> Vec<u16> {
    let mut bits: Vec<u16> = moves.into_iter().map(Move::bits).collect();
    bits.sort_unstable();
    bits
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn sliders_attack_as_shakmatys_do(first: u64, second: u64) {
        let occupied = Bitboard(first & second);
        for square in Square::ALL {
            prop_assert_eq!(sliders::rook_attacks(square, occupied), attacks::rook_attacks(square, occupied));
            prop_assert_eq!(sliders::bishop_attacks(square, occupied), attacks::bishop_attacks(square, occupied));
        }
    }

    #[test]
    fn each_kind_of_move_is_generated_as_shakmaty_has_it(line in random_line()) {
        for (position, _) in line.steps() {
            let (noisy, quiet): (Vec<_>, Vec<_>) = position.to_chess().legal_moves().into_iter()
                .partition(|mv| mv.is_capture() || mv.promotion() == Some(Role::Queen));
            for (kinds, expected) in [(MoveKinds::Noisy, noisy), (MoveKinds::Quiet, quiet)] {
                let mut moves = MoveList::new();
                position.generate(kinds, &mut moves);
                let mut knowing_threats = MoveList::new();
                position.generate_inline(kinds, Some(position.threats()), &mut knowing_threats);
                prop_assert_eq!(&knowing_threats, &moves);
                prop_assert!(moves.iter().all(|mv| mv.is_noisy() == (kinds == MoveKinds::Noisy)));
                prop_assert_eq!(sorted(moves), sorted(expected.into_iter().filter_map(Move::import)));
            }
        }
    }

    #[test]
    fn moves_change_boards_and_keys_as_in_shakmaty(line in random_line()) {
        let mut chess = line.start.to_chess();
        for (before, mv) in line.steps() {
            chess.play_unchecked(before.export_move(mv));
            let after = before.play(mv);
            let expected = chess.to_setup(EnPassantMode::Legal);
            prop_assert_eq!(after.to_setup(), expected.clone());
            prop_assert_eq!(after.key(), chess.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0);
            prop_assert_eq!(after.checkers(), chess.checkers());
            prop_assert_eq!(after.has_legal_move(), !chess.legal_moves().is_empty());
            prop_assert_eq!(after.lacks_mating_material(), chess.is_insufficient_material());

            let recomputed = Position::from_setup(expected, shakmaty::CastlingMode::Chess960).unwrap();
            prop_assert_eq!(after.structure_keys(), recomputed.structure_keys());
            let attacked = |&square: &Square| chess.board().attacks_to(square, !chess.turn(), chess.board().occupied()).any();
            prop_assert_eq!(after.threats(), Square::ALL.into_iter().filter(attacked).collect());
            let waiting_king = after.king(!after.turn());
            for (role, squares) in Role::ALL.into_iter().zip(after.checking_squares()).take(5) {
                let checks = |&from: &Square| attacks::attacks(from, role.of(after.turn()), after.occupied()).contains(waiting_king);
                prop_assert_eq!(squares, Square::ALL.into_iter().filter(checks).collect());
            }
            if !after.in_check() {
                let mut passed = after.to_setup();
                passed.swap_turn();
                let passed = Position::from_setup(passed, shakmaty::CastlingMode::Chess960).unwrap();
                prop_assert_eq!((after.pass().key(), after.pass().legal_moves()), (passed.key(), passed.legal_moves()));
            }
        }
    }

    #[test]
    fn an_attack_map_has_the_attackers_of_each_square(line in random_line()) {
        if let Some((position, _)) = line.steps().last() {
            let (map, board) = (position.attack_map(position.turn()), position.to_setup().board);
            for square in Square::ALL {
                let attackers = board.attacks_to(square, position.turn(), board.occupied());
                let cheapest = attackers.into_iter().filter_map(|from| board.role_at(from)).min();
                let sets = [map.by_pawns, map.up_to_minors, map.up_to_rooks, map.all];
                for (set, role) in sets.into_iter().zip([Role::Pawn, Role::Bishop, Role::Rook, Role::King]) {
                    prop_assert_eq!(set.contains(square), cheapest.is_some_and(|cheapest| cheapest <= role));
                }
                prop_assert_eq!(map.twice.contains(square), attackers.more_than_one() && !attackers.is_subset(board.pawns()));
            }
        }
    }

    #[test]
    fn exactly_the_generated_moves_are_legal(line in random_line()) {
        if let Some((position, _)) = line.steps().last() {
            let accepted = (0..=u16::MAX).map(Move::from_bits).filter(|&mv| position.is_legal(mv));
            prop_assert_eq!(sorted(accepted), sorted(position.legal_moves()));
        }
    }
}
