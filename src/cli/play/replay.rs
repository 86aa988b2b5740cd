//! `replay`: stepping through a game while the current one waits.

use std::io;

use super::command::{self, Command};
use super::entry;
use super::state::Play;
use crate::notation::pgn::Note;
use crate::play::looks_like_move;

const GUIDE: &str = "Enter or next steps on; back, start, end or a move's number go elsewhere. \
    play, or a move of your own, takes the game over; stop returns to yours.";

impl Play<'_> {
    pub(super) fn replay(&mut self, argument: &str) -> io::Result<()> {
        let opened = match argument {
            "" => Some(self.live.copy_to_replay()),
            _ => self.open_typed(argument)?.map(|loaded| loaded.game),
        };
        let Some(mut live) = opened else { return Ok(()) };
        live.go_to(0);
        self.console.say(format!("Replaying {}.", live.record().title()))?;
        self.live.stop_clock();
        let current = std::mem::replace(&mut self.live, live);
        self.set_aside.get_or_insert(current);
        self.show_step()?;
        self.console.say(GUIDE)
    }

    /// Obeys the line if it is a command of the replay, and tells whether it was.
    pub(super) fn obey_in_replay(&mut self, line: &str) -> io::Result<bool> {
        let (plies, start) = (self.live.game().plies(), &self.live.record().start);
        let target = match line.to_lowercase().trim_start_matches("goto ").trim_end_matches('.') {
            "" | "n" | "next" | "redo" if self.live.next_move().is_none() => {
                return self.console.say("That was the last move. Type play, back or stop.").map(|()| true);
            }
            "" | "n" | "next" | "redo" => plies + 1,
            "b" | "back" | "p" | "prev" | "u" | "undo" => plies.saturating_sub(1),
            "start" | "first" => 0,
            "end" | "last" => usize::MAX,
            "stop" => {
                self.live = self.set_aside.take().expect("a replay has put a game aside");
                self.is_board_stale = true;
                return self.console.say("Back to your game.").map(|()| true);
            }
            "play" | "take" | "takeover" | "take over" | "go" | "continue" => {
                return self.take_over().map(|_| true);
            }
            _ if let Some((
                command @ (Command::Resign
                | Command::Draw
                | Command::Switch
                | Command::Color
                | Command::Clock
                | Command::Help),
                _,
            )) = command::read(line) =>
            {
                return self.console.say(GUIDE).map(|()| command != Command::Help);
            }
            word => match word.parse::<u16>() {
                // A number goes to the position before White's move of that number.
                Ok(number) => (2 * usize::from(number.saturating_sub(start.move_number())))
                    .saturating_sub(start.turn().is_black().into()),
                Err(_) if !looks_like_move(line, self.letters) => return Ok(false),
                Err(_) => {
                    if let Some(mv) =
                        entry::read_move(&mut self.console, self.live.game(), line, self.letters)?
                        && self.take_over()?
                    {
                        self.make(mv)?;
                    }
                    return Ok(true);
                }
            },
        };
        self.live.go_to(target);
        self.show_step().map(|()| true)
    }

    fn take_over(&mut self) -> io::Result<bool> {
        if !self.may_abandon()? {
            return Ok(false);
        }
        let mut live = self.live.clone();
        live.take_over();
        self.begin(live);
        self.say_sides().map(|()| true)
    }

    /// The board, the move that led to it, and what was written about that.
    fn show_step(&mut self) -> io::Result<()> {
        self.draw_board()?;
        if let Some((before, &mv)) = self.live.game().earlier().last().zip(self.live.played().last()) {
            self.console.say(self.describe(before, mv))?;
        }
        let plies = self.live.game().plies();
        for (_, note) in self.live.record().line.notes.iter().filter(|&&(after, _)| after == plies) {
            if let Note::Comment(text) = note {
                self.console.say(format!("{{{text}}}"))?;
            }
        }
        match self.live.finish().filter(|_| self.live.next_move().is_none()) {
            Some(finish) => self.console.say(finish.words()),
            None => Ok(()),
        }
    }
}
