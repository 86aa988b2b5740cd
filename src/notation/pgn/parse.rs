//! From a game's tokens to its record, checking every move.

use std::sync::LazyLock;

use shakmaty::CastlingMode;

use super::draft::RawGame;
use super::error::{Cause, MAX_NESTING, MAX_PLIES, PgnError};
use super::record::{Line, Note, Record};
use super::result::{Award, Stated};
use super::tags;
use super::tokens::{NOVELTY, Span, Token, word_at};
use crate::board::{Move, Position};
use crate::notation::letters::Letters;
use crate::notation::moves::{self, MoveError};
use crate::notation::text::excerpt;

/// Further warnings about one game would tell the user nothing new.
const MAX_WARNINGS: usize = 20;

static USUAL_START: LazyLock<Position> = LazyLock::new(Position::default);

pub fn parse(game: &RawGame, letters: Letters) -> Result<Record, PgnError> {
    let mut parser = Parser {
        game,
        letters: Some(letters).filter(|&letters| letters != Letters::default()),
        next: 0,
        at: 0,
        tag_result: None,
        closing_result: None,
        warnings: Vec::new(),
    };
    let record = if game.text.is_empty() { Err(Cause::TooLarge) } else { parser.record() };
    record.map_err(|cause| parser.located(cause))
}

struct Parser<'a> {
    game: &'a RawGame,
    /// `None` for English, which needs no translation.
    letters: Option<Letters>,
    /// The index of the next token.
    next: usize,
    /// The place in the text to blame for an error or a warning.
    at: usize,
    tag_result: Option<Stated>,
    closing_result: Option<Stated>,
    warnings: Vec<PgnError>,
}

