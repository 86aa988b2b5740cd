//! Showing answers in words or as JSON. Every function gives whole lines.

use std::time::Duration;

use crate::notation::fen;
use crate::notation::text::{json_line, one_line};
use crate::unwinnable::labelled::{Tally, Trial};
use crate::unwinnable::query::Query;
use crate::unwinnable::report::{BadQuery, Report, helpmate};
use crate::unwinnable::{Answer, Winnability};

/// An error repeats no more of a line than this many characters.
const MAX_ECHO: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// As the Dead Draw Detector answers
    D3,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub format: Format,
    pub hides_winnable: bool,
    pub hides_undetermined: bool,
    pub shows_info: bool,
}

impl Style {
    /// `text` is the query as it was written. A hidden answer gives no line.
    pub fn answer(self, text: &str, query: &Query, answer: &Answer) -> String {
        match (&answer.winnability, self.format) {
            (Winnability::Winnable(_), _) if self.hides_winnable => String::new(),
            (Winnability::Undetermined, _) if self.hides_undetermined => String::new(),
            (_, Format::Text) => {
                let label =
                    query.label.as_deref().map_or(String::new(), |label| format!("\t{}", one_line(label)));
                format!("{}{label}\n", self.words(query, answer))
            }
            (_, Format::Json) => json_line(&Report::new(query, answer)),
            (winnability, Format::D3) => {
                let moves = match winnability {
                    Winnability::Winnable(_) => format!(" {}#", helpmate(query, answer).join(" ")),
                    _ => String::new(),
                };
                let (verdict, nodes, time) = (winnability.name(), answer.nodes, answer.time.as_micros());
                format!("{verdict}{moves} nodes {nodes} time {time} ({})\n", one_line(text.trim()))
            }
        }
    }

    fn words(self, query: &Query, answer: &Answer) -> String {
        let mut text = String::from(answer.winnability.name());
        let mut notes = Vec::new();
        match &answer.winnability {
            Winnability::Unwinnable(reason) => text += &format!(" {reason}"),
            Winnability::Winnable(line) if self.shows_info || answer.is_shortest.is_some() => {
                helpmate(query, answer).iter().for_each(|mv| text.extend([" ", mv]));
                notes.push(format!("{} {}", line.len(), if line.len() == 1 { "ply" } else { "plies" }));
            }
            _ => {}
        }
        if answer.is_shortest == Some(false) {
            notes.push("not proved shortest".into());
        }
        if self.shows_info {
            notes.push(format!("{} nodes, {:.3} ms", answer.nodes, 1000.0 * answer.time.as_secs_f64()));
        }
        if notes.is_empty() { text } else { format!("{text} ({})", notes.join(", ")) }
    }

    pub fn error(self, line: Option<usize>, text: &str, cause: &str) -> String {
        let error: String = one_line(cause).chars().take(MAX_ECHO).collect();
        if self.format == Format::Json {
            let fen = text.trim().chars().take(MAX_ECHO).collect();
            json_line(&BadQuery { fen, verdict: "error", line, error, ..BadQuery::default() })
        } else {
            format!("error {}{error}\n", line.map_or(String::new(), |line| format!("line {line}: ")))
        }
    }

    pub fn fault(self, fault: &str, line: usize, Trial { query, answer, .. }: &Trial) -> String {
        if self.format == Format::Json {
            return json_line(&Report::new(query, answer));
        }
        format!("{fault} line {line}: {} {}\n", fen::write_to_read_back(&query.position), query.winner)
    }

    pub fn tally(self, tally: &Tally) -> String {
        if self.format == Format::Json {
            return json_line(tally);
        }
        let Tally { queries, winnable, unwinnable, undetermined, missed_unwinnable, wrong, seconds, .. } =
            *tally;
        let [time, mean, longest] =
            [seconds, seconds / queries.max(1) as f64, tally.longest_seconds].map(Duration::from_secs_f64);
        format!(
            "{queries} queries: {winnable} winnable, {unwinnable} unwinnable, {wrong} wrong, \
             {undetermined} undetermined ({missed_unwinnable} of them labelled unwinnable)\n\
             time: {time:.1?} in all, {mean:.1?} on average, {longest:.1?} at most\n"
        )
    }
}
