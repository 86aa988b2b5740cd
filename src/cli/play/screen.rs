//! What the player sees: the board with its players, the moves, and the end.

use std::io;

use shakmaty::{CastlingMode, Color};

use super::state::Play;
use crate::board::{Move, Position};
use crate::notation::diagram::{self, View};
use crate::notation::text::excerpt;
use crate::notation::{moves, words};
use crate::play::clock_reading;

impl Play<'_> {
    /// Draws the board if it has changed, and says how the game stands.
    pub(super) fn refresh(&mut self) -> io::Result<()> {
        if !self.is_board_stale {
            return Ok(());
        }
        self.draw_board()?;
        match self.live.finish().filter(|_| self.set_aside.is_none()) {
            None => self.console.say(words::turn(self.live.position())),
            Some(finish) => {
                self.list_history()?;
                self.console.say(finish.words())?;
                self.console.say("Type review to learn from it, or save FILE, undo, new or quit.")
            }
        }
    }

    pub(super) fn draw_board(&mut self) -> io::Result<()> {
        self.is_board_stale = false;
        let (position, last_move) = (self.live.position(), self.live.played().last().copied());
        let view = View { style: self.style, side: self.bottom, last_move, marks_check: true };
        let mut panel: [String; 9] = Default::default();
        for (color, name_row, captures_row) in [(!self.bottom, 0, 1), (self.bottom, 7, 6)] {
            let time = self.live.clock().map(|clock| format!("  {}", clock_reading(clock.remaining(color))));
            panel[name_row] =
                format!("{}: {}{}", words::side(color), self.name(color), time.unwrap_or_default());
            panel[captures_row] = self.material(color);
        }
        if let Some((before, mv)) = self.live.game().earlier().last().zip(last_move) {
            panel[3] = format!("Last move: {} {}", moves::number(before), (self.spell)(before, mv));
        }
        if self.live.record().mode == CastlingMode::Chess960 {
            panel[4] = "Chess960: castle with O-O or O-O-O".into();
        }
        self.console.print("")?;
        for (row, beside) in diagram::rows(position, view).iter().zip(panel) {
            self.console.print(format!("{row}   {beside}").trim_end())?;
        }
        self.console.print("")
    }

    fn name(&self, color: Color) -> String {
        match self.live.engine.sole_player() {
            _ if self.set_aside.is_some() => {
                excerpt(self.live.record().tag(words::side(color)).unwrap_or("?"))
            }
            _ if self.live.engine.plays(color) => {
                format!("Proofmate, level {}", self.opponent.level.number())
            }
            Some(_) => "you".into(),
            None => "player".into(),
        }
    }

    /// The men that a side has captured, and its lead in material.
    fn material(&self, color: Color) -> String {
        let (men, lead) = (self.live.captures(color), self.live.material_lead(color));
        let captured = (!men.is_empty()).then(|| format!("Captured: {}", diagram::men(&men, self.style)));
        captured.into_iter().chain((lead > 0).then(|| format!("+{lead}"))).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn describe(&self, before: &Position, mv: Move) -> String {
        let who = match self.live.engine.sole_player() {
            _ if self.set_aside.is_some() => "",
            _ if self.live.engine.plays(before.turn()) => " (Proofmate)",
            Some(_) => " (you)",
            None => "",
        };
        let (number, spelt) = (moves::number(before), (self.spell)(before, mv));
        format!("{number} {spelt}  {}{who} {}.", words::side(before.turn()), words::deed(before, mv))
    }

    pub(super) fn list_history(&mut self) -> io::Result<()> {
        self.console.list(&moves::numbered(&self.live.record().start, self.live.played(), self.spell))
    }

    pub(super) fn say_sides(&mut self) -> io::Result<()> {
        let level = self.opponent.level.number();
        self.console.say(match self.live.engine.sole_player() {
            Some(color) => format!("You play {} against level {level} of 10.", words::side(color)),
            None if self.live.is_engine_to_move() => {
                format!("The engine plays itself at level {level}. Ctrl-C pauses it.")
            }
            None => "Two people play, taking turns.".into(),
        })?;
        if self.live.clock().is_some() { self.say_clock() } else { Ok(()) }
    }
}
