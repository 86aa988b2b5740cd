//! The files that options name for the engine to consult: an opening book and tablebases.

use std::io;
use std::path::Path;

use fastrand::Rng;

use crate::board::{Move, Position};
use crate::limits::Limits;
use crate::search::{Book, Level, Probing, Request, Tablebases};

/// A book move is searched this briefly, so that it has a score and a reply to ponder on.
const BOOK_NODES: u64 = 1000;

#[derive(Default)]
pub struct BookAndTables {
    pub plays_from_book: bool,
    book: Option<Book>,
    tablebases: Option<Tablebases>,
    pub probing: Probing,
}

impl BookAndTables {
    /// An empty path means none. On failure the old book stays.
    pub fn open_book(&mut self, path: &str) -> io::Result<()> {
        self.book = (!path.is_empty()).then(|| Book::open(Path::new(path))).transpose()?;
        Ok(())
    }

    /// As [`BookAndTables::open_book`], and tells what was found.
    pub fn open_tablebases(&mut self, folders: &str) -> io::Result<Option<String>> {
        self.tablebases = (!folders.is_empty()).then(|| Tablebases::open(folders)).transpose()?;
        Ok(self.tablebases.as_ref().map(Tablebases::inventory))
    }

    /// `None` without a book.
    pub fn book_moves(&self, position: &Position) -> Option<Vec<(Move, u16)>> {
        self.book.as_ref().map(|book| book.moves(position))
    }

    /// Analysis and proofs never use the book, and the weaker levels no tablebases.
    pub fn apply(&self, request: &mut Request) {
        let tablebases = self.tablebases.as_ref().filter(|_| request.level == Level::FULL);
        request.tablebases = tablebases.map(|tablebases| tablebases.probed_as(self.probing));
        let book = self.book.as_ref().filter(|_| self.plays_from_book && request.limits.is_for_a_move());
        let chosen = book.and_then(|book| {
            book.choose(request.game.position(), &request.playable_moves(), &mut Rng::new())
        });
        if let Some(mv) = chosen {
            let nodes = request.limits.nodes.map_or(BOOK_NODES, |nodes| nodes.min(BOOK_NODES));
            request.root_moves = vec![mv];
            request.limits = Limits { nodes: Some(nodes), ..request.limits.clone() };
        }
    }
}
