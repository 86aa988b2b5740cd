//! Whether the moves left pay for a finished draft: for its routes, its captures, and the men that must make way.

use shakmaty::{Bitboard, ByColor, Color, Rank, Role, Square};

use super::MAX_MEN;
use super::draft::{Draft, Man, ManSet, members};
use crate::mate::help::distances::{DistanceTable, Fate};

/// The role in which a man ends, and its square.
pub type Place = (Role, Square);

pub struct Pattern {
    /// By man.
    pub fates: [Fate; MAX_MEN],
    /// The sum of each side's distances to those fates.
    pub moves: ByColor<u8>,
    /// How many of the loser's men must be captured.
    pub captures: u8,
}

pub struct Budget<'a> {
    pub draft: &'a Draft,
    pub men: &'a [Man<'a>],
    pub places: &'a [Place],
    pub distances: &'a DistanceTable,
    pub moves: ByColor<u8>,
}

impl Budget<'_> {
    /// `None` if a side has too few moves or too little to capture.
    pub fn pattern(&self) -> Option<Pattern> {
        let (draft, mut fates) = (self.draft, [Fate::ANY; MAX_MEN]);
        let spare = ByColor {
            white: self.route(Color::White, &mut fates)?,
            black: self.route(Color::Black, &mut fates)?,
        };
        let mut moves = ByColor::new_with(|color| self.moves[color] - spare[color]);
        let needed = draft.filled() | draft.empty;
        for color in Color::ALL {
            let must_leave =
                |&man: &usize| draft.leaving >> man & 1 == 1 || needed.contains(self.men[man].from);
            let leaving =
                members(draft.undecided[color]).filter(must_leave).fold(0, |set, man| set | 1 << man);
            let captured = if color == draft.loser { draft.captured } else { 0 };
            if leaving | captured == 0 {
                continue;
            }
            // A man that must go needs no move if the other side can capture it where it stands.
            let capture_squares = self.capture_squares(!color, spare[!color], &fates);
            let mut spare = spare[color];
            for man in members(leaving) {
                let Man { piece, from, distances } = self.men[man];
                if piece.role == Role::King || !capture_squares.contains(from) {
                    fates[man] = Fate::leaves(from);
                    spare = spare.checked_sub(distances.to(fates[man]))?;
                    moves[color] += distances.to(fates[man]);
                }
            }
            for man in members(captured) {
                fates[man] = Fate::CAPTURED;
                spare -= self.men[man].distances.to_nearest(capture_squares, spare)?;
            }
        }
        Some(Pattern { fates, moves, captures: draft.captured.count_ones() as u8 })
    }

    /// The men of `color` that the draft does not place.
    fn unplaced(&self, color: Color) -> ManSet {
        self.draft.undecided[color] | if color == self.draft.loser { self.draft.captured } else { 0 }
    }

    fn all(&self, color: Color) -> impl Iterator<Item = usize> {
        (0..self.men.len()).filter(move |&man| self.men[man].piece.color == color)
    }

    /// Enters the fates of the side's placed men, and gives the moves that it has to spare. A pawn changes
    /// files only by capturing, and only a man that is not placed can have been captured.
    fn route(&self, color: Color, fates: &mut [Fate]) -> Option<u8> {
        let victims =
            members(self.unplaced(!color)).filter(|&man| self.men[man].piece.role != Role::King).count();
        let (mut spare, mut crossings) = (self.moves[color], 0);
        for man in self.all(color).filter(|&man| self.unplaced(color) >> man & 1 == 0) {
            let (Man { from, distances, .. }, (role, square)) = (self.men[man], self.places[man]);
            fates[man] = self.draft.fate(role, square, victims);
            spare = spare.checked_sub(distances.to(fates[man]))?;
            crossings += if role == Role::Pawn { from.file().distance(square.file()) as usize } else { 0 };
        }
        (crossings <= victims).then_some(spare)
    }

    /// Where the side could capture: on the routes of its placed men with detours of at most `spare` moves, and
    /// wherever its other men get with that many.
    fn capture_squares(&self, color: Color, spare: u8, fates: &[Fate]) -> Bitboard {
        let mut all = Bitboard::EMPTY;
        for man in self.all(color) {
            let Man { piece, from, distances } = self.men[man];
            let is_unplaced = self.unplaced(color) >> man & 1 == 1;
            let mut squares = if is_unplaced {
                distances.within_in_any_role(spare)
            } else {
                self.squares_on_the_way(man, distances.to(fates[man]).saturating_add(spare))
            };
            // To capture on its own square a man must come back to it, as a promoted pawn or a checker may anyway.
            let comes_back = !is_unplaced && (self.places[man].0 != piece.role || self.places[man].1 == from);
            if spare == 0 && !(comes_back && distances.to(fates[man]) > 0) {
                squares.discard(from);
            }
            if piece.role == Role::Pawn {
                // A capture en passant takes the pawn behind the square.
                squares |= (squares & color.relative_rank(Rank::Sixth)).shift(color.fold_wb(-8, 8));
            }
            all |= squares;
        }
        all
    }

    /// The squares that a placed man can visit and still end in its place within `moves`.
    fn squares_on_the_way(&self, man: usize, moves: u8) -> Bitboard {
        let (Man { piece, distances, .. }, (role, place)) = (self.men[man], self.places[man]);
        let mut squares = Bitboard::EMPTY;
        if piece.role == Role::Pawn {
            squares.extend(distances.within(moves, Role::Pawn).into_iter().filter(|&square| {
                let onward = self.distances.of(piece, square).to_square(role, place);
                distances.to_square(Role::Pawn, square).saturating_add(onward) <= moves
            }));
        }
        if role != Role::Pawn {
            // A piece's moves can be retraced, so its way to the place is as long as the way back.
            let back = self.distances.of(role.of(piece.color), place);
            for first in 0..=moves {
                squares |= distances.within(first, role) & back.within(moves - first, role);
            }
        }
        squares
    }
}
