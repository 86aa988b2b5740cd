//! Answering one query, in words or as JSON.

use std::time::{Duration, Instant};

use serde_json::json;

use super::Arguments;
use super::query::Query;
use crate::limits::{Allowance, Signals};
use crate::mate::{Goal, Solver};
use crate::notation::fen;
use crate::notation::moves::coordinates;
use crate::notation::text::one_line;
use crate::table::Arena;
use crate::unwinnable::{Question, Verdict, shorten};

/// An error repeats no more of a line than this many characters.
const MAX_ECHO: usize = 200;

pub enum Method {
    Quick,
    Full,
    Shortest(Arena),
}

pub struct Judge {
    pub method: Method,
    pub nodes: u64,
}

pub struct Answer {
    pub verdict: Verdict,
    pub nodes: u64,
    pub time: Duration,
    /// Whether the helpmate is proved the shortest, if that was asked for.
    is_shortest: Option<bool>,
}

impl Judge {
    pub fn answer(&self, query: &Query) -> Answer {
        let started = Instant::now();
        let ask = |position| match self.method {
            Method::Quick => Question::new(position, query.winner).answer_quickly(),
            Method::Full | Method::Shortest(_) => {
                Question::new(position, query.winner).answer_within(self.nodes)
            }
        };
        let (mut verdict, mut nodes) = ask(&query.position);
        // A proof must hold however the castling field was meant.
        if verdict.is_unwinnable()
            && query.as_chess960.as_deref().is_some_and(|other| !ask(other).0.is_unwinnable())
        {
            verdict = Verdict::Undetermined;
        }
        let mut is_shortest = None;
        if let (Method::Shortest(arena), Verdict::Winnable(line)) = (&self.method, &mut verdict) {
            let signals = Signals::new(started);
            let allowance = Allowance { nodes: Some(self.nodes.saturating_sub(nodes)), time: None };
            let mut solver = Solver::new(arena, Goal::Mate, 1, &signals, allowance);
            is_shortest = Some(shorten(&mut solver, &query.position, line).is_ok());
            nodes += solver.nodes();
        }
        Answer { verdict, nodes, time: started.elapsed(), is_shortest }
    }
}

impl Answer {
    pub fn line(&self, query: &Query, arguments: &Arguments) -> String {
        let line = if arguments.json { self.json(query) } else { self.words(query, arguments.show_info) };
        line + "\n"
    }

    fn helpmate(&self, query: &Query) -> Vec<String> {
        match &self.verdict {
            Verdict::Winnable(line) => line.iter().map(|&mv| coordinates(mv, query.mode)).collect(),
            _ => Vec::new(),
        }
    }

    fn json(&self, query: &Query) -> String {
        let mut object = json!({
            "fen": fen::write_unmistakably(&query.position, query.mode),
            "winner": query.winner.to_string(),
            "verdict": self.verdict.name(),
            "helpmate": self.helpmate(query),
            "nodes": self.nodes,
            "seconds": self.time.as_secs_f64(),
        });
        if let Verdict::Unwinnable(reason) = self.verdict {
            object["reason"] = reason.to_string().into();
        }
        if let Some(is_shortest) = self.is_shortest {
            object["shortest"] = is_shortest.into();
        }
        object.to_string()
    }

    fn words(&self, query: &Query, shows_info: bool) -> String {
        let mut text = String::from(self.verdict.name());
        let mut notes = Vec::new();
        match &self.verdict {
            Verdict::Unwinnable(reason) => text += &format!(" {reason}"),
            Verdict::Winnable(line) if shows_info || self.is_shortest.is_some() => {
                self.helpmate(query).iter().for_each(|mv| text.extend([" ", mv]));
                notes.push(format!("{} {}", line.len(), if line.len() == 1 { "ply" } else { "plies" }));
            }
            _ => {}
        }
        if self.is_shortest == Some(false) {
            notes.push("not proved shortest".into());
        }
        if shows_info {
            notes.push(format!("{} nodes, {:.3} ms", self.nodes, 1000.0 * self.time.as_secs_f64()));
        }
        if notes.is_empty() { text } else { format!("{text} ({})", notes.join(", ")) }
    }
}

pub fn error_line(number: Option<usize>, text: &str, cause: &str, arguments: &Arguments) -> String {
    let cause: String = one_line(cause).chars().take(MAX_ECHO).collect();
    if arguments.json {
        let fen: String = text.trim().chars().take(MAX_ECHO).collect();
        let object = json!({
            "fen": fen, "winner": null, "verdict": "error", "helpmate": [], "nodes": 0, "line": number, "error": cause,
        });
        format!("{object}\n")
    } else {
        format!("error {}{cause}\n", number.map_or(String::new(), |number| format!("line {number}: ")))
    }
}
