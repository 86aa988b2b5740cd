//! What the policy sees of a position and of each quiet move, as numbers of rows of weights.

use shakmaty::attacks::{king_attacks, knight_attacks};
use shakmaty::{Bitboard, Color, Role, Square};

use crate::board::shifts::{ahead, beside};
use crate::board::sliders::{bishop_attacks, rook_attacks};
use crate::board::{AttackMap, Move, Position, role_index};
use crate::eval::features::{FEATURES, View};

/// The gain is told in steps of this many points, up to so many steps each way.
const GAIN_STEP: i32 = 32;
const GAIN_STEPS: i32 = 16;
/// A move's kind has a bit for each set of squares that its origin or its target may lie in.
const ORIGIN_SETS: usize = 3;
const TARGET_SETS: usize = 5;
const KINDS_PER_ROLE: usize = 1 << (ORIGIN_SETS + TARGET_SETS);

const MEN: usize = 0;
const EXPOSED_MEN: usize = MEN + FEATURES;
const GAINS: usize = EXPOSED_MEN + FEATURES;
pub const POSITION_ROWS: usize = GAINS + 2 * GAIN_STEPS as usize;
/// Every position calls up exactly one of these rows, so they serve as the biases.
#[cfg(feature = "train")]
pub const GAIN_ROWS: std::ops::Range<usize> = GAINS..POSITION_ROWS;

const ORIGINS: usize = 0;
const TARGETS: usize = ORIGINS + 6 * 64;
const KINDS: usize = TARGETS + 6 * 64;
pub const MOVE_ROWS: usize = KINDS + 6 * KINDS_PER_ROLE;

type ByRole = [Bitboard; 6];

pub struct Inputs<'a> {
    position: &'a Position,
    view: View,
    gain: i32,
    /// The men of both sides that a cheaper man attacks, or that are attacked and not defended.
    exposed: Bitboard,
    origin_sets: [Bitboard; ORIGIN_SETS],
    /// By role.
    target_sets: [[Bitboard; TARGET_SETS]; 6],
}

