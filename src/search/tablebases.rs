//! Syzygy tablebases: win, draw or loss inside the search, and distances at the root.
//!
//! The tables know no castling, and their results hold only with a fresh fifty-move count. A table
//! that is missing or cannot be read is passed over, and the search does without it.

use std::io;
use std::sync::Arc;

use shakmaty_syzygy::{Dtz, MaybeRounded, Wdl};

use super::table_files::TableFiles;
use crate::board::{Ending, FIFTY_MOVE_PLIES, Game, Move, Position};
use crate::score::Score;

/// With fewer plies than this to spare under the fifty-move rule, only the quickest win is played.
const SPARE_PLIES: i32 = 10;
/// Above every distance.
const TOP_RANK: i32 = 1 << 20;

#[derive(Clone, Debug)]
pub struct Tablebases {
    files: Arc<TableFiles>,
    probing: Probing,
}

/// When to consult the tables, and how to read them.
#[derive(Clone, Copy, Debug)]
pub struct Probing {
    pub max_men: u32,
    /// The largest tables in use, which are the slowest, are probed only with this many plies left.
    pub min_depth: u32,
    /// Whether a win that the fifty-move rule spoils is a draw.
    pub counts_fifty_moves: bool,
}

impl Probing {
    pub const DEFAULT: Probing = Probing { max_men: 7, min_depth: 1, counts_fifty_moves: true };
}

impl Default for Probing {
    fn default() -> Probing {
        Probing::DEFAULT
    }
}

/// What the tables say of a move at the root.
#[derive(Clone, Copy, Debug)]
pub struct RankedMove {
    pub mv: Move,
    /// Moves of the highest rank are equally good.
    pub rank: i32,
    pub score: Score,
}

impl Tablebases {
    /// See [`TableFiles::open`].
    pub fn open(folders: &str) -> io::Result<Tablebases> {
        Ok(Tablebases { files: Arc::new(TableFiles::open(folders)?), probing: Probing::DEFAULT })
    }

    pub fn probed_as(&self, probing: Probing) -> Tablebases {
        Tablebases { files: Arc::clone(&self.files), probing }
    }

    /// What was found, in words.
    pub fn inventory(&self) -> String {
        self.files.to_string()
    }

    /// See [`TableFiles::take_failures`].
    pub fn take_failures(&self) -> Vec<String> {
        self.files.take_failures()
    }

    #[inline]
    fn max_men(&self) -> usize {
        self.files.tables.max_pieces().min(self.probing.max_men as usize)
    }

    #[inline]
    fn covers(&self, position: &Position) -> bool {
        position.occupied().count() <= self.max_men() && position.castling_rooks().is_empty()
    }

    #[inline]
    pub fn is_worth_probing(&self, position: &Position, depth: i32) -> bool {
        self.covers(position)
            && (position.occupied().count() < self.max_men() || depth >= self.probing.min_depth as i32)
    }

    /// The result for the side to move, with a fresh fifty-move count.
    fn result(&self, position: &Position) -> Option<Wdl> {
        self.files.readable(self.files.tables.probe_wdl_after_zeroing(&position.to_chess()))
    }

    /// The score of a covered position just after a capture or a pawn move.
    #[cold]
    pub fn score(&self, position: &Position, ply: usize) -> Option<Score> {
        Some(match self.result(position)? {
            Wdl::Draw => Score::DRAW,
            Wdl::CursedWin | Wdl::BlessedLoss if self.probing.counts_fifty_moves => Score::DRAW,
            Wdl::Win | Wdl::CursedWin => Score::tablebase_win_in(ply),
            Wdl::Loss if position.is_checkmate() => Score::mated_in(ply),
            Wdl::Loss | Wdl::BlessedLoss => -Score::tablebase_win_in(ply),
        })
    }

    /// Ranks the `allowed` moves. `None` if the tables do not settle the root.
    pub fn rank(&self, game: &Game, allowed: &[Move]) -> Option<Vec<RankedMove>> {
        let (mut game, root) = (game.clone(), game.position());
        if !self.covers(root) {
            return None;
        }
        let distances = root.legal_moves().into_iter().map(|mv| Some((mv, self.distance(&mut game, mv)?)));
        let distances: Vec<(Move, i32)> = distances.collect::<Option<_>>()?;
        // A move that wins a position which is not won shows that a file is damaged.
        let stated = self.result(root)?;
        if distances.iter().map(|(_, plies)| plies.signum()).max()? > stated.signum().max(0) {
            return None;
        }

        let history = game.repeatable();
        let has_repeated = (history.iter().chain([root]).enumerate())
            .any(|(index, position)| history[..index].iter().any(|earlier| earlier.is_same_as(position)));
        let distances = distances.into_iter().filter(|(mv, _)| allowed.contains(mv));
        Some(distances.map(|(mv, plies)| self.ranked(mv, plies, root, has_repeated)).collect())
    }

    /// Ranks the `allowed` moves by win, draw or loss alone, for users without the files of distances.
    pub fn rank_by_result(&self, root: &Position, allowed: &[Move]) -> Option<Vec<(Move, i32)>> {
        let root = Some(root).filter(|root| self.covers(root))?;
        allowed.iter().map(|&mv| Some((mv, -(self.result(&root.play(mv))? as i32)))).collect()
    }

    /// Plies until the winner captures, moves a pawn or mates, `mv` included: negative for a loss,
    /// and zero for a draw. Some tables round down by a ply, so this is the most that it can be.
    fn distance(&self, game: &mut Game, mv: Move) -> Option<i32> {
        game.play(mv);
        let (ending, child) = (game.ending(), game.position().clone());
        game.undo();
        Some(match ending {
            Some(Ending::Checkmate { .. }) => 1,
            Some(_) => 0,
            None if child.halfmoves() == 0 => Dtz::before_zeroing(-self.result(&child)?).0,
            None => match self.files.readable(self.files.tables.probe_dtz(&child.to_chess()))? {
                MaybeRounded::Precise(Dtz(plies)) => -(plies + plies.signum()),
                MaybeRounded::Rounded(Dtz(plies)) => -(plies + 2 * plies.signum()),
            },
        })
    }

    /// All winning moves rank equally, and the search chooses among them, unless the fifty-move limit is near
    /// or a position has repeated. Then the move with the shortest distance ranks first.
    fn ranked(&self, mv: Move, plies: i32, root: &Position, has_repeated: bool) -> RankedMove {
        // A capture or pawn move resets the fifty-move count, so the plies so far do not matter.
        let counted = if root.play(mv).halfmoves() == 0 { 0 } else { i32::from(root.halfmoves()) };
        let spare = i32::from(FIFTY_MOVE_PLIES) - counted - plies.abs();
        let is_hurried = spare < SPARE_PLIES || (has_repeated && plies > 0);
        let rank = plies.signum() * (TOP_RANK - if is_hurried { plies.abs() + counted } else { 0 });
        let is_in_time = spare >= 0 || !self.probing.counts_fifty_moves;
        let score = match plies.signum() {
            1 if is_in_time => Score::tablebase_win_in(1),
            -1 if is_in_time => -Score::tablebase_win_in(1),
            _ => Score::DRAW,
        };
        RankedMove { mv, rank, score }
    }
}
