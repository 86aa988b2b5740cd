//! A position of three or four men, turned so that equal endings look alike, and the measures that the
//! bitbase's trees ask about it.

use shakmaty::attacks::king_attacks;
use shakmaty::{Bitboard, Color, Piece, Role, Square};

use crate::board::sliders::attacks;
use crate::board::{Position, piece_index, role_index};

/// The men besides the kings. White has the first, which is the stronger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Material {
    pub first: Role,
    pub second: Option<Piece>,
}

impl Material {
    #[cfg(feature = "train")]
    pub const COUNT: usize = 5 * 12;

    pub fn index(self) -> usize {
        role_index(self.first) * 12 + piece_index(self.second.unwrap_or(Color::White.king()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub material: Material,
    pub turn: Color,
    /// White's king, Black's king, the first man and the second. A missing second shares the first's square.
    pub squares: [Square; 4],
}

impl Placement {
    /// The position must have three or four men.
    pub fn of(position: &Position) -> Placement {
        let men = position.occupied() & !position.by_role(Role::King);
        let man =
            |square: Option<Square>| square.and_then(|square| Some((position.piece_at(square)?, square)));
        let (Some(mut first), Some(mut second)) = (man(men.first()), man(men.last())) else {
            unreachable!("bare kings have no placement")
        };
        if (second.0.role, second.0.color.is_white()) > (first.0.role, first.0.color.is_white()) {
            (first, second) = (second, first);
        }
        let strong = first.0.color;
        let seen = |color: Color| Color::from_white(color == strong);
        let material = Material {
            first: first.0.role,
            second: men.more_than_one().then_some(second.0.role.of(seen(second.0.color))),
        };
        let squares = [position.king(strong), position.king(!strong), first.1, second.1];
        Placement { material, turn: seen(position.turn()), squares }.flipped(strong.fold_wb(0, 56)).mirrored()
    }

    /// The men in the order of [`Placement::squares`].
    #[inline]
    pub fn pieces(&self) -> [Piece; 4] {
        let first = self.material.first.of(Color::White);
        [Color::White.king(), Color::Black.king(), first, self.material.second.unwrap_or(first)]
    }

    #[inline]
    pub fn occupied(&self) -> Bitboard {
        let [white, black, first, second] = self.squares;
        Bitboard::from_square(white).with(black).with(first).with(second)
    }

    #[inline]
    fn flipped(mut self, mask: u32) -> Placement {
        for square in &mut self.squares {
            *square = Square::new((*square as u32 ^ mask) & 63);
        }
        self
    }

    #[inline]
    fn first_pawn(&self) -> Option<Square> {
        let [.., first, second] = self.pieces();
        let [.., first_square, second_square] = self.squares;
        (second.role == Role::Pawn).then_some(if first.role == Role::Pawn {
            first_square
        } else {
            second_square
        })
    }

    /// Puts the first pawn on the queen's side or, without pawns, Black's king in the corner of a1.
    #[inline]
    pub fn mirrored(self) -> Placement {
        let pawn = self.first_pawn();
        let anchor = pawn.unwrap_or(self.squares[1]) as u32;
        self.flipped(
            if anchor % 8 >= 4 { 7 } else { 0 } | if pawn.is_none() && anchor >= 32 { 56 } else { 0 },
        )
    }

    /// Uses the remaining symmetries, which the trees gain from but the retrograde analysis cannot use.
    pub fn canonical(mut self) -> Placement {
        let ([.., first, second], [white, black, one, other]) = (self.pieces(), self.squares);
        if second == first.role.of(Color::Black) && self.turn.is_black() {
            self = Placement { turn: Color::White, squares: [black, white, other, one], ..self }
                .flipped(56)
                .mirrored();
        } else if second == first && first.role == Role::Pawn && one.rank() < other.rank() {
            self = Placement { squares: [white, black, other, one], ..self }.mirrored();
        }
        let above_diagonal = |square: Square| square.rank() as i32 - square.file() as i32;
        if self.first_pawn().is_none()
            && (above_diagonal(self.squares[1]), above_diagonal(self.squares[0])) > (0, 0)
        {
            self.squares = self.squares.map(Square::flip_diagonal);
        }
        self
    }
}

/// The four men, then the square that each of the last two promotes on or, for a piece, its nearest corner.
const POINTS: usize = 6;
const PAIRS: [(usize, usize); 14] = [
    (0, 1),
    (0, 2),
    (0, 3),
    (1, 2),
    (1, 3),
    (2, 3),
    (0, 4),
    (0, 5),
    (1, 4),
    (1, 5),
    (2, 4),
    (3, 5),
    (2, 5),
    (3, 4),
];
const PER_PAIR: usize = 9;
/// Pairs of entries of [`PAIRS`] whose distances are compared, as in the rule of the square.
const RACES: [(usize, usize); 14] = [
    (1, 3),
    (2, 4),
    (6, 8),
    (7, 9),
    (8, 10),
    (7, 11),
    (10, 11),
    (6, 10),
    (9, 11),
    (1, 4),
    (2, 3),
    (3, 10),
    (2, 11),
    (7, 4),
];
const FIRST_RACE: usize = PAIRS.len() * PER_PAIR;
const FIRST_PLACE: usize = FIRST_RACE + RACES.len();
const FIRST_TACTIC: usize = FIRST_PLACE + 4 * 4;
/// The stored trees depend on the number and the meaning of each measure.
#[cfg(feature = "train")]
pub const MEASURES: usize = FIRST_TACTIC + 2 * 8;

/// A placement that is ready to be measured.
#[derive(Clone, Copy)]
pub struct Geometry {
    placement: Placement,
    /// As files and ranks.
    points: [(i8, i8); POINTS],
}

impl Geometry {
    #[inline]
    pub fn new(placement: Placement) -> Geometry {
        let mut points = [(0, 0); POINTS];
        for (point, square) in points.iter_mut().zip(placement.squares) {
            *point = (square.file() as i8, square.rank() as i8);
        }
        for man in 2..4 {
            let (piece, (file, rank)) = (placement.pieces()[man], points[man]);
            points[man + 2] = if piece.role == Role::Pawn {
                (file, piece.color.fold_wb(7, 0))
            } else {
                (file / 4 * 7, rank / 4 * 7)
            };
        }
        Geometry { placement, points }
    }

    #[inline(always)]
    fn offset(&self, pair: usize) -> (i8, i8) {
        let (from, to) = (self.points[PAIRS[pair].0], self.points[PAIRS[pair].1]);
        (to.0 - from.0, to.1 - from.1)
    }

    #[inline(always)]
    fn distance(&self, pair: usize) -> i8 {
        let (files, ranks) = self.offset(pair);
        files.abs().max(ranks.abs())
    }

    /// A number from 0 to 15.
    #[inline(always)]
    pub fn measure(&self, index: usize) -> u8 {
        (match index {
            ..FIRST_RACE => {
                let (files, ranks) = self.offset(index / PER_PAIR);
                let (across, along) = (files.abs(), ranks.abs());
                [
                    across.max(along),
                    across.min(along),
                    files + 7,
                    ranks + 7,
                    across,
                    along,
                    across + along,
                    (across - along).abs(),
                    (across + along) % 2,
                ][index % PER_PAIR]
            }
            FIRST_RACE..FIRST_PLACE => {
                let (one, other) = RACES[index - FIRST_RACE];
                self.distance(one) - self.distance(other) + 7
            }
            FIRST_PLACE..FIRST_TACTIC => {
                let (file, rank) = self.points[(index - FIRST_PLACE) / 4];
                let (to_side, to_end) = (file.min(7 - file), rank.min(7 - rank));
                [file, rank, to_side.min(to_end), to_side.max(to_end)][(index - FIRST_PLACE) % 4]
            }
            _ => {
                self.tactic(2 + (index - FIRST_TACTIC) / 8, (index - FIRST_TACTIC) % 8).count().min(15) as i8
            }
        }) as u8
    }

    /// A set of squares that tells what one of the two men can do.
    fn tactic(&self, man: usize, kind: usize) -> Bitboard {
        let (pieces, squares, occupied) =
            (self.placement.pieces(), self.placement.squares, self.placement.occupied());
        let (piece, other) = (pieces[man], 5 - man);
        let (own_king, king) = (squares[piece.color.fold_wb(0, 1)], squares[piece.color.fold_wb(1, 0)]);
        let reach = |man: usize| attacks(squares[man], pieces[man], occupied.without(king));
        let (mut guarded, mut hostile) = (king_attacks(own_king), Bitboard::EMPTY);
        *if pieces[other].color == piece.color { &mut guarded } else { &mut hostile } |= reach(other);
        let safe = reach(man) & !occupied & !hostile & (guarded | !king_attacks(king));
        let attacking = |target, blockers| attacks(target, piece.role.of(!piece.color), blockers);
        let checks = safe & attacking(king, occupied);
        match kind {
            0 => safe,
            1 => checks,
            // Forks, skewers, and pins.
            2 => checks & attacking(squares[other], occupied.without(king)),
            3 => {
                safe & attacking(squares[other], occupied) & attacking(king, occupied.without(squares[other]))
            }
            4 => king_attacks(king) & !guarded & !reach(man),
            5 => reach(man) & Bitboard::from_square(squares[other]),
            6 => {
                safe & attacking(
                    Square::new((self.points[other + 2].0 + 8 * self.points[other + 2].1) as u32),
                    occupied,
                )
            }
            _ => king_attacks(king) & king_attacks(squares[man]) & !guarded & !reach(man),
        }
    }
}
