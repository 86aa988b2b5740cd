//! What the engine can tell the player: `hint`, `eval`, `mate`, `moves` and `review`.

use std::io;
use std::time::Duration;

use shakmaty::{Color, Square};

use super::Play;
use super::thinker::within;
use crate::board::{Game, Move, Position};
use crate::limits::{DEFAULT_MATE_MOVES, Limits};
use crate::mate::MAX_MATE_MOVES;
use crate::notation::{moves, words};
use crate::score::Score;
use crate::search::{Level, Line};

const ADVICE_TIME: Duration = Duration::from_millis(700);
const MATE_TIME: Duration = Duration::from_secs(20);
const SHOWN_PLIES: usize = 6;

const REVIEW_NODES: u64 = 60_000;
const REVIEWED_MISTAKES: usize = 4;
/// The lead in centipawns at which a side expects 73% of the point.
const EXPECTATION_SCALE: f64 = 270.0;
/// By the share of the point that a move gives away.
const GRADES: [(f64, &str); 3] = [(0.25, "a blunder"), (0.12, "a mistake"), (0.06, "an inaccuracy")];

struct Mistake {
    ply: usize,
    loss: f64,
    played: Line,
    best: Line,
}

impl Play<'_> {
    pub(super) fn analyse(&mut self, limits: Limits) -> io::Result<Line> {
        let mut sign = self.thinker.sign("Thinking. Ctrl-C cuts it short.");
        Ok(self.thinker.think(self.sitting.game(), Level::FULL, limits, &[], &mut sign)?.line)
    }

    pub(super) fn hint(&mut self) -> io::Result<()> {
        let line = self.analyse(within(ADVICE_TIME))?;
        let position = self.sitting.position();
        let Some(&mv) = line.moves.first() else { return self.console.say("There is no legal move.") };
        self.console.say(format!(
            "Hint: {}, which {}.",
            (self.spell)(position, mv),
            words::deed(position, mv)
        ))
    }

    pub(super) fn eval(&mut self) -> io::Result<()> {
        let line = self.analyse(within(ADVICE_TIME))?;
        let position = self.sitting.position();
        let shown = &line.moves[..line.moves.len().min(SHOWN_PLIES)];
        let play = moves::numbered(position, shown, self.spell).join(" ");
        self.console.say(format!("Evaluation: {}. Best play: {play}", standing(line.score, position.turn())))
    }

    pub(super) fn mate(&mut self, argument: &str) -> io::Result<()> {
        let length = if argument.is_empty() { Some(DEFAULT_MATE_MOVES) } else { argument.parse().ok() };
        let Some(length) = length.filter(|moves| (1..=MAX_MATE_MOVES.into()).contains(moves)) else {
            return self.console.say(format!("mate needs a number of moves from 1 to {MAX_MATE_MOVES}."));
        };
        let mut sign = self.thinker.sign("Looking for a mate. Ctrl-C gives up.");
        let started = std::time::Instant::now();
        let mut prove = |moves| {
            let limits = Limits {
                mate: Some(moves),
                move_time: Some(MATE_TIME.saturating_sub(started.elapsed())),
                ..Limits::default()
            };
            self.thinker.think(self.sitting.game(), Level::FULL, limits, &[], &mut sign)
        };
        let mut thought = prove(length)?;
        // The first proof need not be the shortest.
        while let Some(moves @ 2..) = thought.line.score.mate_moves().map(i32::unsigned_abs) {
            match prove(moves - 1)? {
                shorter if shorter.unproved.is_none() => thought = shorter,
                _ => break,
            }
        }
        drop(sign);
        let position = self.sitting.position();
        self.console.say(match thought.unproved {
            Some(conclusion) => format!("For either side: {conclusion}."),
            None => {
                let play = moves::numbered(position, &thought.line.moves, self.spell).join(" ");
                format!("{}: {play}", standing(thought.line.score, position.turn()))
            }
        })
    }

    pub(super) fn list_moves(&mut self, argument: &str) -> io::Result<()> {
        let position = self.sitting.position();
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
            "" => self.sitting.sole_player().filter(|_| self.shelved.is_none()),
            "white" => Some(Color::White),
            "black" => Some(Color::Black),
            "both" => None,
            _ => return self.console.say("review takes white, black, both or nothing."),
        };
        let (mut mistakes, reviewed) = self.find_mistakes(side)?;
        let whose = side.map_or("both sides", words::side);
        let cut = if self.thinker.is_interrupted() { ", cut short" } else { "" };
        let head = format!("Review of {} by {whose}{cut}", words::count(reviewed, "move"));
        if mistakes.is_empty() {
            return self.console.say(format!("{head}: no mistake found."));
        }
        self.console.say(format!("{head}, the worst first:"))?;
        mistakes.sort_by(|first, second| second.loss.total_cmp(&first.loss));
        for mistake in mistakes.iter().take(REVIEWED_MISTAKES) {
            let text = lesson(&self.sitting.game().earlier()[mistake.ply], mistake, self.spell);
            self.console.say(text)?;
        }
        Ok(())
    }

    /// Also gives the number of moves looked at.
    fn find_mistakes(&mut self, side: Option<Color>) -> io::Result<(Vec<Mistake>, usize)> {
        let mut sign = self.thinker.sign("Reviewing. Ctrl-C cuts it short.");
        let (mut game, mut mistakes, mut reviewed) =
            (Game::new(self.sitting.record().start.clone()), Vec::new(), 0);
        for (ply, &mv) in self.sitting.played().iter().enumerate() {
            if !mv.is_null() && side.is_none_or(|side| side == game.position().turn()) {
                sign.message =
                    format!("Reviewing move {}. Ctrl-C cuts it short.", game.position().move_number());
                let mut search = |root_moves: &[Move]| {
                    let limits = Limits { nodes: Some(REVIEW_NODES), ..Limits::default() };
                    self.thinker
                        .think(&game, Level::FULL, limits, root_moves, &mut sign)
                        .map(|thought| thought.line)
                };
                let best = search(&[])?;
                let played = if best.moves[0] == mv { best.clone() } else { search(&[mv])? };
                if self.thinker.is_interrupted() {
                    break;
                }
                reviewed += 1;
                let loss = loss(best.score, played.score);
                mistakes.extend(grade(loss).map(|_| Mistake { ply, loss, played, best }));
            }
            game.play(mv);
        }
        Ok((mistakes, reviewed))
    }
}

