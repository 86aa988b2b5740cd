//! Games and positions.

use std::fmt;
use std::io::Read;

use shakmaty::fen::Fen;
use shakmaty::{Chess, Color, EnPassantMode, Move, Outcome, Position as _};

use super::error::Error;
use crate::board;
use crate::notation::diagram::{self, Style, View};
use crate::notation::fen::{self, Rules};
use crate::notation::letters::Letters;
use crate::notation::moves::{self, MoveError};
use crate::notation::pgn::{Record, Splitter, Stated};
use crate::notation::text::{excerpt, one_line};

/// A start position and the moves played since, with any tags, comments and variations read from PGN.
/// The default is the usual start.
///
/// ```
/// let mut game = proofmate::Game::default();
/// assert_eq!(game.legal_moves().len(), 20);
/// for text in ["f3", "e7e5", "g2-g4", "Qh4#"] {
///     game.play(game.read_move(text)?)?;
/// }
/// assert_eq!(game.outcome().to_string(), "0-1");
/// # Ok::<(), proofmate::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    pub(super) record: Record,
    pub(super) played: board::Game,
}

impl Default for Game {
    fn default() -> Game {
        Game::of(Record::new(board::Position::default(), shakmaty::CastlingMode::Standard))
    }
}

impl Game {
    pub(super) fn of(record: Record) -> Game {
        Game { played: record.game(), record }
    }

    /// Starts from a FEN, which may stop after any field. Composed positions are accepted, Chess960
    /// is recognised by its castling rights, and rights that the board rules out are dropped.
    ///
    /// ```
    /// let game = proofmate::Game::from_fen("4k3/8/8/8/8/8/8/4K2R w K")?;
    /// assert_eq!(game.fen(), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
    /// # Ok::<(), proofmate::Error>(())
    /// ```
    pub fn from_fen(text: &str) -> Result<Game, Error> {
        Game::read(text, Rules::Guess)
    }

    /// Starts from one of shakmaty's positions, and keeps its castling mode.
    ///
    /// ```
    /// use proofmate::shakmaty::Chess;
    ///
    /// let game = proofmate::Game::from_position(&Chess::default())?;
    /// assert_eq!(game.position(), Chess::default());
    /// # Ok::<(), proofmate::Error>(())
    /// ```
    pub fn from_position(position: &Chess) -> Result<Game, Error> {
        let rules = if position.castles().mode().is_chess960() { Rules::Chess960 } else { Rules::Standard };
        Game::read(&Fen::from_position(position, EnPassantMode::Always).to_string(), rules)
    }

    fn read(text: &str, rules: Rules) -> Result<Game, Error> {
        let read = Record::from_fen(text, rules);
        Ok(Game::of(read.map_err(|error| Error::Fen { cause: one_line(&error.to_string()) })?.0))
    }

    /// The position after the moves.
    pub fn position(&self) -> Chess {
        self.played.position().to_chess_in(self.record.mode)
    }

    /// The position's FEN, with an en passant square only where the capture is legal. A Chess960
    /// right that [`Game::from_fen`] could not tell from a stale one is written as its rook's file.
    pub fn fen(&self) -> String {
        fen::write_to_read_back(self.played.position())
    }

    /// The position's key in Polyglot opening books.
    ///
    /// ```
    /// assert_eq!(proofmate::Game::default().polyglot_key(), 0x463b_9618_1691_fc9c);
    /// ```
    pub fn polyglot_key(&self) -> u64 {
        self.record.polyglot_key(self.played.position())
    }

    /// The board as text, with `side` at the bottom and the last move and a check marked.
    ///
    /// ```
    /// use proofmate::{Game, Style, shakmaty::Color};
    ///
    /// let board = Game::default().diagram(Style::Ascii, Color::White);
    /// assert_eq!(board.lines().next(), Some("8  r n b q k b n r"));
    /// ```
    pub fn diagram(&self, style: Style, side: Color) -> String {
        let view = View { style, side, last_move: self.record.line.moves.last().copied(), marks_check: true };
        diagram::draw(self.played.position(), view)
    }

    /// The board as an SVG document, with the last move as an arrow.
    ///
    /// ```
    /// assert!(proofmate::Game::default().svg().starts_with("<svg"));
    /// ```
    pub fn svg(&self) -> String {
        diagram::svg(self.played.position(), self.record.line.last_step().as_slice(), &self.fen())
    }

    /// The legal moves of the position.
    pub fn legal_moves(&self) -> Vec<Move> {
        let position = self.played.position();
        position.legal_moves().iter().map(|&mv| position.export_move(mv)).collect()
    }

