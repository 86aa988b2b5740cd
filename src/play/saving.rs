//! Saving a game to a file that may hold something already.

use std::io;
use std::path::{Path, PathBuf};

use super::live_game::LiveGame;
use super::origin::Origin;
use crate::io::replace;
use crate::io::stored::StoredText;
use crate::notation::pgn::Splitter;
use crate::search::Level;

/// What a file holds before a game is saved to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Nothing,
    /// An earlier state of the same game, after this many bytes of others.
    ThisGame {
        after: usize,
    },
    Games(usize),
    NoGame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Over the same game, after a collection, or else in place of the content, of which a copy is kept.
    Usual,
    Add,
    Overwrite,
}

pub struct Saved {
    pub follows_others: bool,
    /// Where the file's old content now is.
    pub copy: Option<PathBuf>,
}

pub struct Destination<'a> {
    path: &'a Path,
    old: StoredText,
    pub content: Content,
}

impl<'a> Destination<'a> {
    pub fn inspect(path: &'a Path, live: &LiveGame) -> io::Result<Destination<'a>> {
        let old = StoredText::read(path)?;
        let content = match live.origin.as_ref().filter(|origin| origin.is_still(path, old.bytes())) {
            Some(origin) if !live.drops_loaded_moves() => Content::ThisGame { after: origin.kept },
            _ if old.bytes().trim_ascii().is_empty() => Content::Nothing,
            _ => match Splitter::new(old.bytes()).count() {
                0 => Content::NoGame,
                games => Content::Games(games),
            },
        };
        Ok(Destination { path, old, content })
    }

    pub fn save(self, live: &mut LiveGame, level: Level, placement: Placement) -> io::Result<Saved> {
        let old = self.old.bytes();
        let (kept, expendable) = match (placement, self.content) {
            (Placement::Overwrite, _) | (_, Content::Nothing) => (0, old),
            (_, Content::ThisGame { after }) => (after, old),
            (Placement::Add, _) | (_, Content::Games(2..)) => (old.len(), old),
            _ => (0, &[][..]),
        };
        let content = self.old.followed_by(kept, &live.to_record(level).to_string())?;
        let copy = replace::update(self.path, &content, expendable)?;
        live.mark_saved(Origin::new(self.path, &content, kept));
        Ok(Saved { follows_others: kept > 0, copy })
    }
}
