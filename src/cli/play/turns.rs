//! The course of a game: moves by either side, taking them back, resigning and agreeing to a draw.

use std::io;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::state::Play;
use super::{entry, interrupt};
use crate::board::Move;
use crate::notation::{moves, words};
use crate::play::{EngineSides, Finish, Reply, Takeback, looks_like_move};

/// The pause between the moves of the engine against itself, so that a person can follow them.
const WATCHING_PACE: Duration = Duration::from_millis(900);

impl Play<'_> {
    pub(super) fn engine_is_due(&self) -> bool {
        let is_held = self.is_paused || self.set_aside.is_some();
        self.live.is_engine_to_move() && self.live.finish().is_none() && !is_held
    }

    pub(super) fn make(&mut self, mv: Move) -> io::Result<()> {
        let description = self.describe(self.live.position(), mv);
        (self.is_paused, self.is_board_stale) = (false, true);
        if self.live.play(mv) { self.console.say(description) } else { Ok(()) }
    }

    pub(super) fn player_turn(&mut self, text: &str) -> io::Result<()> {
        if self.live.finish().is_some() && (text.is_empty() || looks_like_move(text, self.letters)) {
            return self.say_over();
        }
        match entry::read_move(&mut self.console, self.live.game(), text, self.letters)? {
            Some(mv) => self.make(mv),
            None => Ok(()),
        }
    }

    pub(super) fn engine_turn(&mut self) -> io::Result<()> {
        let (started, mover) = (Instant::now(), self.live.position().turn());
        let is_watched = self.live.engine == EngineSides::Both;
        if is_watched && self.console.is_terminal() {
            self.live.stop_clock();
            self.draw_board()?;
            while started.elapsed() < WATCHING_PACE && !interrupt::is_pressed() {
                std::thread::sleep(WATCHING_PACE / 50);
            }
            self.live.start_clock();
        }
        let message = "Proofmate is thinking. Ctrl-C makes it move.";
        let reply = interrupt::with_spinner(self.console.is_terminal(), message, |_| {
            self.opponent.reply(&self.live, &interrupt::is_pressed)
        })?;
        if interrupt::take() && is_watched {
            self.live.stop_clock();
            (self.is_paused, self.is_board_stale) = (true, true);
            return self.console.say("Paused. Type go to continue.");
        }
        match reply {
            Reply::Plays(mv) => self.make(mv)?,
            Reply::Resigns => self.end(Finish::Resignation { loser: mover }),
        }
        Ok(())
    }

    /// The engine makes the next move, whoever's it is; or a game with a stated result goes on.
    pub(super) fn go(&mut self) -> io::Result<()> {
        match self.live.finish() {
            Some(finish) if finish.is_declared() => {
                self.live.reopen();
                self.say_reopened()
            }
            Some(_) => self.say_over(),
            None if std::mem::take(&mut self.is_paused) => Ok(()),
            None => self.engine_turn(),
        }
    }

    fn end(&mut self, finish: Finish) {
        self.live.declare(finish);
        self.is_board_stale = true;
    }

    fn say_reopened(&mut self) -> io::Result<()> {
        self.opponent.forget_scores();
        self.is_board_stale = true;
        self.console.say("The result is taken back, and the game goes on.")
    }

    pub(super) fn say_over(&mut self) -> io::Result<()> {
        let Some(finish) = self.live.finish() else { return Ok(()) };
        let go = if finish.is_declared() { ", go to play on" } else { "" };
        self.console
            .say(format!("The game is over ({}). Type new for another{go}, or undo.", finish.outcome()))
    }

    pub(super) fn resign(&mut self) -> io::Result<()> {
        self.end(Finish::Resignation { loser: self.live.player() });
        Ok(())
    }

    pub(super) fn offer_draw(&mut self) -> io::Result<()> {
        let turn = self.live.position().turn();
        let is_accepted = if self.live.engine.sole_player().is_some() {
            interrupt::with_spinner(self.console.is_terminal(), "Thinking. Ctrl-C cuts it short.", |_| {
                self.opponent.accepts_draw(&self.live, &interrupt::is_pressed)
            })?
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

    pub(super) fn undo(&mut self) -> io::Result<()> {
        match self.live.undo() {
            Some(Takeback::Result) => self.say_reopened(),
            Some(Takeback::Moves(span)) => self.say_moves("Took back", span),
            None => self.console.say("There is nothing to undo."),
        }
    }

    pub(super) fn redo(&mut self) -> io::Result<()> {
        match self.live.redo() {
            Some(span) => self.say_moves("Played again", span),
            None => self.console.say("There is nothing to redo."),
        }
    }

    /// Follows an undo or a redo of the plies in `span`.
    fn say_moves(&mut self, verb: &str, span: Range<usize>) -> io::Result<()> {
        let from = self.live.game().earlier().get(span.start).unwrap_or(self.live.position());
        let line = moves::numbered(from, &self.live.record().line.moves[span], self.spell).join(" ");
        self.opponent.forget_scores();
        self.is_paused = self.live.engine == EngineSides::Both;
        self.is_board_stale = true;
        self.console.say(format!("{verb} {line}."))
    }
}