impl<'a> Parser<'a> {
    fn token(&self, index: usize) -> Option<Token<&'a str>> {
        let &(_, token) = self.game.tokens.get(index)?;
        Some(token.map(|Span(start, end)| &self.game.text[start as usize..end as usize]))
    }

    fn advance(&mut self) -> Option<Token<&'a str>> {
        self.at = self.game.tokens.get(self.next)?.0 as usize;
        self.next += 1;
        self.token(self.next - 1)
    }

    /// Whether a move number stands directly before the token last read.
    fn follows_number(&self) -> bool {
        matches!(self.next.checked_sub(2).and_then(|index| self.token(index)), Some(Token::Number { .. }))
    }

    fn located(&self, cause: Cause) -> PgnError {
        let line = self.game.line + self.game.text[..self.at].matches('\n').count();
        PgnError { game: self.game.number, line, cause }
    }

    fn warn(&mut self, cause: Cause) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(self.located(cause));
        }
    }

    fn record(&mut self) -> Result<Record, Cause> {
        let (mut record, mut line) =
            (Record::new(USUAL_START.clone(), CastlingMode::Standard), Line::default());
        record.tags.reserve(20);
        loop {
            match self.token(self.next) {
                Some(Token::Tag { name, value }) => record.tags.push((name.into(), tags::unescape(value))),
                Some(Token::Comment(text)) => line.annotate(comment(text)),
                _ => break,
            }
            self.next += 1;
        }
        let has_fen = tags::set_up(&mut record, |cause| self.warn(cause))?;
        self.tag_result = tags::result(&record, |cause| self.warn(cause));
        if let Some(Token::Number { number: number @ 2.., .. }) = self.token(self.next).filter(|_| !has_fen) {
            self.advance();
            return Err(Cause::LateStart(number));
        }
        line.moves.reserve(128);
        record.line = self.line(line, record.start.clone(), 0, (!has_fen).then_some(0))?;
        if let Some(conflict) = tags::settle_result(&mut record, self.tag_result, self.closing_result) {
            self.warn(conflict);
        }
        record.warnings = std::mem::take(&mut self.warnings);
        Ok(record)
    }

    /// Reads to the end of the game, or of the variation if `depth` is not zero. `offset` is how far the
    /// text's move numbers are ahead of the position's, once that is known.
    fn line(
        &mut self,
        mut line: Line,
        mut position: Position,
        depth: usize,
        mut offset: Option<i64>,
    ) -> Result<Line, Cause> {
        let mut before = position.clone();
        loop {
            match self.advance() {
                Some(Token::Word("0-0" | "0–0" | "0:0" | "--") | Token::Glyph(16..=19))
                    if depth == 0
                        && let Some(award) = self.closing_award(&line, &position) =>
                {
                    self.closing_result = Some(Stated::Awarded(award));
                }
                Some(token @ (Token::Word(_) | Token::Glyph(NOVELTY))) => {
                    let Some(mv) = self.read_move(token, &position)? else {
                        line.annotate(Note::Glyph(NOVELTY));
                        continue;
                    };
                    if line.moves.len() == MAX_PLIES {
                        return Err(Cause::TooManyPlies);
                    }
                    line.moves.push(mv);
                    before.clone_from(&position);
                    position = before.after(mv);
                }
                Some(Token::Number { number, is_black }) => {
                    let earlier = offset.replace(i64::from(number) - i64::from(position.move_number()));
                    let jump = offset.zip(earlier).map_or(0, |(now, earlier)| now - earlier);
                    if jump != 0 || (is_black && position.turn().is_white()) {
                        self.check_number(&line, &position, number, is_black, jump)?;
                    }
                }
                Some(Token::Comment(text)) => line.annotate(comment(text)),
                Some(Token::Glyph(glyph)) => line.annotate(Note::Glyph(glyph)),
                Some(Token::Open) => self.variation(&mut line, &before, depth + 1, offset)?,
                Some(Token::Result(result)) if depth == 0 => self.closing_result = Some(result),
                Some(Token::Result(result)) => line.annotate(Note::Comment(result.to_string())),
                Some(Token::Close) if depth == 0 => return Err(Cause::StrayClose),
                None if depth > 0 => return Err(Cause::OpenVariation),
                Some(Token::Close) | None => return Ok(line),
                Some(Token::OpenComment) => return Err(Cause::OpenComment),
                Some(Token::BrokenTag(text) | Token::Tag { name: text, .. }) => {
                    return Err(Cause::Tag(excerpt(text)));
                }
            }
        }
    }

    fn read_word(&self, word: &str, position: &Position) -> Result<Move, Cause> {
        let read = match self.letters {
            None => moves::read(position, word),
            Some(letters) => letters
                .translate(word)
                .map_or(Err(MoveError::Unreadable), |word| moves::read(position, &word)),
        };
        let (number, turn) = (position.move_number(), position.turn());
        read.map_err(|error| Cause::Move { number, turn, text: excerpt(word), error })
    }

    /// Reads the move that begins with `token`, even if a space follows the piece's letter. `None` is for
    /// an `N` that marks the move before it as a novelty.
    fn read_move(&mut self, token: Token<&str>, position: &Position) -> Result<Option<Move>, Cause> {
        let (earlier, rest) = self.game.text.split_at(self.at);
        let letter = match token {
            Token::Word(word) if word.chars().nth(1).is_none() && !word.starts_with(char::is_lowercase) => {
                word
            }
            Token::Word(word) => return self.read_word(word, position).map(Some),
            _ if rest.starts_with('N') && !earlier.ends_with(char::is_alphanumeric) => "N",
            _ => return Ok(None),
        };
        let may_be_novelty = letter == "N" && !self.follows_number();
        let Some(Token::Word(square)) = self.token(self.next) else {
            return if letter == "N" { Ok(None) } else { self.read_word(letter, position).map(Some) };
        };
        let joined = self.read_word(&format!("{letter}{square}"), position);
        if may_be_novelty {
            let is_novelty = joined.is_err() || self.read_word(square, position).is_ok();
            if joined.is_ok() {
                let piece = if is_novelty { "pawn" } else { "knight" };
                self.warn(Cause::NoveltyOrKnight { square: excerpt(square), piece });
            }
            if is_novelty {
                return Ok(None);
            }
        }
        self.next += 1;
        joined.map(Some)
    }

    /// `0-0`, `--`, `+/-` and `-/+` are also a move or an evaluation. As a game's last word they are its
    /// result if the `Result` tag says the same. Without that tag, `0-0` is one where it is hardly castling.
    fn closing_award(&mut self, line: &Line, position: &Position) -> Option<Award> {
        let mut later = self.game.tokens[self.next..].iter();
        if !later.all(|(_, token)| matches!(token, Token::Comment(_))) || self.follows_number() {
            return None;
        }
        let word = word_at(&self.game.text, self.at);
        let stated = Stated::read(word)?;
        if self.tag_result == Some(stated)
            || (line.moves.is_empty() && *position == *USUAL_START && word != "--")
        {
            return stated.award();
        }
        if self.tag_result.is_some() || !word.starts_with('0') {
            return None;
        }
        let tokens = || (0..self.next).filter_map(|index| self.token(index));
        let lacks_number =
            position.turn().is_white() && tokens().any(|token| matches!(token, Token::Number { .. }));
        let is_result = lacks_number || moves::read(position, word).is_err();
        if is_result || tokens().any(|token| matches!(token, Token::Word(word) if word.starts_with("O-O"))) {
            self.warn(Cause::CastlingOrResult(if is_result { "a loss for both sides" } else { "castling" }));
        }
        stated.award().filter(|_| is_result)
    }

    /// A move number that is out of step is an error if it shows how moves were lost, and else a warning.
    fn check_number(
        &mut self,
        line: &Line,
        position: &Position,
        number: u32,
        is_black: bool,
        jump: i64,
    ) -> Result<(), Cause> {
        if jump > 0 && !line.moves.is_empty() {
            if let Some((after, Note::Comment(text))) = line.notes.last()
                && *after == line.moves.len()
                && text.contains('{')
            {
                return Err(Cause::OpenComment);
            }
            if position.turn().is_black() && !is_black {
                return Err(Cause::MissingMove(number));
            }
        }
        let dots = |is_black| if is_black { "..." } else { "." };
        self.warn(Cause::NumberJump {
            found: format!("{number}{}", dots(is_black)),
            due: format!("{}{}", i64::from(number) - jump, dots(position.turn().is_black())),
        });
        Ok(())
    }

    /// Reads a variation into `line`. One that cannot be played becomes a comment with its text.
    fn variation(
        &mut self,
        line: &mut Line,
        before: &Position,
        depth: usize,
        offset: Option<i64>,
    ) -> Result<(), Cause> {
        if depth > MAX_NESTING {
            return Err(Cause::TooDeep);
        }
        let (opening, first) = (self.at, self.next);
        let flaw = match self.line(Line::default(), before.clone(), depth, offset) {
            Ok(variation) if variation.moves.is_empty() => {
                variation.notes.into_iter().for_each(|(_, note)| line.annotate(note));
                return Ok(());
            }
            Ok(variation) if !line.moves.is_empty() => {
                line.annotate(Note::Variation(variation));
                return Ok(());
            }
            Ok(_) => Cause::EarlyVariation,
            Err(flaw @ (Cause::Move { .. } | Cause::MissingMove(_) | Cause::Tag(_))) => flaw,
            Err(Cause::OpenVariation) => {
                self.at = opening;
                return Err(Cause::OpenVariation);
            }
            Err(cause) => return Err(cause),
        };
        self.warn(Cause::SideLine(flaw.into()));
        self.next = first;
        let mut open = 1;
        while open > 0 {
            match self.advance() {
                Some(Token::Open) => open += 1,
                Some(Token::Close) => open -= 1,
                Some(Token::OpenComment) => return Err(Cause::OpenComment),
                Some(_) => {}
                None => {
                    self.at = opening;
                    return Err(Cause::OpenVariation);
                }
            }
        }
        line.annotate(comment(&self.game.text[opening..=self.at]));
        Ok(())
    }
}

fn comment(text: &str) -> Note {
    Note::Comment(text.trim().to_owned())
}
