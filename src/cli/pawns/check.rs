//! `proofmate pawns check`.

use std::ffi::OsString;
use std::io::Write;

use serde_json::{Value, json};

use crate::cli::input::{Source, Stream, numbered_lines};
use crate::cli::{Failure, warn_beside_output};
use crate::notation::fen;
use crate::notation::text::one_line;
use crate::pawns::bound::check::{Exclusion, exclusion};

#[derive(clap::Args)]
pub struct Arguments {
    /// A position, or a file with one FEN a line [default: standard input]
    fen: Vec<OsString>,
    /// One object a line
    #[arg(long)]
    json: bool,
}

type Verdict = Result<Option<Exclusion>, String>;

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let (verdict, text) = match Source::of(&arguments.fen) {
        Source::Stream(input, _) => return check_lines(input, arguments.json, out),
        Source::Fen(text) => (judge(&text).map_err(|cause| format!("bad FEN: {cause}")), text),
        Source::Neither(text, cause) => (Err(cause), text),
    };
    if arguments.json {
        writeln!(out, "{}", object(&text, &verdict))?;
    } else if verdict.is_ok() {
        writeln!(out, "{}", sentence(&verdict))?;
    }
    verdict.map(drop).map_err(Failure::Input)
}

fn check_lines(input: Stream, is_json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let mut has_fault = false;
    for (number, line) in numbered_lines(input) {
        let text = line.as_deref().unwrap_or_default().trim();
        let verdict =
            line.clone().and_then(|_| judge(text)).map_err(|cause| format!("line {number}: {cause}"));
        let answer = if is_json {
            let mut object = object(text, &verdict);
            object["line"] = number.into();
            object.to_string()
        } else {
            sentence(&verdict)
        };
        out.write_all((answer + "\n").as_bytes())?;
        if let Err(fault) = verdict {
            has_fault = true;
            warn_beside_output(fault);
        }
    }
    if has_fault { Err(Failure::Reported) } else { Ok(()) }
}

/// A position that other commands refuse is no error here: it is the bound's to judge.
fn judge(text: &str) -> Verdict {
    let setup =
        fen::read_setup(text.trim_matches(fen::is_padding)).map_err(|error| one_line(&error.to_string()))?;
    Ok(exclusion(&setup.board, setup.turn))
}

fn sentence(verdict: &Verdict) -> String {
    let Exclusion { rule, cause, lacking } = match verdict {
        Ok(Some(exclusion)) => exclusion,
        Ok(None) => return "not excluded".into(),
        Err(fault) => return format!("error: {fault}"),
    };
    let lacking = lacking.map_or_else(String::new, |[white, black]| {
        format!(
            "; captures lacking: at least {} (for example {white} of White's men, {black} of Black's)",
            white + black
        )
    });
    format!("cannot be reached, by the rule {}: {cause}{lacking}", rule.name())
}

fn object(text: &str, verdict: &Verdict) -> Value {
    match verdict {
        Ok(None) => json!({ "fen": text, "verdict": "not-excluded", "rule": null }),
        Ok(Some(Exclusion { rule, cause, lacking })) => json!({
            "fen": text,
            "verdict": "unreachable",
            "rule": rule.name(),
            "reason": cause,
            "lacking": lacking.map(|[white, black]| json!({ "white": white, "black": black })),
        }),
        Err(error) => json!({ "fen": text, "verdict": "error", "rule": null, "error": error }),
    }
}
