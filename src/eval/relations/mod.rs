//! Inputs that say how the men bear on each other: mobility, threats, king safety, pawn structure.
//! The network could learn these from the squares alone, but only from far more games.

mod groups;
mod kings;
mod material;
pub mod patterns;
mod pawns;
mod threats;

use shakmaty::attacks::{king_attacks, knight_attacks};
use shakmaty::{Bitboard, Color, Role, Square};

use crate::board::shifts::{ahead, beside, files, span};
use crate::board::sliders::{bishop_attacks, rook_attacks};
use crate::board::{Men, Position, role_index};
use groups::*;
pub use groups::{FORMAT_2_RELATIONS, FORMAT_3_RELATIONS, RELATIONS};
use patterns::Combination;

/// What one side attacks.
#[derive(Clone, Copy)]
struct Attacks {
    by_role: [Bitboard; 6],
    all: Bitboard,
    twice: Bitboard,
    /// Summed over the pieces: the squares beside the other king that each attacks.
    king_zone_attacks: usize,
}

impl Attacks {
    /// Adds one piece's attacks, and returns them.
    #[inline(always)]
    fn add(&mut self, role: Role, attacks: Bitboard, king_zone: Bitboard) -> Bitboard {
        self.by_role[role_index(role)] |= attacks;
        self.twice |= self.all & attacks;
        self.all |= attacks;
        self.king_zone_attacks += (attacks & king_zone).count();
        attacks
    }
}

/// Takes the [`patterns`] that hold for one side's men. A pattern may hold several times.
pub trait Receiver {
    fn add(&mut self, pattern: usize);
}

/// Who may still castle on which side, in few enough bits for the trainer to keep with each position.
#[derive(Clone, Copy, Default)]
pub struct CastlingRights(u8);

impl CastlingRights {
    #[inline(always)]
    pub fn of(position: &Position) -> CastlingRights {
        let sides = |color| {
            let rooks = (position.castling_rooks() & position.by_color(color)).0;
            let king = position.by_piece(Role::King.of(color)).0;
            u8::from(rooks > king) | u8::from(rooks & king.wrapping_sub(1) != 0) << 1
        };
        CastlingRights(sides(Color::Black) | sides(Color::White) << 2)
    }

    #[inline(always)]
    fn sides(self, color: Color) -> usize {
        usize::from(self.0 >> color.fold_wb(2, 0) & 3)
    }
}

/// The squares that the men attack, by colour and role. Sliders look through the men that they stand in a battery with.
pub type AttacksByRole = [[Bitboard; 6]; 2];

/// The receivers are by colour. Gives the attacks that it has found on the way.
#[inline(always)]
pub fn find(
    men: &Men,
    turn: Color,
    castling: CastlingRights,
    [black, white]: [&mut impl Receiver; 2],
) -> AttacksByRole {
    // Each side has a constant colour here, so that the compiler can fold the direction of every shift.
    let mut whites = Side { men, castling, color: Color::White, receiver: white };
    let mut blacks = Side { men, castling, color: Color::Black, receiver: black };
    let (white_reach, black_reach) = (whites.pieces(), blacks.pieces());
    match turn {
        Color::White => whites.coming_threats(&white_reach, &black_reach),
        Color::Black => blacks.coming_threats(&black_reach, &white_reach),
    }
    whites.pressure(&white_reach, &black_reach);
    blacks.pressure(&black_reach, &white_reach);
    [black_reach.by_role, white_reach.by_role]
}

struct Side<'a, R> {
    men: &'a Men,
    castling: CastlingRights,
    color: Color,
    receiver: &'a mut R,
}

