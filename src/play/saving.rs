//! Saving a game to a file that may hold something already. Whatever is replaced stays in a copy,
//! unless it is an earlier state of the game that we wrote ourselves.

use std::io;
use std::path::{Path, PathBuf};

use super::live_game::LiveGame;
use super::origin::{Authorship, Origin};
use crate::io::replace;
use crate::io::stored::StoredText;
use crate::notation::pgn::Splitter;
use crate::search::Level;

/// What a file holds before a game is saved to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Nothing,
    /// This game as it stands, in someone else's writing, and perhaps others.
    Unchanged,
    /// An earlier state of this game that we wrote, after this many bytes of others.
    OwnEarlier {
        after: usize,
    },
    /// An earlier state of this game alone, in someone else's writing.
    ForeignEarlier,
    Games(usize),
    NoGame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Over the same game, after several games, or else in place of the content.
    Usual,
    Add,
    Overwrite,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Saved {
    /// Nothing needed writing.
    Unchanged,
    Alone,
    AfterOthers,
    /// The file's old content is now at this path.
    WithCopy(PathBuf),
}

pub struct Destination<'a> {
    path: &'a Path,
    old: StoredText,
    pub content: Content,
    /// The game as it is to be written.
    text: String,
}

impl<'a> Destination<'a> {
    pub fn inspect(path: &'a Path, live: &LiveGame, level: Level) -> io::Result<Destination<'a>> {
        let (old, text) = (StoredText::read(path)?, live.to_record(level).to_string());
        let origin = live.origin.as_ref().filter(|origin| origin.is_still(path, old.bytes()));
        let content = match origin.filter(|_| !live.drops_loaded_moves()).map(|origin| &origin.authorship) {
            Some(&Authorship::Ours { after }) => Content::OwnEarlier { after },
            Some(Authorship::Foreign { as_loaded }) if *as_loaded == text => Content::Unchanged,
            _ if old.bytes().trim_ascii().is_empty() => Content::Nothing,
            source => match old.unpacked().map_or(0, |games| Splitter::new(games).flatten().count()) {
                0 => Content::NoGame,
                1 if source.is_some() => Content::ForeignEarlier,
                games => Content::Games(games),
            },
        };
        Ok(Destination { path, old, content, text })
    }

    pub fn save(self, live: &mut LiveGame, placement: Placement) -> io::Result<Saved> {
        let old = self.old.bytes();
        let (kept, needs_no_copy) = match (self.content, placement) {
            (Content::Unchanged, _) => {
                live.mark_saved();
                return Ok(Saved::Unchanged);
            }
            (Content::Nothing, _) => (0, true),
            (Content::OwnEarlier { after }, _) => (after, true),
            (_, Placement::Add) | (Content::Games(2..), Placement::Usual) => (old.len(), false),
            _ => (0, false),
        };
        let content = self.old.followed_by(kept, &self.text)?;
        let copy = replace::update(self.path, &content, if needs_no_copy { old } else { &[] })?;
        live.origin = Some(Origin::new(self.path, &content, Authorship::Ours { after: kept }));
        live.mark_saved();
        Ok(copy.map_or(if kept == 0 { Saved::Alone } else { Saved::AfterOthers }, Saved::WithCopy))
    }
}
