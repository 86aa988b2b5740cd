//! Reading what the user pastes, opens or names on the command line.

use std::io::Read;

use serde::Serialize;

use super::jobs::Outcome;
use crate::io::lines::{Lines, is_remark};
use crate::io::stream::unpack;
use crate::notation::fen::{self, Rules};
use crate::notation::file_kind::lists_positions;
use crate::notation::pgn::{Record, Splitter};
use crate::problem::{Collection, Problem};

/// The most that a request may hold, and a compressed file once it is unpacked.
pub const MAX_BYTES: u64 = 32 << 20;
/// The most games or problems in a list to choose from.
const MAX_LISTED: usize = 5000;

pub fn too_large() -> String {
    format!("That is more than the {} MB that the board takes at once.", MAX_BYTES >> 20)
}

/// The games or problems of a file.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    items: Vec<Item>,
    /// Whether the file has more than were listed.
    has_more: bool,
}

#[derive(Default, Serialize)]
struct Item {
    title: String,
    /// A game's PGN, or a problem's FEN.
    text: String,
    stipulation: Option<String>,
    /// What was doubtful, to tell the user when the item is opened.
    warnings: Vec<String>,
    /// Why it cannot be opened.
    error: Option<String>,
}

impl Item {
    fn unreadable(cause: String) -> Item {
        Item { error: Some(cause), ..Item::default() }
    }
}

impl Listing {
    /// It is an error if no item can be opened.
    fn of(items: &mut dyn Iterator<Item = Item>, expected: &str) -> Outcome<Listing> {
        let mut items: Vec<Item> = items.take(MAX_LISTED + 1).collect();
        let has_more = items.len() > MAX_LISTED;
        items.truncate(MAX_LISTED);
        if items.iter().any(|item| item.error.is_none()) {
            return Ok(Listing { items, has_more });
        }
        let cause = items.into_iter().find_map(|item| item.error);
        Err(cause.unwrap_or_else(|| format!("no {expected} was found")).into())
    }
}

/// What the page opens first.
#[derive(Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Launch {
    #[default]
    Nothing,
    Games(Listing),
    Problems(Listing),
}

impl Launch {
    /// Problems if the first has a stipulation, and otherwise games or positions.
    pub fn read(input: impl Read) -> Outcome<Launch> {
        let bytes = read_bounded(input)?;
        let first = Collection::new(&unpacked(&bytes)?[..], None).next();
        Ok(match first {
            Some(Ok(problem)) if problem.stipulation.is_some() => Launch::Problems(problems(&bytes)?),
            _ => Launch::Games(games(&bytes)?),
        })
    }
}

fn read_bounded(input: impl Read) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    if input.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(too_large().into());
    }
    Ok(bytes)
}

fn unpacked(bytes: &[u8]) -> Outcome<Vec<u8>> {
    read_bounded(unpack(bytes)?)
}

/// Reads PGN, or a list of FENs or EPD lines.
pub fn games(bytes: &[u8]) -> Outcome<Listing> {
    let bytes = &unpacked(bytes)?[..];
    let mut games = Splitter::new(bytes).map(|game| {
        let parsed = game
            .map_err(|error| error.to_string())
            .and_then(|game| game.parse().map_err(|error| error.to_string()));
        parsed.map_or_else(Item::unreadable, |record| {
            let warnings = record.warnings.iter().map(ToString::to_string).collect();
            Item { title: record.title(), text: record.to_string(), warnings, ..Item::default() }
        })
    });
    let mut lines = Lines::new(bytes);
    let mut positions = std::iter::from_fn(|| lines.read().ok()?.map(|line| (lines.number, line)))
        .filter(|(_, line)| !is_remark(line.trim_matches(fen::is_padding)))
        .map(|(number, line)| position(number, &line));
    Listing::of(if lists_positions(&mut &*bytes) { &mut positions } else { &mut games }, "PGN game or FEN")
}

fn position(line: usize, text: &str) -> Item {
    let (mut record, has_dropped_castling) = match Record::from_fen(text, Rules::Guess) {
        Ok(read) => read,
        Err(error) => return Item::unreadable(format!("line {line}: bad FEN: {error}")),
    };
    record.state_start();
    let warning = has_dropped_castling.then(|| "ignoring a castling right that the board rules out".into());
    let title = fen::write(&record.start);
    Item { title, text: record.to_string(), warnings: warning.into_iter().collect(), ..Item::default() }
}

/// Reads whatever `proofmate solve` reads.
pub fn problems(bytes: &[u8]) -> Outcome<Listing> {
    let bytes = unpacked(bytes)?;
    let mut problems = Collection::new(&bytes[..], None).map(|problem| match problem {
        Ok(problem) => posed(problem),
        Err(fault) => Item::unreadable(format!("line {}: {}", fault.line, fault.cause)),
    });
    Listing::of(&mut problems, "problem or FEN")
}

fn posed(problem: Problem) -> Item {
    let Problem { options, line, .. } = &problem;
    // The page keeps only the position and the stipulation, and these options would change the problem.
    if options.is_post_key
        || options.provisos.is_quodlibet
        || !options.provisos.exclusive_castlings.is_empty()
    {
        return Item::unreadable(format!("line {line}: only `proofmate solve` takes this problem's options"));
    }
    Item {
        title: problem.title(),
        text: fen::write_unmistakably(&problem.position, problem.mode),
        stipulation: problem.stipulation.map(|stipulation| stipulation.to_string()),
        warnings: problem.notes,
        error: None,
    }
}
