//! What a problem asks: `#3`, `=2`, `s#4`, `h#2.5`, `ser-h=9`, `dia7`.

use std::fmt;
use std::str::FromStr;

use crate::mate::{Aim, MAX_MATE_MOVES, Play, Rules};

/// What stands before the length, for each combination that can be solved.
const FORMS: &[(&str, Play, Aim)] = &[
    ("#", Play::Direct, Aim::Mate),
    ("=", Play::Direct, Aim::Stalemate),
    ("s#", Play::DirectSelf, Aim::Mate),
    ("h#", Play::Help, Aim::Mate),
    ("h=", Play::Help, Aim::Stalemate),
    ("s=", Play::DirectSelf, Aim::Stalemate),
    ("r#", Play::Reflex, Aim::Mate),
    ("semi-r#", Play::SemiReflex, Aim::Mate),
    ("hs#", Play::HelpSelf, Aim::Mate),
    ("ser-#", Play::Series, Aim::Mate),
    ("ser-=", Play::Series, Aim::Stalemate),
    ("ser-h#", Play::SeriesHelp, Aim::Mate),
    ("ser-h=", Play::SeriesHelp, Aim::Stalemate),
    ("ser-s#", Play::SeriesSelf, Aim::Mate),
    ("dia", Play::Help, Aim::Diagram),
    ("~", Play::Direct, Aim::AnyMove),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stipulation {
    pub play: Play,
    pub aim: Aim,
    /// Twice the number that is written, so 5 for `h#2.5`.
    pub length: u8,
}

impl Stipulation {
    pub fn direct_mate(moves: u8) -> Stipulation {
        Stipulation { play: Play::Direct, aim: Aim::Mate, length: 2 * moves }
    }

    pub fn rules(self) -> Rules {
        Rules::of_problem(self.play, self.aim)
    }

    pub fn moves(self) -> u8 {
        self.length / 2
    }

    pub fn is_direct_mate(self) -> bool {
        (self.play, self.aim) == (Play::Direct, Aim::Mate)
    }

    /// Whether one side resists, so that the solution is a tree and not a list of lines.
    pub fn is_forced(self) -> bool {
        matches!(self.play, Play::Direct | Play::DirectSelf | Play::Reflex | Play::SemiReflex)
    }

    /// The length of a full line where nobody resists. In self play it stops before the forced reply.
    pub fn plies(self) -> u8 {
        match self.play {
            Play::HelpSelf => self.length - 1,
            Play::SeriesHelp => self.moves() + 1,
            Play::Series | Play::SeriesSelf => self.moves(),
            _ => self.length,
        }
    }

    /// 1 if a line starts with the second half of move 1, and otherwise 0.
    #[cfg(feature = "cli")]
    pub fn first_ply(self) -> usize {
        usize::from(self.length % 2 == 1 && self.aim != Aim::Diagram)
    }

    /// Who is to move in the diagram if the problem does not say. By convention White reaches the aim,
    /// or in self play forces Black to.
    #[cfg(feature = "cli")]
    pub fn usual_turn(self) -> shakmaty::Color {
        let has_half_move = self.length % 2 == 1;
        shakmaty::Color::from_black(match self.play {
            Play::Help if self.aim != Aim::Diagram => !has_half_move,
            Play::SeriesHelp => true,
            _ => has_half_move,
        })
    }
}

impl FromStr for Stipulation {
    type Err = String;

    fn from_str(text: &str) -> Result<Stipulation, String> {
        let unknown = || {
            let forms = FORMS
                .iter()
                .map(|&(form, _, aim)| format!("{form}{}", if aim == Aim::AnyMove { "1" } else { "n" }));
            format!("unknown stipulation '{text}'; there are {}", forms.collect::<Vec<_>>().join(", "))
        };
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
            .replace(['–', '‑', '−'], "-")
            .replace(',', ".")
            .replace('½', ".5");
        let (kind, length) =
            folded.split_at(folded.find(|character: char| character.is_ascii_digit()).ok_or_else(unknown)?);
        let &(_, play, aim) = FORMS.iter().find(|form| form.0 == kind).ok_or_else(unknown)?;
        let (whole, half) = match length.split_once('.') {
            None => (length, 0),
            Some((whole, "0")) => (whole, 0),
            Some((whole, "5")) if matches!(play, Play::Help | Play::HelpSelf) => (whole, 1),
            Some(_) => return Err(unknown()),
        };
        if !whole.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(unknown());
        }
        match whole.parse::<u8>() {
            Ok(moves) if aim == Aim::AnyMove && moves != 1 => Err(unknown()),
            Ok(moves) if moves <= MAX_MATE_MOVES && (moves > 0 || (half > 0 && play == Play::Help)) => {
                Ok(Stipulation { play, aim, length: 2 * moves + half })
            }
            _ => Err(format!("the length of '{text}' must be from 1 to {MAX_MATE_MOVES} moves")),
        }
    }
}

impl fmt::Display for Stipulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let form = FORMS.iter().find(|form| (form.1, form.2) == (self.play, self.aim));
        let half = if self.length % 2 == 1 { ".5" } else { "" };
        write!(f, "{}{}{half}", form.map_or("?", |form| form.0), self.moves())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orthodox_stipulations_are_read_and_others_refused() {
        for (text, clean) in [
            ("#2", "#2"),
            ("S# 3", "s#3"),
            ("H‡2,5", "h#2.5"),
            ("h=0.5", "h=0.5"),
            ("=123", "=123"),
            ("dia 4.0", "dia4"),
            ("dia6.5", "dia6.5"),
            ("Ser–H= 9", "ser-h=9"),
            ("semi-r#2", "semi-r#2"),
            ("hs#2.5", "hs#2.5"),
            ("~1", "~1"),
        ] {
            assert_eq!(text.parse::<Stipulation>().unwrap().to_string(), clean);
        }
        for text in [
            "",
            "#",
            "2",
            "#0",
            "#124",
            "#999",
            "#2.5",
            "#-2",
            "r=2",
            "hs#0.5",
            "ser-h#5.5",
            "~2",
            "##2",
            "#2x",
            "h#1 2",
        ] {
            assert!(text.parse::<Stipulation>().is_err(), "{text}");
        }
    }
}
