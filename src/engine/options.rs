//! The options, declared once for both protocols.

use std::io;

use thiserror::Error;

use crate::mate::MAX_MATE_MOVES;
#[cfg(feature = "tune")]
use crate::search::tunables::{TUNABLES, Tunable};
use crate::search::{Level, Probing};

pub const DEFAULT_HASH: u32 = 64;
pub const MAX_HASH: u32 = 1 << 20;
pub const MAX_THREADS: u32 = 512;
pub const DEFAULT_MOVE_OVERHEAD: u32 = 10;
pub const DEFAULT_RESIGN_SCORE: u32 = 1000;
pub const DEFAULT_ELO: u32 = 1700;
/// `UCI_Elo` reaches beyond the levels' ratings, because clients refuse to send a value outside its range.
const MAX_ELO: u32 = 4000;

/// An option with a valid value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    Hash(u32),
    ClearHash,
    Threads(u32),
    MultiPv(u32),
    MateMoves(u32),
    SkillLevel(u32),
    LimitStrength(bool),
    Elo(u32),
    Ponder(bool),
    MoveOverhead(u32),
    Chess960(bool),
    ShowWdl(bool),
    Resign(bool),
    ResignScore(u32),
    OwnBook(bool),
    AnalyseMode(bool),
    SyzygyProbeLimit(u32),
    SyzygyProbeDepth(u32),
    Syzygy50MoveRule(bool),
    /// This and the files below are empty for none.
    Opponent(String),
    LogFile(String),
    DebugLogFile(String),
    BookFile(String),
    EvalFile(String),
    SyzygyPath(String),
    #[cfg(feature = "tune")]
    Tunable(&'static Tunable, i32),
}

/// A file or a text is empty by default.
#[derive(Clone)]
pub enum Kind {
    Check {
        default: bool,
        setting: fn(bool) -> Setting,
    },
    Spin {
        default: u32,
        min: u32,
        max: u32,
        setting: fn(u32) -> Setting,
    },
    Button(Setting),
    Text(fn(String) -> Setting),
    #[cfg(feature = "tune")]
    Tunable(&'static Tunable),
}

/// Which protocols announce an option. Both accept them all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Both,
    /// XBoard has a command of its own for it.
    Uci,
    /// Under UCI the GUI does this itself, as with resigning.
    XBoard,
}

#[derive(Clone)]
pub struct Declaration {
    pub name: &'static str,
    pub audience: Audience,
    pub kind: Kind,
}

const fn declare(name: &'static str, audience: Audience, kind: Kind) -> Declaration {
    Declaration { name, audience, kind }
}

const fn check(default: bool, setting: fn(bool) -> Setting) -> Kind {
    Kind::Check { default, setting }
}

const fn spin(default: u32, min: u32, max: u32, setting: fn(u32) -> Setting) -> Kind {
    Kind::Spin { default, min, max, setting }
}

static OPTIONS: [Declaration; 25] = [
    declare("Hash", Audience::Uci, spin(DEFAULT_HASH, 1, MAX_HASH, Setting::Hash)),
    declare("Clear Hash", Audience::Both, Kind::Button(Setting::ClearHash)),
    declare("Threads", Audience::Uci, spin(1, 1, MAX_THREADS, Setting::Threads)),
    declare("MultiPV", Audience::Both, spin(1, 1, 500, Setting::MultiPv)),
    declare("Mate Moves", Audience::Both, spin(0, 0, MAX_MATE_MOVES as u32, Setting::MateMoves)),
    declare(
        "Skill Level",
        Audience::Both,
        spin(Level::FULL.number(), 0, Level::HIGHEST_SKILL, Setting::SkillLevel),
    ),
    declare("UCI_LimitStrength", Audience::Uci, check(false, Setting::LimitStrength)),
    declare("UCI_Elo", Audience::Uci, spin(DEFAULT_ELO, 0, MAX_ELO, Setting::Elo)),
    declare("Ponder", Audience::Uci, check(false, Setting::Ponder)),
    declare("Move Overhead", Audience::Both, spin(DEFAULT_MOVE_OVERHEAD, 0, 5000, Setting::MoveOverhead)),
    declare("UCI_Chess960", Audience::Uci, check(false, Setting::Chess960)),
    declare("UCI_ShowWDL", Audience::Uci, check(false, Setting::ShowWdl)),
    declare("UCI_AnalyseMode", Audience::Uci, check(false, Setting::AnalyseMode)),
    declare("UCI_Opponent", Audience::Uci, Kind::Text(Setting::Opponent)),
    declare("Resign", Audience::XBoard, check(false, Setting::Resign)),
    declare("Resign Score", Audience::XBoard, spin(DEFAULT_RESIGN_SCORE, 100, 9000, Setting::ResignScore)),
    declare("OwnBook", Audience::Both, check(false, Setting::OwnBook)),
    declare("BookFile", Audience::Both, Kind::Text(Setting::BookFile)),
    declare("SyzygyPath", Audience::Uci, Kind::Text(Setting::SyzygyPath)),
    declare(
        "SyzygyProbeLimit",
        Audience::Both,
        spin(Probing::DEFAULT.max_men, 0, 7, Setting::SyzygyProbeLimit),
    ),
    declare(
        "SyzygyProbeDepth",
        Audience::Both,
        spin(Probing::DEFAULT.min_depth, 1, 100, Setting::SyzygyProbeDepth),
    ),
    declare(
        "Syzygy50MoveRule",
        Audience::Both,
        check(Probing::DEFAULT.counts_fifty_moves, Setting::Syzygy50MoveRule),
    ),
    declare("EvalFile", Audience::Both, Kind::Text(Setting::EvalFile)),
    declare("Log File", Audience::Both, Kind::Text(Setting::LogFile)),
    declare("Debug Log File", Audience::Uci, Kind::Text(Setting::DebugLogFile)),
];

