//! Whether men that stay within their ranges could form a mate. Wherever this cannot be told, the mate counts
//! as possible, so that "no mate" is always a proof.

use arrayvec::ArrayVec;
use shakmaty::attacks::{between, king_attacks, knight_attacks, pawn_attacks};
use shakmaty::{Bitboard, Color, Role, Square};

use super::range::{Range, contact_attacks, forward};
use crate::board::sliders::{attacks, bishop_attacks, rook_attacks};

/// The ranges of all men, with the unions of them that the test of each mating square needs.
pub struct MatePatterns<'a> {
    winner: Color,
    men: &'a [Range],
    /// The squares of the fixed men, which are surely occupied because each is the whole range of its man.
    fixed: Bitboard,
    losers_fixed: Bitboard,
    /// Squares that may be occupied.
    maybe_occupied: Bitboard,
    winners_king: Bitboard,
    /// The squares that the winner's men other than the king may attack, and those that two of them may.
    attacked: Bitboard,
    attacked_twice: Bitboard,
    /// Where the loser's men other than the king may stand.
    blockable: Bitboard,
}

/// One man's check.
struct Check<'a> {
    king: Square,
    man: &'a Range,
    from: Square,
    /// The squares on which a defender would capture the checker or block the check. There are none if it may
    /// be a double check.
    parrying_squares: Bitboard,
}

impl<'a> MatePatterns<'a> {
    #[inline(always)]
    pub fn new(winner: Color, men: &'a [Range], fixed: Bitboard) -> MatePatterns<'a> {
        let none = Bitboard::EMPTY;
        let mut patterns = MatePatterns {
            winner,
            men,
            fixed,
            losers_fixed: none,
            maybe_occupied: none,
            winners_king: none,
            attacked: none,
            attacked_twice: none,
            blockable: none,
        };
        for man in men {
            patterns.maybe_occupied |= man.squares;
            match (man.color == winner, man.role == Some(Role::King)) {
                (true, true) => patterns.winners_king = man.squares,
                (true, false) => {
                    patterns.attacked_twice |= patterns.attacked & man.attacks;
                    patterns.attacked |= man.attacks;
                }
                (false, true) => {}
                (false, false) => patterns.blockable |= man.squares,
            }
        }
        patterns.losers_fixed = patterns.blockable & fixed;
        patterns
    }

    /// Whether the loser's king could be mated on `king`, by a check from a square that `may_check` accepts.
    #[inline(always)]
    pub fn allows_mate(&self, king: Square, may_check: impl Fn(Square) -> bool) -> bool {
        let flights = king_attacks(king) & !self.losers_fixed;
        let king_squares = self.winners_king & !king_attacks(king).with(king);
        let coverable =
            self.attacked | self.blockable | contact_attacks(self.winner, Some(Role::King), king_squares);
        if !self.attacked.contains(king) || !flights.is_subset(coverable) {
            return false;
        }
        // A checking piece also attacks the square behind the king.
        let fixed = self.fixed.without(king);
        for man in self.attackers().filter(|man| man.attacks.contains(king)) {
            let guarded_by_others = self.attacked_twice | (self.attacked & !man.attacks);
            let may_be_double = self.attackers().any(|other| may_check_together(man, other, king));
            for from in man.squares & attacks_past(king, !self.winner, man.role, fixed) {
                let parrying_squares =
                    if may_be_double { Bitboard::EMPTY } else { between(king, from).with(from) };
                let check = Check { king, man, from, parrying_squares };
                let open = flights & !guarded_by_others & !attacks_past(from, self.winner, man.role, fixed);
                if may_check(from)
                    && self.may_close(&check, open, king_squares)
                    && !self.fixed_man_parries(&check)
                {
                    return true;
                }
            }
        }
        false
    }

    #[inline(always)]
    fn attackers(&self) -> impl Iterator<Item = &'a Range> {
        let winner = self.winner;
        self.men.iter().filter(move |man| man.color == winner && man.role != Some(Role::King))
    }

