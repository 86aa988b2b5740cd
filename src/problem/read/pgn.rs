//! Puzzle books in PGN, where each game's starting position is a problem.

use crate::notation::pgn::RawGame;
use crate::problem::definition::{Fault, Problem};
use crate::problem::stipulation::Stipulation;

/// The name of the tag that the line begins with, if it does.
pub fn tag_name(line: &str) -> Option<&str> {
    let (name, rest) = line.strip_prefix('[')?.trim_start().split_once([' ', '\t', '"'])?;
    (name.starts_with(char::is_alphabetic) && !name.contains('/') && rest.contains(']')).then_some(name)
}

/// The moves of the game are not used. The tags `Stipulation` and `PostKeyPlay` are those that
/// `--format pgn` writes.
pub fn read(game: &RawGame, imposed: Option<Stipulation>) -> Result<Problem, Fault> {
    let fault = |cause| Fault { line: game.line, cause };
    let record = game.parse().map_err(|error| Fault { line: error.line, cause: error.cause.to_string() })?;
    if record.tag("FEN").is_none() {
        return Err(fault("the game has no FEN tag, so it sets no problem".into()));
    }
    let own = record.known_tag("Stipulation").filter(|&text| text != "#" && imposed.is_none());
    let own = own.map(str::parse::<Stipulation>).transpose().map_err(fault)?;
    let headings = ["White", "Black", "Event"].into_iter().filter_map(|name| record.known_tag(name));
    let mut problem = Problem {
        line: game.line,
        headings: headings.map(str::to_owned).collect(),
        mode: record.mode,
        ..Problem::new(record.start.clone(), own.or(imposed))
    };
    problem.options.is_post_key =
        own.is_some_and(Stipulation::is_forced) && record.tag("PostKeyPlay") == Some("1");
    Ok(problem)
}
