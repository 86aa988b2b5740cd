//! Taking a typed move, and asking where it is unclear.

use std::io;

use shakmaty::Role;

use super::console::Console;
use crate::board::{Game, Move, Position};
use crate::notation::letters::Letters;
use crate::notation::moves::san;
use crate::notation::text::excerpt;
use crate::notation::words;
use crate::play::{Choice, Entry};

/// `None` if the player has been told why not, or has not answered a question.
pub fn read_move(
    console: &mut Console,
    game: &Game,
    text: &str,
    letters: Letters,
) -> io::Result<Option<Move>> {
    let mut refuse = |reason: &str| console.say(reason).map(|()| None);
    let choice = match Entry::read(game, text, letters) {
        Entry::Legal(choice) => Some(choice),
        Entry::Ambiguous(choices) => ask_which(console, game.position(), text, &choices)?,
        Entry::Refused(refusal) => refuse(&refusal.text)?,
        Entry::SeveralMoves => refuse("Type one move at a time.")?,
        Entry::NoMove if text.is_empty() => refuse("You typed nothing. Type a move such as e2e4, or help.")?,
        Entry::NoMove => refuse(&format!(
            "'{}' is not a move or a command. Moves look like e2e4 or Nf3; type help for more.",
            excerpt(text)
        ))?,
    };
    match choice {
        Some(choice) if choice.needs_piece => ask_promotion(console, choice, letters),
        _ => Ok(choice.map(|choice| choice.mv)),
    }
}

fn ask_which(
    console: &mut Console,
    position: &Position,
    text: &str,
    choices: &[Choice],
) -> io::Result<Option<Choice>> {
    let options = choices
        .iter()
        .zip(1..)
        .map(|(&Choice { mv, .. }, number)| format!("{number} for the {}", words::man(position, mv.from())));
    let question = format!(
        "'{}' is ambiguous. Which do you mean: {}?",
        excerpt(text),
        options.collect::<Vec<_>>().join(", or ")
    );
    console.ask(&question, |answer| {
        let mut named = choices.iter().zip(1..).filter(|&(&Choice { mv, .. }, number)| {
            let names =
                [number.to_string(), mv.from().to_string(), words::role(position.mover(mv).role).into()];
            names.contains(&answer.to_lowercase())
                || san(position, mv).split(['=', '+', '#']).next() == Some(answer)
        });
        named.next().filter(|_| named.next().is_none()).map(|(&choice, _)| choice)
    })
}

fn ask_promotion(console: &mut Console, choice: Choice, letters: Letters) -> io::Result<Option<Move>> {
    let question = "Promote to which piece: queen, rook, bishop or knight (q, r, b, n)? Enter means queen.";
    loop {
        let role = console.ask(question, |answer| {
            let answer = answer.trim_start_matches('=').to_lowercase();
            let is_named = |&role: &Role| answer == words::role(role) || answer == role.char().to_string();
            // The question offers English letters, so they win over the same letters of another language.
            let translated = letters.to_english(&answer.to_uppercase()).to_lowercase();
            let is_translated = |role: &Role| translated == role.char().to_string();
            let role =
                Role::ALL.into_iter().find(is_named).or_else(|| Role::ALL.into_iter().find(is_translated));
            if answer.is_empty() { Some(Role::Queen) } else { role }
        })?;
        match role {
            Some(Role::King | Role::Pawn) => console.say("A pawn cannot become a king or stay a pawn.")?,
            _ => return Ok(role.map(|role| choice.promoting_to(role))),
        }
    }
}
