//! `proofmate pawns check`.

use std::fs::File;
use std::io::{self, Read, Write};

use serde_json::{Value, json};
use shakmaty::{Board, Color};

use crate::cli::{Failure, looks_like_fen, warn_beside_output};
use crate::notation::fen::{self, FenError, Rules};
use crate::notation::lines::{Lines, Met, too_long};
use crate::notation::text::one_line;
use crate::pawns::bound::check::{Exclusion, exclusion};

#[derive(clap::Args)]
pub struct Arguments {
    /// A position, or a file with one FEN a line [default: standard input]
    fen: Vec<String>,
    /// One object a line
    #[arg(long)]
    json: bool,
}

type Verdict = Result<Option<Exclusion>, String>;

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    if arguments.fen.is_empty() || arguments.fen == ["-"] {
        return check_lines(io::stdin(), arguments.json, out);
    }
    let text = arguments.fen.join(" ");
    match File::open(&text) {
        Ok(file) => return check_lines(file, arguments.json, out),
        Err(error) if !looks_like_fen(&text) && text.contains('.') => {
            return Err(Failure::neither_fen_nor_file(&text, error));
        }
        Err(_) => {}
    }
    let verdict = judge(&text);
    if arguments.json {
        writeln!(out, "{}", object(&text, &verdict))?;
    } else if verdict.is_ok() {
        writeln!(out, "{}", sentence(&verdict))?;
    }
    verdict.map(drop).map_err(|cause| Failure::Input(format!("bad FEN: {cause}")))
}

fn check_lines(input: impl Read, is_json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let (mut lines, mut has_fault) = (Lines::new(input), false);
    loop {
        let mut line = String::new();
        let met = lines.read_or_skip(&mut line);
        let (text, number) = (line.trim(), lines.number);
        let verdict = match met.map_err(|error| Failure::Input(format!("line {number}: {error}")))? {
            Met::End => return if has_fault { Err(Failure::Reported) } else { Ok(()) },
            Met::LongLine => Err(too_long().to_string()),
            Met::Line if text.is_empty() || text.starts_with('#') => continue,
            Met::Line => judge(text),
        };
        let verdict = verdict.map_err(|cause| format!("line {number}: {cause}"));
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
}

fn judge(text: &str) -> Verdict {
    let (board, turn) = read(text).map_err(|error| one_line(&error.to_string()))?;
    Ok(exclusion(&board, turn))
}

/// A position that other commands refuse is no error here: it is the bound's to judge.
fn read(text: &str) -> Result<(Board, Color), FenError> {
    use FenError::{Kings, PawnOnBackRank, WaitingSideInCheck};
    match fen::read(text, Rules::Standard).map(|reading| reading.position) {
        Ok(position) => Ok((position.pieces().collect(), position.turn())),
        Err(Kings | PawnOnBackRank | WaitingSideInCheck) => {
            // The reader has found every field well formed.
            let fields = text.trim_start_matches('\u{feff}').split_whitespace();
            let mut fields = fields.map(|field| field.trim_end_matches(';'));
            let board = fen::read_board(fields.next().unwrap_or_default())?;
            let turn = Color::from_black(fields.next().is_some_and(|turn| turn.eq_ignore_ascii_case("b")));
            Ok((board, turn))
        }
        Err(error) => Err(error),
    }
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