    /// Reads a legal move in SAN, long algebraic notation or coordinates.
    pub fn read_move(&self, text: &str) -> Result<Move, Error> {
        let (position, quoted) = (self.played.position(), || excerpt(text));
        match moves::read(position, text.trim()) {
            Ok(mv) if !mv.is_null() => Ok(position.export_move(mv)),
            Ok(_) | Err(MoveError::Illegal) => Err(Error::IllegalMove(quoted())),
            Err(MoveError::Ambiguous | MoveError::NoPromotion) => Err(Error::AmbiguousMove(quoted())),
            Err(MoveError::Unreadable) => Err(Error::UnreadableMove(quoted())),
        }
    }

    /// Plays a move if it is legal. Any result that was stated for the game is dropped.
    pub fn play(&mut self, mv: Move) -> Result<(), Error> {
        let legal = import_move(self.played.position(), mv)?;
        self.record.line.moves.push(legal);
        self.played.play(legal);
        self.record.forget_ending();
        Ok(())
    }

    /// Takes back the last move with its comments, and tells whether there was one.
    ///
    /// ```
    /// let mut game = proofmate::Game::default();
    /// game.play(game.read_move("e4")?)?;
    /// assert!(game.undo() && !game.undo());
    /// # Ok::<(), proofmate::Error>(())
    /// ```
    pub fn undo(&mut self) -> bool {
        let Some(plies) = self.played.plies().checked_sub(1) else { return false };
        self.record.line.split_off(plies);
        self.played.undo();
        self.record.forget_ending();
        true
    }

    /// The main line: each position with the move played in it, or `None` for PGN's null move.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = (Chess, Option<Move>)> {
        self.played.earlier().iter().zip(&self.record.line.moves).map(|(before, &mv)| {
            (before.to_chess_in(self.record.mode), (!mv.is_null()).then(|| before.export_move(mv)))
        })
    }

    /// The result stated for the game, or else the one by checkmate, stalemate, insufficient material,
    /// threefold repetition or the fifty-move rule. For other dead positions see
    /// [`winnability`](crate::winnability). A result such as `0-0` or `1/2-0` is [`Outcome::Unknown`].
    pub fn outcome(&self) -> Outcome {
        let by_rule =
            || self.played.ending().filter(|_| self.record.award.is_none()).map(board::Ending::outcome);
        self.record.result.known().or_else(by_rule).map_or(Outcome::Unknown, Outcome::Known)
    }

    /// What was doubtful when the game was read from PGN, such as a jump in its move numbers.
    ///
    /// ```
    /// let game = proofmate::read_pgn("1. e4 e5 9. a3 *".as_bytes()).next().unwrap()?;
    /// assert!(game.warnings().next().unwrap().contains("the move number is 9. where 2. is due"));
    /// # Ok::<(), proofmate::Error>(())
    /// ```
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.record.warnings.iter().map(ToString::to_string)
    }

    /// The value of a PGN tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.record.tag(name)
    }

    /// Every tag's name and value, in the order read or set.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.record.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Sets a PGN tag. `Result` must be a result; `FEN`, `SetUp` and `Variant` follow from the game
    /// and are refused.
    pub fn set_tag(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let refusal = || Error::Tag(excerpt(name));
        let is_name = name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        match name.to_ascii_lowercase().as_str() {
            "result" => {
                let stated = Stated::read(value).ok_or_else(refusal)?;
                (self.record.result, self.record.award) = (stated.outcome(), stated.award());
                self.record.closing_result = None;
            }
            "fen" | "setup" | "variant" => return Err(refusal()),
            _ if !is_name => return Err(refusal()),
            _ => {}
        }
        self.record.set_tag(name, value);
        Ok(())
    }

    /// The game as standard PGN. It ends with a blank line, so games can be joined.
    ///
    /// ```
    /// let mut game = proofmate::Game::default();
    /// game.set_tag("White", "Morphy")?;
    /// game.play(game.read_move("e2e4")?)?;
    /// assert!(game.to_pgn().contains("[White \"Morphy\"]") && game.to_pgn().ends_with("1. e4 *\n\n"));
    /// # Ok::<(), proofmate::Error>(())
    /// ```
    pub fn to_pgn(&self) -> String {
        Record { result: self.outcome(), ..self.record.clone() }.to_string()
    }
}

/// The board's own form of a move, if it is legal.
pub(super) fn import_move(position: &board::Position, mv: Move) -> Result<board::Move, Error> {
    let legal =
        board::Move::import(mv).filter(|&own| position.is_legal(own) && position.export_move(own) == mv);
    legal.ok_or_else(|| Error::IllegalMove(mv.to_string()))
}

