//! Writing standard PGN.

use std::fmt::{self, Display, Formatter, Write};

use shakmaty::{CastlingMode, Outcome};

use super::record::{Line, Note, ROSTER, Record};
use super::result::Stated;
use crate::board::Position;
use crate::notation::fen;
use crate::notation::moves::{number, san};
use crate::notation::text::{without_controls, wrap};

const LINE_WIDTH: usize = 79;

/// Ends with a blank line, so that games can follow one another.
impl Display for Record {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        for (name, value) in self.tags_to_write() {
            writeln!(
                out,
                "[{name} \"{}\"]",
                without_controls(&value).replace('\\', "\\\\").replace('"', "\\\"")
            )?;
        }
        let mut words = Vec::new();
        add_line(&self.line, self.start.clone(), &mut words);
        words.push(self.result.to_string());
        out.write_char('\n')?;
        wrap(words.iter().map(String::as_str), LINE_WIDTH)
            .iter()
            .try_for_each(|line| writeln!(out, "{line}"))?;
        out.write_char('\n')
    }
}

impl Record {
    /// An award, or a tag that could not be read, stays as long as the game has no other result.
    fn result_tag(&self) -> String {
        let unread = self.known_tag("Result").filter(|text| Stated::read(text).is_none());
        match (self.award, unread) {
            (Some(award), _) if award.outcome() == self.result => award.to_string(),
            (_, Some(text)) if self.result == Outcome::Unknown => text.into(),
            _ => self.result.to_string(),
        }
    }

    /// The seven standard tags, the start position where it is needed, then the other tags.
    fn tags_to_write(&self) -> Vec<(&str, String)> {
        let value = |name, unknown| match name {
            "Result" => self.result_tag(),
            _ => self.tag(name).unwrap_or(unknown).to_owned(),
        };
        let mut tags = ROSTER.map(|(name, unknown)| (name, value(name, unknown))).to_vec();
        let (start, is_chess960) = (fen::write(&self.start), self.mode == CastlingMode::Chess960);
        if is_chess960 {
            tags.push(("Variant", "Chess960".into()));
        }
        if is_chess960 || start != fen::START || self.tag("FEN").is_some() {
            tags.extend([("SetUp", "1".into()), ("FEN", start)]);
        }
        let stated = tags.len();
        for (name, value) in &self.tags {
            let is_stated = tags[..stated].iter().any(|(other, _)| other.eq_ignore_ascii_case(name));
            if !is_stated && !name.eq_ignore_ascii_case("SetUp") {
                tags.push((name, value.clone()));
            }
        }
        tags
    }
}

fn add_line(line: &Line, mut position: Position, words: &mut Vec<String>) {
    let mut notes = line.notes.iter().peekable();
    let mut before = position.clone();
    let mut needs_number = true;
    for ply in 0..=line.moves.len() {
        while let Some((_, note)) = notes.next_if(|(after, _)| *after <= ply) {
            match note {
                // A glyph belongs to a move; before any, other readers refuse it.
                Note::Glyph(glyph) if ply == 0 => add_comment(&format!("${glyph}"), words),
                Note::Glyph(glyph) => words.push(format!("${glyph}")),
                Note::Comment(text) => add_comment(text, words),
                Note::Variation(variation) => {
                    words.push("(".into());
                    add_line(variation, before.clone(), words);
                    words.push(")".into());
                }
            }
            needs_number = true;
        }
        let Some(&mv) = line.moves.get(ply) else { break };
        let mut word = san(&position, mv);
        if std::mem::take(&mut needs_number) || position.turn().is_white() {
            word = format!("{} {word}", number(&position));
        }
        words.push(word);
        before = position;
        position = before.after(mv);
    }
}

fn add_comment(text: &str, words: &mut Vec<String>) {
    // PGN has no way to escape a brace in a comment.
    let text = without_controls(text).replace('{', "(").replace('}', ")");
    let mut word = String::from("{");
    for (index, part) in text.split(' ').filter(|part| !part.is_empty()).enumerate() {
        // At the start of a line `%` or `[` would look like an escape or a tag, so no line breaks before
        // them. Nor does one break between a command such as `[%clk` and its value.
        if part.starts_with(['%', '[']) || word.rsplit(' ').next().is_some_and(|last| last.contains("[%")) {
            word.push_str(if index == 0 { "" } else { " " });
        } else if index > 0 {
            words.push(std::mem::take(&mut word));
        }
        word.push_str(part);
    }
    words.push(word + "}");
}
