//! The engine as a person's opponent: its moves, and when it resigns or takes a draw.

use std::io;
use std::time::Duration;

use super::live_game::LiveGame;
use crate::board::Move;
use crate::engine::Client;
use crate::engine::options::Setting;
use crate::engine::score_history::ScoreHistory;
use crate::limits::{self, Limits};
use crate::search::{Level, Line};

pub(super) const DEFAULT_LEVEL: Level = Level::new(3).expect("it is a level");
const MOVE_TIME: Duration = Duration::from_millis(800);
const FULL_STRENGTH_MOVE_TIME: Duration = Duration::from_secs(3);
const DRAW_OFFER_TIME: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Plays(Move),
    Resigns,
}

pub struct Opponent {
    client: Client,
    score_history: ScoreHistory,
    pub level: Level,
    /// The longest that it thinks, if the player has chosen that.
    move_time: Option<Duration>,
}

impl Opponent {
    pub fn start(move_time: Option<Duration>, may_resign: bool) -> io::Result<Opponent> {
        let mut score_history = ScoreHistory::default();
        score_history.may_resign = may_resign;
        Ok(Opponent { client: Client::start()?, score_history, level: DEFAULT_LEVEL, move_time })
    }

    /// Its earlier scores must not decide a resignation or a draw after a takeback or a change of sides.
    pub fn forget_scores(&mut self) {
        self.score_history.forget();
    }

    /// Moves for the side to move, in a game that is not over. If cancelled, it moves at once.
    pub fn reply(&mut self, live: &LiveGame, is_cancelled: &dyn Fn() -> bool) -> io::Result<Reply> {
        let usual = if self.level == Level::FULL { FULL_STRENGTH_MOVE_TIME } else { MOVE_TIME };
        let clock = live.clock().map(|clock| limits::Clock {
            remaining: clock.remaining(live.position().turn()),
            increment: clock.control().increment,
            moves_to_go: None,
        });
        // With a clock, full strength divides its time as it would in a match.
        let move_time = self.move_time.or((clock.is_none() || self.level != Level::FULL).then_some(usual));
        let line =
            self.search(live, self.level, Limits { clock, move_time, ..Limits::default() }, is_cancelled)?;
        // Scores are kept only for the engine's own side, or those of the two sides would mix.
        if live.engine.sole_player() == Some(!live.position().turn()) {
            self.score_history.record(line.score);
            if self.score_history.resigns() {
                return Ok(Reply::Resigns);
            }
        }
        Ok(Reply::Plays(line.moves[0]))
    }

    pub fn accepts_draw(&mut self, live: &LiveGame, is_cancelled: &dyn Fn() -> bool) -> io::Result<bool> {
        // The engine may not have moved yet, or the player's last move may have changed much.
        let limits = Limits { move_time: Some(DRAW_OFFER_TIME), ..Limits::default() };
        let score = self.search(live, Level::FULL, limits, is_cancelled)?.score;
        let mut score_history = self.score_history.clone();
        score_history.record(if live.is_engine_to_move() { score } else { -score });
        Ok(score_history.accepts_draw())
    }

    fn search(
        &mut self,
        live: &LiveGame,
        level: Level,
        limits: Limits,
        is_cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Line> {
        self.client.configure(&Setting::SkillLevel(level.number()))?;
        let limits = Limits { saves_time: true, ..limits };
        Ok(self.client.search(live.game(), limits, &[]).finish_unless(is_cancelled)?.analysis.best().clone())
    }
}
