//! The count against a listing of every position, on boards and armies small enough for that.

use num_bigint::BigInt;
use shakmaty::{Bitboard, Board, Color, Piece, Role};

use crate::pawns::bound::check::broken_rule;
use crate::pawns::bound::partition::{Part, Partition};
use crate::pawns::bound::rights::Rights;
use crate::pawns::bound::terms::Depth;
use crate::pawns::bound::variant::{Pieces, Variant};
use crate::pawns::bound::{Rule, Totals};

const RIGHTS: [Rights; 4] = [Rights::None, Rights::Castling, Rights::EnPassant, Rights::Both];

fn pieces(letters: &str) -> Pieces {
    let [queens, rooks, bishops, knights] =
        ['Q', 'R', 'B', 'N'].map(|role| letters.matches(role).count() as u8);
    Pieces { queens, rooks, bishops, knights }
}

/// The positions of a variant with some armies and up to some number of pawns.
struct Slice {
    variant: Variant,
    armies: [Vec<Pieces>; 2],
    most_pawns: u8,
}

impl Slice {
    fn whole(files: u8, ranks: u8, start: &str) -> Slice {
        let variant = Variant { files, ranks, pieces: pieces(start) };
        Slice { variant, armies: [variant.armies(), variant.armies()], most_pawns: 2 * files }
    }

    fn of(files: u8, ranks: u8, start: &str, armies: [&[&str]; 2], most_pawns: u8) -> Slice {
        let armies = armies.map(|side| side.iter().map(|letters| pieces(letters)).collect());
        Slice { variant: Variant { files, ranks, pieces: pieces(start) }, armies, most_pawns }
    }

    /// A depth that makes the count exact, since no king has more attackers than there are enemy men.
    fn exact(&self) -> Option<Depth> {
        let men = 1
            + self.most_pawns.min(self.variant.files)
            + self.armies[0].iter().map(|army| army.count()).max()?;
        Some(Depth { attack_pairs: men.div_ceil(2), has_pawn_checks: true })
    }

    fn partition(&self, has_file_rule: bool, depth: Option<Depth>) -> Partition {
        let parts =
            RIGHTS.map(|rights| Part { rights, pawns: 0..=self.most_pawns, has_file_rule, depth }).into();
        Partition {
            variant: self.variant,
            armies: self.armies.clone(),
            file_rule_captures: 6,
            king_rule_captures: u8::MAX,
            parts,
        }
    }

    /// The positions that pass each rule. The first armies are those of the side to move.
    fn list(&self, turn: Color) -> [u64; Rule::ALL.len()] {
        let mut passed = [0; Rule::ALL.len()];
        let pawn_counts = (0..=self.most_pawns)
            .flat_map(|ours| (0..=self.most_pawns - ours).map(move |theirs| [ours, theirs]));
        for pawns in pawn_counts {
            for armies in
                self.armies[0].iter().flat_map(|ours| self.armies[1].iter().map(move |theirs| [ours, theirs]))
            {
                let men_of = |side: usize| {
                    let Pieces { queens, rooks, bishops, knights } = *armies[side];
                    let counts = [pawns[side], knights, bishops, rooks, queens, 1];
                    Role::ALL
                        .into_iter()
                        .zip(counts)
                        .map(move |(role, count)| (role.of(turn ^ (side == 1)), count))
                };
                if (0..2).all(|side| self.variant.losses(pawns[side], *armies[side], false).is_some()) {
                    let men: Vec<_> = men_of(0).chain(men_of(1)).filter(|&(_, count)| count > 0).collect();
                    self.place(&mut Board::empty(), &men, Bitboard::FULL, &mut |board| {
                        let kept =
                            broken_rule(self.variant, board, turn).map_or(passed.len(), |rule| rule as usize);
                        let sets_of_rights = self.sets_of_rights(board, turn);
                        passed[..kept].iter_mut().for_each(|count| *count += sets_of_rights);
                    });
                }
            }
        }
        passed
    }

    /// Visits every placement of `men`. The next one goes on a square of `allowed`, which keeps equal men in
    /// order so that no placement is visited twice.
    fn place(
        &self,
        board: &mut Board,
        men: &[(Piece, u8)],
        allowed: Bitboard,
        visit: &mut dyn FnMut(&Board),
    ) {
        let Some((&(piece, count), others)) = men.split_first() else { return visit(board) };
        let squares =
            if piece.role == Role::Pawn { self.variant.pawn_squares() } else { self.variant.squares() };
        let fewer = if count > 1 { [&[(piece, count - 1)], others].concat() } else { Vec::new() };
        for square in squares & allowed & !board.occupied() {
            board.set_piece_at(square, piece);
            match count {
                1 => self.place(board, others, Bitboard::FULL, visit),
                _ => self.place(board, &fewer, Bitboard(Bitboard::from(square).0 - 1), visit),
            }
            board.discard_piece_at(square);
        }
    }

