//! Syzygy tablebases: win, draw or loss inside the search, and distances at the root.
//!
//! The tables know no castling, and their results hold only with a fresh fifty-move count. A table
//! that is missing or cannot be read is passed over, and the search does without it.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::{fmt, fs, io};

use shakmaty::Chess;
use shakmaty_syzygy::{Dtz, Syzygy, SyzygyError, TableType, Tablebase, Wdl};

use crate::board::{Ending, FIFTY_MOVE_PLIES, Game, Move, Position};
use crate::io::plain_file;
use crate::score::Score;

/// Distances may be rounded by a ply, and the search should not have to find the only way.
const SPARE_PLIES: i32 = 10;
/// Above every distance.
const TOP_RANK: i32 = 1 << 20;

pub struct Tablebases {
    tables: Tablebase<Chess>,
    /// The names of the files in use.
    files: HashSet<PathBuf>,
    first_failure: Once,
    /// Folders and files that were passed over, with the cause.
    faults: Vec<String>,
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
    /// `folders` are separated as in the system's `PATH`. It is an error if they hold no table.
    pub fn open(folders: &str) -> io::Result<Tablebases> {
        let mut found = Tablebases {
            tables: Tablebase::new(),
            files: HashSet::new(),
            first_failure: Once::new(),
            faults: Vec::new(),
        };
        for folder in std::env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()) {
            if let Err(error) = found.add_folder(&folder) {
                found.faults.push(format!("{}: {error}", folder.display()));
            }
        }
        if found.count(Chess::TBW) > 0 {
            return Ok(found);
        }
        let cause = found.faults.last().map_or("there is no .rtbw file", String::as_str);
        Err(io::Error::other(cause.strip_prefix(&format!("{folders}: ")).unwrap_or(cause)))
    }

    fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let Some(kind) = [Chess::TBW, Chess::TBZ].into_iter().find(|kind| is_of(kind, &path)) else {
                continue;
            };
            match check_signature(&path, kind).and_then(|()| self.tables.add_file(&path)) {
                Ok(()) => self.files.extend(path.file_name().map(PathBuf::from)),
                Err(error) => self.faults.push(format!("{}: {error}", path.display())),
            }
        }
        Ok(())
    }

    fn count(&self, kind: TableType) -> usize {
        self.files.iter().filter(|name| is_of(&kind, name)).count()
    }

    #[inline]
    pub fn covers(&self, position: &Position) -> bool {
        position.occupied().count() <= self.tables.max_pieces() && position.castling_rooks().is_empty()
    }

    /// The score of a covered position just after a capture or a pawn move.
    #[cold]
    pub fn score(&self, position: &Position, ply: usize) -> Option<Score> {
        Some(match self.readable(self.tables.probe_wdl_after_zeroing(&position.to_chess()))? {
            Wdl::Win => Score::tablebase_win_in(ply),
            Wdl::Loss if position.is_checkmate() => Score::mated_in(ply),
            Wdl::Loss => -Score::tablebase_win_in(ply),
            Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => Score::DRAW,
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
        let stated = self.readable(self.tables.probe_wdl_after_zeroing(&root.to_chess()))?;
        if distances.iter().map(|(_, plies)| plies.signum()).max()? > stated.signum().max(0) {
            return None;
        }

        let history = game.repeatable();
        let has_repeated = (history.iter().chain([root]).enumerate())
            .any(|(index, position)| history[..index].iter().any(|earlier| earlier.is_same_as(position)));
        let distances = distances.into_iter().filter(|(mv, _)| allowed.contains(mv));
        Some(distances.map(|(mv, plies)| RankedMove::new(mv, plies, root, has_repeated)).collect())
    }

    /// Ranks the `allowed` moves by win, draw or loss alone, for users without the files of distances.
    pub fn rank_by_result(&self, root: &Position, allowed: &[Move]) -> Option<Vec<(Move, i32)>> {
        let root = Some(root).filter(|root| self.covers(root))?;
        let result = |mv| self.readable(self.tables.probe_wdl_after_zeroing(&root.play(mv).to_chess()));
        allowed.iter().map(|&mv| Some((mv, -(result(mv)? as i32)))).collect()
    }

    /// Only the first failure is logged, since a search repeats it thousands of times.
    fn readable<T>(&self, probed: Result<T, SyzygyError>) -> Option<T> {
        probed.inspect_err(|error| self.first_failure.call_once(|| log::debug!("{error}"))).ok()
    }

    /// Plies until the winner captures, moves a pawn or mates, `mv` included: negative for a loss,
    /// and zero for a draw.
    fn distance(&self, game: &mut Game, mv: Move) -> Option<i32> {
        game.play(mv);
        let (ending, child) = (game.ending(), game.position().clone());
        game.undo();
        Some(match ending {
            Some(Ending::Checkmate { .. }) => 1,
            Some(_) => 0,
            None if child.halfmoves() == 0 => {
                Dtz::before_zeroing(-self.readable(self.tables.probe_wdl_after_zeroing(&child.to_chess()))?).0
            }
            None => {
                let plies = -self.readable(self.tables.probe_dtz(&child.to_chess()))?.ignore_rounding().0;
                plies + plies.signum()
            }
        })
    }
}

impl RankedMove {
    /// While the count leaves room and no position has come twice, every win is as good, and the
    /// search picks the natural one. After that only the quickest will do.
    fn new(mv: Move, plies: i32, root: &Position, has_repeated: bool) -> RankedMove {
        // A move that resets the count is not bound by it.
        let counted = if root.play(mv).halfmoves() == 0 { 0 } else { i32::from(root.halfmoves()) };
        let spare = i32::from(FIFTY_MOVE_PLIES) - counted - plies.abs();
        let is_hurried = spare < SPARE_PLIES || (has_repeated && plies > 0);
        let rank = plies.signum() * (TOP_RANK - if is_hurried { plies.abs() + counted } else { 0 });
        let score = match plies.signum() {
            1 if spare >= 0 => Score::tablebase_win_in(1),
            -1 if spare >= 0 => -Score::tablebase_win_in(1),
            _ => Score::DRAW,
        };
        RankedMove { mv, rank, score }
    }
}

fn is_of(kind: &TableType, path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == kind.ext)
}

fn check_signature(path: &Path, kind: TableType) -> io::Result<()> {
    let mut signature = [0; 4];
    plain_file::open(path)?.read_exact(&mut signature)?;
    if signature == kind.magic { Ok(()) } else { Err(io::Error::other("it is no Syzygy table")) }
}

/// What was found.
impl fmt::Display for Tablebases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (wdl, dtz, men) = (self.count(Chess::TBW), self.count(Chess::TBZ), self.tables.max_pieces());
        write!(f, "found {wdl} WDL and {dtz} DTZ tables of up to {men} men")?;
        match self.faults.first() {
            Some(first) => write!(f, "; passed over {}, such as {first}", self.faults.len()),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Tablebases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
