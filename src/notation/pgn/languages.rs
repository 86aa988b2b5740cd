//! Reading a game with the piece letters that the user names, and noticing when it needs others.

use super::draft::RawGame;
use super::error::{Cause, PgnError};
use super::parse::parse;
use super::record::Record;
use super::tokens::{Span, Token};
use crate::notation::letters::Letters;
use crate::notation::spelling::Spelling;

impl RawGame {
    /// Checks every move, with English piece letters.
    pub fn parse(&self) -> Result<Record, PgnError> {
        self.parse_with(Letters::default())
    }

    /// As [`RawGame::parse`] with other letters. A game that replays only in English is read too, since
    /// that is standard PGN and what this program saves.
    pub fn parse_with(&self, letters: Letters) -> Result<Record, PgnError> {
        let error = match parse(self, letters) {
            Ok(record) if letters == Letters::default() => return Ok(self.warn_of_dutch(record)),
            Ok(record) => return Ok(record),
            Err(error) => error,
        };
        let Cause::Move { text, .. } = &error.cause else { return Err(error) };
        if letters != Letters::default()
            && let Ok(record) = self.parse()
        {
            return Ok(record);
        }
        // An illegal English move may be legal in some language by chance. R is the king in many.
        let may_be_foreign = letters != Letters::default()
            || text.starts_with('R')
            || self.words().any(|word| Spelling::read(word).is_none());
        match may_be_foreign.then(|| self.fitting_languages()).flatten() {
            Some(languages) => {
                Err(PgnError { cause: Cause::Foreign { fault: error.cause.into(), languages }, ..error })
            }
            None => Err(error),
        }
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter_map(|(_, token)| match *token {
            Token::Word(Span(start, end)) => Some(&self.text[start as usize..end as usize]),
            _ => None,
        })
    }

    /// Names a language for each different way in which the game replays.
    fn fitting_languages(&self) -> Option<String> {
        let (mut readings, mut names) = (Vec::new(), Vec::new());
        for (code, name, letters) in Letters::languages() {
            if let Ok(record) = parse(self, letters)
                && !readings.contains(&record.line.moves)
            {
                readings.push(record.line.moves);
                names.push(format!("{name} (--letters {code})"));
            }
        }
        (!names.is_empty()).then(|| names.join(" or "))
    }

    /// `Pf3` is a pawn's move in English and a knight's in Dutch, and often both are legal.
    fn warn_of_dutch(&self, mut record: Record) -> Record {
        if self.words().any(|word| word.starts_with('P'))
            && "nl".parse().is_ok_and(|dutch| parse(self, dutch).is_ok_and(|other| other.line != record.line))
        {
            record.warnings.push(PgnError { game: self.number, line: self.line, cause: Cause::PawnOrKnight });
        }
        record
    }
}
