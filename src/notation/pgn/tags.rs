//! What a game's tags say about its start and its result.

use shakmaty::{CastlingMode, Outcome};

use super::error::Cause;
use super::record::Record;
use super::result::Stated;
use crate::notation::fen::{self, Rules};
use crate::notation::text::{excerpt, without_controls};

/// A backslash before anything but a quotation mark or another backslash stands for itself.
pub fn unescape(value: &str) -> String {
    if !value.contains('\\') {
        return value.to_owned();
    }
    value.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}

/// The values of all tags of this name, leaving out placeholders.
fn values<'a>(record: &'a Record, name: &'a str) -> impl Iterator<Item = &'a str> {
    let named = record.tags.iter().filter(move |(other, _)| other.eq_ignore_ascii_case(name));
    named.map(|(_, value)| value.trim()).filter(|value| !matches!(*value, "" | "?"))
}

/// Applies the tags `Variant` and `FEN`, and tells whether there is a FEN.
pub fn set_up(record: &mut Record, mut warn: impl FnMut(Cause)) -> Result<bool, Cause> {
    let rules =
        record.rules().ok_or_else(|| Cause::Variant(excerpt(record.tag("Variant").unwrap_or_default())))?;
    record.mode = CastlingMode::from_chess960(rules == Rules::Chess960);
    let Some(text) = values(record, "FEN").next() else { return Ok(false) };
    if values(record, "FEN").any(|other| other != text) {
        return Err(Cause::TwoFens);
    }
    let reading = fen::read(&without_controls(text), rules).map_err(Cause::Fen)?;
    if reading.dropped_castling {
        warn(Cause::DroppedCastling);
    }
    (record.start, record.mode) = (reading.position, reading.mode);
    Ok(true)
}

/// What the first `Result` tag says, if there is one that can be read.
pub fn result(record: &Record, mut warn: impl FnMut(Cause)) -> Option<Stated> {
    let mut texts = values(record, "Result");
    let text = texts.next()?;
    let stated = Stated::read(text);
    if stated.is_none() {
        warn(Cause::ResultTag(excerpt(text)));
    } else if texts.any(|other| Stated::read(other) != stated) {
        warn(Cause::TwoResults);
    }
    stated
}

/// Gives the record the result of its tag, or else the one that follows its moves.
pub fn settle_result(record: &mut Record, tag: Option<Stated>, closing: Option<Stated>) -> Option<Cause> {
    record.closing_result = closing.map(Stated::outcome);
    let [tag, closing] = [tag, closing].map(|stated| stated.filter(|stated| stated.is_known()));
    record.result = tag.or(closing).map_or(Outcome::Unknown, Stated::outcome);
    record.award = tag.or(closing).and_then(Stated::award);
    let (tag, closing) = tag.zip(closing)?;
    if tag.outcome() == closing.outcome() {
        record.award = tag.award().or(closing.award());
        return None;
    }
    Some(Cause::OtherResult { tag, closing })
}