impl<'a> Inputs<'a> {
    /// `theirs` is the opponent's attacks, and `checks` the [`Position::checking_squares`]. `gain` is how far the
    /// move has to beat the evaluation: a large gain needs a threat, and a small one only a better square.
    #[inline(always)]
    pub fn new(position: &'a Position, theirs: &AttackMap, checks: &ByRole, gain: i32) -> Inputs<'a> {
        let (turn, us) = (position.turn(), position.us());
        let ours = position.attack_map(turn);
        let [low, high] = exposure(theirs.all, ours.all, theirs.dearer_victims(position));
        let [_, their_high] = exposure(ours.all, theirs.all, ours.dearer_victims(position));
        let exposed = (us & high) | (position.them() & their_high);
        let origin_sets = [low, high, discoverers(position)];

        let threats = threatening_squares(position, theirs);
        // A hanging man that moves counts as guarding the square that it left; its origin tells such moves apart.
        let guards = attacking_squares(position, us & theirs.all & !ours.all & !position.by_role(Role::King));
        let (by_cheaper, mut target_sets) = (theirs.by_cheaper(), [[Bitboard::EMPTY; TARGET_SETS]; 6]);
        for role in 0..6 {
            // A piece attacks the square that it moves to, so it needs a second man to be defended there.
            let defended = if role == role_index(Role::Pawn) { ours.all } else { ours.twice };
            let [low, high] = exposure(theirs.all, defended, by_cheaper[role]);
            target_sets[role] = [low, high, checks[role], threats[role], guards[role]];
        }
        Inputs {
            position,
            view: View::new(turn, position.king(turn)),
            gain,
            exposed,
            origin_sets,
            target_sets,
        }
    }

    #[inline(always)]
    pub fn for_each_position_row(&self, mut each: impl FnMut(usize)) {
        let (position, white) = (self.position, self.position.by_color(Color::White));
        let feature = |square| {
            let role = position.role_at(square).unwrap_or(Role::Pawn);
            self.view.feature(role.of(Color::from_white(white.contains(square))), square)
        };
        for square in position.occupied() {
            each(MEN + feature(square));
        }
        for square in self.exposed {
            each(EXPOSED_MEN + feature(square));
        }
        each(GAINS + (self.gain.div_euclid(GAIN_STEP) + GAIN_STEPS).clamp(0, 2 * GAIN_STEPS - 1) as usize);
    }

    #[inline(always)]
    pub fn move_rows(&self, mv: Move) -> [usize; 3] {
        let (from, to, piece) = (mv.from(), mv.to(), self.position.mover(mv));
        let role = role_index(piece.role);
        let kind = bits(&self.origin_sets, from) | bits(&self.target_sets[role], to) << ORIGIN_SETS;
        let feature = |square| self.view.feature(piece, square);
        [ORIGINS + feature(from), TARGETS + feature(to), KINDS + KINDS_PER_ROLE * role + kind]
    }
}

/// A bit for each set that holds the square.
#[inline(always)]
fn bits<const N: usize>(sets: &[Bitboard; N], square: Square) -> usize {
    let mut bits = 0;
    for (index, set) in sets.iter().enumerate() {
        bits |= usize::from(set.contains(square)) << index;
    }
    bits
}

/// Two bits for each square: 1 if a man there is attacked but defended, 2 if it is attacked and not defended, and
/// 3 if a cheaper man attacks it.
#[inline(always)]
fn exposure(attacked: Bitboard, defended: Bitboard, by_cheaper: Bitboard) -> [Bitboard; 2] {
    [(attacked & defended) | by_cheaper, (attacked & !defended) | by_cheaper]
}

/// The men that alone stand between one of the mover's sliders and the opponent's king or queen.
#[inline(always)]
fn discoverers(position: &Position) -> Bitboard {
    let mut blockers = Bitboard::EMPTY;
    for square in position.them() & (position.by_role(Role::King) | position.by_role(Role::Queen)) {
        blockers |= position.blockers_and_snipers(square, position.us()).0;
    }
    blockers
}

/// The squares from which the mover's men would attack a dearer or an undefended man, other than the king.
#[inline(always)]
fn threatening_squares(position: &Position, theirs: &AttackMap) -> ByRole {
    let victims = position.them() & !position.by_role(Role::King);
    let [mut pawn, mut knight, mut bishop, mut rook, queen, king] =
        attacking_squares(position, victims & !theirs.all);
    pawn |= beside(ahead(!position.turn(), victims & !position.by_role(Role::Pawn)));
    let queens = victims & position.by_role(Role::Queen);
    for square in queens | (victims & position.by_role(Role::Rook)) {
        knight |= knight_attacks(square);
        bishop |= bishop_attacks(square, position.occupied());
    }
    for square in queens {
        rook |= rook_attacks(square, position.occupied());
    }
    [pawn, knight, bishop, rook, queen, king]
}

/// The squares from which the mover's men would attack any of `men`.
#[inline(always)]
fn attacking_squares(position: &Position, men: Bitboard) -> ByRole {
    let [mut knight, mut bishop, mut rook, mut king] = [Bitboard::EMPTY; 4];
    for square in men {
        knight |= knight_attacks(square);
        bishop |= bishop_attacks(square, position.occupied());
        rook |= rook_attacks(square, position.occupied());
        king |= king_attacks(square);
    }
    [beside(ahead(!position.turn(), men)), knight, bishop, rook, bishop | rook, king]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::{find_move, position};

    #[test]
    fn a_moves_kind_tells_its_dangers_and_its_threats() {
        let [hanging, chased, discovers, traded, lost, checks, threatens, guards] =
            [2, 3, 4, 8, 16, 32, 64, 128];
        for (fen, mv, expected) in [
            ("4k3/8/8/2p5/3N4/8/8/K7 w", "Nf3", chased | guards),
            ("4k3/8/8/2p5/3N4/8/8/K7 w", "Nb3", chased | threatens | guards),
            ("3rk3/8/8/8/3B4/8/8/K7 w", "Bg1", hanging | guards),
            ("3rk3/8/8/8/3B4/8/2P5/K7 w", "c3", guards),
            ("3rk3/8/8/8/3B4/8/2P5/K7 w", "c4", 0),
            ("4k3/8/8/8/8/8/4N3/K3R3 w", "Nc3", discovers),
            ("4k3/8/8/8/8/8/8/KR6 w", "Re1", checks),
            ("r3k3/8/8/8/8/8/8/1R5K w", "Ra1", lost | threatens),
            ("r3k3/8/8/8/8/8/1K6/1R6 w", "Ra1", traded | threatens),
        ] {
            let position = position(fen);
            let theirs = position.attack_map(!position.turn());
            let inputs = Inputs::new(&position, &theirs, &position.checking_squares(), 0);
            let [.., row] = inputs.move_rows(find_move(&position, mv));
            assert_eq!((row - KINDS) % KINDS_PER_ROLE, expected, "{mv} in {fen}");
        }
    }
}
