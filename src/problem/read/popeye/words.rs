//! The words of a Popeye file, and the small things that they spell.

use std::io;

use shakmaty::{Board, Piece, Role, Square};

use super::vocabulary::{COLORS, COMMANDS, FAIRY_COLORS, Vocabulary};
use crate::io::lines::is_remark;
use crate::problem::layout::Language;
use crate::problem::stipulation::Stipulation;

pub const MAX_PROBLEM_BYTES: usize = 4 << 20;

/// A value, or why the problem cannot be solved as written.
pub type Reading<T> = Result<T, String>;

/// Gives the next line of a file, or `None` at its end.
pub type NextLine<'a> = &'a mut dyn FnMut() -> io::Result<Option<String>>;

pub struct Words<'a> {
    next_line: NextLine<'a>,
    pub line_number: usize,
    pub language: Language,
    line: String,
    /// How much of `line` has been read.
    offset: usize,
    bytes_read: usize,
    /// A failure to read, after which there are no more words. The caller reports it.
    pub error: Option<io::Error>,
    /// Whether the letter N was taken for a knight.
    pub has_read_n: bool,
}

impl<'a> Words<'a> {
    /// Reads `line`, whose number is given, and then the following ones.
    pub fn new(line_number: usize, line: String, next_line: NextLine<'a>, language: Language) -> Self {
        Words {
            next_line,
            line_number,
            language,
            line,
            offset: 0,
            bytes_read: 0,
            error: None,
            has_read_n: false,
        }
    }

    pub fn peek(&mut self) -> Option<String> {
        while self.error.is_none() {
            if let Some(word) = self.line[self.offset..].split_whitespace().next() {
                return Some(word.into());
            }
            (self.line, self.offset) =
                ((self.next_line)().map_err(|error| self.error = Some(error)).ok()??, 0);
            self.line_number += 1;
            self.bytes_read += self.line.len();
            let first_word = self.line.split_whitespace().next().unwrap_or_default();
            if is_remark(first_word) && first_word.parse::<Stipulation>().is_err() {
                self.offset = self.line.len();
            }
            if self.bytes_read > MAX_PROBLEM_BYTES {
                self.error =
                    Some(io::Error::other(format!("a problem may have at most {MAX_PROBLEM_BYTES} bytes")));
            }
        }
        None
    }

    pub fn take(&mut self) -> Option<String> {
        let word = self.peek()?;
        self.offset = self.line.len() - self.line[self.offset..].trim_start().len() + word.len();
        Some(word)
    }

    /// Takes the next word only if `read` makes sense of it.
    pub fn take_if<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let value = read(&self.peek()?)?;
        self.take();
        Some(value)
    }

    pub fn keyword<T: Copy + PartialEq>(&mut self, vocabulary: Vocabulary<T>) -> Option<T> {
        let language = self.language;
        self.take_if(|word| language.look_up(vocabulary, word))
    }

    /// As [`Words::keyword`], but a word that could also be a common command is left to be that.
    pub fn keyword_unless_command<T: Copy + PartialEq>(&mut self, vocabulary: Vocabulary<T>) -> Option<T> {
        let language = self.language;
        self.take_if(|word| {
            language.look_up(vocabulary, word).filter(|_| language.look_up(COMMANDS, word).is_none())
        })
    }

    pub fn rest_of_line(&mut self) -> String {
        self.line[std::mem::replace(&mut self.offset, self.line.len())..].trim().into()
    }

    pub fn expect<T>(&mut self, what: &str, read: impl FnOnce(&str) -> Option<T>) -> Reading<T> {
        self.take_if(read)
            .ok_or_else(|| format!("expected {what}, not '{}'", self.peek().unwrap_or_default()))
    }

    /// A stipulation, whose length may be a separate word, as in `h# 2`.
    pub fn stipulation(&mut self) -> Reading<Stipulation> {
        let word = self.take().unwrap_or_default();
        word.parse()
            .or_else(|error| self.take_if(|length| format!("{word} {length}").parse().ok()).ok_or(error))
    }

    pub fn square(&mut self) -> Reading<Square> {
        self.expect("a square", |word| word.to_ascii_lowercase().parse().ok())
    }

    /// One or more squares, written together or apart.
    pub fn squares(&mut self) -> Reading<Vec<Square>> {
        let mut all = self.expect("squares", squares)?;
        while let Some(more) = self.take_if(squares) {
            all.extend(more);
        }
        Ok(all)
    }

    pub fn role(&mut self, letters: &str) -> Reading<Role> {
        let mut characters = letters.chars();
        match (characters.next(), characters.next()) {
            (Some(letter), None) if let Some(role) = self.language.role(letter) => Ok(role),
            (Some('n' | 'N'), None) => {
                self.has_read_n = true;
                Ok(Role::Knight)
            }
            _ => Err(format!("'{letters}' is not an orthodox piece")),
        }
    }

    /// `White Ke1 Sc2f7 Black Ke8`, as far as it goes.
    pub fn placements(&mut self) -> Reading<Vec<(Square, Piece)>> {
        let mut placements = Vec::new();
        while let Some(color) = self.keyword(COLORS) {
            while let Some((letters, squares)) = self.take_if(piece_word) {
                let role = self.role(&letters)?;
                placements.extend(squares.into_iter().map(|square| (square, role.of(color))));
            }
        }
        if let Some(name) = self.keyword_unless_command(FAIRY_COLORS) {
            return Err(format!("'{name}' pieces are not orthodox chess"));
        }
        if placements.is_empty() { self.expect("a colour and its pieces", |_| None) } else { Ok(placements) }
    }

    /// A board field whose slashes are optional, and whose runs may pass the end of a rank.
    pub fn forsyth(&mut self) -> Reading<Board> {
        let field = self.take().unwrap_or_default();
        let (mut board, mut filled) = (Board::empty(), 0u32);
        let misfit = || format!("'{field}' does not fill 64 squares, eight to a rank");
        let mut characters = field.chars().peekable();
        while let Some(character) = characters.next() {
            if let Some(digit) = character.to_digit(10) {
                let second = characters.next_if(char::is_ascii_digit).and_then(|second| second.to_digit(10));
                filled += second.map_or(digit, |second| 10 * digit + second);
            } else if character != '/' {
                let piece = self
                    .role(&character.to_string())?
                    .of(shakmaty::Color::from_white(character.is_uppercase()));
                board.set_piece_at(Square::try_from(filled).map_err(|_| misfit())?.flip_vertical(), piece);
                filled += 1;
            } else if filled % 8 != 0 {
                return Err(misfit());
            }
        }
        if filled == 64 { Ok(board) } else { Err(misfit()) }
    }
}

fn squares(word: &str) -> Option<Vec<Square>> {
    word.to_ascii_lowercase().as_bytes().chunks(2).map(|name| Square::from_ascii(name).ok()).collect()
}

/// A piece's one or two letters, then its squares.
fn piece_word(word: &str) -> Option<(String, Vec<Square>)> {
    let (letters, rest) = word.split_at_checked(2 - word.len() % 2)?;
    Some((letters.into(), squares(rest).filter(|squares| !squares.is_empty())?))
}
