//! The collections that the editor Olive saves (`.olv`): one YAML document for each problem.
//!
//! Pieces, options and twins are in Popeye's language, so each field goes to that reader.

use std::io;

use yaml_rust2::parser::{Event, Parser};

use super::popeye::{Command, Draft, MAX_PROBLEM_BYTES, NextLine};
use crate::problem::definition::{Fault, Problem};
use crate::problem::layout::Language;
use crate::problem::stipulation::Stipulation;

const MAX_NESTING: usize = 16;

/// The fields that make the title, in its order.
const HEADINGS: [&str; 5] = ["authors", "source", "date", "award", "distinction"];
/// With the headings, the fields that may begin a file that lacks its first `---`.
const OTHER_FIELDS: [&str; 8] =
    ["algebraic", "stipulation", "options", "twins", "id", "ash", "comments", "keywords"];

/// A YAML value. Every scalar stays text, so that `2.5` or `no` is read as it was written.
enum Value {
    Text(String),
    List(Vec<Value>),
    Map(Vec<(String, Value)>),
}

/// Whether a file's first line shows it to be YAML.
pub fn begins(line: &str) -> bool {
    let field = line.split_once(':').map(|(name, _)| name);
    starts_document(line)
        || field.is_some_and(|name| HEADINGS.contains(&name) || OTHER_FIELDS.contains(&name))
}

fn starts_document(line: &str) -> bool {
    line.strip_prefix("---").is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
}

/// The text of the document that begins with the line `first`, and the next one's first line.
/// Documents are parsed apart, so that a broken one costs no other.
pub fn gather(first: String, next_line: NextLine) -> io::Result<(String, Option<String>)> {
    let mut document = first;
    while let Some(line) = next_line()? {
        if starts_document(&line) {
            return Ok((document, Some(line)));
        }
        document.extend(["\n", &line]);
        if document.len() > MAX_PROBLEM_BYTES {
            return Err(io::Error::other(format!("a problem may have at most {MAX_PROBLEM_BYTES} bytes")));
        }
    }
    Ok((document, None))
}

/// The problem of a document that starts on `line`, with its twins.
pub fn read(document: &str, line: usize, imposed: Option<Stipulation>) -> Vec<Result<Problem, Fault>> {
    let mut parser = Parser::new_from_str(document);
    let draft = match read_value(&mut parser, line, 0) {
        Ok(None) => return Vec::new(),
        Ok(Some(Value::Text(text))) if text.is_empty() => return Vec::new(),
        Ok(Some(value)) => draft(&value, line, imposed).map_err(|cause| Fault { line, cause }),
        Err(fault) => Err(fault),
    };
    draft.map_or_else(|fault| vec![Err(fault)], |draft| draft.problems(imposed))
}

/// The next value, or `None` where the enclosing list, map or document ends.
fn read_value(
    parser: &mut Parser<std::str::Chars>,
    first_line: usize,
    depth: usize,
) -> Result<Option<Value>, Fault> {
    let fault = |line: usize, cause| Fault { line: first_line + line.saturating_sub(1), cause };
    let (event, mark) = parser
        .next_token()
        .map_err(|error| fault(error.marker().line(), format!("bad YAML: {}", error.info())))?;
    let is_map = matches!(event, Event::MappingStart(..));
    match event {
        Event::StreamStart | Event::DocumentStart => read_value(parser, first_line, depth),
        Event::Scalar(text, ..) => {
            Ok(Some(Value::Text(if text == "~" || text == "null" { String::new() } else { text })))
        }
        Event::Alias(_) => Err(fault(mark.line(), "YAML aliases are not read; write the value out".into())),
        Event::SequenceStart(..) | Event::MappingStart(..) if depth == MAX_NESTING => {
            Err(fault(mark.line(), format!("YAML may be nested at most {MAX_NESTING} deep")))
        }
        Event::SequenceStart(..) | Event::MappingStart(..) => {
            let items = std::iter::from_fn(|| read_value(parser, first_line, depth + 1).transpose());
            let mut items = items.collect::<Result<Vec<_>, _>>()?.into_iter();
            if !is_map {
                return Ok(Some(Value::List(items.collect())));
            }
            let pairs = std::iter::from_fn(|| Some((items.next()?.texts().concat(), items.next()?)));
            Ok(Some(Value::Map(pairs.collect())))
        }
        _ => Ok(None),
    }
}

impl Value {
    /// Every scalar inside the value that is not empty, apart from the keys of maps.
    fn texts(&self) -> Vec<&str> {
        match self {
            Value::Text(text) => Vec::from_iter(Some(text.trim()).filter(|text| !text.is_empty())),
            Value::List(items) => items.iter().flat_map(Value::texts).collect(),
            Value::Map(pairs) => pairs.iter().flat_map(|(_, value)| value.texts()).collect(),
        }
    }

    /// The entries of a map, sorted by key. An empty value has none.
    fn entries(&self, what: &str) -> Result<Vec<(&str, &Value)>, String> {
        let Value::Map(pairs) = self else {
            return if self.texts().is_empty() {
                Ok(Vec::new())
            } else {
                Err(format!("{what} must be a YAML map"))
            };
        };
        let mut entries: Vec<_> = pairs.iter().map(|(key, value)| (key.as_str(), value)).collect();
        entries.sort_by_key(|&(key, _)| key);
        match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(format!("'{}' is given twice; is a line of --- missing?", pair[0].0)),
            None => Ok(entries),
        }
    }
}

fn draft(document: &Value, line: usize, imposed: Option<Stipulation>) -> Result<Draft, String> {
    let (fields, absent) = (document.entries("a problem")?, Value::List(Vec::new()));
    let field = |name| fields.iter().find(|&&(key, _)| key == name).map_or(&absent, |&(_, value)| value);
    let mut draft = Draft::new(line, Language::English);
    for heading in HEADINGS.map(|name| field(name).texts().join(", ")).iter().filter(|text| !text.is_empty())
    {
        draft.obey_text(Command::Heading, heading)?;
    }
    if field("algebraic").texts().is_empty() {
        return Err("the problem has no pieces under 'algebraic'".into());
    }
    for (color, pieces) in field("algebraic").entries("'algebraic'")? {
        for piece in pieces.texts() {
            // Olive writes S for a knight, so an N is a nightrider and not a typing error.
            if piece.starts_with('N') && piece.len() == 3 {
                return Err(format!("'{piece}' is a nightrider, which is not orthodox; the knight is S"));
            }
            draft.obey_text(Command::Pieces, &format!("{color} {piece}"))?;
        }
    }
    match field("stipulation").texts()[..] {
        _ if imposed.is_some() => {}
        [] => {
            return Err("the problem has no stipulation; in YAML, one that starts with # needs quotes".into());
        }
        ref texts => draft.obey_text(Command::Stipulation, &texts.join(" "))?,
    }
    // Olive keeps fairy conditions among the options.
    for option in field("options").texts() {
        draft.obey_text(Command::Option, option)?;
    }
    for (name, changes) in field("twins").entries("'twins'")? {
        if changes.texts().last().is_some_and(|text| text.to_lowercase().ends_with("stipulation")) {
            return Err(format!("twin {name} lacks its stipulation; in YAML, a line with a # needs quotes"));
        }
        // The diagram is twin a, unless that name has changes of its own.
        let command = if name == "a" { Command::ZeroPosition } else { Command::Twin };
        draft.obey_text(command, &changes.texts().join(" "))?;
    }
    Ok(draft)
}