impl<R: Receiver> Side<'_, R> {
    #[inline(always)]
    fn note(&mut self, group: Group, value: usize) {
        debug_assert!(group.counts_zero, "only a combination leaves out the value zero");
        self.receiver.add(group.input(value));
    }

    #[inline(always)]
    fn note_all<const N: usize>(&mut self, combination: Combination, values: [usize; N]) {
        self.receiver.add(combination.pattern(values));
    }

    #[inline(always)]
    fn ours(&self, role: Role) -> Bitboard {
        self.men.by_piece(role.of(self.color))
    }

    #[inline(always)]
    fn their_pieces(&self) -> Bitboard {
        self.men.by_color(!self.color) & !(self.men.by_role(Role::Pawn) | self.men.by_role(Role::King))
    }

    #[inline(always)]
    fn theirs(&self, role: Role) -> Bitboard {
        self.men.by_piece(role.of(!self.color))
    }

    /// Notes each piece's mobility while gathering the attacks.
    #[inline(always)]
    fn pieces(&mut self) -> Attacks {
        let (us, pawns, occupied) = (self.color, self.ours(Role::Pawn), self.men.occupied());
        let (king, zone) = (king_attacks(self.men.king(us)), king_attacks(self.men.king(!us)));
        let pawn_attacks = beside(ahead(us, pawns));
        let mut reach = Attacks {
            by_role: [Bitboard::EMPTY; 6],
            all: pawn_attacks | king,
            twice: pawn_attacks & king,
            king_zone_attacks: 0,
        };
        reach.by_role[role_index(Role::Pawn)] = pawn_attacks;
        reach.by_role[role_index(Role::King)] = king;

        let open = !(pawns | self.ours(Role::King) | beside(ahead(!us, self.theirs(Role::Pawn))));
        let past_queens = occupied ^ self.ours(Role::Queen);
        let past_rooks = past_queens ^ self.ours(Role::Rook);
        for square in self.ours(Role::Knight) {
            self.note(
                KNIGHT_MOBILITY,
                (reach.add(Role::Knight, knight_attacks(square), zone) & open).count(),
            );
        }
        for square in self.ours(Role::Bishop) {
            let moves = reach.add(Role::Bishop, bishop_attacks(square, past_queens), zone) & open;
            let colour = if square.is_dark() { Bitboard::DARK_SQUARES } else { Bitboard::LIGHT_SQUARES };
            self.note_all(patterns::BISHOP, [(pawns & colour).count(), moves.count()]);
        }
        for square in self.ours(Role::Rook) {
            self.note(
                ROOK_MOBILITY,
                (reach.add(Role::Rook, rook_attacks(square, past_rooks), zone) & open).count(),
            );
        }
        for square in self.ours(Role::Queen) {
            let attacks = bishop_attacks(square, occupied) | rook_attacks(square, occupied);
            self.note(QUEEN_MOBILITY, (reach.add(Role::Queen, attacks, zone) & open).count());
        }
        reach
    }

    /// Notes all that depends on both sides' attacks.
    #[inline(always)]
    fn pressure(&mut self, ours: &Attacks, theirs: &Attacks) {
        self.material();
        self.placement(ours, theirs);
        self.attacked_men(ours, theirs);
        self.threats(ours, theirs);
        self.queen_attack(ours, theirs);
        self.king_attack(ours, theirs);
        self.king_and_pawns(ours, theirs);
        self.pawn_structure(ours, theirs);
        self.passed_pawns(ours, theirs);
    }

    #[inline(always)]
    fn placement(&mut self, ours: &Attacks, theirs: &Attacks) {
        let (us, [guarded, knight, ..], [contested, ..]) = (self.color, ours.by_role, theirs.by_role);
        let fourth_to_sixth = Bitboard(us.fold_wb(0xff_ffff << 24, 0xff_ffff << 16));
        let outposts = guarded & !(contested | span(!us, contested)) & fourth_to_sixth;
        let held = outposts & (self.ours(Role::Knight) | self.ours(Role::Bishop));
        let outposts = 2 * held.count() + usize::from(knight.intersects(outposts & !self.men.by_color(us)));

        let minors = self.ours(Role::Knight) | self.ours(Role::Bishop);
        let behind_pawns = (ahead(us, minors) & self.men.by_role(Role::Pawn)).count();

        let unblocked = self.ours(Role::Rook) & !files(self.ours(Role::Pawn));
        let half_open = files(self.theirs(Role::Pawn));
        let [open, half_open] = [(unblocked & !half_open).count(), (unblocked & half_open).count()];
        self.note_all(patterns::PLACEMENT, [outposts, behind_pawns, 3 * open.min(2) + half_open.min(2)]);
    }
}

/// 1 if the set holds the square, and otherwise 0.
#[inline(always)]
fn at(squares: Bitboard, square: Square) -> usize {
    usize::from(squares.contains(square))
}

/// The difference, kept within `limit` each way and counted from `-limit`.
#[inline(always)]
fn lead(ours: usize, theirs: usize, limit: usize) -> usize {
    (ours + limit).saturating_sub(theirs).min(2 * limit)
}

