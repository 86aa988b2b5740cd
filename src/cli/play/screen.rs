//! What the player sees: the board with its players, the moves, and the end.

use std::io;

use shakmaty::{CastlingMode, Color, Role};

use super::Play;
use crate::board::{Move, Position};
use crate::notation::diagram::{self, View};
use crate::notation::text::excerpt;
use crate::notation::{moves, words};

/// As beginners count them, pawn to king.
const POINTS: [i32; 6] = [1, 3, 3, 5, 9, 0];

impl Play<'_> {
    /// Draws the board if it has changed, and says how the game stands.
    pub(super) fn refresh(&mut self) -> io::Result<()> {
        if !self.is_board_stale {
            return Ok(());
        }
        self.draw_board()?;
        match self.sitting.finish().filter(|_| self.shelved.is_none()) {
            None => self.console.say(words::turn(self.sitting.position())),
            Some(finish) => {
                self.list_history()?;
                self.console.say(finish.words())?;
                self.console.say("Type review to learn from it, or save FILE, undo, new or quit.")
            }
        }
    }

    pub(super) fn draw_board(&mut self) -> io::Result<()> {
        self.is_board_stale = false;
        let (position, last_move) = (self.sitting.position(), self.sitting.played().last().copied());
        let view = View { style: self.style, side: self.bottom, last_move, marks_check: true };
        let mut panel: [String; 9] = Default::default();
        for (color, name_row, captures_row) in [(!self.bottom, 0, 1), (self.bottom, 7, 6)] {
            panel[name_row] = format!("{}: {}", words::side(color), self.name(color));
            panel[captures_row] = self.spoils(color);
        }
        if let Some((before, mv)) = self.sitting.game().earlier().last().zip(last_move) {
            panel[3] = format!("Last move: {} {}", moves::number(before), (self.spell)(before, mv));
        }
        if self.sitting.record().mode == CastlingMode::Chess960 {
            panel[4] = "Chess960: castle with O-O or O-O-O".into();
        }
        self.console.print("")?;
        for (row, beside) in diagram::rows(position, view).iter().zip(panel) {
            self.console.print(format!("{row}   {beside}").trim_end())?;
        }
        self.console.print("")
    }

    fn name(&self, color: Color) -> String {
        match self.sitting.sole_player() {
            _ if self.shelved.is_some() => {
                excerpt(self.sitting.record().tag(words::side(color)).unwrap_or("?"))
            }
            _ if self.sitting.engine[color] => format!("Proofmate, level {}", self.level.number()),
            Some(_) => "you".into(),
            None => "player".into(),
        }
    }

    /// The men that a side has captured, and its lead in material.
    fn spoils(&self, color: Color) -> String {
        let position = self.sitting.position();
        let points = |color| {
            let worth =
                |(role, points): (Role, i32)| points * position.by_piece(role.of(color)).count() as i32;
            Role::ALL.into_iter().zip(POINTS).map(worth).sum::<i32>()
        };
        let (men, lead) = (self.sitting.captures(color), points(color) - points(!color));
        let captured = (!men.is_empty()).then(|| format!("Captured: {}", diagram::men(&men, self.style)));
        captured.into_iter().chain((lead > 0).then(|| format!("+{lead}"))).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn describe(&self, before: &Position, mv: Move) -> String {
        let who = match self.sitting.sole_player() {
            _ if self.shelved.is_some() => "",
            _ if self.sitting.engine[before.turn()] => " (Proofmate)",
            Some(_) => " (you)",
            None => "",
        };
        let (number, spelt) = (moves::number(before), (self.spell)(before, mv));
        format!("{number} {spelt}  {}{who} {}.", words::side(before.turn()), words::deed(before, mv))
    }

    pub(super) fn list_history(&mut self) -> io::Result<()> {
        self.console.list(&moves::numbered(&self.sitting.record().start, self.sitting.played(), self.spell))
    }

    pub(super) fn say_seats(&mut self) -> io::Result<()> {
        let level = self.level.number();
        self.console.say(match self.sitting.sole_player() {
            Some(color) => format!("You play {} against level {level} of 10.", words::side(color)),
            None if self.sitting.engine.white => {
                format!("The engine plays itself at level {level}. Ctrl-C pauses it.")
            }
            None => "Two people play, taking turns.".into(),
        })
    }
}
