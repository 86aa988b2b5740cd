//! `edit` mode: setting up a position man by man.

use shakmaty::{Board, CastlingMode, Color, Role, Square};

use crate::board::Position;
use crate::notation::fen::{self, FenError};

pub struct Editor {
    board: Board,
    turn: Color,
    /// The colour of the men being placed.
    color: Color,
    /// After a line that could not be read, the board is not the one that the client has.
    is_spoilt: bool,
}

impl Editor {
    pub fn new(position: &Position) -> Editor {
        Editor {
            board: position.to_setup().board,
            turn: position.turn(),
            color: Color::White,
            is_spoilt: false,
        }
    }

    /// Takes `#`, `c`, `Pa4` or `xa4`, and tells whether the line was one of them.
    pub fn apply(&mut self, line: &str) -> bool {
        match line.as_bytes() {
            b"" => {}
            b"#" => (self.board, self.is_spoilt) = (Board::empty(), false),
            b"c" => self.color = !self.color,
            &[letter, file, rank]
                if let Ok(square) = Square::from_ascii(&[file.to_ascii_lowercase(), rank]) =>
            {
                match Role::from_char(letter.into()) {
                    Some(role) => self.board.set_piece_at(square, role.of(self.color)),
                    None if letter.eq_ignore_ascii_case(&b'x') => self.board.discard_piece_at(square),
                    None => return self.spoil(),
                }
            }
            _ => return self.spoil(),
        }
        true
    }

    fn spoil(&mut self) -> bool {
        self.is_spoilt = true;
        false
    }

    pub fn finish(self, mode: CastlingMode) -> Result<Position, FenError> {
        if self.is_spoilt { Err(FenError::Board) } else { fen::from_board(self.board, self.turn, mode) }
    }
}
