//! The main loop: it reads a line at the prompt, and passes it to the command that it names.

use std::io;

use super::command::{self, Command};
use super::console::Input;
use super::interrupt;
use super::state::Play;
use crate::notation::diagram::Style;
use crate::notation::fen;

impl Play<'_> {
    pub(super) fn read_and_obey(&mut self) -> io::Result<()> {
        let mut was_interrupted = false;
        loop {
            self.is_board_stale |= self.live.check_flag();
            self.update_autosave()?;
            if self.engine_is_due() {
                self.engine_turn()?;
                continue;
            }
            self.refresh()?;
            let flag_watch = self.watch_flag();
            let input = self.console.read(if self.set_aside.is_some() { "replay> " } else { "> " })?;
            drop(flag_watch);
            interrupt::take();
            // The game ended before this line came, and the player hears of that first.
            let has_flag_fallen = self.live.check_flag();
            if has_flag_fallen {
                self.is_board_stale = true;
                self.refresh()?;
            }
            match input {
                Input::Line(line) if has_flag_fallen && line.is_empty() => {}
                Input::Interrupt if !std::mem::replace(&mut was_interrupted, true) => {
                    self.console.say("Press Ctrl-C again, or type quit, to leave.")?;
                }
                Input::Interrupt | Input::End => break,
                Input::Line(line) if self.set_aside.is_some() && self.obey_in_replay(&line)? => {
                    was_interrupted = false
                }
                Input::Line(line) => {
                    was_interrupted = false;
                    match command::read(&line) {
                        Some((Command::Quit, _)) => break,
                        Some((command, argument)) => self.obey(command, argument)?,
                        None => self.player_turn(&line)?,
                    }
                }
            }
        }
        if self.update_autosave()? {
            // The terminal may have been closed, so a failure to print is no error.
            let _ = self.console.say("The game is kept: proofmate play will offer it next time.");
        }
        Ok(())
    }

    fn obey(&mut self, command: Command, argument: &str) -> io::Result<()> {
        let needs_moves = matches!(command, Command::Hint | Command::Eval | Command::Mate);
        match command {
            _ if needs_moves && !self.live.position().has_legal_move() => self.say_over(),
            Command::Resign | Command::Draw if self.live.finish().is_some() => self.say_over(),
            Command::Help => self.console.print(command::HELP),
            Command::Undo => self.undo(),
            Command::Redo => self.redo(),
            Command::Go => self.go(),
            Command::Resign => self.resign(),
            Command::Draw => self.offer_draw(),
            Command::Hint => self.hint(),
            Command::Eval => self.eval(),
            Command::Mate => self.mate(argument),
            Command::Moves => self.list_moves(argument),
            Command::Review => self.review(argument),
            Command::Save => self.save(argument),
            Command::Load => self.load(argument),
            Command::Replay => self.replay(argument),
            Command::Fen if argument.is_empty() => {
                self.console.print(&fen::write_to_read_back(self.live.position()))
            }
            Command::New | Command::Fen => self.new_game(argument),
            Command::Clock => self.choose_clock(argument),
            Command::Color => self.choose_side(argument),
            Command::Switch => self.switch(),
            Command::Level => self.choose_level(argument),
            Command::Notation => self.choose_notation(argument),
            Command::History if self.live.played().is_empty() => self.console.say("No move has been played."),
            Command::History => self.list_history(),
            Command::Flip => {
                self.bottom = !self.bottom;
                self.draw_board()
            }
            Command::Ascii | Command::Unicode => {
                let has_colors = self.console.is_terminal() && ::console::colors_enabled();
                let figurines = if has_colors { Style::Colored } else { Style::Unicode };
                self.style = if command == Command::Ascii { Style::Ascii } else { figurines };
                self.draw_board()
            }
            Command::Board => self.draw_board(),
            Command::Quit => Ok(()),
        }
    }
}
