//! `--test`: holding the answers to a file's labels.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use serde_json::json;
use shakmaty::{Color, Position as _};

use super::Arguments;
use super::answer::{Answer, Judge, error_line};
use super::query::Query;
use crate::board::Move;
use crate::cli::Failure;
use crate::cli::input::numbered_lines;
use crate::io::parallel::in_order;
use crate::notation::fen;
use crate::notation::text::excerpt;
use crate::unwinnable::Verdict;

/// One side of one line.
struct Trial {
    query: Query,
    can_mate: bool,
    answer: Answer,
}

#[derive(Default)]
struct Tally {
    winnable: u64,
    unwinnable: u64,
    undetermined: u64,
    /// Among the undetermined.
    missed_unwinnable: u64,
    wrong: u64,
    bad_lines: u64,
    time: Duration,
    longest: Duration,
}

pub fn check(
    path: &Path,
    judge: &Judge,
    arguments: &Arguments,
    out: &mut (impl Write + Send),
) -> Result<(), Failure> {
    let file = File::open(path).map_err(|error| Failure::in_file(path, error))?;
    let mut tally = Tally::default();
    let work = |(number, line): (usize, Result<String, String>)| {
        (number, line.and_then(|text| try_both(&text, judge)))
    };
    in_order(arguments.threads.count(), numbered_lines(file), work, |(number, trials)| match trials {
        Err(cause) => {
            tally.bad_lines += 1;
            out.write_all(error_line(Some(number), "", &cause, arguments).as_bytes())
        }
        Ok(trials) => trials.iter().try_for_each(|trial| match tally.count(trial, arguments.quick) {
            None => Ok(()),
            Some(_) if arguments.json => out.write_all(trial.answer.line(&trial.query, arguments).as_bytes()),
            Some(fault) => {
                writeln!(
                    out,
                    "{fault} line {number}: {} {}",
                    fen::write_to_read_back(&trial.query.position),
                    trial.query.winner
                )
            }
        }),
    })?;
    if tally.queries() + tally.bad_lines == 0 {
        return Err(Failure::in_file(path, "it holds no position"));
    }
    writeln!(out, "{}", if arguments.json { tally.json() } else { tally.words() })?;
    if tally.wrong + tally.bad_lines > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn try_both(text: &str, judge: &Judge) -> Result<[Trial; 2], String> {
    let text = text.trim_start().trim_start_matches('"');
    let (label, fen) = text
        .split_once(|character: char| character.is_whitespace() || ",;\"".contains(character))
        .unwrap_or((text, ""));
    let label = label.to_uppercase();
    if !["WB", "W-", "-B", "--"].contains(&label.as_str()) {
        return Err(format!("a line must begin with WB, W-, -B or --, not '{}'", excerpt(text)));
    }
    let query = Query::read(fen)?;
    Ok([(Color::White, 'W'), (Color::Black, 'B')].map(|(winner, letter)| {
        let query = Query { winner, ..query.clone() };
        Trial { answer: judge.answer(&query), query, can_mate: label.contains(letter) }
    }))
}

/// By shakmaty's rules, which the searches do not use.
fn mates(query: &Query, line: &[Move]) -> bool {
    let mut chess = query.position.to_chess();
    for &mv in line {
        let Some(&legal) = chess.legal_moves().iter().find(|&&legal| Move::import(legal) == Some(mv)) else {
            return false;
        };
        chess.play_unchecked(legal);
    }
    chess.is_checkmate() && chess.turn() != query.winner
}

impl Tally {
    /// Names the fault, if there is one to report.
    fn count(&mut self, trial: &Trial, is_quick: bool) -> Option<&'static str> {
        self.time += trial.answer.time;
        self.longest = self.longest.max(trial.answer.time);
        let (count, fault) = match &trial.answer.verdict {
            Verdict::Winnable(line) if trial.can_mate && mates(&trial.query, line) => {
                (&mut self.winnable, None)
            }
            Verdict::Unwinnable(_) if !trial.can_mate => (&mut self.unwinnable, None),
            Verdict::Undetermined => {
                self.missed_unwinnable += u64::from(!trial.can_mate);
                (&mut self.undetermined, (!is_quick).then_some("undetermined"))
            }
            _ => (&mut self.wrong, Some("wrong")),
        };
        *count += 1;
        fault
    }

    fn queries(&self) -> u64 {
        self.winnable + self.unwinnable + self.undetermined + self.wrong
    }

    fn json(&self) -> String {
        let object = json!({
            "queries": self.queries(),
            "winnable": self.winnable,
            "unwinnable": self.unwinnable,
            "undetermined": self.undetermined,
            "missed_unwinnable": self.missed_unwinnable,
            "wrong": self.wrong,
            "seconds": self.time.as_secs_f64(),
            "longest_seconds": self.longest.as_secs_f64(),
        });
        object.to_string()
    }

    fn words(&self) -> String {
        let Tally { winnable, unwinnable, undetermined, missed_unwinnable, wrong, time, longest, .. } = self;
        let (queries, mean) = (self.queries(), time.div_f64(self.queries().max(1) as f64));
        format!(
            "{queries} queries: {winnable} winnable, {unwinnable} unwinnable, {wrong} wrong, \
             {undetermined} undetermined ({missed_unwinnable} of them labelled unwinnable)\n\
             time: {time:.1?} in all, {mean:.1?} on average, {longest:.1?} at most"
        )
    }
}
