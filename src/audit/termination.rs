//! How a game ended, by its `Termination` tag and its last comments.
//!
//! Lichess, Chess.com and cutechess write the tag. FICS and xboard write only a comment, which cutechess
//! and Lichess's annotated exports add too.

use shakmaty::Color;

use super::finding::CORRECTION;
use crate::notation::pgn::Record;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    /// A flag fell. It holds whose, if the record says so.
    Timeout(Option<Color>),
    /// Lichess writes `Time forfeit` both for a fallen flag and for a player who left.
    TimeoutOrLeft,
    /// A resignation, or an ending on the board or by agreement.
    Normal,
    /// Abandoned, forfeited under the rules, or adjudicated.
    Imposed,
    /// The record is silent, as those of games over the board usually are.
    Unstated,
    /// The record names a cause that is none of these, or contradicts itself.
    Unknown,
}

// A phrase that ends without a space also matches longer words.
const BOTH_FLAGS: [&str; 2] = [" both flags ", " both players ran out of time "];
const TIMEOUT: [&str; 8] = [
    " time forfeit",
    " on time ",
    " by time ",
    " timeout ",
    " time out ",
    " timed out ",
    " out of time ",
    " outoftime ",
];
#[rustfmt::skip]
const IMPOSED: [&str; 20] = [
    " abandon", " abort", " adjudicat", " cheat", " crash", " death ", " default", " disconnect", " disqualif",
    " emergency ", " exited ", " fair play ", " false ", " forfeit", " illegal ", " infraction", " invalid ",
    " left the game ", " lost connection ", " stall",
];
const NORMAL: [&str; 2] = [" resign", " normal "];

/// What follows the name of the side whose flag fell, and of its opponent.
const FLAG_FELL: [&str; 5] =
    [" ran out of time ", " forfeits on time ", " loses on time ", " lost on time ", " timed out "];
const WON_ON_TIME: [&str; 2] = [" wins on time ", " won on time "];
/// How servers and interfaces explain that a timeout is a draw.
const DRAWN_TIMEOUT: [&str; 5] =
    [" insufficient material ", " no material ", " mating material ", " bare king ", " draw by timeout "];

impl Termination {
    pub fn of(record: &Record) -> Termination {
        let by_tag = record.known_tag("Termination").map(|tag| Statement::new(tag, record).by_tag());
        let comments = record.line.comments(record.line.moves.len()).rev();
        let by_comment = comments
            .filter(|comment| !comment.starts_with(CORRECTION))
            .find_map(|comment| Statement::new(comment, record).by_comment(record.result.winner().is_some()));
        let termination = match (by_tag, by_comment) {
            (Some(Termination::Imposed), _) => Termination::Imposed,
            (Some(Termination::Timeout(_)), None | Some(Termination::Normal)) if is_from_lichess(record) => {
                Termination::TimeoutOrLeft
            }
            (Some(timeout @ Termination::Timeout(_)), Some(Termination::Normal)) => timeout,
            _ => by_comment.or(by_tag).unwrap_or(Termination::Unstated),
        };
        match termination {
            Termination::Timeout(flagged @ Some(_)) if flagged == record.result.winner() => {
                Termination::Unknown
            }
            _ => termination,
        }
    }
}

fn is_from_lichess(record: &Record) -> bool {
    let names_it = |name| record.tag(name).is_some_and(|value| value.to_lowercase().contains("lichess"));
    ["Site", "Link", "LichessURL"].into_iter().any(names_it)
}

/// A tag or comment, as the side that it begins with and the words after that.
struct Statement {
    subject: Option<Color>,
    /// In small letters, each with a space on either side.
    words: String,
}

impl Statement {
    fn new(text: &str, record: &Record) -> Statement {
        // Chess.com and FICS begin with a player's name, which may hold any word.
        let named = Color::ALL.into_iter().find_map(|side| {
            let rest = text.strip_prefix(record.known_tag(side.fold_wb("White", "Black"))?)?;
            rest.starts_with(' ').then_some((side, rest))
        });
        if let Some((side, rest)) = named {
            return Statement { subject: Some(side), words: words(rest) };
        }
        // cutechess puts the score and the time of the last move first.
        let has_score = text.starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first));
        let words = words(text.split_once(", ").filter(|_| has_score).map_or(text, |(_, rest)| rest));
        let subject = Color::ALL.into_iter().find(|side| words.starts_with(&format!(" {side} ")));
        let start = if subject.is_some() { " white".len() } else { words.rfind(" won ").unwrap_or(0) };
        Statement { subject, words: words[start..].into() }
    }

    fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.words.contains(phrase))
    }

    fn flagged(&self) -> Option<Color> {
        let begins = |phrases: &[&str]| phrases.iter().any(|phrase| self.words.starts_with(phrase));
        let loser = self.subject.filter(|_| begins(&FLAG_FELL));
        loser.or(self.subject.filter(|_| begins(&WON_ON_TIME)).map(|winner| !winner))
    }

    fn termination(&self) -> Option<Termination> {
        if self.says(&BOTH_FLAGS) {
            Some(Termination::Unknown)
        } else if self.words == " time " || self.says(&TIMEOUT) {
            Some(Termination::Timeout(self.flagged()))
        } else if self.says(&IMPOSED) {
            Some(Termination::Imposed)
        } else {
            self.says(&NORMAL).then_some(Termination::Normal)
        }
    }

    fn by_tag(&self) -> Termination {
        self.termination().unwrap_or(Termination::Unknown)
    }

    /// An annotator may write that the players were short of time and agreed a draw. So in a drawn game
    /// only the set phrases of programs show that a flag fell.
    fn by_comment(&self, is_decisive: bool) -> Option<Termination> {
        let is_set_phrase = self.says(&DRAWN_TIMEOUT)
            || (self.subject.is_some()
                && FLAG_FELL.iter().chain(&WON_ON_TIME).any(|phrase| self.words == *phrase));
        self.termination()
            .filter(|found| is_decisive || is_set_phrase || !matches!(found, Termination::Timeout(_)))
    }
}

fn words(text: &str) -> String {
    let words = text.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty());
    words.fold(String::from(" "), |joined, word| joined + word + " ").to_lowercase()
}
