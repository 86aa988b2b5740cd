//! Textbook draws of five men or more, which the network overrates because its games seldom reach them.
//! The rules only shrink its value, so a search still finds the exceptions that lead to something better.

use shakmaty::attacks::king_attacks;
use shakmaty::{Bitboard, Color, File, Rank, Role, Square};

use crate::board::sliders::attacks;
use crate::board::{Position, exchange_value, king_steps, role_index};

/// The scale that leaves a value as it is.
pub const FULL_SCALE: i32 = 64;
const DRAWN: i32 = 2;
const USUALLY_DRAWN: i32 = 8;
const OFTEN_DRAWN: i32 = 32;
/// No rule applies with more men besides kings and pawns.
const MAX_PIECES: usize = 4;

/// How much of its lead the `strong` side can expect to use.
#[inline(always)]
pub fn scale(position: &Position, strong: Color) -> i32 {
    let pieces = position.occupied() & !(position.by_role(Role::Pawn) | position.by_role(Role::King));
    if pieces.count() > MAX_PIECES { FULL_SCALE } else { Ending::new(position, strong, pieces).scale() }
}

struct Ending<'a> {
    position: &'a Position,
    strong: Color,
    pawns: Bitboard,
    /// The strong side's men besides king and pawns, and the weak side's.
    pieces: [Bitboard; 2],
    defending_king: Square,
}

