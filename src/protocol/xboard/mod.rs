//! The XBoard protocol (CECP), version 2. Here the engine keeps the game and decides when to move.

mod clock;
mod command;
mod edit;
mod output;
mod pings;
mod proofs;
mod searching;
mod setup;
mod state;

use std::time::Instant;

use super::front_end::{Flow, FrontEnd, MAX_BACKLOG};
use super::input::Line;
use super::outbox::Outbox;
use crate::board::Game;
use crate::engine::Report;
use crate::engine::options::{self, OptionError, Setting};
use command::Command;
use pings::Awaits;
pub use state::XBoard;
use state::{NO_POSITION, Refusal, Role};

impl XBoard<'_> {
    fn execute(&mut self, command: Command, line: &Line) -> Result<(), Refusal> {
        match command {
            Command::Protover => output::features().iter().for_each(|feature| self.outbox.send(feature)),
            Command::Ping(tag) => self.ping(tag),
            Command::Ignored | Command::Quit | Command::Uci => {}

            Command::New => self.new_game(),
            Command::Variant(name) => self.set_variant(name)?,
            Command::SetBoard(fen) => self.set_board(fen),
            Command::Edit => self.start_editing(),
            Command::UserMove(text) => self.user_move(text, line.received),
            Command::Unknown => self.bare_move(line)?,
            Command::TakeBack(plies) => self.take_back(plies)?,
            Command::Exclude(text) => self.set_excluded(text, true)?,
            Command::Include(text) => self.set_excluded(text, false)?,

            Command::Force => self.assume(Role::Watching),
            Command::Go => self.go(line.received)?,
            Command::PlayOther => self.play_other()?,
            Command::Turn(color) => self.set_turn(color)?,
            Command::MoveNow => self.move_now(),
            Command::Analyze => self.assume(Role::Analysing),
            Command::Mate(moves) => self.prove_mate(moves, line.received)?,
            Command::Unwinnable(winner) => self.ask_winnability(winner, line.received)?,
            Command::Exit if self.role == Role::Analysing => self.assume(Role::Watching),
            Command::Exit => {}
            Command::Status => self.send_status(),
            Command::Draw => self.answer_draw_offer(),
            Command::Hint => self.send_hint(),
            Command::Book => self.send_book_moves(),
            Command::Post(posts) => self.posts = posts,

            Command::Control(control) => {
                self.timekeeper.set_control(control, self.game.as_ref().map_or(0, Game::plies))
            }
            Command::Depth(depth) => self.timekeeper.depth = Some(depth),
            Command::Timer(timer) => self.timekeeper.timer = timer,
            Command::Time(remaining) => self.timekeeper.set_remaining(remaining),

            Command::Set(setting) => self.configure(Ok(setting))?,
            // xboard sends its default folder even if that is missing, so a failure gives only a comment.
            Command::Tablebases(folders) => _ = self.configure(Ok(Setting::SyzygyPath(folders.into()))),
            Command::Option { name, value } => {
                let setting = options::read_clamping_strength(name, value).map(|(setting, remark)| {
                    remark.into_iter().for_each(|remark| self.comment(remark));
                    setting
                });
                self.configure(setting)?
            }
        }
        Ok(())
    }

    fn ping(&mut self, tag: &str) {
        let awaits = match &self.search {
            Some(search) if search.is_awaited() => Awaits::Answer,
            Some(_) => Awaits::Nothing,
            None => Awaits::Ready,
        };
        self.pings.add(self.engine, tag, awaits);
    }

    fn assume(&mut self, role: Role) {
        if let Role::Playing(side) = role {
            self.score_history.take_side(side);
        }
        if role != self.role || !(self.is_thinking() || self.is_in_background()) {
            self.drop_search();
            self.role = role;
            self.resume_background_search();
        }
    }

    fn go(&mut self, received: Instant) -> Result<(), Refusal> {
        let turn = self.game.as_ref().ok_or(NO_POSITION)?.position().turn();
        self.assume(Role::Playing(turn));
        if !self.is_thinking() {
            self.take_turn(received);
        }
        Ok(())
    }

    fn play_other(&mut self) -> Result<(), Refusal> {
        let turn = self.game.as_ref().ok_or(NO_POSITION)?.position().turn();
        self.assume(Role::Playing(!turn));
        Ok(())
    }

    fn answer_draw_offer(&mut self) {
        let is_drawn = self.game.as_ref().and_then(Game::ending).is_some_and(|ending| ending.is_claim());
        if matches!(self.role, Role::Playing(_)) && (is_drawn || self.score_history.accepts_draw()) {
            self.outbox.send("offer draw");
        }
    }

    fn send_book_moves(&mut self) {
        if let Some(position) = self.game.as_ref().map(Game::position)
            && let Some(moves) = self.engine.book_moves(position)
        {
            output::book_lines(position, &moves).iter().for_each(|line| self.outbox.send(line));
        }
    }

    fn configure(&mut self, setting: Result<Setting, OptionError>) -> Result<(), Refusal> {
        let applied = setting.and_then(|setting| {
            self.engine.configure(&setting)?.into_iter().for_each(|remark| self.comment(remark));
            Ok(setting)
        });
        match applied {
            Ok(Setting::Resign(may_resign)) => self.score_history.may_resign = may_resign,
            Ok(Setting::ResignScore(score)) => self.score_history.resign_score = score,
            Ok(Setting::Chess960(is_on)) => {
                self.set_variant(if is_on { "fischerandom" } else { "normal" })?
            }
            Ok(Setting::Ponder(ponders)) => {
                if std::mem::replace(&mut self.ponders, ponders) != ponders && self.role != Role::Analysing {
                    self.restart_background_search();
                }
            }
            Ok(_) => self.restart_background_search(),
            Err(error) => {
                self.comment(&error);
                return Err(match error {
                    OptionError::Unknown(_) => "unknown option",
                    OptionError::NotBoolean { .. } | OptionError::OutOfRange { .. } => "value out of range",
                    OptionError::File { .. } => "cannot write to the file",
                    OptionError::Unusable { .. } => "cannot use the file",
                });
            }
        }
        Ok(())
    }

    fn send_due_pongs(&mut self) {
        while let Some(tag) = self.pings.take_due() {
            self.outbox.send_abridged(format_args!("pong {tag}"));
        }
    }
}

