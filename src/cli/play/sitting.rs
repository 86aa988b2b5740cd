//! The game being played: its record, how far along it the board stands, and who plays.

use shakmaty::{ByColor, Color, KnownOutcome, Outcome, Piece};

use super::files::Origin;
use crate::board::{Ending, Game, Move, Position};
use crate::notation::pgn::{Line, Note, Record};
use crate::notation::words;
use crate::search::Level;
use crate::unwinnable;

/// Settles nearly every position, and is over before the player notices.
const DEAD_POSITION_NODES: u64 = 1_000_000;

/// Our tag in saved games, such as `1 engine=black level=3`. It begins with its version, and words
/// that this version does not know are passed over.
const SETTINGS_TAG: &str = "Proofmate";
const SETTINGS_VERSION: &str = "1";
const PLAYER: &str = "Player";
const ENGINE: &str = "Proofmate level ";

/// Whether the engine plays each side.
pub type Seats = ByColor<bool>;

pub fn against_engine(player: Color) -> Seats {
    Seats::new_with(|color| color != player)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Rule(Ending),
    DeadPosition,
    Resignation {
        loser: Color,
    },
    Agreement,
    /// A loaded game's result, which the board does not explain.
    Recorded(KnownOutcome),
}

impl Finish {
    pub fn outcome(self) -> KnownOutcome {
        match self {
            Finish::Rule(ending) => ending.outcome(),
            Finish::DeadPosition | Finish::Agreement => KnownOutcome::Draw,
            Finish::Resignation { loser } => KnownOutcome::Decisive { winner: !loser },
            Finish::Recorded(outcome) => outcome,
        }
    }

    /// Whether people ended the game rather than the rules, so that it could go on.
    pub fn is_declared(self) -> bool {
        !matches!(self, Finish::Rule(_) | Finish::DeadPosition)
    }

    pub fn words(self) -> String {
        let reason = match self {
            Finish::Rule(ending) => words::ending(ending),
            Finish::DeadPosition => "Draw by dead position: neither side can ever mate".into(),
            Finish::Resignation { loser } => {
                format!("{} resigns: {} wins", words::side(loser), words::side(!loser))
            }
            Finish::Agreement => "Draw by agreement".into(),
            Finish::Recorded(outcome) => format!("The game ended in {}", words::outcome(outcome)),
        };
        format!("{reason}. Result: {}", self.outcome())
    }
}

#[derive(Clone)]
pub struct Sitting {
    /// Its line may go on beyond the board, for `redo`.
    record: Record,
    game: Game,
    /// How many of the line's moves came from a file, or carry its moves as variations.
    loaded_plies: usize,
    /// Holds at the end of the line.
    declared: Option<Finish>,
    /// What the rules say of the board.
    ruling: Option<Finish>,
    pub engine: Seats,
    pub origin: Option<Origin>,
    /// Whether a result was declared in the middle of the loaded moves.
    has_dropped_moves: bool,
    /// Whether it differs from what was loaded or last saved.
    pub is_unsaved: bool,
}

impl Sitting {
    pub fn fresh(mut record: Record, engine: Seats) -> Sitting {
        record.set_tag("Event", "Casual game");
        record.set_tag("Date", &chrono::Local::now().format("%Y.%m.%d").to_string());
        record.set_tag("Round", "-");
        record.set_tag("White", PLAYER);
        record.set_tag("Black", PLAYER);
        Sitting::loaded(record, engine)
    }

