//! The game being played: its record, how far along it the board stands, and who plays.

use std::ops::Range;
use std::time::Instant;

use shakmaty::{ByColor, Color, Outcome, Piece, Role};

use super::clock::{Clock, TimeControl, clock_comment};
use super::finish::Finish;
use super::origin::Origin;
use super::settings::{self, PLAYER_NAME};
use super::sides::EngineSides;
use crate::board::{Game, Move, Position, worth};
use crate::notation::pgn::{Line, Note, Record};
use crate::search::Level;

/// What [`LiveGame::undo`] took back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Takeback {
    /// A resignation, an agreed draw or a fallen flag.
    Result,
    /// These plies of the record's line.
    Moves(Range<usize>),
}

#[derive(Clone)]
pub struct LiveGame {
    /// Its line may go on beyond the board, for `redo`.
    record: Record,
    game: Game,
    /// How many of the line's moves came from a file, or carry its moves as variations.
    loaded_plies: usize,
    /// A result that people or the clock gave. It applies only when the board is at the end of the line.
    declared: Option<Finish>,
    /// How the rules end the game on the board, if they do.
    ruling: Option<Finish>,
    pub engine: EngineSides,
    clock: Option<Clock>,
    pub(super) origin: Option<Origin>,
    /// Whether a result was declared in the middle of the loaded moves.
    has_dropped_moves: bool,
    /// Whether it differs from what was loaded or last saved.
    is_unsaved: bool,
}

impl LiveGame {
    pub fn fresh(mut record: Record, engine: EngineSides) -> LiveGame {
        record.set_tag("Event", "Casual game");
        record.set_tag("Date", &chrono::Local::now().format("%Y.%m.%d").to_string());
        record.set_tag("Round", "-");
        record.set_tag("White", PLAYER_NAME);
        record.set_tag("Black", PLAYER_NAME);
        LiveGame::loaded(record, engine)
    }