/// Reads the games of a PGN stream one by one, in flat memory. A broken game is an [`Error::Pgn`] in
/// its place, and an [`Error::Io`] ends the games.
///
/// ```
/// let text = "[White \"Fool\"]\n1. f3 e5 2. g4 ♛h4# 0-1\n\n1. e5 *";
/// let mut games = proofmate::read_pgn(text.as_bytes());
/// let game = games.next().unwrap()?;
/// assert_eq!((game.tag("White"), game.steps().len()), (Some("Fool"), 4));
/// let error = games.next().unwrap().unwrap_err();
/// assert_eq!(error.to_string(), "game 2, line 4: move 1. 'e5' is illegal here");
/// # Ok::<(), proofmate::Error>(())
/// ```
pub fn read_pgn<R: Read>(input: R) -> Games<R> {
    Games(Splitter::new(input), Letters::default())
}

/// The iterator that [`read_pgn`] returns.
pub struct Games<R>(Splitter<R>, Letters);

impl<R> Games<R> {
    /// Reads the piece letters of a language, such as `de` or `fr`, or five letters in the order KQRBN.
    ///
    /// ```
    /// let mut games = proofmate::read_pgn("1. Sf3 d5 2. Tg1 *".as_bytes()).with_letters("de")?;
    /// assert!(games.next().unwrap()?.to_pgn().contains("1. Nf3 d5 2. Rg1"));
    /// # Ok::<(), proofmate::Error>(())
    /// ```
    pub fn with_letters(self, letters: &str) -> Result<Games<R>, Error> {
        Ok(Games(self.0, letters.parse().map_err(Error::Letters)?))
    }
}

impl<R> fmt::Debug for Games<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Games").finish_non_exhaustive()
    }
}

impl<R: Read> Iterator for Games<R> {
    type Item = Result<Game, Error>;

    fn next(&mut self) -> Option<Result<Game, Error>> {
        Some(self.0.next()?.map_err(Error::Io).and_then(|game| {
            let record = game.parse_with(self.1);
            record.map(Game::of).map_err(|error| Error::Pgn {
                game: error.game,
                line: error.line,
                cause: error.cause.to_string(),
            })
        }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shakmaty::zobrist::Zobrist64;
    use shakmaty::{Role, Square};

    use super::*;
    use crate::board::samples::{random_line, seeded};

    fn reference_key(chess: &Chess) -> u64 {
        chess.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0
    }

    #[test]
    fn the_key_counts_en_passant_by_a_pinned_pawn() {
        let mut game = Game::from_fen("k3r3/3p4/8/4P3/8/8/8/4K3 b").unwrap();
        let mv = game.read_move("d5").unwrap();
        let expected = reference_key(&game.position().play(mv).unwrap());
        game.play(mv).unwrap();
        let key =
            |square| Game::from_fen(&format!("k3r3/8/8/3pP3/8/8/8/4K3 w - {square}")).unwrap().polyglot_key();
        assert_eq!([game.polyglot_key(), key("d6")], [expected; 2]);
        assert!(key("-") != expected && key("f6") == key("-"));
    }

    #[test]
    fn bad_moves_and_tags_are_refused() {
        let mut game = Game::default();
        let disguised = Move::Normal {
            role: Role::Queen,
            from: Square::E2,
            capture: None,
            to: Square::E4,
            promotion: None,
        };
        assert!(matches!(game.play(disguised), Err(Error::IllegalMove(_))));
        assert!(matches!(game.read_move("--"), Err(Error::IllegalMove(_))));
        assert!(matches!(game.read_move("hello"), Err(Error::UnreadableMove(_))));
        for (name, value) in [("A \"x\"] [B", "x"), ("", "x"), ("fen", "x"), ("Result", "won")] {
            assert!(matches!(game.set_tag(name, value), Err(Error::Tag(_))), "{name}");
        }
        game.set_tag("Result", "1-0").unwrap();
        assert_eq!(game.outcome().winner(), Some(Color::White));
        game.play(game.read_move("e4").unwrap()).unwrap();
        assert_eq!((game.outcome(), game.tag("Result")), (Outcome::Unknown, None));
    }

    proptest! {
        #![proptest_config(seeded(50))]

        #[test]
        fn games_agree_with_shakmaty(line in random_line()) {
            let mut chess = line.start.to_chess();
            let mut game = Game::from_position(&chess).unwrap();
            for (position, mv) in line.steps() {
                game.play(position.export_move(mv)).unwrap();
                chess.play_unchecked(position.export_move(mv));
                prop_assert_eq!((game.position(), game.polyglot_key()), (chess.clone(), reference_key(&chess)));
            }
            let read = read_pgn(game.to_pgn().as_bytes()).next().unwrap().unwrap();
            prop_assert!(read.steps().eq(game.steps()));
        }
    }
}
