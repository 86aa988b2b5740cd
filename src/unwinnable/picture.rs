//! Whether men within their ranges could form a mate. Every doubt is settled in favour of the mate.

use arrayvec::ArrayVec;
use shakmaty::attacks::{between, king_attacks, knight_attacks, pawn_attacks};
use shakmaty::{Bitboard, Color, Role, Square};

use super::range::{Range, forward, touch};
use crate::board::sliders::{attacks, bishop_attacks, rook_attacks};

pub struct Scene<'a> {
    winner: Color,
    men: &'a [Range],
    /// Squares that are surely occupied, by men whose range is that square alone.
    walls: Bitboard,
    losers_walls: Bitboard,
    /// Squares that may be occupied.
    crowd: Bitboard,
    winners_king: Bitboard,
    /// What the winner's other men may attack, and what two of them may.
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
    /// Where a defender ends the check by arriving: nowhere if it may be a double check.
    answers: Bitboard,
}

impl<'a> Scene<'a> {
    #[inline(always)]
    pub fn new(winner: Color, men: &'a [Range], walls: Bitboard) -> Scene<'a> {
        let none = Bitboard::EMPTY;
        let mut scene = Scene {
            winner,
            men,
            walls,
            losers_walls: none,
            crowd: none,
            winners_king: none,
            attacked: none,
            attacked_twice: none,
            blockable: none,
        };
        for man in men {
            scene.crowd |= man.squares;
            match (man.color == winner, man.role == Some(Role::King)) {
                (true, true) => scene.winners_king = man.squares,
                (true, false) => {
                    scene.attacked_twice |= scene.attacked & man.attacks;
                    scene.attacked |= man.attacks;
                }
                (false, true) => {}
                (false, false) => scene.blockable |= man.squares,
            }
        }
        scene.losers_walls = scene.blockable & walls;
        scene
    }

    /// Whether the loser's king could be mated on `king`, from a square that `may_check`.
    #[inline(always)]
    pub fn allows_mate(&self, king: Square, may_check: impl Fn(Square) -> bool) -> bool {
        let flights = king_attacks(king) & !self.losers_walls;
        let posts = self.winners_king & !king_attacks(king).with(king);
        let coverable = self.attacked | self.blockable | touch(self.winner, Some(Role::King), posts);
        if !self.attacked.contains(king) || !flights.is_subset(coverable) {
            return false;
        }
        // The king does not shield the square behind it.
        let walls = self.walls.without(king);
        for man in self.attackers().filter(|man| man.attacks.contains(king)) {
            let guarded_by_others = self.attacked_twice | (self.attacked & !man.attacks);
            let may_be_double = self.attackers().any(|other| may_check_together(man, other, king));
            for from in man.squares & sight(king, !self.winner, man.role, walls) {
                let answers = if may_be_double { Bitboard::EMPTY } else { between(king, from).with(from) };
                let check = Check { king, man, from, answers };
                let open = flights & !guarded_by_others & !sight(from, self.winner, man.role, walls);
                if may_check(from) && self.may_close(&check, open, posts) && !self.wall_parries(&check) {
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

    /// Whether the winner's king, from one of its `posts`, and the loser's own men could close the
    /// `open` flights. Each man blocks one square, and one that could parry the check blocks none.
    #[inline(always)]
    fn may_close(&self, check: &Check, open: Bitboard, posts: Bitboard) -> bool {
        let mut blockers = ArrayVec::<(Square, u64), 8>::new();
        for flight in open {
            let able = self.defenders().filter(|man| {
                flight != check.from && man.squares.contains(flight) && !self.parries(man, flight, check)
            });
            blockers.push((flight, able.fold(0, |numbers, man| numbers | 1 << man.number)));
        }
        let near_posts = posts.without(check.from) & touch(self.winner, Some(Role::King), open);
        can_assign(&blockers, open, 0)
            || near_posts.into_iter().any(|post| can_assign(&blockers, open & !king_attacks(post), 0))
    }

    #[inline(always)]
    fn wall_parries(&self, check: &Check) -> bool {
        self.defenders().any(|man| {
            (man.squares & self.walls).single_square().is_some_and(|square| self.parries(man, square, check))
        })
    }

    /// Whether a defender on `square` surely has a legal move that takes the checker or shuts it out.
    #[inline(always)]
    fn parries(&self, man: &Range, square: Square, check: &Check) -> bool {
        let moves = match man.role {
            None => Bitboard::EMPTY,
            Some(Role::Pawn) => {
                (pawn_attacks(man.color, square) & check.from)
                    | forward(man.color, square.into()).without(check.from)
            }
            Some(role) => attacks(square, role.of(man.color), self.crowd),
        };
        moves.intersects(check.answers) && !self.may_be_pinned(square, check)
    }

    #[inline(always)]
    fn may_be_pinned(&self, square: Square, check: &Check) -> bool {
        let king = check.king;
        [Role::Bishop, Role::Rook].into_iter().any(|line| {
            let sight = |from| attacks(from, line.of(self.winner), self.walls.with(king).with(square));
            let through = attacks(king, line.of(self.winner), self.walls.without(square));
            let beyond = through & sight(square) & !between(king, square);
            through.contains(square)
                && self.attackers().any(|man| {
                    man.number != check.man.number
                        && (man.may_be(line) || man.may_be(Role::Queen))
                        && man.squares.intersects(beyond)
                })
        })
    }
}

/// What a man on `from` attacks when only `walls` are in its way.
#[inline(always)]
fn sight(from: Square, color: Color, role: Option<Role>, walls: Bitboard) -> Bitboard {
    match role {
        Some(role) => attacks(from, role.of(color), walls),
        None => bishop_attacks(from, walls) | rook_attacks(from, walls) | knight_attacks(from),
    }
}

/// One move gives two checks only by opening a line. A bishop or a pawn that leaves one diagonal of
/// the king never arrives on the other, so a diagonal is opened only by a knight, a rook or a promotion.
#[inline(always)]
fn may_check_together(one: &Range, other: &Range, king: Square) -> bool {
    let opens_for = |line: &Range, mover: &Range| {
        line.may_be_heavy() || (line.may_be(Role::Bishop) && mover.may_be(Role::Knight))
    };
    one.number != other.number
        && other.attacks.contains(king)
        && (opens_for(one, other) || opens_for(other, one))
}

/// Whether each of the `needed` squares can have a man of its own, from those listed beside it.
fn can_assign(blockers: &[(Square, u64)], needed: Bitboard, used: u64) -> bool {
    let Some((&(square, able), rest)) = blockers.split_first() else { return true };
    if !needed.contains(square) || (able & !used).count_ones() as usize > rest.len() {
        // With more men than squares left, one is spare whatever the others take.
        return can_assign(rest, needed, used);
    }
    Bitboard(able & !used).into_iter().any(|number| can_assign(rest, needed, used | 1 << number as u32))
}
