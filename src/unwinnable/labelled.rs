//! Checking the answers against lines that say who can mate: `WB`, `W-`, `-B` or `--`, and then a FEN.

use serde::Serialize;
use shakmaty::{Color, Position as _};

use super::decide::{Answer, Method};
use super::query::Query;
use super::question::Winnability;
use crate::board::Move;
use crate::notation::text::excerpt;

/// The answer for one side of one line.
pub struct Trial {
    pub query: Query,
    pub answer: Answer,
    can_mate: bool,
    is_wrong: bool,
}

impl Trial {
    /// Names what is amiss, if anything. The quick method is meant to leave most positions undetermined.
    pub fn fault(&self, method: &Method) -> Option<&'static str> {
        let is_open =
            self.answer.winnability == Winnability::Undetermined && !matches!(method, Method::Quick);
        if self.is_wrong { Some("wrong") } else { is_open.then_some("undetermined") }
    }
}

#[derive(Default, Serialize)]
pub struct Tally {
    pub queries: u64,
    pub winnable: u64,
    pub unwinnable: u64,
    pub undetermined: u64,
    /// The undetermined queries that are labelled unwinnable.
    pub missed_unwinnable: u64,
    pub wrong: u64,
    pub seconds: f64,
    pub longest_seconds: f64,
}

impl Tally {
    pub fn add(&mut self, trial: &Trial) {
        self.queries += 1;
        self.seconds += trial.answer.time.as_secs_f64();
        self.longest_seconds = self.longest_seconds.max(trial.answer.time.as_secs_f64());
        match trial.answer.winnability {
            _ if trial.is_wrong => self.wrong += 1,
            Winnability::Winnable(_) => self.winnable += 1,
            Winnability::Unwinnable(_) => self.unwinnable += 1,
            Winnability::Undetermined => {
                self.undetermined += 1;
                self.missed_unwinnable += u64::from(!trial.can_mate);
            }
        }
    }
}

/// Answers a labelled line for White and for Black, with a budget of `nodes` each.
pub fn check(text: &str, method: &Method, nodes: u64) -> Result<[Trial; 2], String> {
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
        let (query, can_mate) = (Query { winner, ..query.clone() }, label.contains(letter));
        let answer = query.question().answer_by(method, nodes);
        let is_wrong = match &answer.winnability {
            Winnability::Winnable(line) => !(can_mate && mates(&query, line)),
            Winnability::Unwinnable(_) => can_mate,
            Winnability::Undetermined => false,
        };
        Trial { query, answer, can_mate, is_wrong }
    }))
}

/// Replays a helpmate on shakmaty, whose move generator the searches do not use.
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