    #[inline(always)]
    fn defenders(&self) -> impl Iterator<Item = &'a Range> {
        let winner = self.winner;
        self.men.iter().filter(move |man| man.color != winner && man.role != Some(Role::King))
    }

    /// Whether the winner's king, from one of its squares, and the loser's own men could close the `open`
    /// flights. Each man blocks one square, and one that could then parry the check blocks none.
    #[inline(always)]
    fn may_close(&self, check: &Check, open: Bitboard, king_squares: Bitboard) -> bool {
        let mut blockers = ArrayVec::<(Square, u64), 8>::new();
        for flight in open {
            let able = self.defenders().filter(|man| {
                flight != check.from && man.squares.contains(flight) && !self.parries(man, flight, check)
            });
            blockers.push((flight, able.fold(0, |numbers, man| numbers | 1 << man.number)));
        }
        let near_squares =
            king_squares.without(check.from) & contact_attacks(self.winner, Some(Role::King), open);
        can_assign(&blockers, open, 0)
            || near_squares.into_iter().any(|square| can_assign(&blockers, open & !king_attacks(square), 0))
    }

    #[inline(always)]
    fn fixed_man_parries(&self, check: &Check) -> bool {
        self.defenders().any(|man| {
            (man.squares & self.fixed).single_square().is_some_and(|square| self.parries(man, square, check))
        })
    }

    /// Whether a defender on `square` surely has a legal move that captures the checker or blocks the check.
    #[inline(always)]
    fn parries(&self, man: &Range, square: Square, check: &Check) -> bool {
        let moves = match man.role {
            None => Bitboard::EMPTY,
            Some(Role::Pawn) => {
                (pawn_attacks(man.color, square) & check.from)
                    | forward(man.color, square.into()).without(check.from)
            }
            Some(role) => attacks(square, role.of(man.color), self.maybe_occupied),
        };
        moves.intersects(check.parrying_squares) && !self.may_be_pinned(square, check)
    }

    #[inline(always)]
    fn may_be_pinned(&self, square: Square, check: &Check) -> bool {
        let king = check.king;
        [Role::Bishop, Role::Rook].into_iter().any(|line| {
            let attacks_past = |from| attacks(from, line.of(self.winner), self.fixed.with(king).with(square));
            let through = attacks(king, line.of(self.winner), self.fixed.without(square));
            let beyond = through & attacks_past(square) & !between(king, square);
            through.contains(square)
                && self.attackers().any(|man| {
                    man.number != check.man.number
                        && (man.may_be(line) || man.may_be(Role::Queen))
                        && man.squares.intersects(beyond)
                })
        })
    }
}

/// The squares that a man on `from` attacks when only the `fixed` men are in its way.
#[inline(always)]
fn attacks_past(from: Square, color: Color, role: Option<Role>, fixed: Bitboard) -> Bitboard {
    match role {
        Some(role) => attacks(from, role.of(color), fixed),
        None => bishop_attacks(from, fixed) | rook_attacks(from, fixed) | knight_attacks(from),
    }
}

/// Whether two men may give double check, which needs a discovered check. A bishop or a pawn that leaves one
/// diagonal of the king never arrives on the other, so only a knight, a rook or a promotion can discover a
/// bishop's check and give one too.
#[inline(always)]
fn may_check_together(one: &Range, other: &Range, king: Square) -> bool {
    let opens_for = |line: &Range, mover: &Range| {
        line.may_be_heavy() || (line.may_be(Role::Bishop) && mover.may_be(Role::Knight))
    };
    one.number != other.number
        && other.attacks.contains(king)
        && (opens_for(one, other) || opens_for(other, one))
}

/// Whether each of the `needed` squares can be given a different man. `blockers` has, for each square, a bit
/// for each man that could stand there, and `used` has the men already given.
fn can_assign(blockers: &[(Square, u64)], needed: Bitboard, used: u64) -> bool {
    let Some((&(square, able), rest)) = blockers.split_first() else { return true };
    if !needed.contains(square) || (able & !used).count_ones() as usize > rest.len() {
        // With more men than squares left, one is spare whatever the others take.
        return can_assign(rest, needed, used);
    }
    Bitboard(able & !used).into_iter().any(|number| can_assign(rest, needed, used | 1 << number as u32))
}
