//! Where games of self-play begin. Most have an ordinary opening; the rest show the network what those seldom reach.

use fastrand::Rng;
use shakmaty::{Bitboard, Board, CastlingMode, Color, Role, Square};

use crate::board::{Game, Position};
use crate::engine::openings::{self, MAX_SCORE, PLIES_FROM_BOOK, PLIES_FROM_START};
use crate::notation::{chess960, fen};

#[derive(Clone, Copy, Debug)]
pub enum Start<'a> {
    Standard,
    /// One of these positions.
    Book(&'a [Position]),
    Chess960,
    /// Each side lacks a random man.
    Lopsided,
    /// A few men on random squares.
    Ending,
}

impl<'a> Start<'a> {
    /// From the book, unless that is empty.
    pub fn ordinary(book: &'a [Position]) -> Start<'a> {
        if book.is_empty() { Start::Standard } else { Start::Book(book) }
    }

    /// The kind for the game of this number: of ten games, six have the ordinary kind.
    pub fn of_game(number: u64, book: &'a [Position]) -> Start<'a> {
        *[Start::Chess960, Start::Lopsided, Start::Ending, Start::Standard]
            .get((number % 10) as usize)
            .unwrap_or(&Start::ordinary(book))
    }

    /// A start that leaves a side more points ahead than this is drawn again.
    pub fn max_score(self) -> i32 {
        match self {
            Start::Standard | Start::Book(_) | Start::Chess960 => MAX_SCORE,
            Start::Lopsided | Start::Ending => 2 * MAX_SCORE,
        }
    }

    /// `None` if the men fell into an illegal position.
    pub fn draw(self, rng: &mut Rng) -> Option<Game> {
        let position = match self {
            Start::Standard => Position::default(),
            Start::Book(book) => {
                return Some(openings::random_moves(rng.choice(book)?, PLIES_FROM_BOOK, rng));
            }
            Start::Chess960 => {
                fen::read(&chess960::fen(rng.u32(..chess960::STARTS)), fen::Rules::Chess960).ok()?.position
            }
            Start::Lopsided => {
                let mut board = Board::new();
                for color in Color::ALL {
                    board.discard_piece_at(rng.choice(board.by_color(color) & !board.kings())?);
                }
                fen::from_board(board, Color::White, CastlingMode::Standard).ok()?
            }
            Start::Ending => return ending(rng).map(Game::new),
        };
        Some(openings::random_moves(&position, PLIES_FROM_START, rng))
    }
}

fn ending(rng: &mut Rng) -> Option<Position> {
    const PIECES: [Role; 7] =
        [Role::Knight, Role::Knight, Role::Bishop, Role::Bishop, Role::Rook, Role::Rook, Role::Queen];
    let mut board = Board::empty();
    for color in Color::ALL {
        let pieces: Vec<Role> = (0..rng.usize(..=2)).filter_map(|_| rng.choice(PIECES)).collect();
        for role in pieces.into_iter().chain([Role::King]).chain(vec![Role::Pawn; rng.usize(..=3)]) {
            let allowed = if role == Role::Pawn { !Bitboard::BACKRANKS } else { Bitboard::FULL };
            let square: Square = rng.choice(allowed & !board.occupied())?;
            board.set_piece_at(square, role.of(color));
        }
    }
    fen::from_board(board, Color::from_white(rng.bool()), CastlingMode::Standard).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::position;

    #[test]
    fn each_kind_has_its_number_of_men() {
        let rng = &mut Rng::with_seed(1);
        let book = [position("4k3/ppppppp1/8/8/8/8/PPPPPPP1/4K3 w")];
        for (number, men) in [(0, 32..=32), (1, 30..=30), (2, 2..=12), (3, 32..=32), (4, 16..=16)] {
            let games: Vec<Game> = (0..50).filter_map(|_| Start::of_game(number, &book).draw(rng)).collect();
            let first = |game: &Game| game.earlier().first().unwrap_or(game.position()).occupied().count();
            assert!(games.len() > 20 && games.iter().all(|game| men.contains(&first(game))), "{number}");
        }
    }
}
