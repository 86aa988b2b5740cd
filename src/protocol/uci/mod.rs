//! The Universal Chess Interface.

mod command;
mod go;
pub mod output;
mod position;
mod prompt;

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use shakmaty::CastlingMode;
use vampirc_uci::UciMessage;

use super::front_end::{Flow, FrontEnd, MAX_BACKLOG};
use super::input::{Line, MAX_LINE_BYTES};
use super::outbox::Outbox;
use super::words::{split_at_keyword, split_first};
use crate::board::{Game, MAX_PERFT_DEPTH};
use crate::engine::options::{self, Setting};
use crate::engine::{Engine, Report};
use crate::limits::Signals;
use crate::notation::fen::{self, Rules};
use crate::search::{Analysis, Progress};
use command::Command;
use prompt::Prompt;

const BACKLOG_TIMEOUT: Duration = Duration::from_secs(3);

/// A `go`, or a like command, that has not had its answer.
struct Pending {
    signals: Arc<Signals>,
    mode: CastlingMode,
    is_infinite: bool,
    state: State,
}

enum State {
    Searching,
    Counting,
    /// `bench` or `genfens`. Scripts send `quit` right behind them, and expect the whole answer.
    Listing,
    /// The search is over, but the protocol holds its move back until `stop` or `ponderhit`.
    Finished(Analysis),
    /// There was no valid position to search.
    Refused,
}

impl Pending {
    fn is_listing(&self) -> bool {
        matches!(self.state, State::Listing)
    }

    fn waits_for_client(&self) -> bool {
        !self.signals.is_stopped() && (self.is_infinite || self.signals.is_pondering())
    }
}

pub(super) struct Uci<'a> {
    engine: &'a mut Engine,
    outbox: Outbox,
    is_greeted: bool,
    debugs: bool,
    shows_chances: bool,
    rules: Rules,
    /// The arguments of the last `position`, unless its line was garbled.
    position_text: Option<String>,
    /// `None` after a refused position, so that no search starts on the wrong one.
    game: Option<(Game, CastlingMode)>,
    /// Oldest first, which is the order of the engine's reports.
    pending: VecDeque<Pending>,
    unanswered_pings: usize,
    flooded_since: Option<Instant>,
}

