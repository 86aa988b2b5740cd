//! A game with its tags, comments and variations.

use serde::Serializer;
use shakmaty::{CastlingMode, Outcome, Role, Square};

use super::error::PgnError;
use super::result::Award;
use crate::board::{Game, Move, Position};
use crate::notation::fen::{self, FenError, Rules};
use crate::notation::text::one_line;

/// The seven tags that every game is written with, and their values when unknown.
pub const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

/// One game, with everything that was written about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// In the order read. `Result` is written from [`Record::result`].
    pub tags: Vec<(String, String)>,
    pub start: Position,
    pub mode: CastlingMode,
    pub line: Line,
    /// The result in the `Result` tag, or else the one that follows the moves.
    pub result: Outcome,
    /// The result that followed the moves when the game was read.
    pub closing_result: Option<Outcome>,
    /// What an arbiter gave, where `result` alone cannot say it.
    pub award: Option<Award>,
    /// What was doubtful when the game was read. Commands pass these on to the user.
    pub warnings: Vec<PgnError>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// Legal moves, or [`Move::NULL`] for a pass.
    pub moves: Vec<Move>,
    /// In order, each with the number of moves before it.
    pub notes: Vec<(usize, Note)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    Comment(String),
    /// A numeric annotation glyph.
    Glyph(u8),
    /// Played in place of the move before it.
    Variation(Line),
}

impl Record {
    /// A game with no moves and no tags.
    pub fn new(start: Position, mode: CastlingMode) -> Record {
        Record {
            tags: Vec::new(),
            start,
            mode,
            line: Line::default(),
            result: Outcome::Unknown,
            closing_result: None,
            award: None,
            warnings: Vec::new(),
        }
    }

    /// A game that starts from a FEN, and whether a castling right of the FEN was dropped.
    pub fn from_fen(text: &str, rules: Rules) -> Result<(Record, bool), FenError> {
        let reading = fen::read(text, rules)?;
        let mut record = Record::new(reading.position, reading.mode);
        record.set_tag("FEN", text);
        Ok((record, reading.dropped_castling))
    }

    /// Names match whatever their case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// As [`Record::tag`], but `None` for a placeholder such as `????.??.??`.
    pub fn known_tag(&self, name: &str) -> Option<&str> {
        self.tag(name).filter(|value| !value.trim_matches(['?', '.', ' ']).is_empty())
    }

    /// The event and the date, as far as they are known: `1858.??.??` is `1858`.
    pub fn occasion(&self) -> impl Iterator<Item = &str> {
        self.known_tag("Event")
            .into_iter()
            .chain(self.known_tag("Date").map(|date| date.trim_end_matches(['?', '.'])))
    }

    pub fn set_tag(&mut self, name: &str, value: &str) {
        match self.tags.iter_mut().find(|(other, _)| other.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.into(),
            None => self.tags.push((name.into(), value.into())),
        }
    }

    /// What the `Variant` tag says about castling, or `None` if it names another game than chess.
    pub fn rules(&self) -> Option<Rules> {
        let variant = self.tag("Variant").unwrap_or_default().to_lowercase();
        match variant.replace(|letter: char| !letter.is_alphanumeric(), "").as_str() {
            "" | "fromposition" | "setup" | "odds" | "oddschess" | "thematic" => Some(Rules::Guess),
            "standard" | "chess" | "normal" | "classical" | "orthodox" => Some(Rules::Standard),
            "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess" | "frc" | "dfrc"
            | "wildfr" | "freestyle" | "freestylechess" => Some(Rules::Chess960),
            _ => None,
        }
    }

    /// Drops the result, and the tags that would be false of a game that ends otherwise.
    pub fn forget_ending(&mut self) {
        const STALE: [&str; 4] = ["Result", "PlyCount", "Termination", "CurrentPosition"];
        self.tags.retain(|(name, _)| !STALE.iter().any(|stale| name.eq_ignore_ascii_case(stale)));
        (self.result, self.closing_result, self.award) = (Outcome::Unknown, None, None);
    }

    /// The players and the event, as far as they are known, on one line.
    pub fn title(&self) -> String {
        let known = |name| self.known_tag(name);
        let players = format!("{} - {}", known("White").unwrap_or("?"), known("Black").unwrap_or("?"));
        let parts = [Some(players.as_str()), known("Event"), known("Date")];
        one_line(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }

    /// Makes the game be written with a `FEN` tag even if it starts from the usual position.
    pub fn state_start(&mut self) {
        self.set_tag("SetUp", "1");
        self.set_tag("FEN", &fen::write(&self.start));
    }

    /// The main line, played out.
    pub fn game(&self) -> Game {
        let mut game = Game::new(self.start.clone());
        self.line.moves.iter().for_each(|&mv| game.play(mv));
        game
    }

    /// The Polyglot key of `end`, the position after the main line.
    pub fn polyglot_key(&self, end: &Position) -> u64 {
        end.polyglot_key(match self.line.moves.last() {
            None => self.tag("FEN").and_then(fen::passed_square),
            Some(mv) => {
                let (from, to) = (mv.from() as u32, mv.to() as u32);
                let is_double_step = end.role_at(mv.to()) == Some(Role::Pawn) && from.abs_diff(to) == 16;
                is_double_step.then(|| Square::new((from + to) / 2))
            }
        })
    }
}

impl Line {
    /// Adds a note after the last move.
    pub fn annotate(&mut self, note: Note) {
        self.notes.push((self.moves.len(), note));
    }

    /// Adds a note after `plies` moves, in the customary order: glyphs, comments, variations.
    pub fn insert(&mut self, plies: usize, note: Note) {
        let rank = |note: &Note| match note {
            Note::Glyph(_) => 0,
            Note::Comment(_) => 1,
            Note::Variation(_) => 2,
        };
        let previous =
            self.notes.iter().rposition(|(after, other)| (*after, rank(other)) <= (plies, rank(&note)));
        self.notes.insert(previous.map_or(0, |index| index + 1), (plies, note));
    }

    /// The notes that follow exactly `plies` moves.
    pub fn notes_after(&self, plies: usize) -> impl DoubleEndedIterator<Item = &Note> {
        let [start, end] =
            [plies, plies.saturating_add(1)].map(|ply| self.notes.partition_point(|&(after, _)| after < ply));
        self.notes[start..end].iter().map(|(_, note)| note)
    }

    pub fn comments(&self, plies: usize) -> impl DoubleEndedIterator<Item = &str> {
        self.notes_after(plies).filter_map(|note| match note {
            Note::Comment(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// The last move, unless it is a pass.
    pub fn last_step(&self) -> Option<Move> {
        self.moves.last().copied().filter(|mv| !mv.is_null())
    }

    /// Cuts off the moves after the first `plies`, with their notes, as a line of their own.
    pub fn split_off(&mut self, plies: usize) -> Line {
        let notes = self.notes.split_off(self.notes.partition_point(|&(after, _)| after <= plies));
        let notes = notes.into_iter().map(|(after, note)| (after - plies, note)).collect();
        Line { moves: self.moves.split_off(plies), notes }
    }
}

/// Serialises tags as an object. Of a tag that is given twice, the first counts.
pub fn serialize_tags<S: Serializer>(tags: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    let mut seen = std::collections::HashSet::new();
    serializer
        .collect_map(tags.iter().filter(|(name, _)| seen.insert(name)).map(|(name, value)| (name, value)))
}