    fn sets_of_rights(&self, board: &Board, turn: Color) -> u64 {
        let Variant { files, ranks, .. } = self.variant;
        // Ranks are counted from `side`'s own.
        let at = |side: Color, file: u8, rank: u8| {
            board.piece_at(self.variant.square(file, side.fold_wb(rank, ranks - 1 - rank)))
        };
        let can_castle = |&(side, corner): &(Color, u8)| {
            files >= 3
                && at(side, files / 2, 0) == Some(side.king())
                && at(side, corner, 0) == Some(side.rook())
        };
        let castlings =
            Color::ALL.into_iter().flat_map(|side| [(side, 0), (side, files - 1)]).filter(can_castle);
        let can_be_taken = |&file: &u8| {
            ranks >= 5
                && [1, 2, 3].map(|rank| at(!turn, file, rank)) == [None, None, Some((!turn).pawn())]
                && (0..files)
                    .any(|other| other.abs_diff(file) == 1 && at(!turn, other, 3) == Some(turn.pawn()))
        };
        (1 + (0..files).filter(can_be_taken).count() as u64) << castlings.count()
    }

    /// Compares the count with the listing, and gives the totals. The count only looks at White to move, so
    /// the tests list either side to move.
    #[track_caller]
    fn assert_counted_exactly(&self, turn: Color) -> Totals {
        let listed = self.list(turn).map(|count| BigInt::from(2 * count));
        assert_eq!(self.partition(true, self.exact()).count(1, &|_, _| {}), listed);
        listed
    }
}

#[test]
fn whole_miniatures_are_counted_exactly() {
    Slice::whole(1, 6, "QR").assert_counted_exactly(Color::Black);
    Slice::whole(2, 3, "BB").assert_counted_exactly(Color::White);
}

#[test]
fn every_rule_is_counted_exactly_and_every_shortcut_errs_upward() {
    let slice = Slice::of(2, 5, "BB", [&["BB", "QBB"], &["BB"]], 3);
    let exact = slice.assert_counted_exactly(Color::White);
    assert!(exact.is_sorted_by(|one, other| one > other), "each rule must matter here: {exact:?}");

    let depth = |attack_pairs, has_pawn_checks| Some(Depth { attack_pairs, has_pawn_checks });
    for partition in [
        slice.partition(false, slice.exact()),
        slice.partition(true, depth(8, false)),
        slice.partition(true, depth(1, true)),
        slice.partition(true, depth(0, true)),
        slice.partition(true, None),
        Partition { file_rule_captures: 0, ..slice.partition(true, slice.exact()) },
        Partition { king_rule_captures: 1, ..slice.partition(true, slice.exact()) },
    ] {
        let rounded = partition.count(1, &|_, _| {});
        assert!(rounded.iter().zip(&exact).all(|(rounded, exact)| rounded >= exact) && rounded != exact);
    }
}

#[test]
fn castling_and_en_passant_are_counted_exactly() {
    Slice::of(3, 5, "R", [&["R"], &[""]], 2).assert_counted_exactly(Color::White);
    Slice::of(3, 5, "R", [&[""], &["R"]], 2).assert_counted_exactly(Color::Black);
    Slice::of(3, 5, "", [&[""], &[""]], 4).assert_counted_exactly(Color::Black);
    Slice::of(4, 3, "RR", [&["RR"], &["RR"]], 0).assert_counted_exactly(Color::White);
}

#[test]
fn long_lines_and_knights_are_counted_exactly() {
    Slice::of(8, 4, "QRRBBNN", [&["Q"], &[""]], 0).assert_counted_exactly(Color::Black);
    Slice::of(4, 4, "BBN", [&["NN", "QN", "RB"], &[""]], 0).assert_counted_exactly(Color::White);
    Slice::of(2, 8, "N", [&["R", "N"], &[""]], 1).assert_counted_exactly(Color::White);
}

#[test]
fn several_pawns_on_files_of_full_height_are_counted_exactly() {
    Slice::of(2, 8, "", [&[""], &[""]], 4).assert_counted_exactly(Color::Black);
}

#[test]
#[ignore = "slow"]
fn larger_miniatures_are_counted_exactly() {
    Slice::of(2, 8, "BB", [&["BB"], &[""]], 2).assert_counted_exactly(Color::White);
    Slice::whole(2, 4, "BB").assert_counted_exactly(Color::White);
    Slice::whole(2, 5, "").assert_counted_exactly(Color::Black);
    Slice::of(3, 5, "R", [&["R"], &["R"]], 3).assert_counted_exactly(Color::White);
    Slice::of(3, 6, "", [&["N"], &[""]], 4).assert_counted_exactly(Color::Black);
    Slice::of(8, 8, "QRRBBNN", [&[""], &[""]], 1).assert_counted_exactly(Color::Black);
    Slice::of(8, 8, "QRRBBNN", [&["Q", "R", "N"], &[""]], 0).assert_counted_exactly(Color::White);
}

#[test]
fn the_plan_for_chess_has_every_position_in_one_part() {
    let partition = Partition::chess();
    for (rights, pawns) in RIGHTS.into_iter().flat_map(|rights| (0..=16).map(move |pawns| (rights, pawns))) {
        assert_eq!(
            partition
                .parts
                .iter()
                .filter(|part| part.rights == rights && part.pawns.contains(&pawns))
                .count(),
            1
        );
    }
}

/// The figures come from an independent program in floating point.
#[test]
fn the_pawn_rules_give_the_known_totals_without_rights() {
    let parts = vec![Part { rights: Rights::None, pawns: 0..=16, has_file_rule: true, depth: None }];
    let totals = Partition { parts, ..Partition::chess() }.count(2, &|_, _| {});
    let shown = |rule: Rule| format!("{:.6e}", totals[rule as usize].to_string().parse::<f64>().unwrap());
    assert_eq!([Rule::OpposedFiles, Rule::PawnFiles].map(shown), ["8.515494e45", "6.242066e45"]);
}
