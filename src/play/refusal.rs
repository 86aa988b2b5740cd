//! Why a move may not be played, in a beginner's words.

use serde::Serialize;
use shakmaty::attacks::{attacks, between};
use shakmaty::{Bitboard, CastlingSide, Rank, Role, Square};

use crate::board::{Game, Move, Position};
use crate::notation::moves::san;
use crate::notation::spelling::{Spelling, Step};
use crate::notation::words::{self, man};

/// What is wrong with a move, ordered by how near it came to being legal. Where several men might
/// be meant, the player is told about the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    NoSuchMan,
    /// The man never moves in that way.
    WrongShape,
    /// A man is in the way, or there is none to take.
    Obstructed,
    /// Another rule forbids it: the king's safety, or those of castling and promotion.
    Forbidden,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Refusal {
    pub fault: Fault,
    pub text: String,
}

/// None of `readings` may fit a legal move. Gives `None` if there is no reading.
pub(super) fn explain(game: &Game, readings: &[Spelling]) -> Option<Refusal> {
    let refusals = readings.iter().map(|reading| match *reading {
        Spelling::Null => (Fault::Forbidden, "You cannot pass: in chess a move must be made.".into()),
        Spelling::Castling(side) => (Fault::Forbidden, castling(game, side)),
        Spelling::Step(step) => match step.castling_side(game.position()) {
            Some(side) => (Fault::Forbidden, castling(game, side)),
            None => refuse_step(game.position(), step),
        },
    });
    nearest(refusals).map(|(fault, text)| Refusal { fault, text })
}

/// For a legal quiet move that was typed as a capture.
pub(super) fn nothing_to_take(position: &Position, mv: Move) -> Refusal {
    let text = format!("There is nothing to take on {}. To move there, type {}.", mv.to(), san(position, mv));
    Refusal { fault: Fault::Obstructed, text }
}

/// The first of those that came nearest to being legal.
fn nearest(refusals: impl Iterator<Item = (Fault, String)>) -> Option<(Fault, String)> {
    refusals.min_by_key(|&(fault, _)| std::cmp::Reverse(fault))
}

fn refuse_step(position: &Position, step: Step) -> (Fault, String) {
    let men = step.men(position);
    let name = step.role.map_or("piece", words::role);
    match nearest(men.into_iter().map(|from| refuse_man(position, from, step))) {
        Some((Fault::WrongShape, _)) if men.more_than_one() => {
            let rule = step.role.map(rule).unwrap_or_default();
            (Fault::WrongShape, format!("No {name} of yours can reach {}: {rule}.", step.to))
        }
        Some(refusal) => refusal,
        None => (Fault::NoSuchMan, missing_man(position, step, name)),
    }
}

fn missing_man(position: &Position, step: Step, name: &str) -> String {
    let is_push = step.role == Some(Role::Pawn) && !step.captures && step.file.is_none();
    match (step.origin(), step.file.or(is_push.then(|| step.to.file())), step.rank) {
        (Some(from), ..) => match position.piece_at(from) {
            None => format!("There is no piece on {from}: the square is empty."),
            Some(piece) if piece.color != position.turn() => {
                let (owner, mover) = (words::side(piece.color), words::side(position.turn()));
                format!(
                    "The {} is your opponent's piece: it is {owner}'s, and {mover} is to move.",
                    man(position, from)
                )
            }
            Some(piece) => format!("On {from} you have a {}, not a {name}.", words::role(piece.role)),
        },
        (_, Some(file), _) if step.role == Some(Role::Pawn) && step.file == Some(step.to.file()) => {
            format!("A pawn does not capture on its own file, the {file}-file: {}.", rule(Role::Pawn))
        }
        (_, Some(file), _) => format!("You have no {name} on the {file}-file."),
        (_, _, Some(rank)) => format!("You have no {name} on rank {rank}."),
        _ => format!("You have no {name} that could go to {}.", step.to),
    }
}

