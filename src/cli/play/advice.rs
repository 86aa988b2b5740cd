//! What the engine can tell the player: `hint`, `eval`, `mate`, `moves` and `review`.

use std::io;
use std::time::Duration;

use indicatif::ProgressBar;
use shakmaty::{Color, Square};

use super::{Play, interrupt};
use crate::board::{Move, Position};
use crate::limits::{DEFAULT_MATE_MOVES, Limits};
use crate::mate::MAX_MATE_MOVES;
use crate::notation::{moves, words};
use crate::review::wording::standing;
use crate::review::{Analyst, MateSearch, Mistake, find_mistakes};
use crate::search::Line;

const ADVICE_TIME: Duration = Duration::from_millis(700);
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
        let limits = Limits { move_time: Some(ADVICE_TIME), saves_time: true, ..Limits::default() };
        self.consult("Thinking. Ctrl-C cuts it short.", |analyst, _| {
            analyst.best_line(self.live.game(), limits, &[])
        })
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
            analyst.shortest_mate(self.live.game(), length, MATE_TIME)
        })?;
        let position = self.live.position();
        self.console.say(match search {
            MateSearch::Unproved(conclusion) => format!("For either side: {conclusion}."),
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
        let (mistakes, reviewed) = self.consult("Reviewing. Ctrl-C cuts it short.", |analyst, spinner| {
            find_mistakes(analyst, &self.live.record().start, self.live.played(), side, &|position| {
                spinner
                    .set_message(format!("Reviewing move {}. Ctrl-C cuts it short.", position.move_number()))
            })
        })?;
        let whose = side.map_or("both sides", words::side);
        let cut = if interrupt::is_pressed() { ", cut short" } else { "" };
        let head = format!("Review of {} by {whose}{cut}", words::count(reviewed, "move"));
        if mistakes.is_empty() {
            return self.console.say(format!("{head}: no mistake found."));
        }
        self.console.say(format!("{head}, the worst first:"))?;
        for mistake in mistakes.iter().take(SHOWN_MISTAKES) {
            let text = explain(&self.live.game().earlier()[mistake.ply], mistake, self.spell);
            self.console.say(text)?;
        }
        Ok(())
    }
}

fn explain(position: &Position, mistake: &Mistake, spell: fn(&Position, Move) -> String) -> String {
    let Mistake { judgement, played, best, .. } = mistake;
    let (mv, mover) = (played.moves[0], position.turn());
    let after = position.play(mv);
    let punishment = played.moves.get(1).map_or(String::new(), |&reply| {
        let taking = after.victim(reply).map(|victim| format!(", taking the {}", words::role(victim)));
        format!(" It allows {}{}.", spell(&after, reply), taking.unwrap_or_default())
    });
    format!(
        "{} {} was {}: {}.{punishment} Better was {}: {}.",
        moves::number(position),
        spell(position, mv),
        judgement.words(),
        standing(played.score, mover),
        spell(position, best.moves[0]),
        standing(best.score, mover),
    )
}
