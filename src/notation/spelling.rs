//! What the text of a move says, and which legal moves fit it.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, CastlingSide, File, Rank, Role, Square};

use crate::board::sliders::attacks;
use crate::board::{Move, Position};

/// At most eight men of one kind can reach a square.
pub type Candidates = ArrayVec<Move, 8>;

/// A move in SAN, long algebraic notation or coordinates, with letters or figurines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Null,
    Castling(CastlingSide),
    Step(Step),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// `None` for coordinates, which name whatever stands on their origin.
    pub role: Option<Role>,
    pub file: Option<File>,
    pub rank: Option<Rank>,
    pub captures: bool,
    pub to: Square,
    pub promotion: Option<Role>,
}

/// A move's text in ASCII. The longest spelling with its marks fits.
type Ascii = ArrayVec<u8, 16>;

impl Spelling {
    /// Case matters only to the first letter: `b` is a file, and `B` a bishop unless coordinates are
    /// written in capitals.
    pub fn read(text: &str) -> Option<Spelling> {
        let letters = plain_letters(text)?;
        match &letters[..] {
            b"--" | b"0000" | b"@@@@" | b"Z0" => Some(Spelling::Null),
            [b'O' | b'o' | b'0', ..] => read_castling(&letters),
            [b'B', b'1'..=b'8', b'A'..=b'H', ..] | [b'B', b'1'..=b'8', b'-' | b'X', b'A'..=b'H', ..] => {
                read_step(None, &letters)
            }
            [b'b', ..] => read_step(None, &letters),
            [first, rest @ ..] => role(*first)
                .and_then(|role| read_step(Some(role), rest))
                .or_else(|| read_step(None, &letters)),
            [] => None,
        }
    }

    /// What a person who ignores case may mean: `bxc3` and `BXC3` have two readings, `Bxc3` one.
    pub fn read_any_case(text: &str) -> ArrayVec<Spelling, 2> {
        let lower_case = text.to_ascii_lowercase();
        let is_deliberate = text != lower_case && text != text.to_ascii_uppercase() && text.starts_with('B');
        let mut readings = ArrayVec::new();
        match lower_case.strip_prefix('b') {
            Some(rest) => {
                let bishop = Spelling::read(&format!("B{rest}"));
                // `B2c3` may be the coordinates b2c3 with an accidental capital.
                let pawn = Spelling::read(&lower_case);
                let is_coordinates = matches!(pawn, Some(Spelling::Step(Step { role: None, .. })));
                readings.extend(pawn.filter(|_| !is_deliberate || is_coordinates || bishop.is_none()));
                readings.extend(bishop.filter(|bishop| !readings.contains(bishop)));
            }
            None => readings.extend(Spelling::read(text).or_else(|| Spelling::read(&lower_case))),
        }
        readings
    }

    pub fn names_promotion(self) -> bool {
        matches!(self, Spelling::Step(Step { promotion: Some(_), .. }))
    }

    /// The legal moves that fit. A promotion that names no piece fits as one to a queen.
    pub fn candidates(self, position: &Position) -> Candidates {
        let mut moves = Candidates::new();
        match self {
            Spelling::Null => moves.extend((!position.in_check()).then_some(Move::NULL)),
            Spelling::Castling(side) => moves.extend(castling(position, side)),
            Spelling::Step(step) => match step.castling_side(position) {
                Some(side) => moves.extend(castling(position, side)),
                None => {
                    let men = step.men(position) & step.within_reach(position);
                    let steps = men.into_iter().filter_map(|from| step.made_from(position, from));
                    moves.extend(steps.filter(|&mv| position.is_legal(mv)));
                }
            },
        }
        moves
    }
}

impl Step {
    pub fn origin(self) -> Option<Square> {
        Some(Square::from_coords(self.file?, self.rank?))
    }

    /// The mover's men that the text may name, whether or not they can make the move.
    pub fn men(self, position: &Position) -> Bitboard {
        let mut men = position.us() & self.role.map_or(Bitboard::FULL, |role| position.by_role(role));
        men &= self.file.map_or(Bitboard::FULL, Bitboard::from_file);
        men &= self.rank.map_or(Bitboard::FULL, Bitboard::from_rank);
        if self.role == Some(Role::Pawn) && self.rank.is_none() {
            let same_file = Bitboard::from_file(self.to.file());
            men &= if self.captures || self.file.is_some() { !same_file } else { same_file };
        }
        men
    }

    /// Castling written as the king's move, onto its rook or to where it lands.
    pub fn castling_side(self, position: &Position) -> Option<CastlingSide> {
        let (us, from) = (position.turn(), self.origin()?);
        let is_king = from == position.king(us) && self.role.is_none_or(|role| role == Role::King);
        let side = CastlingSide::from_king_side(self.to > from);
        let takes_rook = (position.castling_rooks() & position.us()).contains(self.to);
        let leaps = self.to == side.king_to(us) && from.rank() == us.backrank() && from.distance(self.to) > 1;
        (is_king && self.promotion.is_none() && (takes_rook || leaps)).then_some(side)
    }

