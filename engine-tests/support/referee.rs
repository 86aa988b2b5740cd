//! A game as a GUI keeps it.

use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position, PositionError};

/// Every position of the game, the current one last.
#[derive(Clone)]
pub struct Referee(Vec<Chess>);

impl Default for Referee {
    fn default() -> Referee {
        Referee(vec![Chess::default()])
    }
}

impl Referee {
    pub fn new(fen: &str, mode: CastlingMode) -> Referee {
        let position = fen.parse::<Fen>().unwrap().into_position(mode);
        let position = position
            .or_else(PositionError::ignore_too_much_material)
            .or_else(PositionError::ignore_invalid_castling_rights)
            .or_else(PositionError::ignore_invalid_ep_square);
        Referee(vec![position.unwrap()])
    }

    /// From the arguments of UCI's `position`.
    pub fn of_uci_position(arguments: &str, mode: CastlingMode) -> Referee {
        let (start, moves) = arguments.split_once(" moves").unwrap_or((arguments, ""));
        let mut referee =
            start.strip_prefix("fen ").map_or_else(Referee::default, |fen| Referee::new(fen, mode));
        moves.split_whitespace().for_each(|text| referee.play(text));
        referee
    }

    pub fn position(&self) -> &Chess {
        self.0.last().unwrap()
    }

    pub fn legal(&self, text: &str) -> Option<Move> {
        match text.parse::<UciMove>() {
            Ok(uci) => uci.to_move(self.position()).ok(),
            Err(_) => text.parse::<SanPlus>().ok()?.san.to_move(self.position()).ok(),
        }
    }

    /// A move in coordinates must be spelt as this game's kind of castling demands.
    pub fn spell(&self, mv: Move) -> String {
        mv.to_uci(self.position().castles().mode()).to_string()
    }

    #[track_caller]
    pub fn play(&mut self, text: &str) {
        let Some(mv) = self.legal(text) else {
            panic!("{text} is illegal in {}", Fen::from_position(self.position(), EnPassantMode::Legal))
        };
        self.0.push(self.position().clone().play(mv).unwrap());
    }

    pub fn can_claim_draw(&self) -> bool {
        self.position().halfmoves() >= 100
            || self.0.iter().filter(|&earlier| earlier == self.position()).count() >= 3
    }
}