    pub fn loaded(record: Record, engine: Seats) -> Sitting {
        let (game, loaded_plies) = (record.game(), record.line.moves.len());
        let ruling = ruling(&game);
        let recorded = record.result.known().filter(|&result| Some(result) != ruling.map(Finish::outcome));
        let declared = recorded.map(Finish::Recorded);
        Sitting {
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
        self.engine[self.position().turn()]
    }

    /// The side of the one person who plays.
    pub fn sole_player(&self) -> Option<Color> {
        (self.engine.white != self.engine.black).then(|| Color::from_white(self.engine.black))
    }

    /// The men that `color` has taken, best first.
    pub fn captures(&self, color: Color) -> Vec<Piece> {
        let steps =
            self.game.earlier().iter().zip(self.played()).filter(|(before, _)| before.turn() == color);
        let mut men: Vec<_> = steps.filter_map(|(before, &mv)| before.victim(mv)).collect();
        men.sort_by(|first, second| second.cmp(first));
        men.into_iter().map(|role| role.of(!color)).collect()
    }

    /// Moves from a file that this one replaces become a variation.
    pub fn play(&mut self, mv: Move) {
        if self.next_move() != Some(mv) {
            let (plies, loaded_plies) = (self.game.plies(), self.loaded_plies);
            let mut replaced = self.cut();
            self.record.line.moves.push(mv);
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
        self.go_to(self.game.plies() + 1);
        // Whoever makes the last move again has not given the game up again.
        if self.next_move().is_none() {
            self.reopen();
        }
    }

    /// Ends the line at the board, and gives the rest.
    fn cut(&mut self) -> Line {
        self.loaded_plies = self.loaded_plies.min(self.game.plies());
        self.reopen();
        self.record.line.split_off(self.game.plies())
    }

    pub fn declare(&mut self, finish: Finish) {
        self.has_dropped_moves = self.drops_loaded_moves();
        self.cut();
        self.declared = Some(finish);
    }

    /// Takes back a result that the rules did not give.
    pub fn reopen(&mut self) {
        self.declared = None;
        self.is_unsaved = true;
        self.record.forget_ending();
    }

    /// Moves the board along the line, as far as it goes.
    pub fn go_to(&mut self, plies: usize) {
        while self.game.plies() > plies {
            self.game.undo();
        }
        while let Some(mv) = self.next_move().filter(|_| self.game.plies() < plies) {
            self.game.play(mv);
        }
        self.ruling = ruling(&self.game);
    }

    /// Whether saving the game as it stands would leave out moves that were loaded.
    pub fn drops_loaded_moves(&self) -> bool {
        self.game.plies() < self.loaded_plies || self.has_dropped_moves
    }

    /// Makes a loaded game as if it had just been played here, and never saved.
    pub fn disown(&mut self) {
        (self.origin, self.loaded_plies, self.is_unsaved) = (None, 0, true);
    }

    pub fn mark_saved(&mut self, origin: Origin) {
        (self.origin, self.is_unsaved) = (Some(origin), false);
        (self.loaded_plies, self.has_dropped_moves) = (self.loaded_plies.min(self.game.plies()), false);
    }

    /// The game up to the board, with what it takes to resume it.
    pub fn to_record(&self, level: Level) -> Record {
        let mut record = self.record.clone();
        if !record.line.split_off(self.game.plies()).moves.is_empty() {
            record.forget_ending();
        }
        record.result = self.finish().map_or(Outcome::Unknown, |finish| Outcome::Known(finish.outcome()));
        for color in Color::ALL {
            let tag = words::side(color);
            if record.tag(tag).is_some_and(|name| name == PLAYER || name.starts_with(ENGINE)) {
                let name =
                    if self.engine[color] { format!("{ENGINE}{}", level.number()) } else { PLAYER.into() };
                record.set_tag(tag, &name);
            }
        }
        let engine = match (self.engine.white, self.engine.black) {
            (true, true) => "both",
            (true, false) => "white",
            (false, true) => "black",
            (false, false) => "none",
        };
        record.set_tag(SETTINGS_TAG, &format!("{SETTINGS_VERSION} engine={engine} level={}", level.number()));
        record
    }
}

/// The seats and the level that a game was saved with, if we saved it.
pub fn saved_settings(record: &Record) -> (Option<Seats>, Option<Level>) {
    let words: Vec<&str> = record.tag(SETTINGS_TAG).unwrap_or_default().split_whitespace().collect();
    let setting = |name| match &words[..] {
        [SETTINGS_VERSION, settings @ ..] => settings.iter().find_map(|word| word.strip_prefix(name)),
        _ => None,
    };
    let seats = match setting("engine=") {
        Some("white") => Some(against_engine(Color::Black)),
        Some("black") => Some(against_engine(Color::White)),
        Some("both") => Some(Seats::new_with(|_| true)),
        Some("none") => Some(Seats::default()),
        _ => None,
    };
    (seats, setting("level=").and_then(|number| Level::new(number.parse().ok()?)))
}

fn ruling(game: &Game) -> Option<Finish> {
    let is_dead = || unwinnable::is_dead(game.position(), DEAD_POSITION_NODES);
    game.ending().map(Finish::Rule).or_else(|| is_dead().then_some(Finish::DeadPosition))
}
