//! `replay`: stepping through a game while the current one waits.

use std::io;

use super::command::{self, Command};
use super::sitting::{Finish, against_engine};
use super::{Play, entry};
use crate::notation::pgn::Note;

const GUIDE: &str = "Enter or next steps on; back, start, end or a move's number go elsewhere. \
    play, or a move of your own, takes the game over; stop returns to yours.";

impl Play<'_> {
    pub(super) fn replay(&mut self, argument: &str) -> io::Result<()> {
        let opened = match argument {
            "" => Some(self.sitting.clone()),
            _ => self.open_typed(argument)?.map(|(sitting, _)| sitting),
        };
        let Some(mut sitting) = opened else { return Ok(()) };
        // Saving an early position must not pass for saving the file's game again.
        sitting.origin.take_if(|_| argument.is_empty());
        sitting.go_to(0);
        self.console.say(format!("Replaying {}.", sitting.record().title()))?;
        let current = std::mem::replace(&mut self.sitting, sitting);
        self.shelved.get_or_insert(current);
        self.show_step()?;
        self.console.say(GUIDE)
    }

    /// Gives whether the line was one of the replay's own.
    pub(super) fn steer_replay(&mut self, line: &str) -> io::Result<bool> {
        let (plies, start) = (self.sitting.game().plies(), &self.sitting.record().start);
        let target = match line.to_lowercase().trim_start_matches("goto ").trim_end_matches('.') {
            "" | "n" | "next" | "redo" if self.sitting.next_move().is_none() => {
                return self.console.say("That was the last move. Type play, back or stop.").map(|()| true);
            }
            "" | "n" | "next" | "redo" => plies + 1,
            "b" | "back" | "p" | "prev" | "u" | "undo" => plies.saturating_sub(1),
            "start" | "first" => 0,
            "end" | "last" => usize::MAX,
            "stop" => {
                self.sitting = self.shelved.take().expect("a replay has shelved a game");
                self.is_board_stale = true;
                return self.console.say("Back to your game.").map(|()| true);
            }
            "play" | "take" | "takeover" | "take over" | "go" | "continue" => {
                return self.take_over().map(|_| true);
            }
            _ if let Some((
                command
                @ (Command::Resign | Command::Draw | Command::Switch | Command::Color | Command::Help),
                _,
            )) = command::read(line) =>
            {
                return self.console.say(GUIDE).map(|()| command != Command::Help);
            }
            word => match word.parse::<u16>() {
                // To just before White's move of that number.
                Ok(number) => (2 * usize::from(number.saturating_sub(start.move_number())))
                    .saturating_sub(start.turn().is_black().into()),
                Err(_) if entry::readings(line).is_empty() => return Ok(false),
                Err(_) => {
                    if let Some(mv) = entry::read_move(&mut self.console, self.sitting.game(), line)?
                        && self.take_over()?
                    {
                        self.make(mv)?;
                    }
                    return Ok(true);
                }
            },
        };
        self.sitting.go_to(target);
        self.show_step().map(|()| true)
    }

    fn take_over(&mut self) -> io::Result<bool> {
        if !self.may_abandon()? {
            return Ok(false);
        }
        let mut sitting = self.sitting.clone();
        sitting.engine = against_engine(sitting.position().turn());
        if sitting.finish().is_some_and(Finish::is_declared) {
            sitting.reopen();
        }
        self.begin(sitting);
        self.say_seats().map(|()| true)
    }

    /// The board, the move that led to it, and what was written about that.
    fn show_step(&mut self) -> io::Result<()> {
        self.draw_board()?;
        if let Some((before, &mv)) = self.sitting.game().earlier().last().zip(self.sitting.played().last()) {
            self.console.say(self.describe(before, mv))?;
        }
        let plies = self.sitting.game().plies();
        for (_, note) in self.sitting.record().line.notes.iter().filter(|&&(after, _)| after == plies) {
            if let Note::Comment(text) = note {
                self.console.say(format!("{{{text}}}"))?;
            }
        }
        match self.sitting.finish().filter(|_| self.sitting.next_move().is_none()) {
            Some(finish) => self.console.say(finish.words()),
            None => Ok(()),
        }
    }
}