impl<'a> Uci<'a> {
    pub fn new(engine: &'a mut Engine) -> Uci<'a> {
        Uci {
            engine,
            outbox: Outbox::default(),
            is_greeted: false,
            debugs: false,
            shows_chances: false,
            rules: Rules::Standard,
            position_text: Some("startpos".into()),
            game: Some((Game::default(), CastlingMode::Standard)),
            pending: VecDeque::new(),
            unanswered_pings: 0,
            flooded_since: None,
        }
    }

    fn tell(&mut self, text: impl Display) {
        self.outbox.send_abridged(output::info_string(text));
    }

    fn complain(&mut self, cause: impl Display) {
        self.tell(format_args!("error: {cause}"));
    }

    /// Reports a bad line. If it may have been a `position` command, the old position is dropped, so that no
    /// search starts on the wrong one.
    fn refuse_line(&mut self, line: &Line, cause: impl Display) {
        self.complain(cause);
        if ["position", "startpos", "fen"].iter().any(|word| split_at_keyword(&line.text, word).is_some()) {
            (self.position_text, self.game) = (None, None);
        }
    }

    fn on_simple(&mut self, message: &UciMessage) -> Flow {
        match *message {
            UciMessage::Uci => {
                self.is_greeted = true;
                output::greeting().for_each(|message| self.outbox.send(message));
            }
            UciMessage::Debug(debugs) => self.debugs = debugs,
            // The search thread cannot answer during a search that nobody has stopped.
            UciMessage::IsReady
                if self.pending.iter().any(|go| !go.signals.is_stopped() && !go.is_listing()) =>
            {
                self.outbox.send(UciMessage::ReadyOk)
            }
            UciMessage::IsReady => {
                self.unanswered_pings += 1;
                self.engine.synchronise();
            }
            UciMessage::UciNewGame => self.engine.forget(),
            UciMessage::Stop => self.stop_if(|_| true),
            UciMessage::PonderHit => self.pending.iter().for_each(|go| go.signals.ponder_hit()),
            UciMessage::Quit => return Flow::Quit,
            _ => {}
        }
        Flow::Continue
    }

    fn set_option(&mut self, name: &str, value: &str) {
        let applied = options::read_clamping_strength(name, value)
            .and_then(|(setting, remark)| Ok((self.engine.configure(&setting)?.or(remark), setting)));
        match applied {
            Ok((Some(remark), _)) => self.tell(remark),
            Ok((_, Setting::Chess960(is_on))) => {
                self.rules = if is_on { Rules::Chess960 } else { Rules::Standard };
                // The option changes what the position's castling field meant.
                self.game =
                    self.position_text.as_deref().and_then(|text| position::read(text, self.rules).ok());
            }
            Ok((_, Setting::ShowWdl(is_on))) => self.shows_chances = is_on,
            Ok(_) => {}
            Err(error) => self.complain(error),
        }
    }

    fn set_position(&mut self, text: &str) {
        self.position_text = Some(text.into());
        self.game = position::read(text, self.rules).inspect_err(|error| self.complain(error)).ok();
    }

    fn on_prompt(&mut self, prompt: Prompt) -> Result<(), String> {
        let position = self.game.as_ref().map(|(game, _)| game.position().clone());
        let position = position.ok_or("there is no position, because the last one was refused");
        match prompt {
            Prompt::Help => prompt::HELP.iter().for_each(|text| self.tell(text)),
            Prompt::Display => prompt::display(&position?).iter().for_each(|line| self.outbox.send(line)),
            Prompt::Eval => {
                let position = position?;
                self.outbox.send(prompt::evaluation(&position, self.engine.evaluate(&position)));
            }
            Prompt::Flip => self.set_position(&format!("fen {}", prompt::flipped(&position?))),
            Prompt::Bench(text) => {
                let (depth, signals) = (prompt::bench_depth(text)?, self.start_listing());
                self.engine.bench(depth, &signals);
            }
            Prompt::GenFens(text) => {
                let (order, signals) = (prompt::genfens_order(text)?, self.start_listing());
                self.engine.list_openings(order, &signals);
            }
        }
        Ok(())
    }

    fn start_listing(&mut self) -> Arc<Signals> {
        self.stop_open_ended_searches();
        let signals = Arc::new(Signals::new(Instant::now()));
        let (mode, state) = (CastlingMode::Standard, State::Listing);
        self.pending.push_back(Pending { signals: Arc::clone(&signals), mode, is_infinite: false, state });
        signals
    }

    /// A search that only the client can end would block the next job for ever.
    fn stop_open_ended_searches(&self) {
        self.stop_if(Pending::waits_for_client);
    }

    fn stop_if(&self, condition: impl Fn(&Pending) -> bool) {
        self.pending.iter().filter(|go| condition(go)).for_each(|go| go.signals.stop());
    }

    fn go(&mut self, text: &str, received: Instant) {
        self.stop_open_ended_searches();
        let (game, mode) = match &self.game {
            Some((game, mode)) => (Some(game.recent()), *mode),
            None => (None, CastlingMode::Standard),
        };
        let go = go::read(text, game.as_ref().unwrap_or(&Game::default()).position());
        let signals =
            Arc::new(if go.ponders { Signals::pondering(received) } else { Signals::new(received) });
        let state = match (game, go.perft) {
            (None, perft) => {
                self.complain("there is no position to search, because the last one was refused");
                if perft.is_some() {
                    return;
                }
                State::Refused
            }
            (Some(game), perft) => {
                go.complaints.iter().for_each(|complaint| self.complain(complaint));
                if self.debugs {
                    self.tell(format_args!("searching {} with {:?}", fen::write(game.position()), go.limits));
                }
                match perft {
                    Some(depth) if depth > MAX_PERFT_DEPTH => {
                        return self.complain(format_args!("perft goes to depth {MAX_PERFT_DEPTH} at most"));
                    }
                    Some(depth) => {
                        self.engine.perft(game.position(), depth, &signals);
                        State::Counting
                    }
                    None => {
                        match go.winner {
                            Some(winner) => {
                                self.engine.decide_winnability(&game, winner, go.limits, &signals)
                            }
                            None => self.engine.play(&game, go.limits, go.root_moves, &signals),
                        }
                        State::Searching
                    }
                }
            }
        };
        let is_infinite = go.is_infinite && matches!(state, State::Searching);
        self.pending.push_back(Pending { signals, mode, is_infinite, state });
    }

    fn finish(&mut self, analysis: Analysis) {
        if let Some(go) = self.pending.front_mut() {
            go.state = State::Finished(analysis);
        }
    }

    /// Sends the `bestmove`s that are due.
    fn release_moves(&mut self) {
        while let Some(go) = self.pending.front().filter(|go| !go.waits_for_client()) {
            match &go.state {
                State::Searching | State::Counting | State::Listing => return,
                State::Finished(analysis) => self.outbox.send(output::best_move(analysis, go.mode)),
                State::Refused => self.outbox.send(output::NO_BEST_MOVE),
            }
            self.pending.pop_front();
        }
    }

    fn show(&mut self, analysis: &Analysis, mode: CastlingMode) {
        output::info_lines(analysis, mode, self.shows_chances).for_each(|line| self.outbox.send(line));
    }
}

impl FrontEnd for Uci<'_> {
    fn on_line(&mut self, line: &Line) -> Flow {
        let mut flow = Flow::Continue;
        match command::read(&line.text) {
            _ if line.is_too_long => {
                self.refuse_line(line, format_args!("a line may have at most {MAX_LINE_BYTES} bytes"))
            }
            None if line.text.is_empty() => {}
            Some(Command::XBoard) if !self.is_greeted => flow = Flow::Switch,
            None | Some(Command::XBoard) => self.refuse_line(
                line,
                format_args!("unknown command '{}'; try 'help'", split_first(&line.text).0),
            ),
            Some(Command::Simple(message)) => flow = self.on_simple(&message),
            Some(Command::SetOption { name, value }) => self.set_option(name, value),
            Some(Command::Position(text)) => self.set_position(text),
            Some(Command::Go(text)) => self.go(text, line.received),
            Some(Command::Prompt(prompt)) => {
                self.on_prompt(prompt).unwrap_or_else(|cause| self.complain(cause))
            }
        }
        self.release_moves();
        flow
    }

