//! The commands that change the position.

use std::time::Instant;

use shakmaty::{CastlingMode, Color};

use super::edit::Editor;
use super::output;
use super::state::{NO_POSITION, Refusal, Role, XBoard};
use crate::board::{Ending, Game, Move, Position};
use crate::notation::fen::{self, Rules};
use crate::notation::moves::{self, MoveError};
use crate::notation::pgn::MAX_PLIES;
use crate::protocol::input::Line;

impl XBoard<'_> {
    pub(super) fn new_game(&mut self) {
        self.drop_search();
        self.engine.forget();
        if self.role != Role::Analysing {
            self.role = Role::Playing(Color::Black);
        }
        (self.rules, self.mode, self.editor) = (Rules::Standard, CastlingMode::Standard, None);
        self.timekeeper.new_game();
        self.set_position(Some(Position::default()));
    }

    pub(super) fn set_variant(&mut self, name: &str) -> Result<(), Refusal> {
        (self.rules, self.mode) = match name {
            "normal" => (Rules::Standard, CastlingMode::Standard),
            "fischerandom" => (Rules::Chess960, CastlingMode::Chess960),
            _ => {
                self.set_position(None);
                return Err("unsupported variant");
            }
        };
        Ok(())
    }

    pub(super) fn set_board(&mut self, text: &str) {
        match fen::read(text, self.rules) {
            Ok(reading) => {
                self.mode = reading.mode;
                self.set_position(Some(reading.position));
            }
            Err(error) => {
                self.comment(error);
                // pychess sends an empty board on purpose, and shows a dialog unless the error quotes it.
                self.outbox.send_abridged(format_args!("tellusererror Illegal position: {text}"));
                self.set_position(None);
            }
        }
    }

    pub(super) fn start_editing(&mut self) {
        self.drop_search();
        self.editor = Some(Editor::new(self.game.as_ref().unwrap_or(&Game::default()).position()));
    }

    pub(super) fn edit(&mut self, text: &str) -> Result<(), Refusal> {
        if let Some(editor) = self.editor.take_if(|_| text == ".") {
            let position = editor.finish(self.mode);
            if let Err(error) = &position {
                self.outbox.send(format_args!("tellusererror Illegal position: {error}"));
            }
            self.set_position(position.ok());
        } else if self.editor.as_mut().is_some_and(|editor| !editor.apply(text)) {
            return Err("not an edit command");
        }
        Ok(())
    }

    /// Starts a game without history.
    pub(super) fn set_position(&mut self, position: Option<Position>) {
        self.game = position.map(Game::new);
        self.timekeeper.restart_count();
        self.score_history.forget();
        self.on_position_changed();
    }

    pub(super) fn set_turn(&mut self, color: Color) -> Result<(), Refusal> {
        let position = self.game.as_ref().ok_or(NO_POSITION)?.position();
        if position.turn() != color {
            if position.in_check() {
                return Err("the side to move is in check");
            }
            self.set_position(Some(position.pass()));
        }
        // xboard sends these in force mode too, and does not expect them to end it.
        if matches!(self.role, Role::Playing(_)) {
            self.assume(Role::Playing(!color));
        }
        Ok(())
    }

    pub(super) fn take_back(&mut self, plies: usize) -> Result<(), Refusal> {
        let game = self.game.as_mut().ok_or(NO_POSITION)?;
        if game.plies() < plies {
            return Err("no move to take back");
        }
        (0..plies).for_each(|_| game.undo());
        self.score_history.forget();
        self.on_position_changed();
        Ok(())
    }

    /// A line that is no command is a move if it looks like one.
    pub(super) fn bare_move(&mut self, line: &Line) -> Result<(), Refusal> {
        if moves::read(&Position::default(), &line.text) == Err(MoveError::Unreadable) {
            return Err("unknown command");
        }
        self.user_move(&line.text, line.received);
        Ok(())
    }

    pub(super) fn user_move(&mut self, text: &str, received: Instant) {
        let is_out_of_turn = self.is_thinking();
        let read = self
            .game
            .as_mut()
            .filter(|_| !is_out_of_turn)
            .and_then(|game| Some((moves::read(game.position(), text).ok()?, game)));
        let Some((mv, game)) = read else {
            let reason = if is_out_of_turn { " (not your turn)" } else { "" };
            return self.outbox.send_abridged(format_args!("Illegal move{reason}: {text}"));
        };
        if game.plies() >= MAX_PLIES {
            return self
                .outbox
                .send_abridged(format_args!("Illegal move (the game has {MAX_PLIES} plies): {text}"));
        }
        game.play(mv);
        let (turn, ending) = (game.position().turn(), game.ending());
        if self.role == Role::Playing(turn) {
            self.leave_position();
            return self.answer_move(mv, received);
        }
        self.on_position_changed();
        // A draw that has to be claimed is left alone: the client may be replaying a game past it.
        if let Some(ending @ (Ending::Checkmate { .. } | Ending::Stalemate)) = ending
            && self.role != Role::Analysing
        {
            self.outbox.send(output::result(ending));
        }
    }

    /// `None` stands for every move.
    pub(super) fn set_excluded(&mut self, text: Option<&str>, is_excluded: bool) -> Result<(), Refusal> {
        let position = self.game.as_ref().ok_or(NO_POSITION)?.position();
        let named: Vec<Move> = match text {
            Some(text) => vec![moves::read(position, text).map_err(|_| "illegal move")?],
            None => position.legal_moves().to_vec(),
        };
        self.excluded.retain(|mv| !named.contains(mv));
        if is_excluded {
            self.excluded.extend(named);
        }
        self.restart_background_search();
        Ok(())
    }

    /// Forgets what held only in the old position.
    pub(super) fn leave_position(&mut self) {
        self.excluded.clear();
        self.expected_reply = None;
    }

    fn on_position_changed(&mut self) {
        self.leave_position();
        self.drop_search();
        self.resume_background_search();
    }
}