    pub(super) fn loaded(record: Record, engine: EngineSides) -> LiveGame {
        let (game, loaded_plies) = (record.game(), record.line.moves.len());
        let ruling = Finish::by_the_rules(&game);
        let recorded = record.result.known().filter(|&result| Some(result) != ruling.map(Finish::outcome));
        let declared = recorded.map(Finish::Recorded);
        LiveGame {
            clock: settings::clock(&record),
            record,
            game,
            loaded_plies,
            declared,
            ruling,
            engine,
            origin: None,
            has_dropped_moves: false,
            is_unsaved: false,
        }
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    /// The moves that led to the board.
    pub fn played(&self) -> &[Move] {
        &self.record.line.moves[..self.game.plies()]
    }

    pub fn next_move(&self) -> Option<Move> {
        self.record.line.moves.get(self.game.plies()).copied()
    }

    pub fn finish(&self) -> Option<Finish> {
        self.declared.filter(|_| self.next_move().is_none()).or(self.ruling)
    }

    pub fn is_engine_to_move(&self) -> bool {
        self.engine.plays(self.position().turn())
    }

    /// The side of the one person who plays, or else the side to move.
    pub fn player(&self) -> Color {
        self.engine.sole_player().unwrap_or(self.position().turn())
    }

    /// Whether the game goes on, and has more in it than the engine's first move.
    pub fn is_in_progress(&self) -> bool {
        let opening_plies = usize::from(self.engine.plays(self.record.start.turn()));
        self.game.plies() > opening_plies && self.finish().is_none()
    }

    /// Whether leaving the game now would lose the player's work.
    pub fn needs_saving(&self) -> bool {
        self.is_unsaved && self.is_in_progress()
    }

    /// How far `color` is ahead in material, in pawns.
    pub fn material_lead(&self, color: Color) -> i32 {
        let count = |piece| self.position().by_piece(piece).count() as i32;
        let lead = |role: Role| worth(role) * (count(role.of(color)) - count(role.of(!color)));
        Role::ALL.into_iter().map(lead).sum()
    }

    /// The men that `color` has taken, best first.
    pub fn captures(&self, color: Color) -> Vec<Piece> {
        let steps =
            self.game.earlier().iter().zip(self.played()).filter(|(before, _)| before.turn() == color);
        let mut men: Vec<_> = steps.filter_map(|(before, &mv)| before.victim(mv)).collect();
        men.sort_by_cached_key(|&role| Role::King as usize - role as usize);
        men.into_iter().map(|role| role.of(!color)).collect()
    }

    pub fn clock(&self) -> Option<&Clock> {
        self.clock.as_ref()
    }

    /// Gives each side a full clock, which starts with the next move, or takes the clock away.
    pub fn set_time_control(&mut self, control: Option<TimeControl>) {
        let full = |control: TimeControl| {
            Clock::new(control, ByColor::new_with(|_| control.base), self.game.plies())
        };
        self.clock = control.map(full);
    }

    /// Stops the clock until it is started or a move is played.
    pub fn stop_clock(&mut self) {
        if let Some(clock) = &mut self.clock {
            clock.stop(Instant::now());
        }
    }

    /// Runs the time of the side to move, unless the game is over.
    pub fn start_clock(&mut self) {
        if self.finish().is_none()
            && let Some(clock) = &mut self.clock
        {
            clock.start(self.game.position().turn(), Instant::now());
        }
    }

    /// Ends the game if the time of the side to move has run out, and tells whether it did.
    pub fn check_flag(&mut self) -> bool {
        let fallen = self.clock().and_then(|clock| clock.fallen_flag(Instant::now()));
        if let Some(loser) = fallen {
            self.declare(Finish::by_flag_fall(self.position(), loser));
        }
        fallen.is_some()
    }

    /// Plays a legal move, unless the mover's flag has fallen, and tells whether it did. Moves from a
    /// file that it replaces become a variation.
    pub fn play(&mut self, mv: Move) -> bool {
        if self.check_flag() || matches!(self.finish(), Some(Finish::FlagFall { .. })) {
            return false;
        }
        let (mover, plies, loaded_plies) = (self.position().turn(), self.game.plies(), self.loaded_plies);
        if let Some(clock) = &mut self.clock {
            clock.press(mover, plies + 1, Instant::now());
        }
        // A move that is played again after a takeback has taken another time, so it is recorded anew.
        if self.next_move() != Some(mv) || (self.clock.is_some() && plies >= loaded_plies) {
            let mut replaced = self.cut();
            self.record.line.moves.push(mv);
            if let Some(clock) = &self.clock {
                self.record.line.annotate(Note::Comment(clock_comment(clock.remaining(mover))));
            }
            if loaded_plies > plies {
                replaced.split_off(loaded_plies - plies);
                // The alternatives to its first move are alternatives to the new move too.
                let is_sibling =
                    |(after, note): &mut (usize, Note)| *after == 1 && matches!(note, Note::Variation(_));
                let siblings: Vec<_> =
                    replaced.notes.extract_if(.., is_sibling).map(|(_, note)| note).collect();
                self.record.line.annotate(Note::Variation(replaced));
                siblings.into_iter().for_each(|note| self.record.line.annotate(note));
                self.loaded_plies = plies + 1;
            }
        }
        self.is_unsaved = true;
        // Playing the last move again does not repeat a resignation that followed it.
        if plies + 1 == self.record.line.moves.len() {
            self.reopen();
        }
        self.move_board(plies + 1);
        if self.finish().is_some() {
            self.stop_clock();
        }
        true
    }

    /// Ends the line at the board, and gives the moves that were cut off.
    fn cut(&mut self) -> Line {
        self.loaded_plies = self.loaded_plies.min(self.game.plies());
        self.reopen();
        self.record.line.split_off(self.game.plies())
    }

    /// Ends the game on the board by resignation, agreement or a fallen flag.
    pub fn declare(&mut self, finish: Finish) {
        self.stop_clock();
        self.has_dropped_moves = self.drops_loaded_moves();
        self.cut();
        self.declared = Some(finish);
    }

    /// Takes back a result that the position did not give. A side that ran out of time gets its turn's time back.
    pub fn reopen(&mut self) {
        if matches!(self.finish(), Some(Finish::FlagFall { .. }))
            && let Some(clock) = &mut self.clock
        {
            clock.rewind(self.game.plies());
        }
        self.declared = None;
        self.is_unsaved = true;
        self.record.forget_ending();
    }

    /// Goes back to the player's last turn, or by one ply unless exactly one person plays.
    pub fn undo(&mut self) -> Option<Takeback> {
        let plies = self.game.plies();
        // The player's last turn was the one on which the game was given up.
        if matches!(
            self.finish(),
            Some(Finish::Resignation { .. } | Finish::Agreement | Finish::FlagFall { .. })
        ) && self.is_players_turn(plies)
        {
            self.reopen();
            return Some(Takeback::Result);
        }
        let target = (0..plies).rev().find(|&plies| self.is_players_turn(plies))?;
        self.go_to(target);
        Some(Takeback::Moves(target..plies))
    }

    /// Goes forward to the player's next turn, and gives the plies that were played again.
    pub fn redo(&mut self) -> Option<Range<usize>> {
        let (plies, last) = (self.game.plies(), self.record.line.moves.len());
        let target = (plies + 1..=last).find(|&plies| self.is_players_turn(plies) || plies == last)?;
        self.go_to(target);
        Some(plies..target)
    }

    fn is_players_turn(&self, plies: usize) -> bool {
        let first = self.record.start.turn();
        self.engine.sole_player().is_none_or(|player| (player == first) == plies.is_multiple_of(2))
    }

    /// Gives the side to move to the player and the other to the engine, whatever result was declared.
    pub fn take_over(&mut self) {
        self.engine = EngineSides::against(self.position().turn());
        if self.finish().is_some_and(Finish::is_declared) {
            self.reopen();
        }
    }

    /// A copy for replaying. It forgets its file, so that saving an early position does not silently
    /// overwrite the whole game.
    pub fn copy_to_replay(&self) -> LiveGame {
        LiveGame { origin: None, clock: None, ..self.clone() }
    }

    /// Moves the board along the line, as far as it goes, and sets the clock as it stood there.
    pub fn go_to(&mut self, plies: usize) {
        self.move_board(plies);
        if let Some(clock) = &mut self.clock {
            let was_running = clock.running().is_some();
            clock.rewind(self.game.plies());
            // As in a new game, the clock waits for the first move.
            if was_running && plies > 0 {
                self.start_clock();
            }
        }
    }

    fn move_board(&mut self, plies: usize) {
        while self.game.plies() > plies {
            self.game.undo();
        }
        while let Some(mv) = self.next_move().filter(|_| self.game.plies() < plies) {
            self.game.play(mv);
        }
        self.ruling = Finish::by_the_rules(&self.game);
    }

    /// Whether saving the game as it stands would leave out moves that were loaded.
    pub(super) fn drops_loaded_moves(&self) -> bool {
        self.game.plies() < self.loaded_plies || self.has_dropped_moves
    }

    /// Treats a loaded game as one that has just been played here and was never saved.
    pub(super) fn mark_never_saved(&mut self) {
        (self.origin, self.loaded_plies, self.is_unsaved) = (None, 0, true);
    }

    pub(super) fn mark_saved(&mut self) {
        self.is_unsaved = false;
        (self.loaded_plies, self.has_dropped_moves) = (self.loaded_plies.min(self.game.plies()), false);
    }

    /// The game up to the board, with what it takes to resume it.
    pub fn to_record(&self, level: Level) -> Record {
        let mut record = self.record.clone();
        if !record.line.split_off(self.game.plies()).moves.is_empty() {
            record.forget_ending();
        }
        record.result = self.finish().map_or(Outcome::Unknown, |finish| Outcome::Known(finish.outcome()));
        if let Some(Finish::FlagFall { .. }) = self.finish() {
            record.set_tag("Termination", "time forfeit");
        }
        settings::write(&mut record, self.engine, level, self.clock());
        record
    }
}