    /// The squares from which the named piece attacks the target. Only men there need a test of legality.
    fn within_reach(self, position: &Position) -> Bitboard {
        match self.role {
            None | Some(Role::Pawn) => Bitboard::FULL,
            Some(role) => attacks(self.to, role.of(position.turn()), position.occupied()),
        }
    }

    fn made_from(self, position: &Position, from: Square) -> Option<Move> {
        let is_pawn = position.role_at(from) == Some(Role::Pawn);
        let mv = if is_pawn && position.en_passant() == Some(self.to) && from.file() != self.to.file() {
            Move::en_passant(from, self.to)
        } else {
            Move::normal(from, self.to, position.them().contains(self.to))
        };
        let promotes = is_pawn && Bitboard::BACKRANKS.contains(self.to);
        match self.promotion {
            None if !promotes => Some(mv),
            None => Some(mv.promoting_to(Role::Queen)),
            Some(Role::King | Role::Pawn) => None,
            Some(role) => promotes.then(|| mv.promoting_to(role)),
        }
    }
}

fn castling(position: &Position, side: CastlingSide) -> Option<Move> {
    let king = position.king(position.turn());
    let rook = position.castling_rook(position.turn(), side)?;
    Some(Move::castling(king, rook)).filter(|&mv| position.is_legal(mv))
}

/// The text in ASCII, without the marks that may follow a move.
fn plain_letters(text: &str) -> Option<Ascii> {
    let mut letters = Ascii::new();
    for character in text.chars() {
        let letter = match character {
            _ if character.is_ascii() => character as u8,
            '♔'..='♟' => b"KQRBNP"[(character as usize - '♔' as usize) % 6],
            '‐'..='―' | '−' => b'-',
            '×' => b'x',
            '†' | '‡' => b'+',
            // These choose between a figurine's text and emoji forms.
            '\u{fe0e}' | '\u{fe0f}' => continue,
            _ => return None,
        };
        letters.try_push(letter).ok()?;
    }
    loop {
        let mark = match letters[..] {
            [.., b'+' | b'#' | b'!' | b'?' | b':'] => 1,
            [.., b'3' | b'6' | b'+', b'e' | b'E', b'p' | b'P'] => 2,
            [.., b'e' | b'E', b'.', b'p' | b'P'] => 3,
            [.., b'e' | b'E', b'.', b'p' | b'P', b'.'] => 4,
            _ => return Some(letters),
        };
        letters.truncate(letters.len() - mark);
    }
}

/// Problemists write S for the knight.
fn role(letter: u8) -> Option<Role> {
    if letter.eq_ignore_ascii_case(&b'S') { Some(Role::Knight) } else { Role::from_char(letter.into()) }
}

fn read_castling(letters: &[u8]) -> Option<Spelling> {
    let zeros = letters.iter().filter(|letter| b"Oo0".contains(letter)).count();
    let dashes = letters.iter().filter(|&&letter| letter == b'-').count();
    (matches!(zeros, 2 | 3) && zeros + dashes == letters.len() && (dashes == 0 || dashes == zeros - 1))
        .then(|| Spelling::Castling(CastlingSide::from_king_side(zeros == 2)))
}

/// Reads what follows the piece's letter. It works backwards, since only the target is always there.
fn read_step(named: Option<Role>, letters: &[u8]) -> Option<Spelling> {
    let file = |letter: &u8| File::from_char(letter.to_ascii_lowercase().into());
    let rank = |letter: &u8| Rank::from_char((*letter).into());
    let (letters, promotion) = match letters {
        [.., b'1'..=b'8'] => (letters, None),
        [rest @ .., b'=', b'(', piece, b')']
        | [rest @ .., b'(', piece, b')']
        | [rest @ .., b'=' | b'/', piece]
        | [rest @ .., piece] => (rest, Some(role(*piece)?)),
        [] => return None,
    };
    let [rest @ .., to_file, to_rank] = letters else { return None };
    let to = Square::from_coords(file(to_file)?, rank(to_rank)?);
    let (origin, captures) = match rest {
        [origin @ .., b'x' | b'X' | b':'] => (origin, true),
        [origin @ .., b'-'] if named.is_some() || !origin.is_empty() => (origin, false),
        origin => (origin, false),
    };
    let (file, rank) = match origin {
        [] => (None, None),
        [digit @ b'1'..=b'8'] if named.is_some() => (None, rank(digit)),
        // `Dxe5` and `Cxd5` are pieces in other languages, and must not pass for pawns.
        [b'A'..=b'H'] if named.is_none() && to_file.is_ascii_lowercase() => return None,
        [letter] => (Some(file(letter)?), None),
        [letter, digit] => (Some(file(letter)?), Some(rank(digit)?)),
        _ => return None,
    };
    let role = named.or(rank.is_none().then_some(Role::Pawn));
    Some(Spelling::Step(Step { role, file, rank, captures, to, promotion }))
}