impl<'a> Ending<'a> {
    #[inline]
    fn new(position: &'a Position, strong: Color, pieces: Bitboard) -> Ending<'a> {
        let own = position.by_color(strong);
        let (pawns, defending_king) = (position.by_piece(strong.pawn()), position.king(!strong));
        Ending { position, strong, pawns, pieces: [pieces & own, pieces & !own], defending_king }
    }

    fn scale(&self) -> i32 {
        let rule = if self.has_desperado() {
            Some(DRAWN)
        } else if self.pawns.is_empty() {
            self.without_pawns()
        } else {
            self.rooks_pawns().or_else(|| self.opposite_bishops()).or_else(|| self.last_pawn())
        };
        rule.unwrap_or(FULL_SCALE)
    }

    fn worth(&self, men: Bitboard) -> i32 {
        men.into_iter().filter_map(|square| self.position.role_at(square)).map(exchange_value).sum()
    }

    /// The role of each side's only piece.
    fn single_pieces(&self) -> Option<[Role; 2]> {
        let [own, other] = self.pieces.map(|men| self.position.role_at(men.single_square()?));
        Some([own?, other?])
    }

    fn rank(&self, square: Square) -> Rank {
        self.strong.relative_rank(square.rank())
    }

    /// Whether the defending king stands ahead of the pawn, on its file or the next.
    fn king_stops(&self, pawn: Square) -> bool {
        self.rank(self.defending_king) > self.rank(pawn)
            && self.defending_king.file().distance(pawn.file()) <= 1
    }

    /// Whether the defender, to move, can offer its last piece with check and be stalemated if it is taken.
    fn has_desperado(&self) -> bool {
        let (position, piece) = (self.position, self.pieces[1]);
        let Some(from) = piece.single_square().filter(|_| position.turn() != self.strong) else {
            return false;
        };
        let targets = || {
            let role = position.role_at(from).filter(|role| matches!(role, Role::Rook | Role::Queen))?;
            let reach = attacks(from, role.of(!self.strong), position.occupied());
            Some(
                reach
                    & king_attacks(position.king(self.strong))
                    & position.checking_squares()[role_index(role)],
            )
        };
        position.pawns_are_blocked()
            && !position.pawn_threats(!self.strong).intersects(position.them())
            && !position.pinned().contains(from)
            && targets().is_some_and(|targets| !targets.is_subset(position.us()))
            && king_attacks(self.defending_king).is_subset((position.us() & !piece) | position.threats())
    }

    /// A lead of a minor piece does not mate, except for two bishops or a queen against minor pieces.
    fn without_pawns(&self) -> Option<i32> {
        let (position, [own, other]) = (self.position, self.pieces);
        let (worth, resistance) = (self.worth(own), self.worth(other));
        let (knights, bishops) = (position.by_role(Role::Knight), position.by_role(Role::Bishop));
        let has_one_colour = own.is_subset(bishops & Bitboard::DARK_SQUARES)
            || own.is_subset(bishops & Bitboard::LIGHT_SQUARES);
        if worth < exchange_value(Role::Rook) || has_one_colour {
            return Some(DRAWN);
        }
        let is_exception = (own.is_subset(bishops) && other.is_subset(knights))
            || (own.intersects(position.by_role(Role::Queen)) && other.is_subset(knights | bishops));
        let are_two_knights = own.is_subset(knights) && own.count() == 2;
        (are_two_knights || (worth - resistance <= exchange_value(Role::Bishop) && !is_exception))
            .then_some(USUALLY_DRAWN)
    }

    /// Rook's pawns cannot drive a king from their corner, alone or with a bishop of the other colour.
    fn rooks_pawns(&self) -> Option<i32> {
        let (file, next_file) = [(File::A, File::B), (File::H, File::G)]
            .into_iter()
            .find(|&(file, _)| self.pawns.is_subset(Bitboard::from_file(file)))?;
        let corner = Square::from_coords(file, (!self.strong).backrank());
        let other_colour = if corner.is_dark() { Bitboard::LIGHT_SQUARES } else { Bitboard::DARK_SQUARES };
        let is_in_front =
            self.defending_king.file() == file && self.pawns.into_iter().all(|pawn| self.king_stops(pawn));
        let holds = self.pieces[0].is_subset(self.position.by_role(Role::Bishop) & other_colour)
            && (king_steps(self.defending_king, corner) <= 1 || is_in_front);
        // A defender's pawn on the next file may be forced to let a rook's pawn capture.
        let may_change_file =
            self.position.by_piece((!self.strong).pawn()).intersects(Bitboard::from_file(next_file));
        holds.then_some(if may_change_file { OFTEN_DRAWN } else { DRAWN })
    }

    /// The bishop can give itself up for one pawn, and the king stops another that is near it.
    fn opposite_bishops(&self) -> Option<i32> {
        let [own, other] = self.pieces;
        if self.single_pieces()? != [Role::Bishop; 2]
            || own.intersects(Bitboard::DARK_SQUARES) == other.intersects(Bitboard::DARK_SQUARES)
        {
            return None;
        }
        let (first, last) = (self.pawns.first()?, self.pawns.last()?);
        let lead = self.pawns.count() as i32 - self.position.by_piece((!self.strong).pawn()).count() as i32;
        let are_stopped =
            first.file().distance(last.file()) <= 2 && (self.king_stops(first) || self.king_stops(last));
        match self.pawns.count() {
            1 => Some(2 * DRAWN),
            2 if are_stopped && self.rank(first).min(self.rank(last)) < Rank::Sixth => Some(USUALLY_DRAWN),
            _ => (lead <= 1).then_some(OFTEN_DRAWN),
        }
    }

    /// With equal pieces one pawn does not pass a king: Philidor's defence is the case of rooks.
    fn last_pawn(&self) -> Option<i32> {
        let (pawn, [own, other]) = (self.pawns.single_square()?, self.single_pieces()?);
        let is_minor = |role| matches!(role, Role::Knight | Role::Bishop);
        let holds = (own == other || (is_minor(own) && is_minor(other))) && self.king_stops(pawn);
        (holds || ([own, other] == [Role::Rook; 2] && self.is_vancura(pawn))).then_some(USUALLY_DRAWN)
    }

    /// Against a rook's pawn, the king waits in the far corner while the rook checks from the side or behind.
    fn is_vancura(&self, pawn: Square) -> bool {
        let (king, [own_rook, defending_rook]) = (self.defending_king, self.pieces);
        // With the pawn on the seventh, a check on any other rank would let it promote.
        let safe_ranks = if self.rank(pawn) == Rank::Seventh {
            Rank::Seventh..=Rank::Seventh
        } else {
            Rank::Sixth..=Rank::Eighth
        };
        let is_in_corner = king.file().distance(pawn.file()) >= 6 && safe_ranks.contains(&self.rank(king));
        let rook_is_in_front =
            own_rook.into_iter().any(|rook| rook.file() == pawn.file() && self.rank(rook) > self.rank(pawn));
        let attacks_from_side = defending_rook.intersects(Bitboard::from_rank(pawn.rank()));
        matches!(pawn.file(), File::A | File::H)
            && is_in_corner
            && (rook_is_in_front || (attacks_from_side && self.rank(pawn) < Rank::Seventh))
    }
}
