//! The course of a game: moves by either side, taking them back, resigning and agreeing to a draw.

use std::io;
use std::time::{Duration, Instant};

use super::sitting::Finish;
use super::thinker::within;
use super::{Play, entry};
use crate::board::Move;
use crate::notation::{moves, words};
use crate::search::Level;

const MOVE_TIME: Duration = Duration::from_millis(800);
const FULL_STRENGTH_MOVE_TIME: Duration = Duration::from_secs(3);
const DRAW_OFFER_TIME: Duration = Duration::from_millis(300);
/// Between the moves of the engine against itself, for a person to follow them.
const WATCHING_PACE: Duration = Duration::from_millis(900);

impl Play<'_> {
    pub(super) fn engine_is_due(&self) -> bool {
        let is_held = self.is_paused || self.shelved.is_some();
        self.sitting.is_engine_to_move() && self.sitting.finish().is_none() && !is_held
    }

    pub(super) fn make(&mut self, mv: Move) -> io::Result<()> {
        let description = self.describe(self.sitting.position(), mv);
        self.sitting.play(mv);
        (self.is_paused, self.is_board_stale) = (false, true);
        self.console.say(description)
    }

    pub(super) fn player_turn(&mut self, text: &str) -> io::Result<()> {
        if self.sitting.finish().is_some() && (text.is_empty() || !entry::readings(text).is_empty()) {
            return self.say_over();
        }
        match entry::read_move(&mut self.console, self.sitting.game(), text)? {
            Some(mv) => self.make(mv),
            None => Ok(()),
        }
    }

    pub(super) fn engine_turn(&mut self) -> io::Result<()> {
        let (started, mover) = (Instant::now(), self.sitting.position().turn());
        let is_watched = self.sitting.engine[!mover] && self.sitting.engine[mover];
        if is_watched && self.console.is_terminal() {
            self.draw_board()?;
            while started.elapsed() < WATCHING_PACE && !self.thinker.is_interrupted() {
                std::thread::sleep(WATCHING_PACE / 50);
            }
        }
        let usual = if self.level == Level::FULL { FULL_STRENGTH_MOVE_TIME } else { MOVE_TIME };
        let mut sign = self.thinker.sign("Proofmate is thinking. Ctrl-C makes it move.");
        let limits = within(self.move_time.unwrap_or(usual));
        let line = self.thinker.think(self.sitting.game(), self.level, limits, &[], &mut sign)?.line;
        drop(sign);
        if self.thinker.take_interrupt() && is_watched {
            (self.is_paused, self.is_board_stale) = (true, true);
            return self.console.say("Paused. Type go to continue.");
        }
        // Against itself, the scores of the two sides would mix.
        if self.sitting.sole_player() == Some(!mover) {
            self.outlook.record(line.score);
            if self.outlook.resigns() {
                self.end(Finish::Resignation { loser: mover });
                return Ok(());
            }
        }
        self.make(line.moves[0])
    }

    /// The engine makes the next move, whoever's it is; or a game with a stated result goes on.
    pub(super) fn go(&mut self) -> io::Result<()> {
        match self.sitting.finish() {
            Some(finish) if finish.is_declared() => self.reopen(),
            Some(_) => self.say_over(),
            None if std::mem::take(&mut self.is_paused) => Ok(()),
            None => self.engine_turn(),
        }
    }

    fn end(&mut self, finish: Finish) {
        self.sitting.declare(finish);
        self.is_board_stale = true;
    }

    fn reopen(&mut self) -> io::Result<()> {
        self.sitting.reopen();
        self.outlook.forget();
        self.is_board_stale = true;
        self.console.say("The result is taken back, and the game goes on.")
    }

    pub(super) fn say_over(&mut self) -> io::Result<()> {
        let Some(finish) = self.sitting.finish() else { return Ok(()) };
        let go = if finish.is_declared() { ", go to play on" } else { "" };
        self.console
            .say(format!("The game is over ({}). Type new for another{go}, or undo.", finish.outcome()))
    }

    pub(super) fn resign(&mut self) -> io::Result<()> {
        let loser = self.sitting.sole_player().unwrap_or(self.sitting.position().turn());
        self.end(Finish::Resignation { loser });
        Ok(())
    }

    pub(super) fn offer_draw(&mut self) -> io::Result<()> {
        let turn = self.sitting.position().turn();
        let is_accepted = if self.sitting.sole_player().is_some() {
            // The engine may not have moved yet, or the player's last move may have changed much.
            let score = self.analyse(within(DRAW_OFFER_TIME))?.score;
            let mut outlook = self.outlook.clone();
            outlook.record(if self.sitting.engine[turn] { score } else { -score });
            outlook.accepts_draw()
        } else {
            self.console.confirm(&format!(
                "{} offers a draw. Does {} accept?",
                words::side(turn),
                words::side(!turn)
            ))?
        };
        if is_accepted {
            self.end(Finish::Agreement);
        }
        self.console.say(if is_accepted { "The draw is accepted." } else { "The draw is declined: play on." })
    }

    /// Whether undo and redo stop after this many plies.
    fn is_stop(&self, plies: usize) -> bool {
        let first = self.sitting.record().start.turn();
        self.sitting.sole_player().is_none_or(|player| (player == first) == plies.is_multiple_of(2))
    }

    pub(super) fn undo(&mut self) -> io::Result<()> {
        let plies = self.sitting.game().plies();
        // The player's last turn was the one on which the game was given up.
        if matches!(self.sitting.finish(), Some(Finish::Resignation { .. } | Finish::Agreement))
            && self.is_stop(plies)
        {
            return self.reopen();
        }
        match (0..plies).rev().find(|&plies| self.is_stop(plies)) {
            Some(target) => self.travel("Took back", target),
            None => self.console.say("There is nothing to undo."),
        }
    }

    pub(super) fn redo(&mut self) -> io::Result<()> {
        let (plies, last) = (self.sitting.game().plies(), self.sitting.record().line.moves.len());
        match (plies + 1..=last).find(|&plies| self.is_stop(plies) || plies == last) {
            Some(target) => self.travel("Played again", target),
            None => self.console.say("There is nothing to redo."),
        }
    }

    fn travel(&mut self, deed: &str, target: usize) -> io::Result<()> {
        let plies = self.sitting.game().plies();
        let span = plies.min(target)..plies.max(target);
        self.sitting.go_to(target);
        let from = self.sitting.game().earlier().get(span.start).unwrap_or(self.sitting.position());
        let line = moves::numbered(from, &self.sitting.record().line.moves[span], self.spell).join(" ");
        self.outlook.forget();
        self.is_paused = self.sitting.engine.white && self.sitting.engine.black;
        self.is_board_stale = true;
        self.console.say(format!("{deed} {line}."))
    }
}
