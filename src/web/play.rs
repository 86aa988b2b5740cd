//! Play: the one game of this server, which every tab shows and which is saved after each change.

use std::io;
use std::sync::{Mutex, MutexGuard};

use serde::{Deserialize, Serialize};
use shakmaty::{CastlingMode, Color};

use super::jobs::{Job, Outcome, lock};
use super::scene::{Scene, read_move, squares};
use crate::board::Position;
use crate::notation::fen::Rules;
use crate::notation::pgn::Record;
use crate::notation::{moves, words};
use crate::play::{Autosave, EngineSides, Finish, LiveGame, Opponent, Reply, TimeControl, chess960};
use crate::review::{Analyst, wording};
use crate::search::Level;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Seat {
    White,
    Black,
    Random,
    Both,
}

#[derive(Deserialize)]
pub struct Settings {
    side: Seat,
    level: u32,
    chess960: bool,
    /// Such as `5+3`, or empty for none.
    clock: String,
    /// A position to start from.
    fen: Option<String>,
}

#[derive(Deserialize)]
pub struct MoveRequest {
    #[serde(rename = "move")]
    mv: String,
    /// That of the view in which the move was chosen.
    revision: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    revision: u64,
    /// The start, and the position after each ply.
    scenes: Vec<Scene>,
    white: PlayerView,
    black: PlayerView,
    level: u32,
    /// The rating of each level.
    ratings: Vec<u32>,
    chess960: bool,
    clock: Option<String>,
    is_engine_to_move: bool,
    can_take_back: bool,
    finish: Option<String>,
    pgn: String,
    /// What the user should be told once.
    notice: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PlayerView {
    is_engine: bool,
    /// The men taken, as in FEN.
    captures: String,
    lead: i32,
    milliseconds: Option<u64>,
    is_clock_running: bool,
}

#[derive(Serialize)]
pub struct Hint {
    text: String,
    squares: [String; 2],
}

struct State {
    live: LiveGame,
    level: Level,
    autosave: Option<Autosave>,
    /// Counts the changes, so that a move meant for an earlier position is not played.
    revision: u64,
    /// Whether the opponent's scores belong to moves that are no longer in the game.
    has_stale_scores: bool,
    notice: Option<String>,
}

impl State {
    fn note_change(&mut self) {
        self.revision += 1;
        if let Some(Err(error)) =
            self.autosave.as_mut().map(|autosave| autosave.update(&self.live, self.level))
        {
            self.notice = Some(format!("The game cannot be kept for next time: {error}."));
        }
    }

    fn check_flag(&mut self) {
        if self.live.check_flag() {
            self.note_change();
        }
    }

    fn ensure_unfinished(&self) -> Outcome<()> {
        self.live
            .finish()
            .map_or(Ok(()), |finish| Err(format!("The game is over. {}", finish.words()).into()))
    }

    fn view(&mut self) -> View {
        let (live, record) = (&self.live, self.live.record());
        let player = |color| PlayerView {
            is_engine: live.engine.plays(color),
            captures: live.captures(color).into_iter().map(|man| man.char()).collect(),
            lead: live.material_lead(color),
            milliseconds: live.clock().map(|clock| clock.remaining(color).as_millis() as u64),
            is_clock_running: live.clock().is_some_and(|clock| clock.running() == Some(color)),
        };
        View {
            revision: self.revision,
            scenes: Scene::trail(&record.start, live.played(), record.mode),
            white: player(Color::White),
            black: player(Color::Black),
            level: self.level.number(),
            ratings: (1..=Level::FULL.number()).filter_map(Level::numbered).map(Level::rating).collect(),
            chess960: record.mode == CastlingMode::Chess960,
            clock: live.clock().map(|clock| clock.control().to_string()),
            is_engine_to_move: live.is_engine_to_move() && live.finish().is_none(),
            can_take_back: live.clone().undo().is_some(),
            finish: live.finish().map(Finish::words),
            pgn: live.to_record(self.level).to_string(),
            notice: self.notice.take(),
        }
    }
}

/// The opponent has a lock of its own, so that the game can be seen and changed while it thinks.
pub struct Session {
    state: Mutex<State>,
    opponent: Mutex<Opponent>,
}

impl Session {
    /// Takes up the game that was left unfinished, or else sets up a new one.
    pub fn resume() -> io::Result<Session> {
        let opponent = Opponent::start(None, false)?;
        let record = Record::new(Position::default(), CastlingMode::Standard);
        let mut state = State {
            live: LiveGame::fresh(record, EngineSides::against(Color::White)),
            level: opponent.level,
            autosave: None,
            revision: 0,
            has_stale_scores: false,
            notice: None,
        };
        let open = || -> Outcome<_> {
            let autosave = Autosave::open(true)?;
            Ok((autosave.kept_game()?, autosave))
        };
        match open() {
            Ok((kept, autosave)) => {
                state.autosave = Some(autosave);
                if let Some(kept) = kept {
                    (state.live, state.level) = (kept.game, kept.level);
                }
            }
            Err(error) => {
                // A game that cannot be read stays in its file, and the new one gets another.
                state.autosave = Autosave::open(false).ok();
                state.notice = Some(format!("The last game could not be taken up: {error}."));
            }
        }
        Ok(Session { state: Mutex::new(state), opponent: Mutex::new(opponent) })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        let mut state = lock(&self.state);
        state.check_flag();
        state
    }