    fn on_report(&mut self, report: Report) {
        let mode = self.pending.front().map_or(CastlingMode::Standard, |go| go.mode);
        match report {
            Report::Ready => {
                self.unanswered_pings -= 1;
                self.outbox.send(UciMessage::ReadyOk);
            }
            Report::Problem(text) | Report::Warning(text) => self.complain(text),
            Report::Progress(Progress::Iteration(analysis)) => self.show(&analysis, mode),
            Report::Progress(Progress::RootMove { depth, mv, number, .. }) => {
                self.outbox.send(output::current_move(depth, mv, number, mode))
            }
            Report::Disproved { depth, nodes, elapsed } => {
                self.outbox.send(output::proof_progress(depth, nodes, elapsed))
            }
            Report::Unproved(conclusion) => self.tell(conclusion),
            Report::Played(analysis) => {
                self.show(&analysis, mode);
                self.finish(analysis);
            }
            Report::Decided(decision, analysis) => {
                self.outbox.send(output::winnability(&decision, mode));
                self.show(&analysis, mode);
                self.finish(analysis);
            }
            Report::Prospects(_) => {}
            Report::Bench(count) => self.outbox.send(count),
            Report::Opening(position) => self.outbox.send(prompt::opening(&position)),
            Report::Listed => drop(self.pending.pop_front()),
            Report::PerftMove(mv, count) => self.outbox.send(output::perft_move(mv, mode, count)),
            Report::PerftTotal(total) => {
                self.pending.pop_front();
                self.outbox.send("");
                self.outbox.send(
                    total.map_or_else(|| output::info_string("perft was stopped"), output::perft_total),
                );
            }
        }
        self.release_moves();
    }

    /// Perft, `bench` and `genfens` keep running, since scripts send `quit` right after them.
    fn wind_down(&mut self) {
        self.stop_if(|go| !matches!(go.state, State::Counting | State::Listing));
        self.release_moves();
    }

    fn give_up(&mut self) {
        self.stop_if(|go| !go.is_listing());
    }

    fn must_finish(&self) -> bool {
        self.pending.iter().any(Pending::is_listing)
    }

    /// A script that sends commands faster than they run simply waits. If the backlog does not clear, the
    /// script's `stop` may be among the unread lines, so every search is stopped.
    fn is_flooded(&mut self) -> bool {
        if self.engine.backlog().max(self.pending.len()) < MAX_BACKLOG {
            self.flooded_since = None;
            return false;
        }
        let is_stuck = self.flooded_since.get_or_insert_with(Instant::now).elapsed() >= BACKLOG_TIMEOUT
            || self.pending.front().is_some_and(Pending::waits_for_client);
        if is_stuck && self.pending.iter().any(|go| !go.signals.is_stopped()) {
            self.complain(format_args!("{MAX_BACKLOG} commands are waiting; stopping every search"));
            self.stop_if(|_| true);
            self.release_moves();
        }
        true
    }

    fn owes_answer(&self) -> bool {
        !self.pending.is_empty() || self.unanswered_pings > 0
    }

    fn outbox(&mut self) -> &mut Outbox {
        &mut self.outbox
    }
}

impl Drop for Uci<'_> {
    fn drop(&mut self) {
        self.stop_if(|_| true);
    }
}