/// The share of the point given away. A beginner also wants to hear of a queen dropped in a game
/// that stays won, so centipawns count a little by themselves.
fn loss(best: Score, played: Score) -> f64 {
    let value = |score: Score| {
        let centipawns = f64::from(score.centipawns().clamp(-2000, 2000));
        1.0 / (1.0 + (-centipawns / EXPECTATION_SCALE).exp()) + centipawns / 8000.0
    };
    value(best) - value(played)
}

fn grade(loss: f64) -> Option<&'static str> {
    GRADES.iter().find(|&&(least, _)| loss >= least).map(|&(_, grade)| grade)
}

fn lesson(position: &Position, mistake: &Mistake, spell: fn(&Position, Move) -> String) -> String {
    let Mistake { loss, played, best, .. } = mistake;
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
        grade(*loss).unwrap_or_default(),
        standing(played.score, mover),
        spell(position, best.moves[0]),
        standing(best.score, mover),
    )
}

/// The mover's score in words, and in pawns from White's side.
fn standing(score: Score, mover: Color) -> String {
    let for_white = mover.fold_wb(score, -score);
    let leader = words::side(Color::from_white(for_white > Score::DRAW));
    let pawns = f64::from(for_white.centipawns()) / 100.0;
    match (score.mate_moves(), pawns.abs()) {
        (Some(moves), _) => format!("{leader} has mate in {}", moves.abs()),
        (_, ..0.4) => format!("the game is about level ({pawns:+.2})"),
        (_, ..1.2) => format!("{leader} is slightly better ({pawns:+.2})"),
        (_, ..3.0) => format!("{leader} is better ({pawns:+.2})"),
        _ => format!("{leader} is winning ({pawns:+.2})"),
    }
}
