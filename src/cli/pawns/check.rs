//! `proofmate pawns check`.

use std::ffi::OsString;
use std::io::Write;

use serde::Serialize;

use crate::cli::input::{Source, numbered_lines};
use crate::cli::{Failure, warn_beside_output};
use crate::io::stream::Stream;
use crate::notation::text::{json_line, one_line};
use crate::pawns::bound::check::{Exclusion, Lacking, Legality};

#[derive(clap::Args)]
pub struct Arguments {
    /// A position, or a file with one FEN a line [default: standard input]
    fen: Vec<OsString>,
    /// One object a line
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answer<'a> {
    fen: &'a str,
    #[serde(flatten)]
    legality: Legality,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let (checked, text) = match Source::of(&arguments.fen) {
        Source::Stream(input, _) => return check_lines(input, arguments.json, out),
        Source::Fen(text) => (Legality::of(&text).map_err(|cause| format!("bad FEN: {cause}")), text),
        Source::Neither(text, cause) => (Err(cause), text),
    };
    let fault = checked.as_ref().err().cloned();
    if arguments.json || fault.is_none() {
        out.write_all(answer(&text, None, checked, arguments.json).as_bytes())?;
    }
    fault.map_or(Ok(()), |cause| Err(Failure::Input(cause)))
}

fn check_lines(input: Stream, is_json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let mut has_fault = false;
    for (number, line) in numbered_lines(input) {
        let text = line.as_deref().unwrap_or_default().trim();
        let checked = line.clone().and_then(|_| Legality::of(text).map_err(|error| error.to_string()));
        let checked = checked.map_err(|cause| format!("line {number}: {cause}"));
        let fault = checked.as_ref().err().cloned();
        out.write_all(answer(text, Some(number), checked, is_json).as_bytes())?;
        has_fault |= fault.map(warn_beside_output).is_some();
    }
    if has_fault { Err(Failure::Reported) } else { Ok(()) }
}

fn answer(fen: &str, line: Option<usize>, checked: Result<Legality, String>, is_json: bool) -> String {
    match checked.unwrap_or_else(|cause| Legality::Error { rule: (), error: one_line(&cause) }) {
        legality if is_json => json_line(&Answer { fen, legality, line }),
        Legality::NotExcluded { .. } => "not excluded\n".into(),
        Legality::Error { error, .. } => format!("error: {error}\n"),
        Legality::Unreachable(Exclusion { rule, reason, lacking }) => {
            let lacking = lacking.map_or_else(String::new, |Lacking { white, black }| {
                format!(
                    "; captures lacking: at least {} (for example {white} of White's men, {black} of Black's)",
                    white + black
                )
            });
            format!("cannot be reached, by the rule {}: {reason}{lacking}\n", rule.name())
        }
    }
}
