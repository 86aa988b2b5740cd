//! A game's result as text.

use std::fmt::{self, Display};

use shakmaty::{Color, KnownOutcome, Outcome};

pub const SEPARATORS: [char; 7] = ['-', '‐', '‑', '–', '—', '−', ':'];

/// A result that only an arbiter can give, and that standard PGN has no way to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Award {
    /// `+/-` or `-/+`: the loser did not play.
    Forfeit { winner: Color },
    /// `0-0`.
    BothLose,
    /// `1/2-0` or `0-1/2`: one side loses, but this one gets only half a point.
    HalfPoint(Color),
}

impl Award {
    /// The nearest result that standard PGN has.
    pub fn outcome(self) -> Outcome {
        match self {
            Award::Forfeit { winner } => Outcome::Known(KnownOutcome::Decisive { winner }),
            Award::BothLose | Award::HalfPoint(_) => Outcome::Unknown,
        }
    }
}

impl Display for Award {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Award::Forfeit { winner } => winner.fold_wb("+/-", "-/+"),
            Award::BothLose => "0-0",
            Award::HalfPoint(side) => side.fold_wb("1/2-0", "0-1/2"),
        })
    }
}

/// What a `Result` tag or a game's last word says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stated {
    Played(Outcome),
    Awarded(Award),
}

impl Stated {
    /// Reads a result as PGN has it, or as people and pairing programs write it.
    pub fn read(text: &str) -> Option<Stated> {
        let text = text.trim();
        if let Ok(standard) = text.parse() {
            return Some(Stated::Played(standard));
        }
        let plain = text.to_lowercase().replace(char::is_whitespace, "").replace(SEPARATORS, "-");
        let forfeit = |winner| Some(Stated::Awarded(Award::Forfeit { winner }));
        let unmarked = plain.replace("forfeit", "").replace(['f', '(', ')'], "");
        let (white, black) = match unmarked.as_str() {
            "+/-" | "+-" | "+--" => return forfeit(Color::White),
            "-/+" | "-+" | "--+" => return forfeit(Color::Black),
            "-/-" | "--" | "---" => ("0", "0"),
            "1/2" | "½" => ("½", "½"),
            scores => scores.split_once('-')?,
        };
        let win = |winner| match plain.contains('f') {
            true => forfeit(winner),
            false => Some(Stated::Played(Outcome::Known(KnownOutcome::Decisive { winner }))),
        };
        match (half_points(white)?, half_points(black)?) {
            (2, 0) => win(Color::White),
            (0, 2) => win(Color::Black),
            (1, 1) => Some(Stated::Played(Outcome::Known(KnownOutcome::Draw))),
            (0, 0) => Some(Stated::Awarded(Award::BothLose)),
            (1, 0) => Some(Stated::Awarded(Award::HalfPoint(Color::White))),
            (0, 1) => Some(Stated::Awarded(Award::HalfPoint(Color::Black))),
            _ => None,
        }
    }

    pub fn outcome(self) -> Outcome {
        match self {
            Stated::Played(outcome) => outcome,
            Stated::Awarded(award) => award.outcome(),
        }
    }

    pub fn award(self) -> Option<Award> {
        match self {
            Stated::Played(_) => None,
            Stated::Awarded(award) => Some(award),
        }
    }

    /// Whether it says more than `*`.
    pub fn is_known(self) -> bool {
        self != Stated::Played(Outcome::Unknown)
    }
}

impl Display for Stated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Stated::Played(outcome) => outcome.fmt(f),
            Stated::Awarded(award) => award.fmt(f),
        }
    }
}

pub fn half_points(score: &str) -> Option<u8> {
    match score {
        "0" | "0.0" => Some(0),
        "1/2" | "1⁄2" | "½" | "0.5" | "0,5" | ".5" | "=" => Some(1),
        "1" | "1.0" => Some(2),
        _ => None,
    }
}
