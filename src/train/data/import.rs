//! Turning the PGN of a match, with the engine's scores in its comments, into games to train on.

use thiserror::Error;

use super::games::{MAX_PLIES, Record};
use crate::notation::pgn;
use crate::score::{MAX_PLY, Score};

#[derive(Debug, Error, PartialEq, Eq)]
pub enum ImportError {
    #[error("it has no result")]
    Unfinished,
    #[error("its result was not reached by play, but by \"{0}\"")]
    Forfeited(String),
    #[error("no move has a score in its comment")]
    Unscored,
    #[error("ply {0} has no score in its comment")]
    Gap(usize),
    #[error("it has a null move")]
    NullMove,
    #[error("it has more than {MAX_PLIES} plies")]
    Length,
}

/// The moves before the first score are the opening, so the game starts after them.
pub fn convert(game: &pgn::Record) -> Result<Record, ImportError> {
    let is_by_play = |tag: &&str| ["normal", "adjudication"].iter().any(|way| tag.eq_ignore_ascii_case(way));
    if let Some(cause) = game.known_tag("Termination").filter(|tag| !is_by_play(tag)) {
        return Err(ImportError::Forfeited(cause.into()));
    }
    let winner = game.result.known().ok_or(ImportError::Unfinished)?.winner();
    let (mut start, mut position, mut plies) = (game.start.clone(), game.start.clone(), Vec::new());
    for (ply, &mv) in (1..).zip(&game.line.moves) {
        if mv.is_null() {
            return Err(ImportError::NullMove);
        }
        position = position.play(mv);
        match game.line.comments(ply).find_map(read_score) {
            Some(score) => plies.push((mv, Some(score))),
            None if plies.is_empty() => start = position.clone(),
            None => return Err(ImportError::Gap(ply)),
        }
    }
    match plies.len() {
        0 => Err(ImportError::Unscored),
        // These keys stand in for the seed and the number, so that a game imported twice counts once.
        1..=MAX_PLIES => Ok(Record { seed: start.key(), number: position.key(), winner, start, plies }),
        _ => Err(ImportError::Length),
    }
}

/// The mover's score in pawns, or in plies to mate after an `M`, that begins a comment such as `-0.35/12 0.1s`.
fn read_score(comment: &str) -> Option<Score> {
    let word = comment.trim_start().split(['/', ',', ' ', '\n']).next()?;
    let size = word.strip_prefix(['+', '-']).unwrap_or(word);
    let score = match size.strip_prefix('M') {
        Some(plies) => Score::mate_in(plies.parse::<u16>().map(usize::from).ok()?.min(MAX_PLY)),
        None => {
            // Asking for two decimals tells a score from a time or a move number.
            let (pawns, hundredths) = size.split_once('.').filter(|(_, decimals)| decimals.len() == 2)?;
            let [pawns, hundredths] = [pawns, hundredths].map(|part| part.parse::<u16>().ok().map(i32::from));
            Score::of_centipawns(100 * pawns? + hundredths?)
        }
    };
    Some(if word.starts_with('-') { -score } else { score })
}

#[cfg(test)]
mod tests {
    use shakmaty::Color;

    use super::*;
    use crate::notation::pgn::Splitter;

    fn import(text: &str) -> Result<Record, ImportError> {
        convert(&Splitter::new(text.as_bytes()).next().unwrap().unwrap().parse().unwrap())
    }

    #[test]
    fn the_opening_is_dropped_and_each_style_of_comment_is_read() {
        let game = import(
            "1. f3 {book} e5 {+1.00/12 0.05s} 2. g4 {-2.50 9/14 31 5012} Qh4# {+M1/1 0s, Black mates} 0-1",
        );
        let Record { start, winner, plies, .. } = game.unwrap();
        assert_eq!((start.turn(), winner), (Color::Black, Some(Color::Black)));
        let scores: Vec<_> = plies.iter().filter_map(|&(_, score)| score).collect();
        assert_eq!((scores[0].centipawns(), scores[1].centipawns()), (100, -250));
        assert_eq!(scores[2..], [Score::mate_in(1)]);
    }

    #[test]
    fn games_that_would_mislead_the_trainer_are_refused() {
        for (text, error) in [
            ("1. e4 {+0.30} *", ImportError::Unfinished),
            (
                "[Termination \"time forfeit\"]\n1. e4 {+0.30} 1-0",
                ImportError::Forfeited("time forfeit".into()),
            ),
            ("1. e4 {0.25s} e5 {1. d4 was safer} 1-0", ImportError::Unscored),
            ("1. e4 {+0.30} e5 {unknown} 2. Nf3 {0.00} 1-0", ImportError::Gap(2)),
            ("1. e4 {+0.30} -- {0.00} 1-0", ImportError::NullMove),
        ] {
            assert_eq!(import(text), Err(error));
        }
    }
}
