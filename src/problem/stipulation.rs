//! What a problem asks: `#3`, `=2`, `s#4`, `h#2.5`, `h=2`.

use std::fmt;
use std::str::FromStr;

use shakmaty::Color;

use crate::mate::{Goal, MAX_MATE_MOVES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stipulation {
    Forced { goal: Goal, moves: u8 },
    Help { goal: Goal, plies: u8 },
}

impl Stipulation {
    pub fn goal(self) -> Goal {
        let (Stipulation::Forced { goal, .. } | Stipulation::Help { goal, .. }) = self;
        goal
    }

    /// By convention White makes the move that reaches the goal.
    pub fn usual_starter(self) -> Color {
        Color::from_black(matches!(self, Stipulation::Help { plies, .. } if plies % 2 == 0))
    }
}

impl FromStr for Stipulation {
    type Err = String;

    fn from_str(text: &str) -> Result<Stipulation, String> {
        let unknown = || format!("unknown stipulation '{text}'; there are #n, =n, s#n, h#n and h=n");
        if text.split_whitespace().filter(|word| word.contains(|digit: char| digit.is_ascii_digit())).count()
            > 1
        {
            return Err(unknown());
        }
        let folded = text
            .split_whitespace()
            .collect::<String>()
            .to_ascii_lowercase()
            .replace(['‡', '≠'], "#")
            .replace(',', ".")
            .replace('½', ".5");
        let (kind, length) =
            folded.split_at(folded.find(|character: char| character.is_ascii_digit()).ok_or_else(unknown)?);
        let is_help = kind.starts_with('h');
        let goal = match kind {
            "#" | "h#" => Goal::Mate,
            "=" | "h=" => Goal::Stalemate,
            "s#" => Goal::SelfMate,
            _ => return Err(unknown()),
        };
        let (whole, half) = match length.split_once('.') {
            None => (length, 0),
            Some((whole, "0")) => (whole, 0),
            Some((whole, "5")) if is_help => (whole, 1),
            Some(_) => return Err(unknown()),
        };
        if !whole.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(unknown());
        }
        match whole.parse::<u8>() {
            Ok(moves) if moves <= MAX_MATE_MOVES && moves + half > 0 => Ok(if is_help {
                Stipulation::Help { goal, plies: 2 * moves + half }
            } else {
                Stipulation::Forced { goal, moves }
            }),
            _ => Err(format!("the length of '{text}' must be from 1 to {MAX_MATE_MOVES} moves")),
        }
    }
}

impl fmt::Display for Stipulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = match self.goal() {
            Goal::Mate => "#",
            Goal::Stalemate => "=",
            Goal::SelfMate => "s#",
        };
        match self {
            Stipulation::Forced { moves, .. } => write!(f, "{sign}{moves}"),
            Stipulation::Help { plies, .. } => {
                write!(f, "h{sign}{}{}", plies / 2, if plies % 2 == 1 { ".5" } else { "" })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orthodox_stipulations_are_read_and_others_refused() {
        for (text, clean) in
            [("#2", "#2"), ("S# 3", "s#3"), ("H‡2,5", "h#2.5"), ("h=0.5", "h=0.5"), ("=123", "=123")]
        {
            assert_eq!(text.parse::<Stipulation>().unwrap().to_string(), clean);
        }
        for text in [
            "", "#", "2", "#0", "#124", "#999", "#2.5", "#-2", "r#2", "hs#3", "ser-h#5", "s=2", "##2", "#2x",
            "h#1 2",
        ] {
            assert!(text.parse::<Stipulation>().is_err(), "{text}");
        }
    }
}