impl FrontEnd for XBoard<'_> {
    fn on_line(&mut self, line: &Line) -> Flow {
        let outcome = match command::read(&line.text) {
            command if line.is_too_long => {
                if matches!(command, Some(Command::SetBoard(_))) {
                    self.set_position(None);
                }
                Err("line too long")
            }
            Some(Command::Quit) => return Flow::Quit,
            Some(Command::Uci) => return Flow::Switch,
            Some(command @ (Command::Ping(_) | Command::New)) => self.execute(command, line),
            _ if self.editor.is_some() => self.edit(&line.text),
            Some(command) => self.execute(command, line),
            None => Err("bad argument"),
        };
        if let Err(refusal) = outcome {
            self.outbox.send_abridged(format_args!("Error ({refusal}): {}", line.text));
        }
        self.send_due_pongs();
        Flow::Continue
    }

    fn on_report(&mut self, report: Report) {
        match report {
            Report::Ready => self.pings.on_ready(),
            Report::Problem(text) | Report::Warning(text) => {
                self.outbox.send(format_args!("tellusererror {text}"))
            }
            Report::Played(_) | Report::Decided(..) if self.abandoned > 0 => self.abandoned -= 1,
            Report::Progress(progress) if self.abandoned == 0 => self.on_progress(progress),
            Report::Disproved { depth, nodes, elapsed } if self.abandoned == 0 => {
                self.on_disproved(depth, nodes, elapsed)
            }
            Report::Unproved(conclusion) if self.abandoned == 0 => self.on_unproved(conclusion.to_string()),
            Report::Prospects(prospects) if self.abandoned == 0 => self.on_prospects(prospects),
            Report::Played(analysis) => self.on_search_over(analysis),
            Report::Decided(decision, _) => self.on_decided(&decision),
            Report::Progress(_)
            | Report::Prospects(_)
            | Report::Disproved { .. }
            | Report::Unproved(_)
            | Report::PerftMove(..)
            | Report::PerftTotal(_)
            | Report::Bench(_)
            | Report::Opening(_)
            | Report::Listed => {}
        }
        self.send_due_pongs();
    }

    fn wind_down(&mut self) {
        self.drop_search();
    }

    /// The queued jobs may be stuck behind a search that only the client would stop, so it is stopped here.
    fn is_flooded(&mut self) -> bool {
        let is_flooded = self.engine.backlog() >= MAX_BACKLOG;
        if is_flooded && self.abandoned == 0 {
            self.move_now();
            self.restart_background_search();
        }
        is_flooded
    }

    fn owes_answer(&self) -> bool {
        !self.pings.is_empty() || self.abandoned > 0
    }

    fn outbox(&mut self) -> &mut Outbox {
        &mut self.outbox
    }
}