    pub fn view(&self) -> View {
        self.state().view()
    }

    pub fn start(&self, settings: Settings) -> Outcome<View> {
        let level = Level::numbered(settings.level).ok_or("There is no such level.")?;
        let control = Some(settings.clock.trim()).filter(|text| !text.is_empty());
        let control = control.map(str::parse::<TimeControl>).transpose()?;
        let record = match settings.fen {
            Some(fen) => Record::from_fen(&fen, Rules::Guess)?.0,
            None if settings.chess960 => chess960::start(None),
            None => Record::new(Position::default(), CastlingMode::Standard),
        };
        let engine = match settings.side {
            Seat::White => EngineSides::against(Color::White),
            Seat::Black => EngineSides::against(Color::Black),
            Seat::Random => EngineSides::against(Color::from_white(fastrand::bool())),
            Seat::Both => EngineSides::Neither,
        };
        let mut state = self.state();
        if let Some(Err(error)) = state.autosave.as_mut().map(Autosave::release) {
            return Err(format!("The last game cannot be put away: {error}.").into());
        }
        (state.live, state.level, state.has_stale_scores) = (LiveGame::fresh(record, engine), level, true);
        state.live.set_time_control(control);
        state.note_change();
        Ok(state.view())
    }

    pub fn play(&self, request: MoveRequest) -> Outcome<View> {
        let mut state = self.state();
        state.ensure_unfinished()?;
        if request.revision != state.revision {
            return Err("The game has moved on in another tab.".into());
        }
        if state.live.is_engine_to_move() {
            return Err("It is Proofmate's turn.".into());
        }
        let mv = read_move(state.live.game(), &request.mv)?;
        state.live.play(mv);
        state.note_change();
        Ok(state.view())
    }

    /// The opponent, once it is free, with a copy of the game and its revision.
    fn consult(&self) -> (MutexGuard<'_, Opponent>, LiveGame, u64) {
        let mut opponent = lock(&self.opponent);
        let mut state = self.state();
        opponent.level = state.level;
        if std::mem::take(&mut state.has_stale_scores) {
            opponent.forget_scores();
        }
        (opponent, state.live.clone(), state.revision)
    }

    /// Lets the engine move if it is its turn. Stopped, it moves at once.
    pub fn reply(&self, job: &Job) -> Outcome<View> {
        let (mut opponent, live, revision) = self.consult();
        if !live.is_engine_to_move() || live.finish().is_some() {
            return Ok(self.view());
        }
        let reply = opponent.reply(&live, &|| job.is_stopped() || lock(&self.state).revision != revision)?;
        let mut state = self.state();
        if state.revision == revision {
            match reply {
                Reply::Plays(mv) => _ = state.live.play(mv),
                Reply::Resigns => state.live.declare(Finish::Resignation { loser: live.position().turn() }),
            }
            state.note_change();
        }
        Ok(state.view())
    }

    pub fn take_back(&self) -> Outcome<View> {
        let mut state = self.state();
        state.live.undo().ok_or("There is nothing to take back.")?;
        state.has_stale_scores = true;
        state.note_change();
        Ok(state.view())
    }

    pub fn hint(&self, job: &Job) -> Outcome<Hint> {
        let game = {
            let state = self.state();
            state.ensure_unfinished()?;
            state.live.game().clone()
        };
        let line = Analyst::start(&|| job.is_stopped())?.advice(&game)?;
        let (position, mv) = (game.position(), line.moves[0]);
        let (san, deed) = (moves::san(position, mv), words::deed(position, mv));
        let text = format!("{san} {deed}. Then {}.", wording::standing(line.score, position.turn()));
        Ok(Hint { text, squares: squares(mv) })
    }

    pub fn offer_draw(&self, job: &Job) -> Outcome<View> {
        let (mut opponent, live, revision) = self.consult();
        self.state().ensure_unfinished()?;
        let is_accepted =
            live.engine == EngineSides::Neither || opponent.accepts_draw(&live, &|| job.is_stopped())?;
        let mut state = self.state();
        if is_accepted && state.revision == revision && !job.is_stopped() {
            state.live.declare(Finish::Agreement);
            state.note_change();
        } else if !is_accepted {
            state.notice = Some("Proofmate declines the draw, and plays on.".into());
        }
        Ok(state.view())
    }

    pub fn resign(&self) -> Outcome<View> {
        let mut state = self.state();
        state.ensure_unfinished()?;
        let loser = state.live.player();
        state.live.declare(Finish::Resignation { loser });
        state.note_change();
        Ok(state.view())
    }
}
