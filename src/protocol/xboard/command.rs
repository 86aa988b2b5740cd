//! Telling XBoard commands apart.

use std::time::Duration;

use shakmaty::Color;

use super::clock::Control;
use crate::engine::options::{MAX_HASH, MAX_THREADS, Setting};
use crate::limits::{DEFAULT_MATE_MOVES, Timer};
use crate::notation::words::color;
use crate::protocol::words::{amount, count, small_count, split_first};

/// `memory` covers the histories and the network as well as the table.
const OTHER_TABLES_MEGABYTES: u32 = 2;
/// Longer times are cut to this, some thirty million years, so that sums cannot overflow.
const MAX_SECONDS: f64 = 1e15;

#[derive(Debug, PartialEq)]
pub enum Command<'a> {
    Protover,
    Quit,
    /// The greeting of the other protocol.
    Uci,
    Ping(&'a str),
    /// Needs no answer and changes nothing.
    Ignored,

    New,
    Variant(&'a str),
    SetBoard(&'a str),
    Edit,
    UserMove(&'a str),
    /// Plies to take back.
    TakeBack(usize),
    /// `None` for all moves.
    Exclude(Option<&'a str>),
    Include(Option<&'a str>),

    Force,
    Go,
    PlayOther,
    /// Version 1's `white` and `black`.
    Turn(Color),
    MoveNow,
    Analyze,
    Mate(u32),
    /// `None` for the side that moved last.
    Unwinnable(Option<Color>),
    Exit,
    Status,
    Draw,
    Hint,
    Book,
    Post(bool),

    Control(Control),
    Depth(u32),
    Timer(Timer),
    Time(Duration),

    Set(Setting),
    Tablebases(&'a str),
    Option {
        name: &'a str,
        value: &'a str,
    },
    /// Perhaps a move without `usermove`.
    Unknown,
}

/// `None` if a known command has a bad argument.
pub fn read(text: &str) -> Option<Command<'_>> {
    let (word, rest) = split_first(text);
    let first = split_first(rest).0;
    let move_or_all = (first != "all").then_some(first);
    Some(match word {
        "protover" => Command::Protover,
        "uci" => Command::Uci,
        "quit" => Command::Quit,
        "ping" => Command::Ping(rest),
        "" | "xboard" | "accepted" | "rejected" | "random" | "computer" | "name" | "rating" | "ics" => {
            Command::Ignored
        }
        "egtpath" if first == "syzygy" => Command::Tablebases(split_first(rest).1),
        "egtpath" => Command::Ignored,
        "otim" => amount(first).map(|_| Command::Ignored)?,

        "new" => Command::New,
        "variant" => Command::Variant(first),
        "setboard" => Command::SetBoard(rest),
        "edit" => Command::Edit,
        "usermove" => Command::UserMove(rest),
        "undo" => Command::TakeBack(1),
        "remove" => Command::TakeBack(2),
        "exclude" => Command::Exclude(move_or_all),
        "include" => Command::Include(move_or_all),

        "force" | "result" => Command::Force,
        "go" => Command::Go,
        "playother" => Command::PlayOther,
        "white" => Command::Turn(Color::White),
        "black" => Command::Turn(Color::Black),
        "?" => Command::MoveNow,
        "analyze" => Command::Analyze,
        "mate" => Command::Mate(if first.is_empty() { DEFAULT_MATE_MOVES } else { small_count(first)? }),
        "unwinnable" => Command::Unwinnable(if first.is_empty() { None } else { Some(color(first)?) }),
        "exit" => Command::Exit,
        "." => Command::Status,
        "draw" => Command::Draw,
        "bk" => Command::Book,
        "hint" => Command::Hint,
        "post" | "nopost" => Command::Post(word == "post"),

        "level" => Command::Control(read_level(rest)?),
        "st" => Command::Control(Control::PerMove(seconds(amount(first)?))),
        "sd" => Command::Depth(small_count(first)?),
        "nps" => Command::Timer(
            count(first).map(|rate| if rate == 0 { Timer::Processor } else { Timer::Nodes(rate) })?,
        ),
        "time" => Command::Time(seconds(amount(first)? / 100.0)),

        "hard" | "easy" => Command::Set(Setting::Ponder(word == "hard")),
        "memory" => Command::Set(Setting::Hash(
            small_count(first)?.saturating_sub(OTHER_TABLES_MEGABYTES).clamp(1, MAX_HASH),
        )),
        "cores" => Command::Set(Setting::Threads(small_count(first)?.clamp(1, MAX_THREADS))),
        "option" => {
            let (name, value) = rest.split_once('=').unwrap_or((rest, ""));
            Command::Option { name, value }
        }
        _ => Command::Unknown,
    })
}

fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds.min(MAX_SECONDS))
}

/// `MOVES MINUTES[:SECONDS] INCREMENT`; the protocol reserves whatever follows the base time.
fn read_level(text: &str) -> Option<Control> {
    let mut words = text.split_whitespace();
    let (moves, base, increment) = (small_count(words.next()?)?, words.next()?, amount(words.next()?)?);
    let is_negative = base.starts_with('-');
    let base = base
        .trim_start_matches('-')
        .split(|character: char| !character.is_ascii_digit() && !":.".contains(character))
        .next()?;
    let (minutes, extra_seconds) = base.split_once(':').unwrap_or((base, "0"));
    let base = amount(minutes)? * 60.0 + amount(extra_seconds)?;
    Some(Control::Level {
        moves,
        base: seconds(if is_negative { 0.0 } else { base }),
        increment: seconds(increment),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_level_is_read() {
        for (text, moves, base, increment) in [
            ("40 5 0", 40, 300_000, 0),
            ("0 1:5 0.5", 0, 65_000, 500),
            ("40 0:02 0.02", 40, 2000, 20),
            ("40 25+5 0", 40, 1_500_000, 0),
            ("0 0.5 1", 0, 30_000, 1000),
            ("0 -1:59 0", 0, 0, 0),
        ] {
            let [base, increment] = [base, increment].map(Duration::from_millis);
            assert_eq!(read_level(text), Some(Control::Level { moves, base, increment }), "{text}");
        }
    }

    #[test]
    fn bad_arguments_are_not_guessed_at() {
        for text in ["level 40 5", "level 40 x 0", "st", "sd deep", "time nan", "memory", "cores two", "otim"]
        {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
