//! Moves and positions in plain English.

use shakmaty::{CastlingSide, Color, KnownOutcome, Role, Square};

use crate::board::{Ending, Move, Position};

pub fn side(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}

/// `white` or `black`, in any case.
pub fn color(word: &str) -> Option<Color> {
    Color::ALL.into_iter().find(|color| word.eq_ignore_ascii_case(color.fold_wb("white", "black")))
}

pub fn role(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][crate::board::role_index(role)]
}

pub fn wing(side: CastlingSide) -> &'static str {
    if side.is_king_side() { "kingside" } else { "queenside" }
}

/// `knight on f3`.
pub fn man(position: &Position, square: Square) -> String {
    format!("{} on {square}", position.role_at(square).map_or("nothing", role))
}

/// What the mover does, such as `moves the knight from f3 to e5 and takes the pawn, with check`.
pub fn deed(position: &Position, mv: Move) -> String {
    let (us, from, to) = (position.turn(), mv.from(), mv.to());
    if mv.is_null() {
        return "passes".into();
    }
    let mut text = match mv.castling_side() {
        Some(side) => {
            let way =
                |from, to| if from == to { format!("stays on {to}") } else { format!("from {from} to {to}") };
            let (king, rook) = (way(from, side.king_to(us)), way(to, side.rook_to(us)));
            format!("castles {}: king {king}, rook {rook}", wing(side))
        }
        None => format!("moves the {} from {from} to {to}", role(position.mover(mv).role)),
    };
    if mv.is_en_passant() {
        text += &format!(" and takes the pawn on {} en passant", mv.victim_square());
    } else if let Some(victim) = position.victim(mv) {
        text +=
            &format!("{} takes the {}", if mv.promotion().is_some() { "," } else { " and" }, role(victim));
    }
    if let Some(promotion) = mv.promotion() {
        text += &format!(" and promotes to a {}", role(promotion));
    }
    match position.play(mv) {
        after if after.is_checkmate() => text + ", with checkmate",
        after if after.in_check() => text + ", with check",
        _ => text,
    }
}

pub fn turn(position: &Position) -> String {
    let check = if position.in_check() { ", in check" } else { "" };
    format!("{} to move{check}.", side(position.turn()))
}

pub fn ending(ending: Ending) -> String {
    match ending {
        Ending::Checkmate { winner } => format!("Checkmate: {} wins", side(winner)),
        Ending::Stalemate => "Draw by stalemate: no legal move, and no check".into(),
        Ending::InsufficientMaterial => "Draw by dead position: insufficient material to mate".into(),
        Ending::Repetition => "Draw by threefold repetition".into(),
        Ending::FiftyMoves => "Draw by the fifty-move rule: no capture or pawn move in fifty moves".into(),
    }
}

pub fn outcome(outcome: KnownOutcome) -> String {
    outcome.winner().map_or("a draw".into(), |winner| format!("a win for {}", side(winner)))
}

/// `1 move`, `2 moves`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
