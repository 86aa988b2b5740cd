//! What the engine can tell the player: `hint`, `eval`, `mate`, `moves` and `review`.

use std::io;
use std::time::Duration;

use indicatif::ProgressBar;
use shakmaty::{Color, Square};

use super::interrupt;
use super::state::Play;
use crate::limits::{DEFAULT_MATE_MOVES, Limits};
use crate::mate::MAX_MATE_MOVES;
use crate::notation::{moves, words};
use crate::review::wording::{Spell, standing};
use crate::review::{Analyst, MateSearch, MoveReview, default_limits, review_game};
use crate::search::Line;

const MATE_TIME: Duration = Duration::from_secs(20);
const SHOWN_PLIES: usize = 6;
const SHOWN_MISTAKES: usize = 4;

impl Play<'_> {
    fn consult<T>(
        &self,
        message: &'static str,
        ask: impl FnOnce(&mut Analyst, &ProgressBar) -> io::Result<T>,
    ) -> io::Result<T> {
        let mut analyst = Analyst::start(&interrupt::is_pressed)?;
        interrupt::with_spinner(self.console.is_terminal(), message, |spinner| ask(&mut analyst, spinner))
    }

    fn best_line(&self) -> io::Result<Line> {
        self.consult("Thinking. Ctrl-C cuts it short.", |analyst, _| analyst.advice(self.live.game()))
    }

    pub(super) fn hint(&mut self) -> io::Result<()> {
        let line = self.best_line()?;
        let position = self.live.position();
        let Some(&mv) = line.moves.first() else { return self.console.say("There is no legal move.") };
        self.console.say(format!(
            "Hint: {}, which {}.",
            (self.spell)(position, mv),
            words::deed(position, mv)
        ))
    }

    pub(super) fn eval(&mut self) -> io::Result<()> {
        let line = self.best_line()?;
        let position = self.live.position();
        let shown = &line.moves[..line.moves.len().min(SHOWN_PLIES)];
        let play = moves::numbered(position, shown, self.spell).join(" ");
        self.console.say(format!("Evaluation: {}. Best play: {play}", standing(line.score, position.turn())))
    }

    pub(super) fn mate(&mut self, argument: &str) -> io::Result<()> {
        let length = if argument.is_empty() { Some(DEFAULT_MATE_MOVES) } else { argument.parse().ok() };
        let Some(length) = length.filter(|moves| (1..=MAX_MATE_MOVES.into()).contains(moves)) else {
            return self.console.say(format!("mate needs a number of moves from 1 to {MAX_MATE_MOVES}."));
        };
        let search = self.consult("Looking for a mate. Ctrl-C gives up.", |analyst, _| {
            analyst.shortest_mate(
                self.live.game(),
                length,
                &Limits { move_time: Some(MATE_TIME), ..Limits::default() },
            )
        })?;
        let position = self.live.position();
        self.console.say(match search {
            MateSearch::Unproved { conclusion, .. } => format!("For either side: {conclusion}."),
            MateSearch::Proved(line) => {
                let play = moves::numbered(position, &line.moves, self.spell).join(" ");
                format!("{}: {play}", standing(line.score, position.turn()))
            }
        })
    }

    pub(super) fn list_moves(&mut self, argument: &str) -> io::Result<()> {
        let position = self.live.position();
        let from = argument.to_lowercase().parse::<Square>().ok();
        let mut legal = position.legal_moves();
        legal.retain(|mv| from.is_none_or(|from| mv.from() == from));
        let head = match from {
            None if !argument.is_empty() => {
                return self.console.say("moves needs a square such as g1, or nothing.");
            }
            None => words::count(legal.len(), "legal move"),
            Some(from) if !position.occupied().contains(from) => {
                return self.console.say(format!("{from} is empty."));
            }
            Some(from) if position.them().contains(from) => {
                return self.console.say(format!("The {} is your opponent's.", words::man(position, from)));
            }
            Some(from) => {
                format!("The {} has {}", words::man(position, from), words::count(legal.len(), "legal move"))
            }
        };
        let mut items: Vec<String> = legal.iter().map(|&mv| (self.spell)(position, mv)).collect();
        items.sort();
        items.insert(0, head + if legal.is_empty() { "." } else { ":" });
        self.console.list(&items)
    }

    pub(super) fn review(&mut self, argument: &str) -> io::Result<()> {
        let side = match argument.to_lowercase().as_str() {
            "" => self.live.engine.sole_player().filter(|_| self.set_aside.is_none()),
            "white" => Some(Color::White),
            "black" => Some(Color::Black),
            "both" => None,
            _ => return self.console.say("review takes white, black, both or nothing."),
        };
        let (start, played) = (&self.live.record().start, self.live.played());
        let mut reviews = self.consult("Reviewing. Ctrl-C cuts it short.", |analyst, spinner| {
            review_game(analyst, start, played, &default_limits(), &|done| {
                spinner.set_message(format!("Reviewing: {:.0}%. Ctrl-C cuts it short.", 100.0 * done))
            })
        })?;
        reviews.retain(|review| !review.mv().is_null() && side.is_none_or(|side| side == review.mover()));
        let whose = side.map_or("both sides", words::side);
        let cut = if interrupt::is_pressed() { ", cut short" } else { "" };
        let head = format!("Review of {} by {whose}{cut}", words::count(reviews.len(), "move"));
        reviews.retain(MoveReview::is_faulty);
        if reviews.is_empty() {
            return self.console.say(format!("{head}: no mistake found."));
        }
        self.console.say(format!("{head}, the worst first:"))?;
        reviews.sort_by(|first, second| second.loss.total_cmp(&first.loss));
        for (index, review) in reviews.iter().enumerate() {
            // A missed mate may have cost nothing, but it is worth hearing of.
            if index < SHOWN_MISTAKES || review.comparison.missed_mate.is_some() {
                self.console.say(explain(review, self.spell))?;
            }
        }
        Ok(())
    }
}

fn explain(review: &MoveReview, spell: Spell) -> String {
    let (comparison, mover) = (&review.comparison, review.mover());
    let (position, played, best) = (&comparison.position, &comparison.played, &comparison.best);
    let after = position.play(review.mv());
    let reply = played.moves.get(1).map(|&reply| {
        let taking = after.victim(reply).map(|victim| format!(", taking the {}", words::role(victim)));
        format!("It allows {}{}.", spell(&after, reply), taking.unwrap_or_default())
    });
    // The evaluation already says "mate in 1", so the reason only names the mating move.
    let is_plain = comparison.allowed_mate == Some(1) && comparison.missed_mate.is_none();
    let reason = comparison.tactical_reason(spell).filter(|_| !is_plain).or(reply);
    format!(
        "{} {} was {}: {}.{} Better was {}: {}.",
        moves::number(position),
        spell(position, review.mv()),
        review.judgement.map_or("slow", |judgement| judgement.words()),
        standing(played.score, mover),
        reason.map(|reason| format!(" {reason}")).unwrap_or_default(),
        spell(position, best.moves[0]),
        standing(best.score, mover),
    )
}