fn rule(role: Role) -> &'static str {
    match role {
        Role::Pawn => {
            "a pawn goes one square forward, or two from its starting square, and captures diagonally"
        }
        Role::Knight => "a knight jumps in an L, two squares one way and one to the side",
        Role::Bishop => "a bishop goes along diagonals",
        Role::Rook => "a rook goes along ranks and files",
        Role::Queen => "a queen goes along ranks, files and diagonals",
        Role::King => "a king goes one square in any direction, or castles with O-O or O-O-O",
    }
}

fn refuse_man(position: &Position, from: Square, step: Step) -> (Fault, String) {
    let (us, to) = (position.turn(), step.to);
    let role = position.role_at(from).unwrap_or(Role::Pawn);
    let subject = man(position, from);
    let is_push = role == Role::Pawn && from.file() == to.file();
    let fits = if is_push {
        let advance = (to.rank() as i32 - from.rank() as i32) * us.fold_wb(1, -1);
        advance == 1 || (advance == 2 && from.rank() == us.relative_rank(Rank::Second))
    } else {
        attacks(from, role.of(us), Bitboard::EMPTY).contains(to)
    };
    if from == to {
        return (Fault::WrongShape, format!("Your {} is already on {to}.", words::role(role)));
    }
    if !fits {
        return (Fault::WrongShape, format!("The {subject} does not move like that: {}.", rule(role)));
    }
    let in_the_way =
        (between(from, to) | if is_push { to.into() } else { Bitboard::EMPTY }) & position.occupied();
    if let Some(blocker) = if from < to { in_the_way.first() } else { in_the_way.last() } {
        let note = if blocker == to && position.them().contains(to) {
            " Pawns capture only diagonally."
        } else {
            ""
        };
        return (
            Fault::Obstructed,
            format!("The {subject} is blocked by {}.{note}", owned(position, blocker)),
        );
    }
    if position.us().contains(to) {
        let text =
            format!("The {subject} is blocked by {}: you cannot take your own piece.", owned(position, to));
        return (Fault::Obstructed, text);
    }
    let mut victim = to;
    if role == Role::Pawn && !is_push && !position.them().contains(to) {
        victim = Square::from_coords(to.file(), from.rank());
        let is_beside =
            from.rank() == us.relative_rank(Rank::Fifth) && position.piece_at(victim) == Some((!us).pawn());
        let note = if is_beside {
            " En passant is allowed only right after the other pawn's double step."
        } else {
            ""
        };
        // A capture that would expose the king is refused for that, even if the right to it has lapsed.
        if !is_beside || checkers_after(position, from, to, victim).is_empty() {
            let text = format!(
                "A pawn goes diagonally only to capture, and there is nothing to take on {to}.{note}"
            );
            return (Fault::Obstructed, text);
        }
    }
    (Fault::Forbidden, danger(position, from, to, victim).unwrap_or_else(|| bad_promotion(role, step)))
}

/// The men that would attack the mover's king.
fn checkers_after(position: &Position, from: Square, to: Square, victim: Square) -> Bitboard {
    let king = Some(position.king(position.turn())).filter(|&king| king != from).unwrap_or(to);
    let occupied = position.occupied().without(from).without(victim).with(to);
    position.attackers(king, occupied) & position.them().without(victim)
}

fn danger(position: &Position, from: Square, to: Square, victim: Square) -> Option<String> {
    let checkers = Some(checkers_after(position, from, to, victim)).filter(|checkers| checkers.any())?;
    let (old, by) = (checkers & position.checkers(), |men| owned_all(position, men));
    Some(if from == position.king(position.turn()) && old != checkers {
        format!("Your king would walk into check on {to}, from {}.", by(checkers))
    } else if old == checkers || (old.any() && !position.evasion_targets().contains(to)) {
        format!("Your king is in check from {}, and would stay in check.", by(old))
    } else if victim != to && !position.pinned().contains(from) {
        format!("Taking en passant would expose your king to check from {}.", by(checkers))
    } else {
        format!(
            "The {} is pinned: moving it would expose your king to {}.",
            man(position, from),
            by(checkers & !old)
        )
    })
}