pub fn declarations() -> impl Iterator<Item = Declaration> {
    let options = OPTIONS.iter().cloned();
    #[cfg(feature = "tune")]
    let options = options
        .chain(TUNABLES.iter().map(|tunable| declare(tunable.name, Audience::Uci, Kind::Tunable(tunable))));
    options
}

#[derive(Debug, Error)]
pub enum OptionError {
    #[error("unknown option '{0}'")]
    Unknown(String),
    #[error("{name} must be true or false, not '{value}'")]
    NotBoolean { name: &'static str, value: String },
    #[error("{name} must be a whole number from {min} to {max}, not '{value}'")]
    OutOfRange { name: &'static str, min: i64, max: i64, value: String },
    #[error("cannot write to '{path}': {cause}")]
    File { path: String, cause: io::Error },
    #[error("{name} cannot use '{path}': {cause}")]
    Unusable { name: &'static str, path: String, cause: io::Error },
}

/// Names match whatever their case and spaces, since XBoard's are written as one word.
pub fn read(name: &str, value: &str) -> Result<Setting, OptionError> {
    let fold = |name: &str| name.split_whitespace().collect::<String>().to_ascii_lowercase();
    let wanted = fold(name);
    // cutechess asks engines of many variants for Chess960 in this way.
    match (wanted.as_str(), fold(value).as_str()) {
        ("uci_variant", "chess" | "standard") => return Ok(Setting::Chess960(false)),
        ("uci_variant", "chess960" | "fischerandom") => return Ok(Setting::Chess960(true)),
        _ => {}
    }
    let option = declarations()
        .find(|option| fold(option.name) == wanted)
        .ok_or_else(|| OptionError::Unknown(name.into()))?;
    let (name, value) = (option.name, value.trim());
    match option.kind {
        Kind::Check { setting, .. } => match value.to_ascii_lowercase().as_str() {
            "true" | "1" => Ok(setting(true)),
            "false" | "0" => Ok(setting(false)),
            _ => Err(OptionError::NotBoolean { name, value: value.into() }),
        },
        Kind::Spin { min, max, setting, .. } => number(name, value, min, max).map(setting),
        #[cfg(feature = "tune")]
        Kind::Tunable(tunable) => {
            number(name, value, tunable.min, tunable.max).map(|value| Setting::Tunable(tunable, value))
        }
        Kind::Button(setting) => Ok(setting),
        Kind::Text(setting) => Ok(setting(if value == "<empty>" { String::new() } else { value.into() })),
    }
}

/// As [`read`], but a strength that is out of range is clamped, with a remark. Clients ignore a refusal, and
/// would then play against the engine at full strength.
pub fn read_clamping_strength(name: &str, value: &str) -> Result<(Setting, Option<String>), OptionError> {
    match (read(name, value), value.trim().parse::<f64>()) {
        (
            Err(OptionError::OutOfRange { name: name @ ("Skill Level" | "UCI_Elo"), min, max, .. }),
            Ok(number),
        ) if number.is_finite() => {
            let nearest = (number.round() as i64).clamp(min, max);
            let remark = format!("{name} is a whole number from {min} to {max}; taking {nearest}");
            Ok((read(name, &nearest.to_string())?, Some(remark)))
        }
        (setting, _) => Ok((setting?, None)),
    }
}

fn number<N>(name: &'static str, value: &str, min: N, max: N) -> Result<N, OptionError>
where
    N: Copy + PartialOrd + std::str::FromStr + Into<i64>,
{
    let number = value.parse().ok().filter(|number| (min..=max).contains(number));
    number.ok_or_else(|| OptionError::OutOfRange {
        name,
        min: min.into(),
        max: max.into(),
        value: value.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_ignore_case_and_spaces() {
        for name in ["Move Overhead", "MoveOverhead", "move \t overhead"] {
            assert_eq!(read(name, " 30 ").unwrap(), Setting::MoveOverhead(30));
        }
    }

    #[test]
    fn only_a_strength_is_clamped() {
        for (name, value, setting) in [
            ("skill level", "-20", Setting::SkillLevel(0)),
            ("Skill Level", "99", Setting::SkillLevel(20)),
            ("UCI_Elo", "1500.4", Setting::Elo(1500)),
        ] {
            assert!(matches!(read_clamping_strength(name, value), Ok((read, Some(_))) if read == setting));
        }
        assert!(read_clamping_strength("Threads", "0").is_err());
        assert!(read_clamping_strength("UCI_Elo", "nan").is_err());
    }

    #[test]
    fn values_out_of_range_are_refused() {
        for value in ["0", "513", "-1", "1.5", "many", "", "99999999999999999999"] {
            assert!(matches!(read("Threads", value), Err(OptionError::OutOfRange { .. })), "{value}");
        }
        assert!(matches!(read("Ponder", "maybe"), Err(OptionError::NotBoolean { .. })));
    }
}
