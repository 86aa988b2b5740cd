//! From a game's tokens to its record, checking every move.

use std::sync::LazyLock;

use shakmaty::{CastlingMode, Outcome};

use super::draft::RawGame;
use super::error::{Cause, MAX_NESTING, MAX_PLIES, PgnError};
use super::record::{Line, Note, Record};
use super::result::read_result;
use super::tokens::{Span, Token};
use crate::board::Position;
use crate::notation::fen::{self, Rules};
use crate::notation::moves::{self, MoveError};
use crate::notation::text::{excerpt, one_line};

impl RawGame {
    pub fn parse(&self) -> Result<Record, PgnError> {
        let mut parser = Parser { game: self, next: 0, at: 0, result: None };
        let record = if self.text.is_empty() { Err(Cause::TooLarge) } else { parser.record() };
        record.map_err(|cause| {
            let line = self.line + self.text[..parser.at].matches('\n').count();
            PgnError { game: self.number, line, cause }
        })
    }
}

struct Parser<'a> {
    game: &'a RawGame,
    /// The index of the next token.
    next: usize,
    /// The place in the text to blame for an error.
    at: usize,
    result: Option<Outcome>,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<Token<&'a str>> {
        let &(at, token) = self.game.tokens.get(self.next)?;
        (self.at, self.next) = (at as usize, self.next + 1);
        Some(token.map(|Span(start, end)| &self.game.text[start as usize..end as usize]))
    }

    fn record(&mut self) -> Result<Record, Cause> {
        let (mut tags, mut line) = (Vec::with_capacity(20), Line::default());
        let first = loop {
            match self.next() {
                Some(Token::Tag { name, value }) => tags.push((name.to_owned(), unescape(value))),
                Some(Token::Comment(text)) => line.annotate(comment(text)),
                other => break other,
            }
        };
        let first_at = std::mem::take(&mut self.at);
        let mut record = Record { tags, ..Record::new(USUAL_START.clone(), CastlingMode::Standard) };
        let has_fen = set_up(&mut record)?;
        self.at = first_at;
        if let Some(Token::Number { number: number @ 2.., .. }) = first.filter(|_| !has_fen) {
            return Err(Cause::LateStart(number));
        }
        // The result of a game that both sides forfeited.
        let first = if first == Some(Token::Word("0-0")) && !has_fen { self.next() } else { first };
        line.moves.reserve(128);
        record.line = self.line(line, first, record.start.clone(), 0)?;
        let stated = record.tag("Result").and_then(|result| read_result(result.trim()));
        record.result = stated.filter(|result| result.is_known()).or(self.result).unwrap_or(Outcome::Unknown);
        record.closing_result = self.result;
        Ok(record)
    }

    /// Reads from `token` to the end of the game, or of the variation if `depth` is not zero.
    fn line(
        &mut self,
        mut line: Line,
        mut token: Option<Token<&'a str>>,
        mut position: Position,
        depth: usize,
    ) -> Result<Line, Cause> {
        let mut before = position.clone();
        // How far the text's move numbers are ahead of the position's.
        let mut numbering_lead = None;
        loop {
            match token {
                Some(Token::Word(word)) => {
                    let mv =
                        moves::read(&position, word).map_err(|error| bad_move(&position, word, error))?;
                    if line.moves.len() == MAX_PLIES {
                        return Err(Cause::TooManyPlies);
                    }
                    line.moves.push(mv);
                    before.clone_from(&position);
                    position = before.after(mv);
                }
                Some(Token::Number { number, is_black }) => {
                    let lead = i64::from(number) - i64::from(position.move_number());
                    if numbering_lead.replace(lead).is_some_and(|earlier| lead > earlier) {
                        check_jump(&line, &position, number, is_black)?;
                    }
                }
                Some(Token::Comment(text)) => line.annotate(comment(text)),
                Some(Token::Glyph(glyph)) => line.annotate(Note::Glyph(glyph)),
                Some(Token::Open) => self.variation(&mut line, &before, depth + 1)?,
                Some(Token::Result(result)) if depth == 0 => self.result = Some(result),
                Some(Token::Result(result)) => line.annotate(Note::Comment(result.to_string())),
                Some(Token::Close) if depth == 0 => return Err(Cause::StrayClose),
                None if depth > 0 => return Err(Cause::OpenVariation),
                Some(Token::Close) | None => return Ok(line),
                Some(Token::OpenComment) => return Err(Cause::OpenComment),
                Some(Token::BrokenTag(text) | Token::Tag { name: text, .. }) => {
                    return Err(Cause::Tag(excerpt(text)));
                }
            }
            token = self.next();
        }
    }

    fn variation(&mut self, line: &mut Line, before: &Position, depth: usize) -> Result<(), Cause> {
        if depth > MAX_NESTING {
            return Err(Cause::TooDeep);
        }
        let (opening, first) = (self.at, self.next());
        let variation = self.line(Line::default(), first, before.clone(), depth).inspect_err(|cause| {
            if *cause == Cause::OpenVariation {
                self.at = opening;
            }
        })?;
        if variation.moves.is_empty() {
            variation.notes.into_iter().for_each(|(_, note)| line.annotate(note));
        } else if line.moves.is_empty() {
            self.at = opening;
            return Err(Cause::EarlyVariation);
        } else {
            line.annotate(Note::Variation(variation));
        }
        Ok(())
    }
}

static USUAL_START: LazyLock<Position> = LazyLock::new(Position::default);

/// Wrong move numbers are common and harmless, unless they show that moves were lost.
fn check_jump(line: &Line, position: &Position, number: u32, is_black: bool) -> Result<(), Cause> {
    match line.notes.last() {
        Some((after, Note::Comment(text))) if *after == line.moves.len() && text.contains('{') => {
            Err(Cause::OpenComment)
        }
        _ if position.turn().is_black() && !is_black => Err(Cause::MissingMove(number)),
        _ => Ok(()),
    }
}

fn bad_move(position: &Position, word: &str, error: MoveError) -> Cause {
    Cause::Move { number: position.move_number(), turn: position.turn(), text: excerpt(word), error }
}

fn comment(text: &str) -> Note {
    Note::Comment(text.trim().to_owned())
}

/// A backslash before anything but a quotation mark or another backslash stands for itself.
fn unescape(value: &str) -> String {
    if !value.contains('\\') {
        return value.to_owned();
    }
    value.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}

/// Applies the tags `Variant` and `FEN`, and tells whether there is a FEN.
fn set_up(record: &mut Record) -> Result<bool, Cause> {
    let variant = record.tag("Variant").unwrap_or_default();
    let name: String = variant.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
    let rules = match name.as_str() {
        "" | "fromposition" | "setup" | "odds" | "oddschess" | "thematic" => Rules::Guess,
        "standard" | "chess" | "normal" | "classical" | "orthodox" => Rules::Standard,
        "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess" | "frc" | "dfrc"
        | "wildfr" | "freestyle" | "freestylechess" => Rules::Chess960,
        _ => return Err(Cause::Variant(excerpt(variant))),
    };
    record.mode = CastlingMode::from_chess960(rules == Rules::Chess960);
    let mut fens = record
        .tags
        .iter()
        .filter(|(name, value)| name.eq_ignore_ascii_case("FEN") && !matches!(value.trim(), "" | "?"))
        .map(|(_, value)| value);
    let Some(text) = fens.next() else { return Ok(false) };
    if fens.any(|other| other != text) {
        return Err(Cause::TwoFens);
    }
    let reading = fen::read(&one_line(text), rules).map_err(Cause::Fen)?;
    (record.start, record.mode) = (reading.position, reading.mode);
    Ok(true)
}