fn bad_promotion(role: Role, step: Step) -> String {
    if role == Role::Pawn && Bitboard::BACKRANKS.contains(step.to) {
        "A pawn promotes only to a queen, rook, bishop or knight.".into()
    } else {
        "Only a pawn that reaches the last rank is promoted.".into()
    }
}

fn castling(game: &Game, side: CastlingSide) -> String {
    let position = game.position();
    let (us, king) = (position.turn(), position.king(position.turn()));
    let reason = match position.castling_rook(us, side) {
        None => lost_right(game, side),
        Some(_) if position.in_check() => {
            format!("your king is in check from {}", owned_all(position, position.checkers()))
        }
        Some(rook) => {
            let (king_to, rook_to) = (side.king_to(us), side.rook_to(us));
            let others = position.occupied().without(king).without(rook);
            let path = between(king, king_to).with(king_to);
            let blockers = (path | between(rook, rook_to).with(rook_to)) & others;
            let attackers = |square| position.attackers(square, others) & position.them();
            match path
                .into_iter()
                .filter(|&square| attackers(square).any())
                .min_by_key(|square| square.distance(king))
            {
                Some(square) if blockers.is_empty() => {
                    let way = if square == king_to { "land in check on" } else { "pass through check on" };
                    format!(
                        "your king would {way} {square}, attacked by {}",
                        owned_all(position, attackers(square))
                    )
                }
                _ => format!("the way is blocked by {}", owned_all(position, blockers)),
            }
        }
    };
    format!("You cannot castle {}: {reason}.", words::wing(side))
}

/// Looks back for the move that cost the right.
fn lost_right(game: &Game, side: CastlingSide) -> String {
    let us = game.position().turn();
    let later = game.earlier().iter().skip(1).chain([game.position()]);
    let rook_of = |position: &Position| position.castling_rook(us, side);
    let loss = game
        .earlier()
        .iter()
        .zip(later)
        .find(|(before, after)| rook_of(before).is_some() && rook_of(after).is_none());
    match loss.and_then(|(before, after)| Some((before, after, rook_of(before)?))) {
        None => "the position that the game began from gives no right to".into(),
        Some((before, _, rook)) if before.turn() != us => format!("your rook on {rook} was captured"),
        Some((before, after, _)) if before.king(us) != after.king(us) => "your king has already moved".into(),
        Some((_, after, rook)) if after.piece_at(rook) != Some(us.rook()) => {
            format!("your rook has already moved from {rook}")
        }
        Some(_) => "you have already castled".into(),
    }
}

/// `your knight on f3`, `Black's pawn on e5`.
fn owned(position: &Position, square: Square) -> String {
    match position.us().contains(square) {
        true => format!("your {}", man(position, square)),
        false => format!("{}'s {}", words::side(!position.turn()), man(position, square)),
    }
}

fn owned_all(position: &Position, men: Bitboard) -> String {
    men.into_iter().map(|square| owned(position, square)).collect::<Vec<_>>().join(" and ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::samples::{random_line, seeded};

    proptest! {
        #![proptest_config(seeded(25))]

        /// The reason of last resort, a bad promotion, is never given for a move without one.
        #[test]
        fn every_illegal_move_has_a_reason(line in random_line()) {
            let game = Game::new(line.steps().pop().map_or(line.start, |(position, _)| position));
            for (from, to) in game.position().us().into_iter().flat_map(|from| Square::ALL.map(|to| (from, to))) {
                let reading = Spelling::read(&format!("{from}{to}")).unwrap();
                if reading.candidates(game.position()).is_empty() {
                    let reason = explain(&game, &[reading]).unwrap().text;
                    prop_assert!(!reason.contains("promot") && !reason.contains(" ."), "{from}{to}: {reason}");
                }
            }
        }
    }
}