/// A bit for each set that is not empty.
#[inline(always)]
fn piece_bits(sets: [Bitboard; 4]) -> usize {
    let bit = |index: usize| usize::from(sets[index].any()) << index;
    bit(0) | bit(1) | bit(2) | bit(3)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::samples::{position, random_line, seeded};

    impl Receiver for Vec<u16> {
        fn add(&mut self, pattern: usize) {
            self.extend(patterns::relations(pattern).into_iter().map(|input| input as u16));
        }
    }

    fn sorted(men: &Men, turn: Color) -> [Vec<u16>; 2] {
        let mut inputs = [Vec::new(), Vec::new()];
        find(men, turn, CastlingRights::default(), inputs.each_mut());
        inputs.iter_mut().for_each(|inputs| inputs.sort_unstable());
        inputs
    }

    /// White's, with White to move.
    fn inputs(fen: &str) -> Vec<u16> {
        let [_, white] = sorted(&position(fen), Color::White);
        white
    }

    #[test]
    fn a_fork_a_pin_and_a_runner_are_seen() {
        let white = inputs("4k3/4n3/8/2r1b3/3P4/8/P7/K3R3 w");
        let pinning = inputs("4k3/4n3/8/8/8/8/P7/K3R3 w");
        let pawn_threat = |victim: Role| THREATS.input(role_index(victim) * 10) as u16;
        assert!(white.contains(&pawn_threat(Role::Rook)) && white.contains(&(pawn_threat(Role::Bishop))));
        assert!(!white.contains(&(PINS.input(2) as u16)) && pinning.contains(&(PINS.input(2) as u16)));
        assert!(pinning.contains(&(PASSED_PAWNS.input(3) as u16)));
    }

    #[test]
    fn threats_against_the_queen_and_knight_forks_are_seen() {
        let holds = |fen, input: usize| inputs(fen).contains(&(input as u16));
        let pinned_knight = QUEEN_PINS.input(4 * role_index(Role::Knight));
        assert!(holds("3qk3/8/5n2/6B1/8/8/8/4K3 w", pinned_knight));
        assert!(!holds("3qk3/4b3/5n2/6B1/8/8/8/4K3 w", pinned_knight));
        assert!(holds("4k3/8/8/3q4/8/8/8/KN6 w", QUEEN_HARASSMENT.input(1)));
        assert!(holds("r3k3/8/8/3N4/8/8/8/K7 w", KNIGHT_FORKS.input(1)));
        assert!(!holds("r2bk3/8/8/3N4/8/8/8/K7 w", KNIGHT_FORKS.input(1)));
    }

    #[track_caller]
    fn assert_holds(fen: &str, group: Group, value: usize) {
        assert!(inputs(fen).contains(&(group.input(value) as u16)), "{fen}");
    }

    #[test]
    fn an_attacked_man_is_told_by_its_attackers_defenders_and_place() {
        let bishop_on_knight = 6 * role_index(Role::Knight) + role_index(Role::Bishop);
        let [undefended, by_king, by_pawn] = [0, 1, 5].map(|defender| 4 * (6 * bishop_on_knight + defender));
        assert_holds("k7/8/5n2/6B1/8/8/8/K7 w", EXCHANGES, undefended);
        assert_holds("8/5k2/5n2/6B1/8/8/8/K4R2 w", EXCHANGES, by_king + 1);
        assert_holds("8/5kp1/5n2/6B1/8/8/8/K7 w", EXCHANGES, by_pawn + 2);
        assert_holds("k7/8/5n2/6B1/8/8/8/K7 w", THREAT_PLACES, 16 * bishop_on_knight + 4);
        assert_holds("8/5k2/5n2/6B1/8/8/8/K7 w", THREAT_PLACES, 16 * bishop_on_knight + 8 + 7);
    }

    #[test]
    fn only_the_mover_has_coming_threats() {
        let fen = "b3k3/8/8/8/N7/8/8/K7 w";
        assert_holds(fen, COMING_THREATS, 6);
        assert_holds("r3k3/8/8/3N4/8/8/8/7K w", COMING_THREATS, 2 * 6 + 1);
        assert_holds("k7/8/2p1p3/8/8/8/2N5/7K w", COMING_THREATS, 2 * 6 + 2);
        let [_, waiting] = sorted(&position(fen), Color::Black);
        assert!(waiting.iter().all(|&input| usize::from(input) < COMING_THREATS.input(0)));
    }

    #[test]
    fn material_mating_checks_and_races_are_seen() {
        assert_holds("4k3/ppp5/8/8/8/8/7P/4KN2 w", IMBALANCE, (9 * (6 + 3) + 1) * 9 + 3);
        assert_holds("4k3/ppp5/8/8/8/8/7P/4KN2 w", PAWN_LEAD, 7 + (3 - 2));
        assert_holds("6k1/5ppp/8/8/8/8/8/R3K3 w", MATING_CHECKS, 16 * 4 + 4 * 2);
        assert_holds("8/8/8/P4k2/8/8/8/K7 w", PASSED_PAWN_RACE, (5 * 3 + 4) * 3);
        assert_holds("8/8/8/P2k4/8/8/8/K7 w", PASSED_PAWN_RACE, (5 * 3 + 2) * 3);
        assert_holds("k7/8/7p/8/5K2/8/8/8 w", KING_RAIDS, 3 * 2);
    }

    #[test]
    fn castling_rights_are_told_apart() {
        let rights = CastlingRights::of(&position("r3k2r/8/8/8/8/8/8/R3K2R w Kq -"));
        assert_eq!([Color::White, Color::Black].map(|color| rights.sides(color)), [1, 2]);
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn turning_the_board_round_swaps_the_sides(line in random_line()) {
            for (position, _) in line.steps() {
                let mut turned = Men::default();
                position.pieces().for_each(|(square, piece)| turned.toggle(piece.role.of(!piece.color), square.rotate_180()));
                let ([black, white], other) = (sorted(&position, position.turn()), sorted(&turned, !position.turn()));
                prop_assert_eq!(other, [white, black]);
            }
        }
    }
}
