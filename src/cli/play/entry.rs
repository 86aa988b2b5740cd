//! From what the player types to a legal move, asking where it is unclear.

use std::io;

use shakmaty::Role;

use super::console::Console;
use super::refusal;
use crate::board::{Game, Move, Position};
use crate::notation::moves::{san, without_numbers};
use crate::notation::spelling::Spelling;
use crate::notation::text::excerpt;
use crate::notation::words;

/// Empty if the text is no move at all. `1. e4`, `e2 e4` and `e2 to e4` are moves.
pub fn readings(text: &str) -> Vec<Spelling> {
    let parts: Vec<&str> = without_numbers(text).filter(|word| !word.eq_ignore_ascii_case("to")).collect();
    Spelling::read_any_case(&parts.concat()).to_vec()
}

fn is_several_moves(position: &Position, text: &str) -> bool {
    let is_legal = |word| readings(word).iter().any(|reading| !reading.candidates(position).is_empty());
    let mut words = without_numbers(text);
    words.next().is_some_and(is_legal) && words.next().is_some_and(|word| !readings(word).is_empty())
}

/// `None` if the player has been told why not, or has dropped a question.
pub fn read_move(console: &mut Console, game: &Game, text: &str) -> io::Result<Option<Move>> {
    let (position, readings) = (game.position(), readings(text));
    // Each legal move, and whether its promotion is still to be chosen.
    let mut choices: Vec<(Move, bool)> = Vec::new();
    for reading in readings.iter().filter(|&&reading| reading != Spelling::Null) {
        let fitting = reading.candidates(position).into_iter();
        choices.extend(fitting.map(|mv| (mv, mv.promotion().is_some() && !reading.names_promotion())));
        // Coordinates that are legal mean nothing else.
        if matches!(reading, Spelling::Step(step) if step.role.is_none()) && !choices.is_empty() {
            break;
        }
    }
    let choice = match choices[..] {
        [] => {
            console.say(match text {
                "" => "You typed nothing. Type a move such as e2e4, or help.".into(),
                _ if is_several_moves(position, text) => "Type one move at a time.".into(),
                _ if readings.is_empty() => format!(
                    "'{}' is not a move or a command. Moves look like e2e4 or Nf3; type help for more.",
                    excerpt(text)
                ),
                _ => refusal::explain(game, &readings),
            })?;
            None
        }
        // The player has misread the board, and may not want the move at all.
        [(mv, _)] if !mv.is_capture() && matches!(readings[0], Spelling::Step(step) if step.captures) => {
            console.say(format!(
                "There is nothing to take on {}. To move there, type {}.",
                mv.to(),
                san(position, mv)
            ))?;
            None
        }
        [only] => Some(only),
        _ => ask_which(console, position, text, &choices)?,
    };
    match choice {
        Some((mv, true)) => ask_promotion(console, mv),
        _ => Ok(choice.map(|(mv, _)| mv)),
    }
}

fn ask_which(
    console: &mut Console,
    position: &Position,
    text: &str,
    choices: &[(Move, bool)],
) -> io::Result<Option<(Move, bool)>> {
    let options = choices
        .iter()
        .zip(1..)
        .map(|(&(mv, _), number)| format!("{number} for the {}", words::man(position, mv.from())));
    let question = format!(
        "'{}' is ambiguous. Which do you mean: {}?",
        excerpt(text),
        options.collect::<Vec<_>>().join(", or ")
    );
    console.ask(&question, |answer| {
        let mut named = choices.iter().zip(1..).filter(|&(&(mv, _), number)| {
            let names =
                [number.to_string(), mv.from().to_string(), words::role(position.mover(mv).role).into()];
            names.contains(&answer.to_lowercase())
                || san(position, mv).split(['=', '+', '#']).next() == Some(answer)
        });
        named.next().filter(|_| named.next().is_none()).map(|(&choice, _)| choice)
    })
}

fn ask_promotion(console: &mut Console, mv: Move) -> io::Result<Option<Move>> {
    let question = "Promote to which piece: queen, rook, bishop or knight (q, r, b, n)? Enter means queen.";
    loop {
        let role = console.ask(question, |answer| {
            let answer = answer.trim_start_matches('=').to_lowercase();
            let is_named = |&role: &Role| answer == words::role(role) || answer == role.char().to_string();
            if answer.is_empty() { Some(Role::Queen) } else { Role::ALL.into_iter().find(is_named) }
        })?;
        match role {
            Some(Role::King | Role::Pawn) => console.say("A pawn cannot become a king or stay a pawn.")?,
            _ => {
                return Ok(
                    role.map(|role| Move::normal(mv.from(), mv.to(), mv.is_capture()).promoting_to(role))
                );
            }
        }
    }
}
