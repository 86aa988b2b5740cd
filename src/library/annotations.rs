//! Comments, glyphs and variations.

use shakmaty::Move;

use super::error::Error;
use super::game::{Game, import_move};
use crate::notation::pgn::{Line, MAX_PLIES, Note, Record};

/// Annotations belong to a `ply`: 1 is the first move of the main line, and 0 the start of the game.
///
/// ```
/// let mut game = proofmate::read_pgn("1. e4! {Best by test} (1. d4 d5) e5 *".as_bytes()).next().unwrap()?;
/// assert!(game.comments(1).eq(["Best by test"]) && game.glyphs(1).eq([1]));
/// let side_line = game.variations(1).next().unwrap();
/// assert_eq!(side_line.steps().len(), 2);
///
/// let mut earlier = game.clone();
/// earlier.undo();
/// game.remove_annotations(1);
/// game.add_variation(2, &[earlier.read_move("c5")?])?;
/// game.add_comment(2, "Solid")?;
/// game.add_glyph(2, 5)?;
/// assert!(game.to_pgn().contains("1. e4 e5 $5 {Solid} ( 1... c5 ) *"));
/// # Ok::<(), proofmate::Error>(())
/// ```
impl Game {
    /// The comments after that ply.
    pub fn comments(&self, ply: usize) -> impl Iterator<Item = &str> {
        self.record.line.comments(ply)
    }

    /// The numeric annotation glyphs of that ply, such as 1 for `!` and 4 for `??`.
    pub fn glyphs(&self, ply: usize) -> impl Iterator<Item = u8> {
        self.record.line.notes_after(ply).filter_map(|note| match note {
            Note::Glyph(glyph) => Some(*glyph),
            _ => None,
        })
    }

    /// The lines given in place of that ply. Each is a game that starts from the position before the ply,
    /// with its own annotations.
    pub fn variations(&self, ply: usize) -> impl Iterator<Item = Game> {
        self.record.line.notes_after(ply).filter_map(move |note| {
            let Note::Variation(line) = note else { return None };
            let start = self.played.earlier().get(ply.checked_sub(1)?)?.clone();
            Some(Game::of(Record { line: line.clone(), ..Record::new(start, self.record.mode) }))
        })
    }

    /// Adds a comment after that ply.
    pub fn add_comment(&mut self, ply: usize, text: &str) -> Result<(), Error> {
        self.add_note(ply, Note::Comment(text.into()))
    }

    /// Gives that ply a numeric annotation glyph.
    pub fn add_glyph(&mut self, ply: usize, glyph: u8) -> Result<(), Error> {
        self.add_note(ply, Note::Glyph(glyph))
    }

    /// Adds a line that could have been played in place of that ply, if all its moves are legal.
    pub fn add_variation(&mut self, ply: usize, moves: &[Move]) -> Result<(), Error> {
        let before = ply.checked_sub(1).and_then(|index| self.played.earlier().get(index));
        let (mut position, mut line) = (before.ok_or_else(|| no_such_ply(ply))?.clone(), Line::default());
        if !(1..=MAX_PLIES).contains(&moves.len()) {
            return Err(Error::Annotation(format!("a variation must have from 1 to {MAX_PLIES} plies")));
        }
        for &mv in moves {
            let legal = import_move(&position, mv)?;
            line.moves.push(legal);
            position = position.after(legal);
        }
        self.add_note(ply, Note::Variation(line))
    }

    /// Removes the comments, glyphs and variations of that ply.
    pub fn remove_annotations(&mut self, ply: usize) {
        self.record.line.notes.retain(|&(after, _)| after != ply);
    }

    fn add_note(&mut self, ply: usize, note: Note) -> Result<(), Error> {
        if ply > self.played.plies() || (ply == 0 && !matches!(note, Note::Comment(_))) {
            return Err(no_such_ply(ply));
        }
        self.record.line.insert(ply, note);
        Ok(())
    }
}

fn no_such_ply(ply: usize) -> Error {
    Error::Annotation(format!("the game has no ply {ply}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read_pgn;

    #[test]
    fn side_lines_nest_and_bad_annotations_are_refused() {
        let text = "{start} 1. e4 e5 (1... c5 {sharp} 2. Nf3 (2. c3)) 2. Nf3 *";
        let mut game = read_pgn(text.as_bytes()).next().unwrap().unwrap();
        let sicilian = game.variations(2).next().unwrap();
        assert!(game.comments(0).eq(["start"]) && sicilian.comments(1).eq(["sharp"]));
        let alapin = sicilian.variations(2).next().unwrap();
        assert_eq!(alapin.fen(), "rnbqkbnr/pp1ppppp/8/2p5/4P3/2P5/PP1P1PPP/RNBQKBNR b KQkq - 0 2");

        let (before, d4) = (game.to_pgn(), Game::default().read_move("d4").unwrap());
        assert!(matches!(game.add_variation(2, &[d4]), Err(Error::IllegalMove(_))));
        for refusal in [
            game.add_comment(4, "x"),
            game.add_glyph(0, 1),
            game.add_variation(0, &[d4]),
            game.add_variation(4, &[d4]),
            game.add_variation(1, &[]),
        ] {
            assert!(matches!(refusal, Err(Error::Annotation(_))));
        }
        assert_eq!(game.to_pgn(), before);
    }
}
