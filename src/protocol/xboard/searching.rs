//! Thinking, pondering and analysing, and what becomes of their results.

use std::sync::Arc;
use std::time::Instant;

use super::state::{Purpose, Role, Search, Status, XBoard};
use super::{clock, output};
use crate::board::{Game, Move, Position};
use crate::engine::score_history::Prospects;
use crate::limits::{Limits, Signals, Timer};
use crate::search::{Analysis, MAX_DEPTH, Progress};

impl XBoard<'_> {
    pub(super) fn is_thinking(&self) -> bool {
        self.search.as_ref().is_some_and(Search::is_for_own_move)
    }

    pub(super) fn is_in_background(&self) -> bool {
        self.search.as_ref().is_some_and(|search| !search.is_awaited())
    }

    /// Stops any search and discards its result.
    pub(super) fn drop_search(&mut self) {
        if let Some(search) = self.search.take() {
            search.signals.stop();
            self.abandoned += usize::from(!search.is_over);
            self.pings.on_thinking_over(self.engine);
        }
    }

    /// Lets pondering or analysis take up a change of settings. Thinking goes on undisturbed.
    pub(super) fn restart_background_search(&mut self) {
        if !self.search.as_ref().is_some_and(Search::is_awaited) {
            self.drop_search();
            self.resume_background_search();
        }
    }

    /// Analyses or ponders, if the role calls for it. No search may be running.
    pub(super) fn resume_background_search(&mut self) {
        let Some(mut game) = self.game.as_ref().map(Game::recent) else { return };
        match (self.role, self.expected_reply) {
            (Role::Analysing, _) => {
                let allowed = self.allowed_moves(game.position());
                if !allowed.is_empty() || self.excluded.is_empty() {
                    self.start(
                        Purpose::Analysis,
                        &game,
                        Limits::default(),
                        allowed,
                        Signals::new(Instant::now()),
                    );
                }
            }
            // Where nodes or processor time make the clock, pondering would be charged to it.
            (Role::Playing(side), Some(guess))
                if self.ponders && side != game.position().turn() && self.timekeeper.timer == Timer::Wall =>
            {
                game.play(guess);
                if game.ending().is_none() {
                    let limits = self.timekeeper.limits(self.ply() + 1);
                    self.start(
                        Purpose::Ponder { guess },
                        &game,
                        limits,
                        Vec::new(),
                        Signals::pondering(Instant::now()),
                    );
                }
            }
            _ => {}
        }
    }

    /// The opponent has played `mv`: pondering turns into thinking if it guessed right.
    pub(super) fn answer_move(&mut self, mv: Move, received: Instant) {
        let limits = self.timekeeper.limits(self.ply());
        match &mut self.search {
            Some(search)
                if matches!(search.purpose, Purpose::Ponder { guess } if guess == mv)
                    && clock::still_fits(&search.limits, &limits) =>
            {
                search.purpose = Purpose::OwnMove;
                search.signals.ponder_hit();
                if let Some(analysis) = search.analysis.take_if(|_| search.is_over) {
                    self.on_search_over(analysis);
                }
            }
            _ => self.take_turn(received),
        }
    }

    /// Thinks, or announces the result if the game is over.
    pub(super) fn take_turn(&mut self, received: Instant) {
        self.drop_search();
        let Some(game) = self.game.as_ref().map(Game::recent) else { return };
        if let Some(ending) = game.ending() {
            return self.outbox.send(output::result(ending));
        }
        let (limits, allowed) = (self.timekeeper.limits(self.ply()), self.allowed_moves(game.position()));
        self.start(Purpose::OwnMove, &game, limits, allowed, Signals::new(received));
    }

    pub(super) fn on_prospects(&mut self, prospects: Prospects) {
        if let Some(search) = &mut self.search {
            search.prospects = prospects;
        }
    }

    pub(super) fn move_now(&mut self) {
        if let Some(search) = self.search.as_ref().filter(|search| search.is_awaited()) {
            search.signals.stop();
        }
    }

    fn ply(&self) -> usize {
        self.game.as_ref().map_or(0, Game::plies)
    }

    pub(super) fn allowed_moves(&self, position: &Position) -> Vec<Move> {
        position.legal_moves().into_iter().filter(|mv| !self.excluded.contains(mv)).collect()
    }

    pub(super) fn start(
        &mut self,
        purpose: Purpose,
        game: &Game,
        limits: Limits,
        allowed: Vec<Move>,
        signals: Signals,
    ) {
        let (signals, root_moves) = (Arc::new(signals), allowed.len());
        self.engine.play(game, limits.clone(), allowed, &signals);
        self.search = Some(Search { root_moves, ..Search::new(purpose, limits, signals) });
    }

    pub(super) fn on_progress(&mut self, progress: Progress) {
        let Some(search) = &mut self.search else { return };
        match progress {
            Progress::RootMove { depth, number, total, nodes, .. } => {
                search.status = Status { nodes, depth, moves_left: total - number }
            }
            Progress::Iteration(analysis) => {
                search.status = Status { nodes: analysis.nodes, depth: analysis.best().depth, moves_left: 0 };
                self.post(analysis);
            }
        }
    }

    pub(super) fn on_search_over(&mut self, analysis: Analysis) {
        let Some(search) = &mut self.search else { return };
        search.is_over = true;
        let is_own_move = search.is_for_own_move();
        if search
            .analysis
            .as_ref()
            .is_none_or(|last| last.nodes != analysis.nodes || last.lines != analysis.lines)
        {
            self.post(analysis.clone());
        }
        // Analysis does not resume at once, because its output would push the proof's lines out of sight.
        if self.search.take_if(|search| matches!(search.purpose, Purpose::Proof)).is_some() {
            self.pings.on_thinking_over(self.engine);
        }
        if is_own_move && let Some(search) = self.search.take() {
            let on_clock = search.signals.time_on_clock().unwrap_or_default();
            self.timekeeper
                .charge(self.ply(), search.limits.timer.time_of(analysis.nodes).unwrap_or(on_clock));
            self.make_move(&analysis, search.prospects);
            self.pings.on_thinking_over(self.engine);
            self.resume_background_search();
        }
    }

    fn make_move(&mut self, analysis: &Analysis, prospects: Prospects) {
        let (Some(game), Some(mv)) = (&mut self.game, analysis.best_move()) else { return };
        self.score_history.take_side(game.position().turn());
        self.score_history.record(analysis.best().score);
        if self.score_history.resigns() {
            return self.outbox.send("resign");
        }
        game.play(mv);
        let ending = game.ending();
        // A draw is claimed by offering it before the move, so that the opponent cannot reply first. A dead
        // position gets only an offer, since a GUI that does not detect it would punish a claim.
        let offers_draw = self.score_history.offers_draw(prospects);
        if ending.map_or(offers_draw, |ending| ending.is_claim()) {
            self.outbox.send("offer draw");
        }
        self.outbox.send(format_args!("move {}", output::move_text(mv, self.mode)));
        self.leave_position();
        match ending {
            Some(ending) => self.outbox.send(output::result(ending)),
            None => self.expected_reply = analysis.expected_reply(),
        }
    }

    /// Sends thinking lines, the best last, since clients take the last for the engine's opinion.
    fn post(&mut self, analysis: Analysis) {
        let (Some(search), Some(game)) = (&mut self.search, &self.game) else { return };
        if self.posts || matches!(search.purpose, Purpose::Analysis | Purpose::Proof) {
            let conclusion = search.conclusion.take().map(|text| format!(" {{{text}}}")).unwrap_or_default();
            let time = search.limits.timer.time_of(analysis.nodes).unwrap_or(analysis.elapsed);
            let guess = if let Purpose::Ponder { guess } = search.purpose { Some(guess) } else { None };
            for line in analysis.lines.iter().rev() {
                let moves: Vec<Move> = guess.iter().chain(&line.moves).copied().collect();
                // A finished game's score holds at every depth, and clients may be waiting for one.
                let depth = if moves.is_empty() { MAX_DEPTH } else { line.depth };
                self.outbox.send(
                    output::thinking(depth, line.score, time, analysis.nodes, game.position(), &moves)
                        + &conclusion,
                );
            }
        }
        search.analysis = Some(analysis);
    }

    pub(super) fn send_status(&mut self) {
        if let Some(search) = self.search.as_ref().filter(|_| self.role == Role::Analysing) {
            let Status { nodes, depth, moves_left } = search.status;
            let time = output::centiseconds(search.signals.elapsed());
            self.outbox
                .send(format_args!("stat01: {time} {nodes} {depth} {moves_left} {}", search.root_moves));
        }
    }

    pub(super) fn send_hint(&mut self) {
        let analysed = self
            .search
            .as_ref()
            .filter(|_| self.role == Role::Analysing)
            .and_then(|search| search.analysis.as_ref());
        if let Some(mv) = analysed.and_then(Analysis::best_move).or(self.expected_reply) {
            self.outbox.send(format_args!("Hint: {}", output::move_text(mv, self.mode)));
        }
    }
}
