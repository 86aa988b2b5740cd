//! Which of the FIDE Laws were in force when a game was played.

use crate::notation::pgn::Record;

/// The editions that changed how a game ends, in order. Each keeps what the earlier ones brought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Laws {
    /// Only checkmate and stalemate are judged. The old rules on material were lists that often changed.
    Earlier,
    /// A dead position is drawn, and so is a timeout if no series of legal moves lets the opponent mate.
    Of1997,
    /// Seventy-five moves end the game, and so does a fivefold repetition on consecutive alternate moves.
    Of2014,
    /// Any fivefold repetition ends the game.
    Of2017,
    /// A resignation too is a draw if the opponent cannot mate.
    Of2023,
}

/// The year and month on whose first day each came into force.
const EDITIONS: [(Laws, (u32, u32)); 4] = [
    (Laws::Of2023, (2023, 1)),
    (Laws::Of2017, (2017, 7)),
    (Laws::Of2014, (2014, 7)),
    (Laws::Of1997, (1997, 7)),
];

impl Laws {
    /// A game without a date is judged by today's Laws.
    pub fn of(record: &Record) -> Laws {
        let date = ["Date", "UTCDate", "EventDate"].iter().find_map(|name| earliest_month(record.tag(name)?));
        let edition = EDITIONS.iter().find(|&&(_, start)| date.is_none_or(|date| date >= start));
        edition.map_or(Laws::Earlier, |&(laws, _)| laws)
    }
}

/// The first year and month that a date such as `19??.??.??` allows, so that no law is applied too early.
fn earliest_month(date: &str) -> Option<(u32, u32)> {
    let parts: Vec<&str> =
        date.split(|character: char| !character.is_ascii_digit() && character != '?').collect();
    let number = |part: &str| part.replace('?', "0").parse().unwrap_or(0);
    match parts[..] {
        [digits] if digits.len() == 8 => Some((number(&digits[..4]), number(&digits[4..6]))),
        [year, month, ..] if year.len() == 4 => Some((number(year), number(month))),
        // Countries differ on whether the day or the month comes first.
        [first, second, year] if year.len() == 4 => Some((number(year), number(first).min(number(second)))),
        _ => parts.iter().find(|part| part.len() == 4).map(|year| (number(year), 1)),
    }
    .filter(|&(year, _)| year > 0)
    .map(|(year, month)| (year, month.max(1)))
}
